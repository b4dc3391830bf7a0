//! Carries out a reversal.

use std::fs::{self, File};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::Path;

use super::CopyError;
use super::pack::Pack;
use super::plan::Plan;
use super::snapshot::{Content, Node, has_real_parents, set_mode};

/// One failure doesn't stop the rest from being restored.
pub fn carry_out(plan: &Plan, pack: &Pack) -> Result<(), CopyError> {
    let mut failures = Vec::new();
    let mut attempt = |path: &Path, work: &dyn Fn() -> io::Result<()>| {
        let cut_off = || Err(io::Error::other("its folder is now a link or a file"));
        if let Err(error) = if has_real_parents(path) { work() } else { cut_off() } {
            failures.push((path.to_owned(), error));
        }
    };
    // A read-only folder must open up before its content can change.
    for (path, node) in plan.settle.iter().chain(&plan.remove).filter(|(_, node)| node.is_folder()) {
        attempt(path, &|| set_mode(path, node.mode | 0o700));
    }
    for (path, node) in plan.remove.iter().rev() {
        attempt(path, &|| if node.is_folder() { fs::remove_dir(path) } else { fs::remove_file(path) });
    }
    for (path, node) in &plan.put_back {
        attempt(path, &|| put_back(path, node, pack));
    }
    for (path, node) in plan.settle.iter().chain(&plan.put_back).rev().filter(|(_, node)| node.is_folder()) {
        attempt(path, &|| settle(path, node));
    }
    for path in &plan.cut_off {
        attempt(path, &|| Err(io::Error::other("its folder has changed")));
    }
    let count = failures.len() as u64;
    match failures.into_iter().next() {
        Some((path, source)) => Err(CopyError::Incomplete { failures: count, path, source }),
        None => Ok(()),
    }
}

/// A file or link is finished under another name and then renamed, which never follows a link.
fn put_back(path: &Path, node: &Node, pack: &Pack) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let draft = path.with_file_name(format!(".sayso-{}", uuid::Uuid::new_v4().simple()));
    let drafted = match &node.content {
        Content::Folder => return fs::create_dir(path).and_then(|()| set_mode(path, node.mode | 0o700)),
        Content::Special => return Ok(()),
        Content::Link(target) => symlink(target, &draft),
        Content::File { bytes, hash, at } => {
            pack.extract(*bytes, hash.as_deref(), *at, &draft).and_then(|()| settle(&draft, node))
        }
    };
    drafted.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn settle(path: &Path, node: &Node) -> io::Result<()> {
    if path.is_symlink() {
        return Err(io::Error::other("it is now a link"));
    }
    // Windows sets times only through a handle for writing, which a folder doesn't give.
    if cfg!(unix) || !node.is_folder() {
        File::options().read(true).write(cfg!(windows)).open(path)?.set_modified(node.time())?;
    }
    set_mode(path, node.mode)
}
