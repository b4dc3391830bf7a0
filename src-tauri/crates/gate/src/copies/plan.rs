//! Works out a reversal by comparing what was there before, what the action left, and what is there now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sayso_effects::english::{count, list};
use sayso_effects::{FileFact, Preview, Section, make_visible};

use super::CopyError;
use super::pack::Pack;
use super::snapshot::{Content, Node, Snapshot, has_real_parents};

const MOST_SHOWN: usize = 200;

/// Every list has a folder before what is in it.
#[derive(Default)]
pub struct Plan {
    /// What the action made and nobody has changed since.
    pub remove: Vec<(PathBuf, Node)>,
    /// Where each old version goes.
    pub put_back: Vec<(PathBuf, Node)>,
    /// Folders that stay, and get their old mode and time back.
    pub settle: Vec<(PathBuf, Node)>,
    /// What may be later work, and so stays, with where its old version goes if it had one.
    pub later_work: Vec<(PathBuf, Option<PathBuf>)>,
    /// What can only be reached through a link or file that has since taken a folder's place.
    pub cut_off: Vec<PathBuf>,
    sealed: bool,
    folder_modes: u64,
}

struct States {
    before: Snapshot,
    after: Option<Snapshot>,
    now: BTreeMap<PathBuf, Node>,
}

fn alike(one: Option<&Node>, other: Option<&Node>) -> bool {
    one.zip(other).map_or(one.is_none() && other.is_none(), |(one, other)| one.is_like(other))
}

impl States {
    fn left(&self, path: &Path) -> Option<&Node> {
        self.after.as_ref()?.nodes.get(path)
    }

    fn look(&mut self, paths: &BTreeSet<PathBuf>) {
        for path in paths {
            let in_a_folder = match path.parent().filter(|parent| paths.contains(*parent)) {
                Some(parent) => self.now.get(parent).is_some_and(Node::is_folder),
                None => has_real_parents(path),
            };
            if in_a_folder && let Ok(node) = path.symlink_metadata().and_then(|found| Node::new(path, &found))
            {
                let mut known = self.before.nodes.get(path).into_iter().chain(self.left(path));
                let may_match = known.any(|known| known.bytes() == node.bytes());
                self.now.insert(path.clone(), if may_match { node.hashed(path) } else { node });
            }
        }
    }

    /// What is just as the action left it, and for a folder, holds nothing else.
    fn replaceable(&self) -> BTreeSet<&Path> {
        let mut replaceable = BTreeSet::new();
        for (path, node) in self.now.iter().rev() {
            let all_inside = || {
                let is_ours = |entry: std::fs::DirEntry| replaceable.contains(entry.path().as_path());
                path.read_dir().is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(is_ours)))
            };
            let as_left = alike(Some(node), self.left(path)) && node.content != Content::Special;
            if as_left && (!node.is_folder() || all_inside()) {
                replaceable.insert(path.as_path());
            }
        }
        replaceable
    }
}

impl Plan {
    pub fn make(pack: &Pack) -> Result<Self, CopyError> {
        let mut states = States { before: pack.before()?, after: pack.after(), now: BTreeMap::new() };
        let snapshots = states.after.iter().chain([&states.before]);
        let paths =
            snapshots.flat_map(|snapshot| snapshot.nodes.keys().chain(&snapshot.roots)).cloned().collect();
        states.look(&paths);
        let replaceable = states.replaceable();

        let mut plan = Self { sealed: states.after.is_some(), ..Self::default() };
        // The folders that are made afresh, and where.
        let mut fresh: BTreeMap<&Path, PathBuf> = BTreeMap::new();
        let mut unchanged_folders = BTreeMap::new();
        for path in &paths {
            let old = states.before.nodes.get(path).filter(|old| old.content != Content::Special);
            let (left, now) = (states.left(path), states.now.get(path));
            let inside_fresh = path.parent().and_then(|parent| fresh.get(parent)).zip(path.file_name());
            let place = match (old, now) {
                (Some(_), None) if inside_fresh.is_some() => {
                    inside_fresh.map(|(folder, name)| folder.join(name))
                }
                (Some(old), Some(now)) if old.is_like(now) || old.is_folder() && now.is_folder() => {
                    let as_left = |left: &Node| left.is_like(now) && left.modified == now.modified;
                    let mode_as_left = old.mode != now.mode && alike(left, Some(now));
                    let time_as_left = old.modified != now.modified && left.is_some_and(as_left);
                    if old.is_folder() && (mode_as_left || time_as_left) {
                        plan.folder_modes += u64::from(mode_as_left);
                        plan.settle.push((path.clone(), old.clone()));
                    } else if old.is_folder() && left.is_some_and(as_left) {
                        unchanged_folders.insert(path.as_path(), old);
                    }
                    (time_as_left && matches!(old.content, Content::File { .. })).then(|| path.clone())
                }
                // The action didn't change it, so whatever happened to it since isn't Undo's business.
                _ if plan.sealed && alike(old, left) => None,
                (None, None) => None,
                (Some(_), None) if has_real_parents(path) => Some(path.clone()),
                (Some(_), None) => {
                    plan.cut_off.push(path.clone());
                    None
                }
                (_, Some(now)) if replaceable.contains(path.as_path()) => {
                    if old.is_none_or(|old| old.is_folder() || now.is_folder()) {
                        plan.remove.push((path.clone(), now.clone()));
                    }
                    Some(path.clone())
                }
                (_, Some(_)) => {
                    let beside = old.map(|old| beside(path, old));
                    plan.later_work.push((path.clone(), beside.clone()));
                    beside
                }
            };
            if let Some((old, place)) = old.zip(place) {
                if old.is_folder() {
                    fresh.insert(path, place.clone());
                }
                plan.put_back.push((place, old.clone()));
            }
        }
        // Replacing a file would otherwise change its folder's time.
        let parents = plan.put_back.iter().chain(&plan.remove).filter_map(|(path, _)| path.parent());
        let disturbed = parents.filter_map(|parent| unchanged_folders.remove_entry(parent));
        plan.settle.extend(disturbed.map(|(path, old)| (path.to_owned(), old.clone())));
        plan.settle.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(plan)
    }

    pub fn describe(&self, folder: &Path) -> Preview {
        let real_folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let short = |path: &Path| {
            let inside = path.strip_prefix(&real_folder).ok().filter(|rest| !rest.as_os_str().is_empty());
            make_visible(&inside.unwrap_or(path).to_string_lossy())
        };
        let changed = if self.sealed { "has changed since" } else { "may have changed since" };
        let later_work = self.later_work.iter().map(|(path, beside)| match beside {
            Some(beside) => {
                format!("{} {changed}, so it stays. The old version goes in {}.", short(path), short(beside))
            }
            None => format!("{} {changed}, so it stays.", short(path)),
        });
        let cut_off = (self.cut_off.iter())
            .map(|path| format!("{} can't be put back: its folder is now a link or a file.", short(path)));
        let cautions = later_work.chain(cut_off).take(MOST_SHOWN);
        let mut sections: Vec<_> = cautions.map(|text| Section::Caution { text }).collect();

        let mut phrases = Vec::new();
        for (nodes, title, verb, tail) in [
            (&self.put_back, "To be put back", "puts back", ""),
            (&self.remove, "To be removed", "removes", " that the action made"),
        ] {
            let has_files = nodes.iter().any(|(_, node)| !node.is_folder());
            let shown: Vec<_> = nodes.iter().filter(|(_, node)| node.is_folder() != has_files).collect();
            let what = match shown.as_slice() {
                [] => continue,
                [(path, _)] => format!("{}{}", short(path), tail.replace(" that", ", which")),
                _ => count(shown.len() as u64, if has_files { "file" } else { "folder" }) + tail,
            };
            phrases.push(format!("{verb} {what}"));
            let fact = |(path, node): &&(PathBuf, Node)| FileFact {
                path: short(path).into(),
                bytes: node.bytes(),
                folder: node.is_folder(),
                only_copy: false,
                outside_project: !path.starts_with(&real_folder),
            };
            sections.push(Section::Files {
                title: title.into(),
                files: shown.iter().take(MOST_SHOWN).map(fact).collect(),
                count: shown.len() as u64,
                bytes: shown.iter().map(|(_, node)| node.bytes()).sum(),
                only_copies: 0,
            });
        }
        if self.folder_modes > 0 {
            phrases.push(format!("restores the permissions of {}", count(self.folder_modes, "folder")));
        }
        if !self.later_work.is_empty() {
            phrases.push(format!("leaves alone what {changed}"));
        }
        if phrases.is_empty() {
            phrases.push("changes nothing".into());
        }
        Preview { sentence: format!("If you allow it, Sayso {}.", list(&phrases)), sections, partial: false }
    }
}

/// A free name next to `path`: "notes (before).txt".
fn beside(path: &Path, old: &Node) -> PathBuf {
    let extension = path.extension().filter(|_| !old.is_folder());
    let stem = if extension.is_some() { path.file_stem() } else { path.file_name() };
    let named = |number: u32| {
        let mut name = stem.unwrap_or_default().to_owned();
        name.push(if number == 1 { " (before)".into() } else { format!(" (before {number})") });
        extension.into_iter().for_each(|extension| name.extend([".".as_ref(), extension]));
        path.with_file_name(name)
    };
    (1..u32::MAX).map(named).find(|free| free.symlink_metadata().is_err()).unwrap_or_else(|| named(0))
}
