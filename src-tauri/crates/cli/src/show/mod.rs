//! Writes to the terminal. All that an agent may have written goes through `line`, `block` or `json`.

pub mod card;
pub mod preview;

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use sayso_effects::{Piece, make_visible};
use serde::Serialize;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const DANGER: Style = AnsiColor::Red.on_default();

/// Like `println!`, but a closed pipe is an error, and styles are dropped where they aren't wanted.
macro_rules! say {
    ($($format:tt)*) => {
        std::io::Write::write_all(&mut anstream::stdout(), (format!($($format)*) + "\n").as_bytes())
    };
}
pub(crate) use say;

/// Tells the person something on standard error.
pub fn note(text: &str) {
    let _nobody_listens = writeln!(io::stderr(), "{}", line(text));
}

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Text that stays on its line and can't steer the terminal.
pub fn line(text: impl Display) -> String {
    make_visible(&text.to_string()).replace('\r', "␍").replace('\n', "⏎")
}

/// Text of many lines, each behind a bar so that none can pass for Sayso's own.
pub fn block(text: &str) -> String {
    stressed_block(&[Piece { text: text.strip_suffix('\n').unwrap_or(text).into(), stressed: false }])
}

pub fn stressed_block(pieces: &[Piece]) -> String {
    let bar = styled(FAINT, "  │ ");
    let show = |piece: &Piece| {
        let style = if piece.stressed { DANGER.bold() } else { PLAIN };
        piece
            .text
            .split('\n')
            .map(|part| styled(style, line(part)))
            .collect::<Vec<_>>()
            .join(&format!("\n{bar}"))
    };
    pieces.iter().map(show).fold(bar.clone(), |text, piece| text + &piece)
}

/// Prints one line of JSON, with hidden characters as escapes: the same to a program, plain to a person.
pub fn json(value: &impl Serialize) -> anyhow::Result<()> {
    let mut text = String::new();
    for character in serde_json::to_string(value)?.chars() {
        let is_hidden = || {
            let alone = character.to_string();
            make_visible(&alone) != alone
        };
        if character > '~' && is_hidden() {
            character.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(text, "\\u{unit:04x}"))?;
        } else {
            text.push(character);
        }
    }
    text.push('\n');
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// A value's name in JSON: `not-run`.
pub fn id_of(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|name| name.as_str().map(String::from)).unwrap_or_default()
}
