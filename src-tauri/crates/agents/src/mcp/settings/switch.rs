//! Puts one entry behind Sayso, and takes it out again exactly as it was.

use serde::{Deserialize, Serialize};

use super::document::Document;
use super::entry::{Entry, Sayso};
use super::formats::Format;

/// What an entry was before it went behind Sayso. It is believed only where it leads to what is there now.
#[derive(Clone, Serialize, Deserialize)]
pub struct Original {
    entry: Entry,
    /// The text that was replaced, and what replaced it.
    was: String,
    became: String,
}

pub struct Place<'a> {
    pub format: &'a Format,
    /// The keys that lead to the entry. The last is the server's name.
    pub path: Vec<&'a str>,
}

impl Place<'_> {
    pub fn name(&self) -> &str {
        self.path.last().copied().unwrap_or_default()
    }

    fn rewrite(&self, document: &Document, wanted: &Entry) -> Result<Document, String> {
        let places = [["url", "command"], ["httpUrl", "command"], [self.format.headers, self.format.env]];
        document.rewritten(&self.path, wanted, &places)
    }

    pub fn put_behind(&self, document: &Document, sayso: &Sayso) -> Result<(Document, Original), String> {
        let entry = document.entry(&self.path).ok_or("the server is gone")?;
        let wrapped = self.rewrite(document, &self.format.wrapped(self.name(), entry, sayso)?)?;
        let (was, became) = differing_parts(&document.text, &wrapped.text);
        let original = Original { entry: entry.clone(), was: was.into(), became: became.into() };
        Ok((wrapped, original))
    }

    /// An entry that isn't behind Sayso stays as it is.
    pub fn take_out(&self, document: &Document, original: Option<&Original>) -> Result<Document, String> {
        let entry = document.entry(&self.path).ok_or("the server is gone")?;
        let Some(wrapper) = self.format.wrapper(entry) else { return Ok(document.clone()) };
        let remembered = original.and_then(|original| self.reverted(entry, &original.entry, &wrapper.sayso));
        let plain =
            self.rewrite(document, &remembered.unwrap_or_else(|| self.format.unwrapped(entry, &wrapper)))?;
        let to_the_byte = original.and_then(|Original { was, became, .. }| {
            let places = document.text.match_indices(became.as_str()).take(16);
            let mut restored = places.filter_map(|(at, _)| document.spliced(at..at + became.len(), was).ok());
            restored.find(|restored| restored.value == plain.value)
        });
        Ok(to_the_byte.unwrap_or(plain))
    }

    /// `entry` with the keys that Sayso changed put back, unless someone has changed those since.
    fn reverted(&self, entry: &Entry, original: &Entry, sayso: &Sayso) -> Option<Entry> {
        let wrapped = self.format.wrapped(self.name(), original, sayso).ok()?;
        let changed = |key: &String| original.get(key) != wrapped.get(key);
        let mut touched = original.keys().chain(wrapped.keys()).filter(|key| changed(key));
        touched.all(|key| entry.get(key) == wrapped.get(key)).then(|| {
            let kept = entry.iter().filter(|(key, _)| !changed(key));
            let members = kept.chain(original.iter().filter(|(key, _)| changed(key)));
            members.map(|(key, value)| (key.clone(), value.clone())).collect()
        })
    }
}

/// The two texts without the start and the end that they share.
fn differing_parts<'t>(old: &'t str, new: &'t str) -> (&'t str, &'t str) {
    fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(one, other)| one == other).map(|(one, _)| one.len_utf8()).sum()
    }
    let start = shared(old.chars().zip(new.chars()));
    let (old, new) = (&old[start..], &new[start..]);
    let end = shared(old.chars().rev().zip(new.chars().rev()));
    (&old[..old.len() - end], &new[..new.len() - end])
}

#[cfg(test)]
mod tests;
