//! What is known of a value before the code runs.

use std::rc::Rc;

use super::tree::{ANY_KEY, Function};
use crate::word::Word;

const MAX_TEXT: usize = 64 * 1024;
const MAX_PARTS: usize = 512;
const MAX_NESTING: usize = 8;
const MAX_ALTERNATIVES: usize = 32;

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Unknown,
    Text(Text),
    /// What a file holds.
    Content(Text),
    List(Rc<[Value]>),
    Map(Rc<[(Rc<str>, Value)]>),
    /// Something from a library, by its dotted name, with the path or host that it was made for.
    Object(Rc<str>, Option<Text>),
    /// A function of the script's own, with the scope that it was defined in.
    Function(Rc<Function>, usize),
    /// A class of the script's own, or one of its instances.
    Instance,
    Either(Rc<[Value]>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    /// An unknown part is spelt `${name}`.
    pub text: Rc<str>,
    pub unknown: bool,
    pub glob: bool,
    /// A path in a temporary file or folder that the script made.
    pub scratch: bool,
}

impl Text {
    pub fn literal(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn unknown(name: &str) -> Self {
        let name: String = name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
        let name = if name.starts_with(char::is_alphabetic) { &name } else { "value" };
        Self { text: format!("${{{name}}}").into(), unknown: true, ..Self::default() }
    }

    pub fn known(&self) -> Option<&str> {
        (!self.unknown).then_some(&self.text)
    }

    pub fn starts_unknown(&self) -> bool {
        self.unknown && self.text.trim_start().starts_with("${")
    }

    pub fn is_absolute(&self) -> bool {
        self.text.starts_with(['/', '~', '\\']) || self.text.get(1..2) == Some(":")
    }

    pub fn with(&self, text: &str) -> Self {
        Self { text: text.into(), scratch: self.scratch && !text.contains(".."), ..*self }
    }

    pub fn then(&self, next: &Self) -> Self {
        if self.text.is_empty() {
            return next.clone();
        }
        if self.text.len() + next.text.len() > MAX_TEXT {
            return Self::unknown("text");
        }
        let joined = self.with(&[&*self.text, &*next.text].concat());
        Self { unknown: self.unknown || next.unknown, glob: self.glob || next.glob, ..joined }
    }

    pub fn below(&self, name: &Self) -> Self {
        if self.text.is_empty() || self.text.ends_with('/') {
            self.then(name)
        } else {
            self.then(&Self::literal("/")).then(name)
        }
    }

    pub fn word(&self) -> Word {
        Word { text: self.text.to_string(), unknown: self.unknown, glob: self.glob, if_empty: None }
    }
}

impl From<&Word> for Value {
    fn from(word: &Word) -> Self {
        Self::Text(Text { unknown: word.unknown, glob: word.glob, ..Text::literal(&word.text) })
    }
}

impl Value {
    pub fn literal(text: &str) -> Self {
        Self::Text(Text::literal(text))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect()).bounded()
    }

    pub fn map(entries: Vec<(Rc<str>, Self)>) -> Self {
        Self::Map(entries.into()).bounded()
    }

    pub fn either(values: impl IntoIterator<Item = Self>) -> Self {
        let mut all: Vec<Self> = Vec::new();
        for value in values {
            for value in value.alternatives() {
                if !all.iter().any(|other| other.same(value)) {
                    all.push(value.clone());
                }
            }
            if all.len() > MAX_ALTERNATIVES {
                return Self::Unknown;
            }
        }
        if all.len() > 1 { Self::Either(all.into()).bounded() } else { all.pop().unwrap_or_default() }
    }

    fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown, Self::Unknown) | (Self::Instance, Self::Instance) => true,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Object(a, of_a), Self::Object(b, of_b)) => a == b && of_a == of_b,
            (Self::Function(a, _), Self::Function(b, _)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Forgets a value that has grown too large to follow in linear time.
    fn bounded(self) -> Self {
        fn fits(value: &Value, parts: &mut usize, nesting: usize) -> bool {
            *parts += 1;
            *parts <= MAX_PARTS
                && nesting <= MAX_NESTING
                && value.parts().all(|part| fits(part, parts, nesting + 1))
        }
        if fits(&self, &mut 0, 0) { self } else { Self::Unknown }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (items, entries): (&[Self], &[(Rc<str>, Self)]) = match self {
            Self::List(items) | Self::Either(items) => (items, &[]),
            Self::Map(entries) => (&[], entries),
            _ => (&[], &[]),
        };
        items.iter().chain(entries.iter().map(|(_, value)| value))
    }

    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Either(values) => values,
            value => std::slice::from_ref(value),
        }
    }

    pub fn text(&self) -> Text {
        match self {
            Self::Text(text) => text.clone(),
            Self::Object(name, Some(subject)) if !name.contains('.') => subject.clone(),
            _ => Text::unknown("value"),
        }
    }

    pub fn known(&self) -> Option<&str> {
        match self {
            Self::Text(text) => text.known(),
            _ => None,
        }
    }

    /// Each text that it may be, or that it lists.
    pub fn texts(&self) -> Vec<Text> {
        match self {
            Self::List(items) | Self::Either(items) => items.iter().flat_map(Self::texts).collect(),
            value => vec![value.text()],
        }
    }

    pub fn is_false(&self) -> bool {
        matches!(self.known(), Some("False" | "false" | "0" | "" | "None" | "null" | "nil" | "undefined"))
    }

    pub fn element(&self) -> Self {
        Self::either(self.alternatives().iter().map(|value| match value {
            Self::List(items) => Self::either(items.iter().cloned()),
            Self::Text(text) if text.glob || text.scratch => value.clone(),
            Self::Object(..) | Self::Instance => value.clone(),
            _ => Self::Unknown,
        }))
    }

    /// A map's entry.
    pub fn get(&self, key: &str) -> Option<Self> {
        let Self::Map(entries) = self else { return None };
        let mut found = entries
            .iter()
            .filter(|(name, _)| &**name == key || &**name == ANY_KEY || key == ANY_KEY)
            .peekable();
        found.peek()?;
        Some(Self::either(found.map(|(_, value)| value.clone())))
    }

    /// Combines each text that `self` may be with each that `other` may be.
    pub fn combine(&self, other: &Self, combine: impl Fn(&Text, &Text) -> Text) -> Self {
        let pairs = self.alternatives().iter().flat_map(|a| other.alternatives().iter().map(move |b| (a, b)));
        Self::either(pairs.map(|(a, b)| Self::Text(combine(&a.text(), &b.text()))))
    }

    /// The same texts as objects of a library's type.
    pub fn typed(&self, name: &str) -> Self {
        Self::either(self.alternatives().iter().map(|value| Self::Object(name.into(), Some(value.text()))))
    }
}
