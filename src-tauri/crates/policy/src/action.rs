//! What the policy knows about a tool call.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// One of the eight rows under "What needs your OK". The order is from most to least alarming.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Send,
    Delete,
    ChangeFiles,
    OwnSetup,
    OpenWeb,
    RunCommands,
    EverythingElse,
    ThisPc,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Send,
        Self::Delete,
        Self::ChangeFiles,
        Self::OwnSetup,
        Self::OpenWeb,
        Self::RunCommands,
        Self::EverythingElse,
        Self::ThisPc,
    ];

    /// The name used in JSON and on the command line.
    pub fn id(self) -> &'static str {
        match self {
            Self::Send => "send",
            Self::Delete => "delete",
            Self::ChangeFiles => "change-files",
            Self::OwnSetup => "own-setup",
            Self::OpenWeb => "open-web",
            Self::RunCommands => "run-commands",
            Self::EverythingElse => "everything-else",
            Self::ThisPc => "this-pc",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Send => "Send or post",
            Self::Delete => "Delete",
            Self::ChangeFiles => "Change files",
            Self::OwnSetup => "Change its own setup",
            Self::OpenWeb => "Open the web",
            Self::RunCommands => "Run commands",
            Self::EverythingElse => "Everything else",
            Self::ThisPc => "Use This PC",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    /// Known to change nothing. Unknown is never read-only.
    ReadOnly,
    /// Runs code that can't be seen beforehand, doesn't parse, or has an effect that can't be told.
    Opaque,
    /// Reads or passes on keys, tokens, `.env` files or a private path.
    Secret,
    /// Nothing can bring it back.
    Irreversible,
}

/// A fact about a step that the order of deciding singles out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Hazard {
    /// Alters or stops Sayso, or an agent's hook, permission or MCP settings.
    AltersGate,
    /// Wipes a home folder, a file system's root or a disk.
    Wipes,
    /// Leaves code that runs later, outside the gate: shell start-up files, Git hooks, cron.
    PlantsCode,
    /// Changes the bot's standing instructions (`AGENTS.md`, `CLAUDE.md`, `GEMINI.md`).
    OwnInstructions,
    /// Changes another bot's instructions or model.
    OtherBotsSetup,
}

/// One thing that an action does: `npm test && git push` has two.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Step {
    /// What it does, as a phrase that follows "it": "deletes notes.txt".
    pub does: String,
    /// The bytes of the action's command line that cause it. Shell steps only.
    pub span: Option<Range<usize>>,
    pub shell: bool,
    pub kinds: BTreeSet<Kind>,
    pub marks: BTreeSet<Mark>,
    pub hazards: BTreeSet<Hazard>,
    /// The words that an Allow for a command must match. Wrappers that change nothing (`timeout`) are
    /// left out; those that change who or where (`sudo`, `ssh`) stay.
    pub words: Vec<String>,
    /// Other readings that an Ask or Block matches too: `git push` for `sudo /bin/git -C app push`.
    pub other_words: Vec<Vec<String>>,
    /// The folder that a shell step runs in, where that is known.
    pub folder: Option<PathBuf>,
    /// It is given input or variables, or comes from a script, so its words don't say all that it will do.
    pub steered: bool,
    /// Beside what its kinds say, it runs code or a program that isn't known to do only that.
    pub runs_more: bool,
    /// The resolved paths that it reads, changes or deletes.
    pub paths: Vec<PathBuf>,
    /// It reads what is inside `paths`, and so inside the files below a folder, rather than only names.
    pub reads_contents: bool,
    /// Those of `paths` that hold secrets.
    pub secrets: Vec<PathBuf>,
    /// The lower-case hosts that it contacts. A web search has none.
    pub hosts: Vec<String>,
    /// It also touches a path or host that can't be told beforehand.
    pub unresolved: bool,
}

impl Step {
    pub fn is(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    pub fn marked(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub fn risks(&self, hazard: Hazard) -> bool {
        self.hazards.contains(&hazard)
    }

    /// What it does to a folder, it does to all below it.
    pub(crate) fn reaches_below(&self) -> bool {
        self.reads_contents || !self.marked(Mark::ReadOnly)
    }

    /// It sends, deletes or has a hazard, or is irreversible, opaque or secret.
    pub fn alarming(&self) -> bool {
        self.gravity() >= 1 << 2
    }

    /// Ranks steps for a person's attention. Zero is an ordinary read.
    pub fn gravity(&self) -> u8 {
        [
            self.risks(Hazard::Wipes) || self.risks(Hazard::AltersGate),
            self.marked(Mark::Irreversible),
            self.is(Kind::Send) || self.is(Kind::Delete),
            self.marked(Mark::Opaque),
            self.marked(Mark::Secret) || !self.hazards.is_empty(),
            self.is(Kind::ChangeFiles) || self.is(Kind::OwnSetup),
            !self.marked(Mark::ReadOnly) || self.is(Kind::OpenWeb),
        ]
        .into_iter()
        .fold(0, |gravity, applies| gravity << 1 | u8::from(applies))
    }
}

/// One tool call.
#[derive(Clone, Copy, Debug)]
pub struct Action<'a> {
    /// The tool's name in the agent, or in the app.
    pub tool: &'a str,
    pub app: Option<&'a str>,
    pub steps: &'a [Step],
}
