//! Compares a path with the patterns of the tables in `known`.

use std::path::Path;

use crate::wildcard::{matches, matches_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Apart,
    /// The path is a folder that the pattern lies in.
    Above,
    /// The path is what the pattern names, or lies in it.
    Within,
}

/// A path's names, in lower case since many file systems ignore case.
pub struct Trail {
    names: Vec<String>,
    rooted: bool,
    /// How many of the names make up a home folder. A path with an unknown start may start in one.
    home: Option<usize>,
    pub glob: bool,
}

impl Trail {
    pub fn new(path: &Path, glob: bool, homes: &[Vec<String>]) -> Self {
        let names = names(path);
        let rooted = path.has_root();
        let own = homes.iter().find(|home| names.starts_with(home)).map(Vec::len);
        let home = match names.as_slice() {
            _ if !rooted => Some(0),
            _ if own.is_some() => own,
            [first, ..] if first == "root" => Some(1),
            [first, _, ..] if first == "home" || first == "users" => Some(2),
            _ => None,
        };
        Self { names, rooted, home, glob }
    }

    /// A pattern starts at the root (`/etc/shadow`), in a home folder (`~/.ssh`) or anywhere (`.env`).
    pub fn relation(&self, pattern: &str) -> Relation {
        if let Some(rest) = pattern.strip_prefix("~/") {
            return self.home.map_or(Relation::Apart, |home| self.compare_anchored(home, rest));
        }
        if let Some(rest) = pattern.strip_prefix('/') {
            return if self.rooted { self.compare_anchored(0, rest) } else { Relation::Apart };
        }
        let first = &pattern[..pattern.bytes().position(|byte| byte == b'/').unwrap_or(pattern.len())];
        let starts = (0..self.names.len()).filter(|&start| self.glob || matches(first, &self.names[start]));
        starts.map(|start| self.compare(start, pattern.split('/'), false)).max().unwrap_or(Relation::Apart)
    }

    pub fn closest(&self, patterns: &[&str]) -> Relation {
        patterns.iter().map(|pattern| self.relation(pattern)).max().unwrap_or(Relation::Apart)
    }

    pub fn within(&self, patterns: &[&str]) -> bool {
        self.closest(patterns) == Relation::Within
    }

    /// Whether the last name matches one of `patterns`.
    pub fn is_named(&self, patterns: &[&str]) -> bool {
        self.names.last().is_some_and(|name| patterns.iter().any(|pattern| matches(pattern, name)))
    }

    /// Whether the last name is a glob that starts like one of `names`, and matches it.
    pub fn aims_at(&self, names: &[&str]) -> bool {
        let glob = self.names.last().filter(|name| self.glob && !name.starts_with(['*', '?', '[']));
        glob.is_some_and(|glob| names.iter().any(|name| matches_name(glob, name)))
    }

    /// Whether it lies directly in a home folder.
    pub fn is_in_home(&self) -> bool {
        self.home.is_some_and(|home| home + 1 == self.names.len())
    }

    pub fn relation_to_path(&self, path: &Path) -> Relation {
        if !self.rooted {
            return Relation::Apart;
        }
        self.compare(0, names(path).iter().map(String::as_str), true)
    }

    /// Whether it is a home folder or one of `roots`, or everything in one.
    pub fn is_all_of_home_or(&self, roots: &[&str]) -> bool {
        let sweeps = |name: &&String| self.glob && name.chars().all(|c| "*?.[!^]".contains(c));
        let length = self.names.len() - self.names.iter().rev().take_while(sweeps).count();
        let is_root = |root: &&str| root.matches('/').count() == length && self.within(&[root]);
        self.rooted && (length == 0 || self.home == Some(length) || roots.iter().any(is_root))
    }

    fn compare_anchored(&self, start: usize, pattern: &str) -> Relation {
        // Nearly every pattern fails at its first letter, and each path meets hundreds.
        let differs = |name: &String| name.as_bytes().first() != pattern.as_bytes().first();
        if !self.glob && self.names.get(start).is_some_and(differs) {
            return Relation::Apart;
        }
        self.compare(start, pattern.split('/'), true)
    }

    fn compare<'a>(&self, start: usize, pattern: impl Iterator<Item = &'a str>, anchored: bool) -> Relation {
        for (position, expected) in pattern.enumerate() {
            let Some(name) = self.names.get(start + position) else {
                return if self.rooted || position > 0 { Relation::Above } else { Relation::Apart };
            };
            // `*.json` could match a protected name in any folder, so there only the disk decides.
            let aimed = self.glob && (anchored || position > 0 || !name.starts_with(['*', '?', '[']));
            let same = if expected.contains('*') { matches(expected, name) } else { expected == name };
            if !(same || aimed && matches_name(name, expected)) {
                return Relation::Apart;
            }
        }
        Relation::Within
    }
}

pub fn names(path: &Path) -> Vec<String> {
    let text = path.to_string_lossy();
    let names = text.split(['/', '\\']).filter(|name| !name.is_empty());
    names.skip_while(|name| cfg!(windows) && name.ends_with(':')).map(str::to_lowercase).collect()
}
