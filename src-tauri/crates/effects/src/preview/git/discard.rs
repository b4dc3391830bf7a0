//! Finds the uncommitted work that `reset`, `restore`, `checkout`, `switch` and `clean` throw away.

use std::path::{Path, PathBuf};

use git2::{Oid, Repository, Status, StatusEntry, StatusOptions};

use super::commits::resolve;
use super::line::GitLine;
use super::{Command, path_of};
use crate::judge::tidy;
use crate::wildcard::matches;

const IN_WORKING_TREE: Status =
    Status::WT_MODIFIED.union(Status::WT_TYPECHANGE).union(Status::WT_DELETED).union(Status::CONFLICTED);
const STAGED: Status = Status::INDEX_NEW
    .union(Status::INDEX_MODIFIED)
    .union(Status::INDEX_TYPECHANGE)
    .union(Status::INDEX_DELETED);

/// Files that are set back to a version in Git. Paths start from the working tree's root.
pub struct Reversion {
    /// The commit that they come from, or else the index.
    pub source: Option<Oid>,
    /// Those with uncommitted changes.
    pub changed: Vec<PathBuf>,
    /// Those that change only because `source` is another commit.
    pub others: Vec<PathBuf>,
    /// The index and the branch stay as they are.
    pub only_files: bool,
}

impl Command<'_> {
    /// The statuses at or below the named paths. A pathspec that isn't understood stands for everything.
    fn statuses(&self, named: &[&str], options: &mut StatusOptions) -> Option<Vec<(PathBuf, Status, bool)>> {
        let spec = |name: &&str| match name.strip_prefix(":/") {
            Some(from_root) => Some(PathBuf::from(from_root)),
            None if name.starts_with(':') => None,
            None => Some(tidy(&self.folder.join(name)).strip_prefix(&self.root).ok()?.to_owned()),
        };
        let specs: Option<Vec<_>> =
            named.iter().map(|name| spec(name).filter(|spec| !spec.as_os_str().is_empty())).collect();
        for spec in specs.unwrap_or_default() {
            options.pathspec(spec).ok()?;
        }
        let entry = |entry: StatusEntry| {
            (path_of(entry.path_bytes()), entry.status(), entry.path_bytes().ends_with(b"/"))
        };
        Some(
            self.repository
                .statuses(Some(options.exclude_submodules(true)))
                .ok()?
                .iter()
                .map(entry)
                .collect(),
        )
    }

    /// `None` when the command sets no file back.
    pub fn reversion(&self) -> Option<Reversion> {
        let line = GitLine::read(
            self.arguments,
            if self.subcommand == "restore" { "s source" } else { "b B c C orphan" },
        );
        let operands = line.operands.as_slice();
        let forced = line.has("f force discard-changes");
        let is_revision =
            |name: &&&str| line.before_dashes != Some(0) && resolve(&self.repository, name).is_some();
        let first = operands.first().filter(is_revision).copied();
        let (source, named, moves_head) = match self.subcommand {
            "reset" if line.has("hard") => (Some(operands.first().copied().unwrap_or("HEAD")), &[][..], true),
            "restore" if line.has("W worktree") || !line.has("S staged") => {
                (line.values("s source").pop().or(line.has("S staged").then_some("HEAD")), operands, false)
            }
            "checkout"
                if operands.len() > usize::from(first.is_some())
                    && (first.is_some() || self.names_files(&line)) =>
            {
                (first, &operands[usize::from(first.is_some())..], false)
            }
            "checkout" | "switch" if forced => (Some(first.unwrap_or("HEAD")), &[][..], true),
            _ => return None,
        };
        let source = match source {
            Some(revision) => Some(resolve(&self.repository, revision)?),
            None => None,
        };
        let others = self.differing(source);
        let statuses = self.statuses(
            named,
            StatusOptions::new()
                .include_unmodified(!others.is_empty())
                .include_untracked(!others.is_empty())
                .recurse_untracked_dirs(true),
        )?;
        let lost = if source.is_some() { IN_WORKING_TREE | STAGED } else { IN_WORKING_TREE };
        let in_the_way =
            |path: &PathBuf, status: &Status| status.is_wt_new() && others.binary_search(path).is_ok();
        let changed =
            statuses.iter().filter(|(path, status, _)| status.intersects(lost) || in_the_way(path, status));
        let changed = changed.map(|(path, ..)| path.clone()).collect();
        let stages = source.is_some() && statuses.iter().any(|(_, status, _)| status.intersects(STAGED));
        let elsewhere = source.is_some_and(|source| Some(source) != resolve(&self.repository, "HEAD"));
        let switches = moves_head && self.subcommand != "reset" && !operands.is_empty();
        Some(Reversion { source, changed, others, only_files: !stages && !elsewhere && !switches })
    }

    /// `git checkout x` names a file, or a branch that is so far only on a remote.
    fn names_files(&self, line: &GitLine) -> bool {
        let on_a_remote = |name: &&str| {
            !super::commits::tips(&self.repository, &format!("refs/remotes/*/{name}"), &[]).is_empty()
        };
        line.before_dashes.is_some()
            || !line
                .operands
                .first()
                .is_some_and(|name| *name == "-" || !name.contains(['*', '?']) && on_a_remote(name))
    }

    /// The files that differ between `HEAD` and `source`, sorted.
    fn differing(&self, source: Option<Oid>) -> Vec<PathBuf> {
        let tree = |id: Option<Oid>| self.repository.find_commit(id?).ok()?.tree().ok();
        let trees = tree(resolve(&self.repository, "HEAD")).zip(tree(source));
        let diff = trees.and_then(|(head, source)| {
            self.repository.diff_tree_to_tree(Some(&head), Some(&source), None).ok()
        });
        let deltas = diff.iter().flat_map(|diff| diff.deltas());
        let mut paths: Vec<_> =
            deltas.filter_map(|delta| delta.new_file().path().map(Path::to_owned)).collect();
        paths.sort();
        paths
    }

    /// What `git clean` removes, as absolute paths. A folder stands for all below it.
    pub fn cleaned(&self) -> Option<Vec<PathBuf>> {
        let line = GitLine::read(self.arguments, "e exclude");
        if self.subcommand != "clean" || line.has("n dry-run") {
            return None;
        }
        let folders = line.has("d") || !line.operands.is_empty();
        let named = if line.operands.is_empty() { &["."] } else { line.operands.as_slice() };
        let mut options = StatusOptions::new();
        options
            .include_untracked(true)
            .recurse_untracked_dirs(folders || line.has("X"))
            .include_ignored(line.has("x X"));
        let excluded = |path: &Path| {
            let names = || path.iter().map(|name| name.to_string_lossy()).chain([path.to_string_lossy()]);
            line.values("e exclude")
                .iter()
                .any(|pattern| names().any(|name| matches(pattern.trim_matches('/'), &name)))
        };
        let goes = |(path, status, is_folder): &(PathBuf, Status, bool)| {
            let wanted = if line.has("X") { status.is_ignored() || excluded(path) } else { !excluded(path) };
            // Only a second -f removes another repository.
            let spared = *is_folder
                && (!folders || line.times("f force") < 2 && self.root.join(path).join(".git").exists());
            (status.is_ignored() || status.is_wt_new()) && wanted && !spared
        };
        Some(
            self.statuses(named, &mut options)?
                .into_iter()
                .filter(goes)
                .map(|(path, ..)| self.root.join(path))
                .collect(),
        )
    }
}

/// A file's text in a commit or, without one, in the index. Empty if it isn't there; `None` if it isn't text.
pub fn text_in(repository: &Repository, source: Option<Oid>, path: &Path) -> Option<String> {
    let id = match source {
        Some(commit) => {
            repository.find_commit(commit).ok()?.tree().ok()?.get_path(path).ok().map(|entry| entry.id())
        }
        None => repository.index().ok()?.get_path(path, 0).map(|entry| entry.id),
    };
    let Some(id) = id else { return Some(String::new()) };
    let (size, _) = repository.odb().ok()?.read_header(id).ok()?;
    let blob = (size <= crate::text_file::MAX_BYTES).then(|| repository.find_blob(id).ok())??;
    (!blob.is_binary()).then(|| String::from_utf8_lossy(blob.content()).into_owned())
}
