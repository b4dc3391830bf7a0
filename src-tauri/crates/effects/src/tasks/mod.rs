//! Finds what a project's named task runs, by reading its task file.

mod git;
mod just;
mod make;
mod mise;
mod package;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use crate::deed::Runner;

const MAX_FILE: u64 = 4 * 1024 * 1024;
/// How deeply tasks, includes and variables may refer to each other.
const MAX_DEPTH: usize = 48;
/// Stands for what is past a limit or can't be parsed. It makes the task opaque.
const UNREADABLE: &str = r#"eval "$task_that_sayso_cannot_read""#;

pub struct Task {
    /// The file that defines it.
    pub file: PathBuf,
    /// The folder that it runs in.
    pub folder: PathBuf,
    /// Each is run by a shell of its own, in order, with prerequisites and pre and post scripts included.
    pub scripts: Vec<String>,
}

/// `None` when there is no such task, or no task file.
pub fn find(
    runner: Runner,
    name: Option<&str>,
    arguments: &[String],
    folder: &Path,
    file: Option<&Path>,
    home: &Path,
) -> Option<Task> {
    let file = file.map(|file| folder.join(file));
    match runner {
        Runner::PackageJson => {
            package::find(name?, arguments, file.or_else(|| nearest(folder, &["package.json"]))?)
        }
        Runner::Make => {
            let file = file.or_else(|| first(folder, &["GNUmakefile", "makefile", "Makefile"]))?;
            make::find(name, arguments, folder, file)
        }
        Runner::Just => {
            let file =
                file.or_else(|| nearest(folder, &["justfile", "Justfile", ".justfile", "JUSTFILE"]))?;
            just::find(name, arguments, file)
        }
        Runner::Mise => mise::find(name.unwrap_or("default"), arguments, folder),
        Runner::GitAlias => git::find(name?, arguments, folder, home),
    }
}

impl Task {
    pub fn is_unreadable(&self) -> bool {
        self.scripts.iter().any(|script| script.contains(UNREADABLE))
    }

    /// A task that runs where its file is.
    fn beside(file: PathBuf, scripts: Vec<String>) -> Option<Self> {
        Some(Self { folder: file.parent()?.into(), file, scripts })
    }
}

fn first(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    names.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

fn nearest(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    folder.ancestors().find_map(|folder| first(folder, names))
}

/// Only a regular file is opened, since a pipe or device could block for ever.
fn read(file: &Path) -> Option<String> {
    fs::metadata(file).ok().filter(|facts| facts.is_file() && facts.len() <= MAX_FILE)?;
    Some(crate::code::clean(&String::from_utf8_lossy(&fs::read(file).ok()?)))
}

fn quote(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:@,+".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn with_arguments(script: &str, arguments: &[String]) -> String {
    arguments.iter().fold(script.trim_end().to_owned(), |script, argument| script + " " + &quote(argument))
}

/// A script that starts with `#!`, as a command that feeds it to its interpreter.
fn through_interpreter(script: &str) -> Option<String> {
    let (interpreter, body) = script.strip_prefix("#!")?.split_once('\n')?;
    let end = (0..).map(|n| format!("END_OF_TASK_{n}")).take(8).find(|end| !body.contains(end));
    Some(end.map_or(UNREADABLE.into(), |end| {
        format!("{} <<'{end}'\n{}\n{end}", interpreter.trim(), body.trim_end())
    }))
}
