//! What a card shows about an action's effect.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An action in words, made without looking at the disk.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Wording {
    /// "Delete a file?"
    pub question: String,
    /// Follows the bot's name: "wants to run a command".
    pub intent: String,
    /// The action on one short line, with secrets masked and hidden characters made visible.
    pub headline: String,
    /// Starts "If you allow it,".
    pub sentence: String,
}

/// What an action would really touch, as the disk is now.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Preview {
    /// Replaces the wording's sentence: "If you allow it, it deletes 14 files (2.3 MB) in papers; …".
    pub sentence: String,
    pub sections: Vec<Section>,
    /// A limit on time or size was reached, so counts are lower bounds.
    pub partial: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Section {
    /// `files` holds the first of `count`, those that exist nowhere else first.
    Files {
        title: String,
        files: Vec<FileFact>,
        count: u64,
        bytes: u64,
        only_copies: u64,
    },
    Diff {
        path: PathBuf,
        created: bool,
        added: u64,
        removed: u64,
        hunks: Vec<Vec<DiffLine>>,
    },
    /// `commits` holds the first of `count`.
    Commits {
        title: String,
        commits: Vec<CommitFact>,
        count: u64,
    },
    /// Labelled values: an upload's host and data, a message's recipients and body, a tool's inputs.
    Fields {
        title: String,
        fields: Vec<Field>,
    },
    Script {
        path: PathBuf,
        content: String,
    },
    /// A sentence that deserves attention: "If DIR is empty, this deletes /cache."
    Caution {
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FileFact {
    /// Relative to the action's folder when inside it.
    pub path: PathBuf,
    pub bytes: u64,
    pub folder: bool,
    /// Git can't bring this content back.
    pub only_copy: bool,
    pub outside_project: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct DiffLine {
    pub change: LineChange,
    pub old_number: Option<u32>,
    pub new_number: Option<u32>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum LineChange {
    Same,
    Added,
    Removed,
}

/// Part of a text, stressed where it is what changed or what is risky.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Piece {
    pub text: String,
    pub stressed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CommitFact {
    pub id: String,
    pub subject: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Field {
    pub label: String,
    pub value: String,
}

/// The files and folders on this computer that an action would create, change or delete.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Touched {
    /// Absolute, with globs expanded. A folder stands for all below it. A path may not exist yet.
    pub paths: Vec<PathBuf>,
    /// Restoring `paths` would reverse the whole action.
    pub complete: bool,
}
