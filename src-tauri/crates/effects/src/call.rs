//! A tool call, in terms that are the same for every agent.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    #[default]
    #[serde(alias = "sh", alias = "zsh")]
    Bash,
    #[serde(alias = "pwsh")]
    PowerShell,
    Cmd,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    #[serde(default)]
    pub all: bool,
}

/// Paths may be relative to the folder that the call runs in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Call {
    Shell {
        command: String,
        #[serde(default)]
        shell: Shell,
    },
    Read {
        path: PathBuf,
    },
    /// Looks for file names below `path`.
    List {
        path: PathBuf,
        pattern: Option<String>,
    },
    /// Looks inside the files below `path`, or those of them that match `glob`.
    Search {
        path: PathBuf,
        pattern: String,
        glob: Option<String>,
    },
    Write {
        path: PathBuf,
        content: String,
    },
    Edit {
        path: PathBuf,
        replacements: Vec<Replacement>,
    },
    /// A unified diff, or the `*** Begin Patch` form. It may touch many files.
    Patch {
        patch: String,
    },
    Delete {
        path: PathBuf,
    },
    Fetch {
        url: String,
    },
    WebSearch {
        query: String,
    },
    /// A connected app's tool or, without `app`, an agent's tool that Sayso doesn't know.
    Tool {
        app: Option<String>,
        tool: String,
        input: serde_json::Value,
    },
}
