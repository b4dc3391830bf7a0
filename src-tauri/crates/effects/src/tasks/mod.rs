//! Finds what a project's named task runs, by reading its task file.

use std::path::{Path, PathBuf};

use crate::deed::Runner;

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
    _runner: Runner,
    _name: Option<&str>,
    _arguments: &[String],
    _folder: &Path,
    _file: Option<&Path>,
    _home: &Path,
) -> Option<Task> {
    None
}
