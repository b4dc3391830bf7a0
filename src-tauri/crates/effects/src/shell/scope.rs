//! The variables and working folder of a shell, as far as the line itself tells them.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use crate::word::Word;

/// The name under which the positional parameters are kept.
pub const ARGUMENTS: &str = "@";

/// Where text came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Taint {
    /// The name of the secret-looking variable that it holds.
    pub secret: Option<String>,
    /// It holds a command's output.
    pub output: bool,
    /// It holds a file's content.
    pub content: bool,
    /// It was downloaded or decoded.
    pub foreign: bool,
}

impl Taint {
    pub fn add(&mut self, other: &Self) {
        self.secret = self.secret.take().or_else(|| other.secret.clone());
        self.output |= other.output;
        self.content |= other.content;
        self.foreign |= other.foreign;
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    /// None when it is unset, and several in an array.
    pub words: Vec<Word>,
    pub taint: Taint,
    pub exported: bool,
    /// The shell that set it.
    shell: usize,
}

type Slot = Option<Rc<Value>>;

#[derive(Default)]
pub struct Scope {
    /// Absent after a `cd` to somewhere unknown.
    pub folder: Option<Rc<Path>>,
    values: HashMap<String, Rc<Value>>,
    /// What each change replaced, so that leaving a branch costs only as much as the branch changed.
    journal: Vec<(String, Slot)>,
    /// How many shells were started to get here.
    shell: usize,
    /// Nothing from shells before this one is visible: they are on another computer.
    first_shell: usize,
}

pub struct Checkpoint {
    journal: usize,
    folder: Option<Rc<Path>>,
    shells: (usize, usize),
}

/// What one way through a branch changed.
pub struct Changes {
    values: BTreeMap<String, Slot>,
    folder: Option<Rc<Path>>,
}

impl Scope {
    /// `None` for a variable that the line doesn't set, which may hold anything.
    pub fn get(&self, name: &str) -> Option<&Rc<Value>> {
        let is_visible = |value: &&Rc<Value>| value.shell == self.shell || value.exported;
        self.values.get(name).filter(is_visible).filter(|value| value.shell >= self.first_shell)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.words.first().filter(|word| !word.unknown).map(|word| word.text.as_str())
    }

    pub fn set(&mut self, name: &str, words: Vec<Word>, taint: Taint, export: bool) {
        let exported = export || self.get(name).is_some_and(|value| value.exported);
        self.put(name, Some(Rc::new(Value { words, taint, exported, shell: self.shell })));
    }

    pub fn set_plain(&mut self, name: &str, words: Vec<Word>) {
        self.set(name, words, Taint::default(), false);
    }

    pub fn forget(&mut self, name: &str) {
        self.set_plain(name, vec![Word::unknown(format!("${name}"))]);
    }

    pub fn slot(&self, name: &str) -> Slot {
        self.values.get(name).cloned()
    }

    pub fn put(&mut self, name: &str, slot: Slot) {
        let old = self.replace(name, slot);
        self.journal.push((name.to_owned(), old));
    }

    pub fn start_shell(&mut self) {
        self.shell += 1;
    }

    pub fn leave_computer(&mut self) {
        self.start_shell();
        self.first_shell = self.shell;
        self.folder = None;
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let shells = (self.shell, self.first_shell);
        Checkpoint { journal: self.journal.len(), folder: self.folder.clone(), shells }
    }

    /// Undoes everything since `checkpoint`, and returns it.
    pub fn rewind(&mut self, checkpoint: Checkpoint) -> Changes {
        let mut values = BTreeMap::new();
        for (name, old) in self.journal.split_off(checkpoint.journal).into_iter().rev() {
            let new = self.replace(&name, old);
            values.entry(name).or_insert(new);
        }
        (self.shell, self.first_shell) = checkpoint.shells;
        Changes { values, folder: std::mem::replace(&mut self.folder, checkpoint.folder) }
    }

    pub fn unchanged(&self) -> Changes {
        Changes { values: BTreeMap::new(), folder: self.folder.clone() }
    }

    /// Goes on after one of `ways` was taken. What they disagree on becomes unknown; returns whether
    /// anything did that was known before.
    pub fn merge(&mut self, ways: Vec<Changes>) -> bool {
        let Some(first) = ways.first() else { return false };
        let folder = first.folder.clone().filter(|_| ways.iter().all(|way| way.folder == first.folder));
        let mut lost = folder.is_none() && self.folder.is_some();
        self.folder = folder;
        let count = ways.len();
        let mut by_name: BTreeMap<String, Vec<Slot>> = BTreeMap::new();
        for (name, slot) in ways.into_iter().flat_map(|way| way.values) {
            by_name.entry(name).or_default().push(slot);
        }
        for (name, mut slots) in by_name {
            slots.extend((slots.len() < count).then(|| self.slot(&name)));
            slots.dedup();
            if let [agreed] = slots.as_slice() {
                self.put(&name, agreed.clone());
                continue;
            }
            lost |= self.get(&name).is_some_and(|value| !value.words.iter().any(|word| word.unknown));
            let mut taint = Taint::default();
            slots.iter().flatten().for_each(|value| taint.add(&value.taint));
            let may_be_empty = slots.iter().any(|slot| {
                let word = slot.as_ref().and_then(|value| value.words.first());
                word.is_none_or(|word| word.if_empty.as_ref().unwrap_or(&word.text).is_empty())
            });
            // A path that it holds if it is set at all still tells what a command is aimed at.
            let text = match slots.iter().flatten().flat_map(|value| &value.words).collect::<Vec<_>>()[..] {
                [only] if only.text.contains('/') && !only.text.contains(' ') => only.text.clone(),
                _ => format!("${name}"),
            };
            let word = Word { if_empty: may_be_empty.then(String::new), ..Word::unknown(text) };
            self.set(&name, vec![word], taint, false);
        }
        lost
    }

    /// Goes on without knowing whether what followed `checkpoint` happened. Returns as `merge` does.
    pub fn doubt(&mut self, checkpoint: Checkpoint) -> bool {
        let changes = self.rewind(checkpoint);
        self.merge(vec![changes, self.unchanged()])
    }

    fn replace(&mut self, name: &str, slot: Slot) -> Slot {
        match slot {
            Some(value) => self.values.insert(name.to_owned(), value),
            None => self.values.remove(name),
        }
    }
}
