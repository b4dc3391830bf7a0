//! Runners that take several tasks or commands on one line.

use crate::deed::{Deed, Place, Runner};
use crate::programs::line::{Rest, after};
use crate::programs::perform::shell;
use crate::word::Word;

/// Each goal gets at most this many `NAME=value` words, so that the work stays linear.
const MOST_VARIABLES: usize = 256;

pub fn make(rest: &Rest) -> Vec<Deed> {
    let (variables, goals): (Vec<Word>, Vec<Word>) =
        rest.operands.iter().cloned().partition(|word| word.text.contains('='));
    if variables.len() > MOST_VARIABLES {
        return vec![Deed::Opaque { what: "runs make with too many variables to follow".into() }];
    }
    // `-j 8` is a count, where `-j test` is a goal.
    let goals = goals.into_iter().filter(|goal| goal.text.parse::<u32>().is_err());
    let mut names: Vec<Option<Word>> = goals.map(Some).collect();
    if names.is_empty() {
        names.push(None);
    }
    let file = rest.line.values("-f|--file|--makefile").next_back();
    (names.into_iter())
        .map(|name| Deed::RunTask {
            runner: Runner::Make,
            name,
            arguments: variables.clone(),
            folder: None,
            file: file.cloned(),
        })
        .collect()
}

/// `run-s lint test`
pub fn each_script(rest: &Rest) -> Vec<Deed> {
    rest.operands.iter().cloned().map(script).collect()
}

/// `concurrently "tsc -w" npm:serve`
pub fn each_command(rest: &Rest) -> Vec<Deed> {
    let run = |word: &Word| after(word, "npm:").map_or_else(|| shell(word.clone(), Place::Here), script);
    rest.operands.iter().map(run).collect()
}

fn script(name: Word) -> Deed {
    let runner = Runner::PackageJson;
    Deed::RunTask { runner, name: Some(name), arguments: Vec::new(), folder: None, file: None }
}
