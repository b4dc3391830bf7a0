//! Claude Code's hooks.

mod answer;
mod notebook;
mod tools;
mod wire;

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sayso_gate::api::{Happening, Origin, Submission};
use serde_json::{Value, json};

use self::answer::Question;
use self::wire::{Event, Payload};
use crate::agent::{Agent, Heard, Reply, Setup};

pub static AGENT: Agent = Agent {
    key: "claude-code",
    name: "Claude Code",
    default_deadline: Duration::from_secs(590),
    hear,
    refuse,
    setup: Setup {
        program: "claude",
        settings: |home| config_folder(home).join("settings.json"),
        project_settings: &[".claude/settings.local.json", ".claude/settings.json"],
        entries,
        off_switch: "disableAllHooks",
    },
};

fn config_folder(home: &Path) -> PathBuf {
    env::var_os("CLAUDE_CONFIG_DIR")
        .filter(|folder| !folder.is_empty())
        .map_or_else(|| home.join(".claude"), PathBuf::from)
}

fn entries(command: &str, timeout: Duration) -> Vec<(&'static str, Value)> {
    let holds =
        json!({ "type": "command", "command": command, "timeout": timeout.as_secs(), "onFailure": "block" });
    let reports = json!({ "type": "command", "command": command, "timeout": 30 });
    [
        ("PreToolUse", &holds),
        ("PermissionRequest", &holds),
        ("PostToolUse", &reports),
        ("PostToolUseFailure", &reports),
        ("UserPromptSubmit", &reports),
        ("Stop", &reports),
        ("SessionEnd", &reports),
    ]
    .map(|(event, handler)| (event, json!({ "hooks": [handler] })))
    .into()
}

fn hear(input: &[u8], home: &Path) -> Result<Heard, String> {
    let payload = wire::read(input)?;
    let origin = Origin {
        agent: AGENT.key.into(),
        name: AGENT.name.into(),
        thread: payload.session_id.clone(),
        turn: payload.prompt_id.clone(),
        folder: payload.folder()?,
        home: home.into(),
    };
    let happening = match payload.hook_event_name {
        Event::PreToolUse | Event::PermissionRequest => return action(payload, origin),
        Event::SessionStart => Some(Happening::ThreadStarted),
        Event::UserPromptSubmit => payload.prompt.map(|text| Happening::Prompted { text }),
        Event::PostToolUse | Event::PostToolUseFailure => payload
            .tool_use_id
            .filter(|_| !payload.tool_name.as_deref().is_some_and(tools::is_bookkeeping))
            .map(|call_id| Happening::CallEnded { call_id }),
        // Ending the turn now would close the requests of subagents that are still at work.
        Event::Stop if payload.has_agents_at_work() => None,
        Event::Stop => Some(Happening::TurnEnded { reply: payload.last_assistant_message }),
        Event::SessionEnd => Some(Happening::ThreadEnded),
        Event::Other => None,
    };
    Ok(happening.map_or(Heard::Nothing, |happening| Heard::Event { origin, happening }))
}

fn action(payload: Payload, origin: Origin) -> Result<Heard, String> {
    let tool = payload.tool_name.filter(|name| !name.is_empty()).ok_or("it names no tool")?;
    if tools::is_bookkeeping(&tool) {
        return Ok(Heard::Nothing);
    }
    let Some(Value::Object(input)) = payload.tool_input else {
        return Err(format!("the input of `{tool}` is not an object"));
    };
    let call = tools::call(&tool, &input, &origin.folder)?;
    let planning = payload.permission_mode.as_deref() == Some("plan");
    if planning && tools::writes_plan(&call, &config_folder(&origin.home)) {
        return Ok(Heard::Nothing);
    }
    let submission = Submission {
        tool: tool.clone(),
        call,
        call_id: payload.tool_use_id,
        second_look: payload.hook_event_name == Event::PermissionRequest,
        reason: tools::stated_reason(&tool, &input),
        patience_ms: None,
        editable: tools::is_editable(&tool),
        by_person: false,
        origin,
    };
    let folder = submission.origin.folder.clone();
    let question = Question { event: payload.hook_event_name, planning, tool, input, folder };
    Ok(Heard::Action {
        submission: Box::new(submission),
        answer: Box::new(|outcome| question.answer(outcome)),
    })
}

fn refuse(input: &[u8], reason: &str) -> Reply {
    match wire::event_of(input).unwrap_or(Event::PreToolUse) {
        event @ (Event::PreToolUse | Event::PermissionRequest) => Some(answer::deny(event, reason, false)),
        _ => None,
    }
}
