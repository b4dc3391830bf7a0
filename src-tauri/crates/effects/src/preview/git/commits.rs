//! Lists the commits between two sets of tips.

use git2::{Oid, Repository};

use crate::preview::english::one_line;
use crate::preview::{CommitFact, Section};

const MOST_LISTED: usize = 50;
pub const MOST_COUNTED: usize = 20_000;

pub struct Commits {
    pub listed: Vec<CommitFact>,
    pub count: u64,
}

impl Commits {
    pub fn section(self, title: &str) -> Option<Section> {
        (self.count > 0).then(|| Section::Commits {
            title: one_line(title, 200),
            commits: self.listed,
            count: self.count,
        })
    }
}

pub fn resolve(repository: &Repository, revision: &str) -> Option<Oid> {
    Some(repository.revparse_single(revision).ok()?.peel_to_commit().ok()?.id())
}

/// The commits that the references matching `glob` point at, but for those in `except`.
pub fn tips(repository: &Repository, glob: &str, except: &[String]) -> Vec<Oid> {
    let references = repository.references_glob(glob).into_iter().flatten().flatten();
    let wanted = references.filter(|found| {
        found.target().is_some() && !except.iter().any(|name| name.as_bytes() == found.name_bytes())
    });
    wanted.filter_map(|found| Some(found.peel_to_commit().ok()?.id())).collect()
}

pub fn fact(repository: &Repository, id: Oid) -> Option<CommitFact> {
    let commit = repository.find_commit(id).ok()?;
    let subject = one_line(&String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default()), 200);
    Some(CommitFact { id: id.to_string().chars().take(7).collect(), subject })
}

/// What can be reached from `tips` but not from `known`, newest first.
pub fn between(repository: &Repository, tips: &[Oid], known: &[Oid]) -> Option<Commits> {
    let mut walk = repository.revwalk().ok()?;
    tips.iter().try_for_each(|tip| walk.push(*tip)).ok()?;
    known.iter().try_for_each(|tip| walk.hide(*tip)).ok()?;
    let ids: Vec<_> = walk.map_while(Result::ok).take(MOST_COUNTED).collect();
    let listed = ids.iter().take(MOST_LISTED).filter_map(|id| fact(repository, *id)).collect();
    Some(Commits { listed, count: ids.len() as u64 })
}
