//! The person's rows and saved rules.

use std::collections::BTreeMap;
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
    /// A resolved path and all below it.
    Folder {
        path: PathBuf,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Scope {
    Thread { thread: i64 },
    Bot { bot: i64 },
    Everywhere,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Rule {
    pub ruling: Ruling,
    pub target: Target,
    pub scope: Scope,
    /// An Allow covers a Delete or Send step only if it was made for one: those kinds are listed here.
    #[serde(default)]
    pub covers: Vec<Kind>,
}
