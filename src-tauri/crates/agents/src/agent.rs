//! All that Sayso needs to know about one agent.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sayso_gate::api::{Happening, Origin, Outcome, Submission};
use serde_json::Value;

/// What a hook prints before it exits with 0. `None` is no opinion.
pub type Reply = Option<Value>;

/// What one call of the hook asks for.
pub enum Heard {
    Action {
        submission: Box<Submission>,
        answer: Box<dyn FnOnce(Outcome) -> Reply>,
    },
    Event {
        origin: Origin,
        happening: Happening,
    },
    /// The agent's own bookkeeping, or an event that Sayso has no use for.
    Nothing,
}

pub struct Agent {
    /// Its name on the command line, and its bot's key.
    pub key: &'static str,
    pub name: &'static str,
    /// How long a hook may wait when the agent's settings give it no time-out.
    pub default_deadline: Duration,
    /// Reads a hook's input, given the person's home folder. The error says what is wrong with it.
    pub hear: fn(input: &[u8], home: &Path) -> Result<Heard, String>,
    /// The refusal for an input that could not be judged, and that may be cut off or malformed.
    pub refuse: fn(input: &[u8], reason: &str) -> Reply,
    pub(crate) setup: Setup,
}

/// How an agent's settings name a hook.
pub(crate) struct Setup {
    /// The agent's own program, as found on the `PATH`.
    pub program: &'static str,
    pub settings: fn(home: &Path) -> PathBuf,
    /// A project's settings files, relative to its folder, the one that wins first.
    pub project_settings: &'static [&'static str],
    /// For each event, the entry under `hooks` that runs `command`.
    pub entries: fn(command: &str, timeout: Duration) -> Vec<(&'static str, Value)>,
    /// The key that switches every hook off when it is true.
    pub off_switch: &'static str,
}
