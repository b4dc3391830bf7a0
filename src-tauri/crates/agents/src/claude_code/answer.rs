//! An outcome, in the form that Claude Code obeys.

use std::path::PathBuf;

use sayso_gate::api::Outcome;
use serde_json::{Value, json};

use super::tools::{self, Input};
use super::wire::Event;
use crate::agent::Reply;

/// What the answer depends on, kept while the gate decides.
pub struct Question {
    pub event: Event,
    pub planning: bool,
    pub tool: String,
    pub input: Input,
    pub folder: PathBuf,
}

impl Question {
    pub fn answer(self, outcome: Outcome) -> Reply {
        match outcome {
            Outcome::Refuse { reason, end_turn, .. } => Some(deny(self.event, &reason, end_turn)),
            // The agent asks in spite of an allow when the person's own rules tell it to. Only they answer that.
            Outcome::Allow { asked: false, .. } if self.event == Event::PermissionRequest => None,
            Outcome::Allow { reason, edited: None, .. } => self.allow(&reason, None),
            Outcome::Allow { reason, edited: Some(call), .. } => {
                match tools::edited_input(&self.tool, self.input.clone(), &call, &self.folder) {
                    Some(input) => self.allow(&reason, Some(input)),
                    None => {
                        let reason = "The person edited this action in Sayso, but the tool can't take that \
                                      edit, so nothing ran.";
                        Some(deny(self.event, reason, false))
                    }
                }
            }
        }
    }

    /// In plan mode an allow would lift the agent's own limits, so Sayso leaves the decision to it.
    fn allow(&self, reason: &str, input: Option<Input>) -> Reply {
        let mut fields = match (self.event, self.planning, input.is_some()) {
            (_, true, false) => return None,
            (Event::PermissionRequest, true, true) => {
                let reason = "The person edited this action in Sayso, which plan mode doesn't permit here.";
                return Some(deny(self.event, reason, false));
            }
            (Event::PermissionRequest, false, _) => json!({ "behavior": "allow" }),
            (_, true, true) => json!({}),
            (_, false, _) => json!({ "permissionDecision": "allow", "permissionDecisionReason": reason }),
        };
        if let Some(input) = input {
            fields["updatedInput"] = input.into();
        }
        Some(envelope(self.event, fields))
    }
}

pub fn deny(event: Event, reason: &str, end_turn: bool) -> Value {
    if event == Event::PermissionRequest {
        return envelope(event, json!({ "behavior": "deny", "message": reason, "interrupt": end_turn }));
    }
    let mut reply =
        envelope(event, json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }));
    if end_turn {
        reply["continue"] = false.into();
        reply["stopReason"] = reason.into();
    }
    reply
}

fn envelope(event: Event, mut fields: Value) -> Value {
    if event == Event::PermissionRequest {
        return json!({ "hookSpecificOutput": { "hookEventName": "PermissionRequest", "decision": fields } });
    }
    fields["hookEventName"] = "PreToolUse".into();
    json!({ "hookSpecificOutput": fields })
}
