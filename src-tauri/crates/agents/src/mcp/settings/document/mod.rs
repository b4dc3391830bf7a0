//! A settings file whose entries can be changed with every other byte left where it is.

mod json;
mod toml;

use std::ops::Range;

use serde_json::{Value, json};

use super::entry::Entry;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    JsonWithComments,
    Toml,
}

/// Where one key of an entry stands in the text.
struct Member {
    key: Range<usize>,
    /// For a TOML table under a heading of its own, this starts with the heading.
    value: Range<usize>,
    /// Where each item starts, if the value is a list.
    items: Vec<usize>,
    /// Commas part it from its neighbours, rather than line breaks.
    in_braces: bool,
}

#[derive(Clone)]
pub struct Document {
    syntax: Syntax,
    pub text: String,
    pub value: Value,
}

impl Document {
    /// The error names the first fault, and never quotes the file, which may hold keys.
    pub fn parse(syntax: Syntax, text: String) -> Result<Self, String> {
        let value = match syntax {
            Syntax::Toml => toml::value(&text)?,
            _ => json::value(&text, syntax)?,
        };
        Ok(Self { syntax, text, value })
    }

    pub fn entry(&self, path: &[&str]) -> Option<&Entry> {
        path.iter().try_fold(&self.value, |value, key| value.get(key))?.as_object()
    }

    /// Makes the entry at `path` read `wanted`. Of each pair in `places`, one key takes the other's place.
    pub fn rewritten(&self, path: &[&str], wanted: &Entry, places: &[[&str; 2]]) -> Result<Self, String> {
        let has =
            |document: &Self, key: &str| document.entry(path).is_some_and(|entry| entry.contains_key(key));
        let mut document = self.clone();
        for (old, new) in places.iter().flat_map(|[one, other]| [(one, other), (other, one)]) {
            if has(&document, old)
                && !wanted.contains_key(*old)
                && wanted.contains_key(*new)
                && !has(&document, new)
            {
                document = document.spliced(document.member(path, old)?.key, &self.key(new))?;
            }
        }
        let anchor = ["command", "url", "httpUrl"].into_iter().find(|key| has(&document, key));
        // Each new key goes straight after the anchor, so the last goes first.
        for (key, value) in wanted.iter().rev() {
            document = match document.entry(path).and_then(|entry| entry.get(key)) {
                Some(present) if present == value => continue,
                Some(present) => document.replaced(&document.member(path, key)?, present, value)?,
                None => document.added(&document.member(path, anchor.unwrap_or_default())?, key, value)?,
            };
        }
        for key in self.entry(path).into_iter().flat_map(Entry::keys) {
            if has(&document, key) && !wanted.contains_key(key) {
                document = document.without(&document.member(path, key)?)?;
            }
        }
        let mut expected = self.value.clone();
        *path.iter().fold(&mut expected, |value, key| &mut value[key]) = json!(wanted);
        if document.value == expected { Ok(document) } else { Err(unusual(path)) }
    }

    pub fn spliced(&self, range: Range<usize>, new: &str) -> Result<Self, String> {
        Self::parse(self.syntax, [&self.text[..range.start], new, &self.text[range.end..]].concat())
    }

    fn member(&self, path: &[&str], key: &str) -> Result<Member, String> {
        let member = match self.syntax {
            Syntax::Toml => toml::member(&self.text, path, key),
            syntax => json::member(&self.text, syntax, path, key),
        };
        member.ok_or_else(|| unusual(path))
    }

    /// A list that only gains or loses its first items keeps the comments among the rest.
    fn replaced(&self, member: &Member, present: &Value, wanted: &Value) -> Result<Self, String> {
        if let (Value::Array(present), Value::Array(wanted), Some(&first)) =
            (present, wanted, member.items.first())
        {
            if let Some(added) = wanted.strip_suffix(present.as_slice()) {
                let added: String = added.iter().map(|item| self.written(item) + ", ").collect();
                return self.spliced(first..first, &added);
            }
            let lost = present.strip_suffix(wanted.as_slice());
            if let Some(&kept) = lost.and_then(|lost| member.items.get(lost.len())) {
                return self.spliced(first..kept, "");
            }
        }
        self.spliced(member.value.clone(), &self.written(wanted))
    }

    fn added(&self, anchor: &Member, key: &str, value: &Value) -> Result<Self, String> {
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        // In TOML this holds the start of a dotted key too.
        let lead = &self.text[self.line_start(anchor.key.start)..anchor.key.start];
        let member = self.pair(key, value);
        let (at, added) = match anchor.in_braces {
            true if lead.trim().is_empty() => (anchor.value.end, format!(",{newline}{lead}{member}")),
            true => (anchor.value.end, format!(", {member}")),
            false => (self.line_end(anchor.value.end), format!("{newline}{lead}{member}")),
        };
        self.spliced(at..at, &added)
    }

    fn without(&self, member: &Member) -> Result<Self, String> {
        let Member { key, value, .. } = member;
        if !member.in_braces {
            let start = self.text[..self.line_start(key.start)].trim_end_matches(['\r', '\n']).len();
            return self.spliced(start..self.line_end(value.end), "");
        }
        let (before, after) = (self.text[..key.start].trim_end(), self.text[value.end..].trim_start());
        // A comma that ends a comment is none, and the parser then says so.
        let with_comma_before = before.strip_suffix(',').map(|before| before.len()..value.end);
        let with_comma_after =
            after.strip_prefix(',').map(|after| key.start..self.text.len() - after.trim_start().len());
        let mut cuts =
            [with_comma_before, with_comma_after, Some(key.start..value.end)].into_iter().flatten();
        cuts.find_map(|cut| self.spliced(cut, "").ok()).ok_or_else(|| "a comment is in the way".into())
    }

    fn line_start(&self, at: usize) -> usize {
        let after_mark = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        self.text[..at].rfind('\n').map_or(after_mark, |end| end + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |end| at + end)
    }

    fn key(&self, key: &str) -> String {
        let bare = key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) && !key.is_empty();
        if self.syntax == Syntax::Toml && bare { key.into() } else { json!(key).to_string() }
    }

    fn pair(&self, key: &str, value: &Value) -> String {
        let sign = if self.syntax == Syntax::Toml { " =" } else { ":" };
        format!("{}{sign} {}", self.key(key), self.written(value))
    }

    fn written(&self, value: &Value) -> String {
        let list = |parts: Vec<String>| parts.join(", ");
        match value {
            Value::Array(items) => {
                format!("[{}]", list(items.iter().map(|item| self.written(item)).collect()))
            }
            Value::Object(members) => {
                format!("{{ {} }}", list(members.iter().map(|(key, value)| self.pair(key, value)).collect()))
            }
            // The one character that JSON leaves bare and TOML doesn't.
            _ => value.to_string().replace('\u{7f}', r"\u007f"),
        }
    }
}

fn unusual(path: &[&str]) -> String {
    format!("`{}` is laid out in a way that Sayso can't change safely", path.join("."))
}
