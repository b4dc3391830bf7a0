//! Finds paths, recipients, commands and the like among a tool's arguments.

use serde_json::Value;

use super::verbs::{among, words};

/// One text among the arguments, at any depth.
pub struct Argument<'a> {
    /// The words of the nearest key.
    pub key: Vec<String>,
    /// It lies somewhere below a key for attachments.
    pub attached: bool,
    pub text: &'a str,
}

pub fn arguments(input: &Value) -> Vec<Argument<'_>> {
    let mut found = Vec::new();
    let mut waiting = vec![(input, Vec::new(), false)];
    while let Some((value, key, attached)) = waiting.pop() {
        match value {
            Value::String(text) if !text.is_empty() => found.push(Argument { key, attached, text }),
            Value::Array(items) => {
                waiting.extend(items.iter().rev().map(|item| (item, key.clone(), attached)))
            }
            Value::Object(fields) => waiting.extend(fields.iter().rev().map(|(name, value)| {
                let key: Vec<_> = words(name).into_iter().take(8).collect();
                let attached = attached || key.iter().any(|word| word.starts_with("attach"));
                (value, key, attached)
            })),
            _ => {}
        }
    }
    found
}

impl<'a> Argument<'a> {
    /// Whether the key's last word, or its singular, is in `list`.
    pub fn named(&self, list: &str) -> bool {
        self.key.last().is_some_and(|word| super::verbs::mentions(std::slice::from_ref(word), list))
    }

    fn key_has(&self, list: &str) -> bool {
        self.key.iter().any(|word| among(list, word))
    }

    /// It starts from a root or the home folder, so it means the same wherever the app runs.
    pub fn is_rooted(&self) -> bool {
        ["/", "~/", "file://"].iter().any(|root| self.text.starts_with(root))
            || self.text == "~"
            || self.text.get(1..3) == Some(":\\")
    }

    pub fn is_path(&self) -> bool {
        const PATHS: &str = "path file filename filepath pathname dir directory folder attachment";
        const ENDS: &str = "source src destination dest dst target from to output";
        const PROSE: &str =
            "content text body message string str pattern query command cmd description data line";
        let one_line = self.text.len() <= 4096 && !self.text.contains('\n');
        let url = self.text.contains("://") && !self.text.starts_with("file://");
        let by_key = self.named(PATHS) || self.named(ENDS) && !self.text.contains('@');
        one_line && !url && (by_key || self.is_rooted() && !self.named(PROSE))
    }

    pub fn is_source(&self) -> bool {
        self.key_has("source src from old input")
    }

    pub fn is_destination(&self) -> bool {
        self.key_has("destination dest dst target to new output save")
    }

    pub fn is_recipient(&self) -> bool {
        const RECIPIENTS: &str =
            "to cc bcc recipient recipients attendee attendees invitee invitees guests channel";
        self.key_has(RECIPIENTS) && !self.key_has("reply") && !self.is_rooted()
            || self.named("email address phone") && !self.key_has("from sender")
    }

    /// It says that the paths or commands beside it belong to somewhere else.
    pub fn is_elsewhere(&self) -> bool {
        self.key_has("owner bucket drive host hostname server container pod sandbox instance")
            || self.named("repo repository") && !self.is_rooted()
    }

    pub fn url(&self) -> Option<&'a str> {
        let web = self.text.starts_with("http://") || self.text.starts_with("https://");
        (self.named("url uri endpoint href link") && web).then_some(self.text)
    }

    pub fn is_sql(&self) -> bool {
        const OPENINGS: &str = "select insert update delete drop create alter truncate with merge replace grant \
                                revoke begin explain show describe pragma call vacuum copy set";
        let opening = self.text.trim_start().split(|letter: char| !letter.is_alphabetic()).next();
        self.named("sql")
            || self.named("query queries statement")
                && opening.is_some_and(|word| among(OPENINGS, &word.to_lowercase()))
    }
}
