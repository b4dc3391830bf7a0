//! The person's rows and saved rules.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Kind;

/// Ordered from the loosest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Ruling {
    Allow,
    Ask,
    Block,
}

/// "What needs your OK". A row that is absent is on Default.
pub type Rows = BTreeMap<Kind, Ruling>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Target {
    App {
        app: String,
    },
    Tool {
        app: Option<String>,
        tool: String,
    },
    /// The host and its subdomains.
    Site {
        host: String,
    },
    /// A step whose parsed words start with these.
    Command {
        words: Vec<String>,
    },
    /// A step with just these words, which touches just these paths. Without `folder`, in any folder.
    ExactCommand {
        words: Vec<String>,
        folder: Option<PathBuf>,
        paths: Vec<PathBuf>,
    },
    /// A resolved path and all below it.
    Folder {
        path: PathBuf,
    },
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::App { app } => write!(f, "the app {app}"),
            Self::Tool { app: Some(app), tool } => write!(f, "the tool {tool} in {app}"),
            Self::Tool { app: None, tool } => write!(f, "the tool {tool}"),
            Self::Site { host } => write!(f, "the site {host}"),
            Self::Command { words } => write!(f, "commands that start with “{}”", words.join(" ")),
            Self::ExactCommand { words, .. } => write!(f, "exactly “{}”", words.join(" ")),
            Self::Folder { path } => write!(f, "the folder {}", path.display()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Scope {
    Thread { thread: i64 },
    Bot { bot: i64 },
    Space { space: i64 },
    Everywhere,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Rule {
    pub ruling: Ruling,
    pub target: Target,
    pub scope: Scope,
    /// Which of Delete and Send it was made for. It eases no other step of those kinds.
    #[serde(default)]
    pub covers: Vec<Kind>,
}
