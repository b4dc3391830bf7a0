//! Finds the command that a program runs when its own options aren't known.

use super::catalog;
use super::line::Rest;
use super::pattern::fits;
use crate::deed::{Deed, Place};
use crate::word::Word;

/// Subcommands that are followed by a command, perhaps after a name: `exec prod aws s3 ls`.
pub const RUNNING: &str = "exec|run|execute|with";
/// Programs whose names are never a subcommand or an ordinary word.
const UNMISTAKABLE: &str = "curl|wget|sh|bash|zsh|sudo|rsync|psql|kubectl|terraform";

/// Programs whose names are as likely to be a wrapper's subcommand or profile.
const ORDINARY: &str = "test|stat|top|time|host|true|false";

/// Where a known program starts among the arguments of an unknown one, if the line looks like a wrapper's.
pub fn in_unknown(rest: &Rest) -> Option<usize> {
    let line = rest.line;
    let has_arguments = |&position: &usize| position + 1 < line.arguments.len();
    let text = |position: usize| line.arguments[position].text.as_str();
    let after_verb = || {
        let verb = line.positions.iter().take(2).position(|&position| fits(RUNNING, text(position)))?;
        let following = line.positions[verb + 1..].iter().take(2).copied();
        following.filter(has_arguments).find(|&position| is_known(&line.arguments[position]))
    };
    let leading =
        || line.positions.first().copied().filter(has_arguments).filter(|&at| fits(UNMISTAKABLE, text(at)));
    let dashed = after_dashes(line.arguments).filter(|&start| is_known(&line.arguments[start]));
    leading().or(dashed).or_else(after_verb)
}

/// What a wrapper runs. Any word before the command may be an option's value or a profile's name.
pub fn wrapped(rest: &Rest) -> Vec<Deed> {
    let start = rest.path.len().checked_sub(1).map_or(0, |last| rest.line.positions[last] + 1);
    let arguments = &rest.line.arguments[start..];
    let is_program =
        |word: &Word| is_known(word) && !fits(ORDINARY, &word.text) || fits("./*|*.sh", &word.text);
    let is_plain = |word: &Word| !word.text.starts_with('-') && word.text.parse::<f64>().is_err();
    let known = arguments.iter().position(is_program);
    let dashed = after_dashes(arguments);
    let plain = arguments.iter().position(is_plain);
    // Without `--`, an unknown program may come before a known name, which is then only its argument.
    let is_value =
        |at: usize| at > 0 && arguments[at - 1].text.starts_with('-') && arguments[at].text.contains('/');
    let other = dashed.or(plain.filter(|&at| known.is_none() || !is_value(at)));
    let mut starts: Vec<usize> = [known, other].into_iter().flatten().collect();
    starts.dedup();
    starts.into_iter().map(|start| run(&arguments[start..])).collect()
}

pub fn run(words: &[Word]) -> Deed {
    Deed::Run { words: words.to_vec(), place: Place::Here }
}

fn after_dashes(arguments: &[Word]) -> Option<usize> {
    let dashes = arguments.iter().position(|word| word.text == "--")?;
    Some(dashes + 1).filter(|&start| start < arguments.len())
}

/// A path such as `tests/install` is more likely a file than the program of that name.
fn is_known(word: &Word) -> bool {
    (!word.text.contains('/') || word.text.contains("bin/")) && catalog::program(&word.text).is_some()
}
