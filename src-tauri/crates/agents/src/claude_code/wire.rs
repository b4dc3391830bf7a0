//! The JSON that Claude Code gives a hook. Fields and events that Sayso doesn't know are passed over.

use std::path::PathBuf;
use std::{env, fmt};

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Event {
    PreToolUse,
    PermissionRequest,
    PostToolUse,
    PostToolUseFailure,
    SessionStart,
    UserPromptSubmit,
    Stop,
    SessionEnd,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Payload {
    pub hook_event_name: Event,
    pub session_id: Option<String>,
    pub prompt_id: Option<String>,
    cwd: Option<PathBuf>,
    pub permission_mode: Option<String>,
    pub tool_name: Option<String>,
    pub tool_input: Option<Value>,
    pub tool_use_id: Option<String>,
    pub prompt: Option<String>,
    pub last_assistant_message: Option<String>,
    background_tasks: Option<Vec<Value>>,
}

impl Payload {
    /// A hook starts in the agent's folder, which stands in when the payload names none.
    pub fn folder(&self) -> Result<PathBuf, String> {
        match &self.cwd {
            Some(folder) if folder.is_absolute() => Ok(folder.clone()),
            Some(folder) => Err(format!("its folder `{}` is not an absolute path", folder.display())),
            None => env::current_dir().map_err(|error| format!("it names no folder ({error})")),
        }
    }

    pub fn has_agents_at_work(&self) -> bool {
        let is_agent = |task: &Value| matches!(task["type"].as_str(), Some("subagent" | "workflow"));
        self.background_tasks.iter().flatten().any(is_agent)
    }
}

pub fn read(input: &[u8]) -> Result<Payload, String> {
    serde_json::from_slice(input).map_err(|error| {
        let fault = if error.is_eof() { "is cut off" } else { "is malformed" };
        format!("its JSON {fault}: {error}")
    })
}

/// The event of a payload that may be broken further on.
pub fn event_of(input: &[u8]) -> Option<Event> {
    struct Finder<'a>(&'a mut Option<Event>);

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<M: MapAccess<'de>>(self, mut fields: M) -> Result<(), M::Error> {
            while let Some(name) = fields.next_key::<String>()? {
                if name == "hook_event_name" {
                    *self.0 = Some(fields.next_value()?);
                    break;
                }
                fields.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    let mut event = None;
    let _broken = serde_json::Deserializer::from_slice(input).deserialize_map(Finder(&mut event));
    event
}
