//! Reads code in languages other than bash.

mod awk;
mod cmd;
mod redis;
mod scanner;
mod script;
mod sed;
mod sql;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;

pub use scanner::Scanner;

use crate::deed::{Deed, Language, Place, Source};
use crate::word::Word;

/// Longer code is opaque.
const MAX_LENGTH: usize = 4 * 1024 * 1024;
/// Code that is nested more deeply is opaque.
const MAX_DEPTH: usize = 160;

/// What `source` does when run with `arguments`. Commands that it starts come back as `Run` or `RunCode`.
///
/// In the words of these deeds, a leading `~` is the home folder, and an unknown part is spelt `${name}`.
pub fn deeds(language: Language, source: &str, arguments: &[Word]) -> Vec<Deed> {
    read(language, source, arguments, None)
}

/// The same for a script that was read from `file`.
pub fn file_deeds(language: Language, source: &str, arguments: &[Word], file: &Path) -> Vec<Deed> {
    read(language, source, arguments, Some(file))
}

fn read(language: Language, source: &str, arguments: &[Word], file: Option<&Path>) -> Vec<Deed> {
    if source.len() > MAX_LENGTH {
        return vec![Deed::Opaque { what: "runs code that is too long to read".into() }];
    }
    let source = &clean(source).replace(other_line_ends(language), "\n");
    let deeds = match language {
        Language::Bash => vec![run_shell(source)],
        Language::Cmd => cmd::deeds(source, arguments),
        Language::Awk => awk::deeds(source),
        Language::Sed => sed::deeds(source),
        Language::Sql => sql::deeds(source),
        Language::Redis => redis::deeds(source, arguments),
        Language::Mongo => script::deeds(language, &without_mongo_helpers(source), arguments, file),
        _ => script::deeds(language, source, arguments, file),
    };
    without_repeats(deeds)
}

/// Text as if it had been saved without a byte order mark or carriage returns.
pub fn clean(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// What else ends a line, and so a comment.
fn other_line_ends(language: Language) -> &'static [char] {
    match language {
        Language::JavaScript | Language::Mongo => &['\r', '\u{2028}', '\u{2029}'],
        Language::Python | Language::PowerShell | Language::Php | Language::Sql => &['\r'],
        _ => &[],
    }
}

/// `show dbs` and `use app` aren't JavaScript, and change nothing.
fn without_mongo_helpers(source: &str) -> String {
    let is_helper = |part: &str| matches!(part.trim_end_matches(';').split_whitespace().collect::<Vec<_>>()[..], ["show" | "use", name] if !name.contains('('));
    source.split_inclusive(['\n', ';']).filter(|part| !is_helper(part)).collect()
}

/// A `Destroy` that follows a `Send` belongs to it, so the two stay or go together.
fn without_repeats(mut deeds: Vec<Deed>) -> Vec<Deed> {
    if deeds.len() > 1 {
        let (mut seen, mut after_new_send) = (HashSet::new(), false);
        deeds.retain(|deed| {
            let key = if let Deed::Execute { .. } = deed { String::new() } else { format!("{deed:?}") };
            let keep = seen.insert(key) || (after_new_send && matches!(deed, Deed::Destroy { .. }));
            after_new_send = keep && matches!(deed, Deed::Send { .. });
            keep
        });
    }
    deeds
}

fn unreadable(language: Language) -> Deed {
    Deed::Opaque { what: format!("runs {language:?} code that Sayso can't read") }
}

fn run_code(language: Language, source: Source) -> Deed {
    Deed::RunCode { language, source, arguments: Vec::new(), place: Place::Here }
}

fn run_shell(line: &str) -> Deed {
    run_code(Language::Bash, Source::Text(Word::literal(line)))
}

/// Whether `word` is in a list that is separated by spaces.
fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}
