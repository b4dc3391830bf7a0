//! The saved rules, indexed so that a decision looks only at those that could match.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use crate::{Action, Context, Kind, Rule, Ruling, Scope, Step, Target};

type Numbered = (i64, Rule);

#[derive(Clone, Debug, Default)]
pub struct Rulebook {
    /// By lower-case app or tool name, by host, or by a command's program.
    by_name: HashMap<String, Vec<Numbered>>,
    by_folder: BTreeMap<PathBuf, Vec<Numbered>>,
    may_allow_deletes: bool,
}

impl FromIterator<Numbered> for Rulebook {
    fn from_iter<I: IntoIterator<Item = Numbered>>(rules: I) -> Self {
        let mut book = Self::default();
        for (id, rule) in rules {
            book.insert(id, rule);
        }
        book
    }
}

impl Rulebook {
    pub fn may_allow_deletes(&self) -> bool {
        self.may_allow_deletes
    }

    pub fn insert(&mut self, id: i64, rule: Rule) {
        self.may_allow_deletes |= rule.ruling == Ruling::Allow && rule.covers.contains(&Kind::Delete);
        let shelf = match &rule.target {
            Target::App { app: name } | Target::Tool { tool: name, .. } => {
                self.by_name.entry(name.to_ascii_lowercase()).or_default()
            }
            Target::Site { host } => self.by_name.entry(host.clone()).or_default(),
            Target::Command { words } | Target::ExactCommand { words, .. } => {
                self.by_name.entry(words.first().cloned().unwrap_or_default()).or_default()
            }
            Target::Folder { path } => self.by_folder.entry(path.clone()).or_default(),
        };
        shelf.push((id, rule));
    }

    pub fn remove(&mut self, id: i64) {
        for shelf in self.by_name.values_mut().chain(self.by_folder.values_mut()) {
            shelf.retain(|(other, _)| *other != id);
        }
    }

    /// The strictest matching rules that no narrower rule overrides. They all have the same ruling.
    pub(crate) fn winners(&self, action: &Action, step: &Step, context: &Context) -> Vec<&Numbered> {
        if self.by_name.is_empty() && self.by_folder.is_empty() {
            return Vec::new();
        }
        let matching: Vec<(&Numbered, bool)> = self
            .candidates(action, step)
            .filter(|(_, rule)| match rule.scope {
                Scope::Thread { thread } => context.thread == Some(thread),
                Scope::Bot { bot } => context.bot == Some(bot),
                Scope::Space { space } => context.spaces.contains(&space),
                Scope::Everywhere => true,
            })
            .filter(|(_, rule)| rule.target.touches(action, step))
            .map(|numbered| (numbered, numbered.1.may_ease(action, step)))
            .filter(|((_, rule), eases)| *eases || rule.ruling != Ruling::Allow)
            .collect();
        let overridden = |rule: &Rule| {
            matching
                .iter()
                .any(|((_, other), eases)| *eases && other.ruling != rule.ruling && other.narrower_than(rule))
        };
        let mut standing: Vec<_> =
            matching.iter().map(|(numbered, _)| *numbered).filter(|(_, rule)| !overridden(rule)).collect();
        let strictest = standing.iter().map(|(_, rule)| rule.ruling).max();
        standing.retain(|(_, rule)| Some(rule.ruling) == strictest);
        standing
    }

    fn candidates(&self, action: &Action, step: &Step) -> impl Iterator<Item = &Numbered> {
        let tools: Vec<_> =
            action.app.into_iter().chain([action.tool]).map(str::to_ascii_lowercase).collect();
        let programs =
            std::iter::once(&step.words).chain(&step.other_words).filter_map(|words| words.first());
        let sites = step.hosts.iter().flat_map(|host| {
            std::iter::successors(Some(host.as_str()), |host| host.split_once('.').map(|(_, parent)| parent))
        });
        let mut names: Vec<&str> = tools.iter().chain(programs).map(String::as_str).chain(sites).collect();
        names.sort_unstable();
        names.dedup();
        let mut shelves: Vec<_> = names.into_iter().filter_map(|name| self.by_name.get(name)).collect();

        let mut folders = BTreeMap::new();
        for path in &step.paths {
            folders.extend(path.ancestors().filter_map(|folder| self.by_folder.get_key_value(folder)));
            if step.reaches_below() {
                let after =
                    self.by_folder.range::<Path, _>((Bound::Excluded(path.as_path()), Bound::Unbounded));
                folders.extend(after.take_while(|(folder, _)| folder.starts_with(path)));
            }
        }
        shelves.extend(folders.into_values());
        shelves.into_iter().flatten()
    }
}
