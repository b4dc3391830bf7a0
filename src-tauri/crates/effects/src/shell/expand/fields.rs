//! Collects the pieces of a word, and splits them into arguments as bash does.

use crate::wildcard::has_wildcard;
use crate::word::Word;

pub const DEFAULT_SEPARATORS: &str = " \t\n";

#[derive(Default)]
pub struct Fields {
    /// `None` where bash neither splits nor matches files: assignments, heredocs.
    separators: Option<String>,
    done: Vec<Word>,
    current: Option<Word>,
    /// The current word with its unknown parts empty, and whether any of them can be.
    if_empty: (String, bool),
    /// The unquoted characters of the current word.
    unquoted: String,
    /// A blank just ended a word, so a separator next to it doesn't make an empty one.
    after_blank: bool,
}

impl Fields {
    pub fn splitting_at(separators: &str) -> Self {
        Self { separators: Some(separators.to_owned()), ..Self::default() }
    }

    pub fn quoted(&mut self, text: &str) {
        self.current.get_or_insert_default().text += text;
        self.if_empty.0 += text;
        self.after_blank = false;
    }

    pub fn bare(&mut self, text: &str) {
        if !text.is_empty() {
            self.quoted(text);
            self.unquoted += text;
        }
    }

    /// Adds the result of an expansion.
    pub fn value(&mut self, word: &Word, quoted: bool) {
        let known = if word.unknown { word.text.find(['$', '`']).unwrap_or(0) } else { word.text.len() };
        let (head, tail) = word.text.split_at(known);
        if quoted || word.glob {
            self.quoted(head)
        } else {
            self.split(head)
        }
        if word.unknown || word.glob {
            let current = self.current.get_or_insert_default();
            current.text += tail;
            current.unknown |= word.unknown;
            current.glob |= word.glob;
            let if_empty = word.if_empty.as_ref().map(|text| text.strip_prefix(head).unwrap_or(text));
            self.if_empty.0 += if_empty.unwrap_or(tail);
            self.if_empty.1 |= if_empty.is_some();
        }
    }

    /// Separates the elements of `$@` or an array.
    pub fn next_element(&mut self) {
        if self.separators.is_some() { self.end() } else { self.quoted(" ") }
    }

    pub fn finish(mut self) -> Vec<Word> {
        self.end();
        self.done
    }

    fn split(&mut self, text: &str) {
        let separators = self.separators.clone().unwrap_or_default();
        for piece in text.split_inclusive(|c| separators.contains(c)) {
            let separator = piece.chars().next_back().filter(|&c| separators.contains(c));
            self.bare(&piece[..piece.len() - separator.map_or(0, char::len_utf8)]);
            match separator {
                Some(' ' | '\t' | '\n') => self.after_blank |= self.current.is_some(),
                Some(_) if self.after_blank => self.after_blank = false,
                Some(_) => self.quoted(""),
                None => continue,
            }
            self.end();
        }
    }

    fn end(&mut self) {
        let (unquoted, (if_empty, can_be_empty)) =
            (std::mem::take(&mut self.unquoted), std::mem::take(&mut self.if_empty));
        if let Some(mut word) = self.current.take() {
            word.glob |= self.separators.is_some() && has_wildcard(&unquoted);
            // An extended glob such as `!(a|b)` can't be matched here.
            word.unknown |= self.separators.is_some()
                && ["!(", "@(", "+(", "*(", "?("].iter().any(|it| unquoted.contains(it));
            word.if_empty = can_be_empty.then_some(if_empty);
            self.done.push(word);
        }
    }
}
