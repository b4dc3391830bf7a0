//! How much the reader takes on. Past any of these, the whole call is one opaque step.

pub const MAX_LINE_BYTES: usize = 1 << 20;
/// Of brackets, quotes and substitutions in one text, and of commands that start commands.
pub const MAX_NESTING: usize = 64;
pub const MAX_STEPS: usize = 5_000;
/// Counting each turn of a loop and each call of a function.
const MAX_COMMANDS: usize = 100_000;
const MAX_DEEDS: usize = 20_000;
/// Of all expanded words, and all code read.
const MAX_TEXT_BYTES: usize = 16 << 20;
/// From the braces of one word.
pub const MAX_ALTERNATIVES: usize = 10_000;

#[derive(Default)]
pub struct Budget {
    commands: usize,
    deeds: usize,
    bytes: usize,
    /// The first limit that was passed, as a phrase that follows "it".
    pub exceeded: Option<&'static str>,
}

/// Each method returns whether reading may go on.
impl Budget {
    pub fn command(&mut self) -> bool {
        self.commands += 1;
        self.require(self.commands <= MAX_COMMANDS, "runs more commands than Sayso reads")
    }

    pub fn deeds(&mut self, count: usize) -> bool {
        self.deeds += count;
        self.require(self.deeds <= MAX_DEEDS, "touches more things than Sayso reads")
    }

    pub fn text(&mut self, bytes: usize) -> bool {
        self.bytes += bytes;
        self.require(self.bytes <= MAX_TEXT_BYTES, "expands to more text than Sayso reads")
    }

    pub fn require(&mut self, condition: bool, otherwise: &'static str) -> bool {
        if !condition {
            self.exceeded.get_or_insert(otherwise);
        }
        self.exceeded.is_none()
    }
}
