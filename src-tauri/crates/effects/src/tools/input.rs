//! Finds paths, recipients, commands and the like among a tool's arguments, without reading long texts.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::verbs::{among, mentions, words};

/// What a key says about its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    File,
    Folder,
    /// One end of a transfer, which may be a path.
    End,
    Source,
    Destination,
    Output,
    /// Where a tool works, rather than what it works on.
    Place,
    WorkingFolder,
    Attachment,
    Prose,
    Recipient,
    Address,
    Invitee,
    Sender,
    Body,
    Url,
    Verb,
    Sql,
    Query,
    Command,
    CommandWord,
    Repository,
    /// The paths and commands beside it belong to another computer.
    Elsewhere,
}

/// Told by a key's last word.
const BY_LAST_WORD: &[(Role, &str)] = &[
    (Role::File, "path file filename filepath pathname"),
    (Role::Folder, "dir directory folder"),
    (Role::End, "source src destination dest dst target from to output attachment"),
    (Role::WorkingFolder, "cwd workdir directory dir"),
    (Role::Prose, "content text body message string str pattern query command cmd description data line"),
    (Role::Address, "email address phone"),
    (Role::Invitee, "attendee invitee guest"),
    (Role::Body, "body data payload json form"),
    (Role::Url, "url uri endpoint href link"),
    (Role::Verb, "action operation op method"),
    (Role::Sql, "sql"),
    (Role::Query, "query queries statement cypher graphql q pipeline"),
    (Role::Command, "command cmd commandline"),
    (Role::CommandWord, "arg argv argument"),
    (Role::Repository, "repo repository"),
];

const BY_ANY_WORD: &[(Role, &str)] = &[
    (Role::Source, "source src from old input"),
    (Role::Destination, "destination dest dst target to new output save"),
    (Role::Output, "output save"),
    (Role::Place, "repo repository project cwd working root"),
    (Role::Attachment, "attach attachment"),
    (Role::Recipient, "to cc bcc recipient attendee invitee guest channel"),
    (Role::Sender, "from sender reply"),
    (Role::Elsewhere, "owner bucket drive host hostname server container pod sandbox instance"),
];

const LONGEST_PATH: usize = 4096;

/// One text among the arguments, at any depth.
pub struct Argument<'a> {
    /// Those of the nearest key.
    roles: Rc<[Role]>,
    /// It lies somewhere below a key for attachments.
    pub attached: bool,
    pub text: &'a str,
}

pub fn roles(key: &str) -> Rc<[Role]> {
    let words = words(&key[..key.floor_char_boundary(100)]);
    let last = &words[words.len().saturating_sub(1)..];
    let by_last = BY_LAST_WORD.iter().filter(|(_, list)| mentions(last, list));
    by_last
        .chain(BY_ANY_WORD.iter().filter(|(_, list)| mentions(&words, list)))
        .map(|(role, _)| *role)
        .collect()
}

/// The texts that may bear on what the tool does.
pub fn arguments(input: &Value) -> Vec<Argument<'_>> {
    let mut found = Vec::new();
    let mut known: HashMap<&str, Rc<[Role]>> = HashMap::new();
    let mut waiting = vec![(input, "", false)];
    while let Some((value, key, attached)) = waiting.pop() {
        if !matches!(value, Value::String(_) | Value::Array(_) | Value::Object(_)) {
            continue;
        }
        let roles = known.entry(key).or_insert_with(|| roles(key));
        let attached = attached || roles.contains(&Role::Attachment);
        match value {
            Value::String(text) if !text.is_empty() => {
                let argument = Argument { roles: roles.clone(), attached, text };
                if roles.iter().any(|role| *role != Role::Prose) || roles.is_empty() && argument.is_rooted() {
                    found.push(argument);
                }
            }
            Value::Array(items) => waiting.extend(items.iter().rev().map(|item| (item, key, attached))),
            Value::Object(fields) => {
                waiting.extend(fields.iter().rev().map(|(key, value)| (value, key.as_str(), attached)))
            }
            _ => {}
        }
    }
    found
}

impl<'a> Argument<'a> {
    pub fn is(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    /// It starts from a root or the home folder, so it means the same wherever the app runs.
    pub fn is_rooted(&self) -> bool {
        ["/", "~/", "file://"].iter().any(|root| self.text.starts_with(root))
            || self.text == "~"
            || self.text.get(1..3) == Some(":\\")
    }

    pub fn is_path(&self) -> bool {
        let text = self.text;
        let by_key =
            || self.is(Role::File) || self.is(Role::Folder) || self.is(Role::End) && !text.contains('@');
        text.len() <= LONGEST_PATH
            && (by_key() || self.is_rooted() && !self.is(Role::Prose))
            && !text.contains('\n')
            && (!text.contains("://") || text.starts_with("file://"))
    }

    pub fn is_recipient(&self) -> bool {
        (self.is(Role::Recipient) || self.is(Role::Address)) && !self.is(Role::Sender) && !self.is_rooted()
    }

    pub fn is_elsewhere(&self) -> bool {
        self.is(Role::Elsewhere) || self.is(Role::Repository) && !self.is_rooted()
    }

    pub fn url(&self) -> Option<&'a str> {
        let web = self.text.starts_with("http://") || self.text.starts_with("https://");
        (self.is(Role::Url) && web).then_some(self.text)
    }

    pub fn is_sql(&self) -> bool {
        const OPENINGS: &str = "select insert update delete drop create alter truncate with merge replace grant \
                                revoke begin explain show describe pragma call vacuum copy set";
        let opening = || {
            let letters = self.text.trim_start().chars().take_while(|letter| letter.is_alphabetic());
            letters.take(10).collect::<String>().to_lowercase()
        };
        self.is(Role::Sql) || self.is(Role::Query) && among(OPENINGS, &opening())
    }
}
