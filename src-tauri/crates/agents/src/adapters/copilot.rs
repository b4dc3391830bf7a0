//! GitHub Copilot CLI.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sayso_effects::{Call, Shell, Surroundings};
use sayso_policy::{Kind, Mark, Step};
use serde_json::{Value, json};

use crate::connection::{HookFile, HookList, Setup, Switch, read_settings};
use crate::dialect::{Decision, Dialect, Fields, Moment, Payload, Tool, nested_json};
use crate::{Agent, Reply};

pub static AGENT: Agent = Agent {
    key: "copilot",
    name: "Copilot CLI",
    unseen: &[
        "Files that you mention with @, and commands that you type after !, are not tool calls.",
        "Work that it hands to GitHub's cloud agent runs without your hooks.",
        "A project can switch all hooks off.",
    ],
    default_deadline: Duration::from_secs(27),
    dialect: Dialect {
        events: &[
            ("preToolUse", Moment::Call),
            ("postToolUse", Moment::CallEnded),
            ("userPromptSubmitted", Moment::Prompted),
            ("agentStop", Moment::TurnEnded),
            ("sessionEnd", Moment::ThreadEnded),
        ],
        normalize,
        tools: &[
            ("bash", Tool::BASH),
            ("powershell", Tool::POWERSHELL),
            ("write_bash", Tool::Special(|fields, folder| typed(Shell::Bash, fields, folder))),
            ("write_powershell", Tool::Special(|fields, folder| typed(Shell::PowerShell, fields, folder))),
            ("view", Tool::Read { path: "path" }),
            ("glob", Tool::List { path: "paths" }),
            ("grep", Tool::Search { path: "paths", glob: "glob" }),
            ("rg", Tool::Search { path: "paths", glob: "glob" }),
            ("create", Tool::Write { path: "path", content: "file_text" }),
            ("edit", Tool::Edit { path: "path", old: "old_str", new: "new_str", all: "" }),
            ("apply_patch", Tool::Patch { patch: "input" }),
            ("web_fetch", Tool::Fetch),
            ("web_search", Tool::WebSearch),
        ],
        // Its `sql` is a scratch database for the session's to-do list.
        bookkeeping: "ask_user exit_plan_mode fetch_copilot_cli_documentation list_agents list_bash \
            list_powershell read_agent read_bash read_powershell report_intent session_store_sql skill sql \
            stop_bash stop_powershell task task_complete update_todo write_agent",
        say,
        needs_output: false,
        merges_edits: false,
    },
    setup: Setup {
        program: "copilot",
        folder: config_folder,
        file: "hooks/sayso.json",
        hooks: HookFile::List(HookList {
            grouped: false,
            comments: false,
            handler: |command, _, timeout| json!({ "type": "command", "bash": command, "timeoutSec": timeout.as_secs() }),
        }),
        switch: Some(Switch {
            key: "disableAllHooks",
            off: true,
            files: &["hooks/sayso.json", "settings.json", "config.json"],
            project_files: &[".github/copilot/settings.local.json", ".github/copilot/settings.json"],
        }),
        obstacle: |_, _| None,
        allow_list: |_| Vec::new(),
    },
};

fn config_folder(home: &Path) -> PathBuf {
    super::folder_from("COPILOT_HOME").unwrap_or_else(|| home.join(".copilot"))
}

/// A payload doesn't name its event, so the first of these fields that it has must tell.
const SIGNS: [(&str, &str); 8] = [
    ("hookName", "permissionRequest"),
    ("toolResult", "postToolUse"),
    ("error", "postToolUse"),
    ("toolName", "preToolUse"),
    ("prompt", "userPromptSubmitted"),
    ("stopReason", "agentStop"),
    ("reason", "sessionEnd"),
    ("source", "sessionStart"),
];

fn normalize(payload: &mut Payload, home: &Path) {
    let named_call = payload.text("hookName") == Some("preToolUse");
    let event = SIGNS[usize::from(named_call)..].iter().find(|(sign, _)| payload.get(sign).is_some());
    payload.set("hook_event_name", event.map(|(_, event)| *event));
    payload.rename(&[("sessionId", "session_id"), ("toolName", "tool_name")]);
    if let Some(parent) = payload.owned("parentAgentId") {
        payload.rename(&[("session_id", "agent_id")]);
        payload.set("session_id", parent);
    }
    let mut input = match payload.take("toolArgs") {
        // Older builds give the object as JSON in a string. A patch comes bare, and can't go back edited.
        Value::String(text) => nested_json(&text).unwrap_or_else(|| {
            payload.fixed = true;
            json!({ "input": text })
        }),
        input => input,
    };
    if let (Some("glob" | "grep" | "rg"), Some(path), None) =
        (payload.text("tool_name"), input.get("path"), input.get("paths"))
    {
        input["paths"] = path.clone();
    }
    payload.set("tool_input", input);
    // An app's tool is `APP-TOOL`, and both names may have hyphens of their own.
    if let Some(first) = payload.text("tool_name").and_then(|name| Some(name.split_once('-')?.0.to_owned())) {
        let servers = read_settings(&config_folder(home).join("mcp-config.json"));
        let apps = servers["mcpServers"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        payload.find_app_among(apps.chain(["github-mcp-server"]), "-");
        if payload.app.is_none() {
            payload.find_app_among([first.as_str()], "-");
        }
    }
}

/// Keys for a running program, which may be a shell. They count as a command where that is the graver reading:
/// what a shell would find harmless may not be so to another program.
fn typed(shell: Shell, fields: Fields, folder: &Path) -> Result<Call, String> {
    let command = fields.optional("input")?.unwrap_or_default().replace("{enter}", "\n");
    let call = Call::Shell { command: command.replace("\r\n", "\n").replace('\r', "\n"), shell };
    let is_grave = |step: &Step| {
        [Kind::Send, Kind::Delete].iter().any(|kind| step.kinds.contains(kind))
            || [Mark::Secret, Mark::Irreversible].iter().any(|mark| step.marks.contains(mark))
            || !step.hazards.is_empty()
    };
    let home = std::env::home_dir().unwrap_or_default();
    let around =
        Surroundings { folder: folder.into(), home, agent: AGENT.key.into(), ..Surroundings::default() };
    Ok(if sayso_effects::read(&call, &around).steps.iter().any(is_grave) { call } else { fields.unknown() })
}

/// It can't be told to end its turn, so the gate refuses the turn's later actions.
fn say(_: Moment, decision: Decision) -> Reply {
    Some(match decision {
        Decision::Allow { edited: None, .. } => json!({ "permissionDecision": "allow" }),
        Decision::Allow { edited: Some(input), .. } => {
            json!({ "permissionDecision": "allow", "modifiedArgs": input })
        }
        Decision::Deny { reason, .. } => {
            json!({ "permissionDecision": "deny", "permissionDecisionReason": reason })
        }
    })
}
