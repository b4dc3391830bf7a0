//! What flows through a pipe or into a file, as far as the line tells.

use std::path::PathBuf;
use std::rc::Rc;

use crate::deed::{Deed, Which};
use crate::word::Word;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Stream {
    /// No input is given.
    Absent,
    Text(Word),
    /// The content of a file as it is on the disk.
    File(PathBuf),
    Found(Rc<Found>),
    #[default]
    Unseen,
    /// Unseen, and downloaded or decoded.
    Foreign,
}

impl Stream {
    pub fn empty() -> Self {
        Self::Text(Word::default())
    }

    pub fn line(text: impl Into<String>) -> Self {
        Self::Text(Word::literal(text.into() + "\n"))
    }

    pub fn known_text(&self) -> Option<&str> {
        match self {
            Self::Text(word) if !word.unknown && !word.glob => Some(&word.text),
            _ => None,
        }
    }

    pub fn size(&self) -> usize {
        if let Self::Text(word) = self { word.text.len() } else { 0 }
    }

    pub fn then(self, next: Self) -> Self {
        match (self, next) {
            (first, next) if first.known_text() == Some("") => next,
            (first, next) if next.known_text() == Some("") => first,
            (Self::Foreign, _) | (_, Self::Foreign) => Self::Foreign,
            (Self::Text(first), Self::Text(next)) => {
                let (unknown, glob) = (first.unknown || next.unknown, first.glob || next.glob);
                Self::Text(Word { text: first.text + &next.text, unknown, glob, if_empty: None })
            }
            _ => Self::Unseen,
        }
    }

    /// What is left of it when it may be there once, many times or not at all.
    pub fn doubted(self) -> Self {
        if self == Self::Foreign || self.known_text() == Some("") { self } else { Self::Unseen }
    }
}

/// The paths that a `find` prints.
#[derive(Debug, PartialEq)]
pub struct Found {
    starts: Vec<Word>,
    expression: Vec<Word>,
}

impl Found {
    /// `None` when it prints anything but what it selects.
    pub fn new(arguments: &[Word], locate: impl Fn(&Word) -> Word) -> Option<Self> {
        let is_start = |word: &&Word| !word.text.starts_with(['-', '(', '!']);
        let count = arguments.iter().take_while(is_start).count();
        let (starts, expression) = arguments.split_at(count);
        let other_actions = ["-exec", "-ok", "-printf", "-fprint", "-ls", "-prune", "-H", "-L", "-P"];
        if expression.iter().any(|word| other_actions.iter().any(|action| word.text.starts_with(action))) {
            return None;
        }
        let here = [Word::literal(".")];
        Some(Self {
            starts: if starts.is_empty() { &here } else { starts }.iter().map(locate).collect(),
            expression: expression.iter().filter(|word| !word.text.starts_with("-print")).cloned().collect(),
        })
    }

    pub fn removed(&self) -> Vec<Deed> {
        let which = Which::Found { expression: self.expression.clone() };
        self.starts.iter().map(|start| Deed::Remove { target: start.clone(), which: which.clone() }).collect()
    }

    /// Words that cover the selected files: a glob for each name asked for, or else the start folders.
    pub fn words(&self) -> Vec<Word> {
        let is_negated = |at: usize| at > 0 && matches!(self.expression[at - 1].text.as_str(), "!" | "-not");
        let pairs = self.expression.windows(2).enumerate();
        let names =
            pairs.filter(|(at, pair)| matches!(&*pair[0].text, "-name" | "-iname") && !is_negated(*at));
        let below = |name: &Word, start: &Word| Word {
            text: format!("{}/{}", start.text, name.text),
            glob: true,
            unknown: start.unknown || name.unknown,
            if_empty: None,
        };
        let globs = names.flat_map(|(_, pair)| self.starts.iter().map(move |start| below(&pair[1], start)));
        Some(globs.take(64).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| self.starts.clone())
    }
}
