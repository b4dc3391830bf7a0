//! What is known of a tool besides its name: its server's definition, and the person's word.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::input::{Role, roles};
use super::tool_words;
use super::verbs::{self, Effect, mentions};

/// Tools about these change files in place, which the preview shows and Undo reverses.
pub const FILE_TOOLS: &str = "file directory dir folder path filesystem fs block";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ToolKind {
    Read,
    Change,
    Send,
    Delete,
    Unknown,
}

/// The person's word on a tool. It wins over the tool's name and annotations, but never over a safeguard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Correction {
    pub kind: ToolKind,
    #[serde(default)]
    pub irreversible: bool,
}

/// A tool as its server lists it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ToolDefinition {
    pub name: String,
    pub description: String,
    #[serde(alias = "inputSchema")]
    pub input_schema: Value,
    pub annotations: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ToolFacts {
    pub definition: Option<ToolDefinition>,
    pub correction: Option<Correction>,
}

/// A tool's kind whatever its arguments, which can make one call graver.
pub fn tool_kind(app: Option<&str>, tool: &str, facts: &ToolFacts) -> ToolKind {
    match facts.effect(&tool_words(app, tool)).filter(|_| app.is_some() || facts.correction.is_some()) {
        Some(Effect::Purge | Effect::Delete | Effect::Overwrite) => ToolKind::Delete,
        Some(Effect::Pay | Effect::Publish | Effect::Send) => ToolKind::Send,
        Some(Effect::Change) => ToolKind::Change,
        Some(Effect::Query | Effect::Read) if facts.correction.is_some() || !facts.takes(Role::Sql) => {
            ToolKind::Read
        }
        None if facts.correction.is_none() && facts.takes_a_message() => ToolKind::Send,
        _ => ToolKind::Unknown,
    }
}

impl ToolFacts {
    pub(super) fn effect(&self, name: &[String]) -> Option<Effect> {
        if let Some(correction) = self.correction {
            return match correction.kind {
                ToolKind::Read => Some(Effect::Read),
                ToolKind::Change => Some(Effect::Change),
                ToolKind::Send => Some(Effect::Send),
                ToolKind::Delete => Some(Effect::Delete),
                ToolKind::Unknown => None,
            };
        }
        // Annotations come from the server, so they can only raise caution.
        let hint = |name: &str| self.definition.as_ref()?.annotations.get(name)?.as_bool();
        let only_reads = hint("readOnlyHint");
        let writes_files = mentions(name, FILE_TOOLS) || mentions(name, "download");
        let destroys = hint("destructiveHint") == Some(true) && only_reads != Some(true);
        Some(match verbs::effect(name)? {
            Effect::Change if writes_files => Effect::Change,
            Effect::Change | Effect::Read if destroys => Effect::Overwrite,
            Effect::Query if destroys || only_reads == Some(false) => Effect::Run,
            Effect::Read if only_reads == Some(false) => Effect::Change,
            named => named,
        })
    }

    fn takes(&self, role: Role) -> bool {
        let properties =
            self.definition.as_ref().and_then(|found| found.input_schema.get("properties")?.as_object());
        properties.is_some_and(|properties| properties.keys().any(|key| roles(key).contains(&role)))
    }

    pub(super) fn takes_a_message(&self) -> bool {
        self.takes(Role::Recipient) && self.takes(Role::Prose)
    }
}
