//! Cursor. Its documents give the input of `Shell` alone, so another tool whose input isn't as expected is
//! judged by its name and input.

use std::path::Path;
use std::time::Duration;

use sayso_effects::{Call, Shell};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::connection::{HookFile, HookList, Setup, read_settings};
use crate::dialect::{Decision, Dialect, Fields, Moment, Payload, Tool, nested_json};
use crate::{Agent, Reply, allow_list};

const SHELL: Shell = if cfg!(windows) { Shell::PowerShell } else { Shell::Bash };
const PATH: &str = "file_path";

pub static AGENT: Agent = Agent {
    key: "cursor",
    name: "Cursor",
    unseen: &[
        "Its cloud agents don't run your hooks.",
        "Tab completions read and change files without a tool call.",
        "Sayso follows Cursor's documents, and has not been run against Cursor itself.",
    ],
    default_deadline: Duration::from_secs(25),
    dialect: Dialect {
        events: &[
            ("preToolUse", Moment::Call),
            ("beforeMCPExecution", Moment::Call),
            ("postToolUse", Moment::CallEnded),
            ("postToolUseFailure", Moment::CallEnded),
            ("beforeSubmitPrompt", Moment::Prompted),
            ("stop", Moment::TurnEnded),
            ("sessionEnd", Moment::ThreadEnded),
        ],
        normalize,
        tools: &[
            ("Shell", Tool::Shell { shell: SHELL, folder: Some("working_directory") }),
            ("Read", Tool::Special(|fields, at| probably(&Tool::Read { path: PATH }, fields, at))),
            (
                "Grep",
                Tool::Special(|fields, at| probably(&Tool::Search { path: PATH, glob: "glob" }, fields, at)),
            ),
            ("Write", Tool::Special(write)),
            ("Delete", Tool::Special(delete)),
            ("WebFetch", Tool::Special(|fields, at| probably(&Tool::Fetch, fields, at))),
            ("WebSearch", Tool::Special(|fields, at| probably(&Tool::WebSearch, fields, at))),
        ],
        bookkeeping: "AskQuestion CreatePlan SwitchMode Task TodoWrite",
        say,
        needs_output: true,
        merges_edits: false,
    },
    setup: Setup {
        program: "cursor",
        folder: |home| home.join(".cursor"),
        file: "hooks.json",
        hooks: HookFile::List(HookList {
            grouped: false,
            comments: true,
            handler: |command, moment, timeout| json!({ "command": command, "timeout": timeout.as_secs(), "failClosed": moment.holds() }),
        }),
        switch: None,
        obstacle: |_, _| None,
        allow_list: |folder| {
            let settings = read_settings(&folder.join("cli-config.json"));
            allow_list::entries(&settings["permissions"]["allow"], |tool, detail| match tool {
                "Shell" => allow_list::prefix(detail.filter(|line| !line.contains(':'))?),
                "WebFetch" => allow_list::site(detail?),
                "Mcp" => detail?.split_once(':').and_then(|(app, tool)| allow_list::app_tool(app, tool)),
                _ => None,
            })
        },
    },
};

fn normalize(payload: &mut Payload, home: &Path) {
    payload.rename(&[("conversation_id", "session_id"), ("generation_id", "turn_id")]);
    if payload.text("cwd").is_none() {
        // Its hooks start in its own settings folder.
        let root = payload.take("workspace_roots")[0].clone();
        payload.set("cwd", root);
    }
    let mut input = payload.take("tool_input");
    let tool = payload.owned("tool_name").unwrap_or_default();
    match payload.text("hook_event_name") {
        // Only this event says whose tool it is, so the earlier one lets an app's tool pass on to it.
        Some("beforeMCPExecution") => {
            let app = payload.owned("mcp_server_name").or_else(|| app_name(payload, home));
            payload.app = Some((app.unwrap_or_else(|| "MCP".into()), tool.clone()));
            payload.set("tool_name", format!("MCP:{tool}"));
            payload.fixed = true;
            input = input.as_str().and_then(nested_json).unwrap_or(input);
        }
        Some("preToolUse") if tool.starts_with("MCP:") => payload.passed_over = true,
        _ => {
            if let (Some(path), None, false) = (input.get("path"), input.get(PATH), tool == "Shell") {
                input[PATH] = Value::clone(path);
            }
        }
    }
    payload.set("tool_input", input);
}

/// The settings' name for the server at the payload's address or command line.
fn app_name(payload: &Payload, home: &Path) -> Option<String> {
    let target = payload.text("url").or(payload.text("command"))?;
    let leads_there = |server: &Value| {
        let args = server["args"].as_array().into_iter().flatten();
        let line: Vec<_> = [&server["command"]].into_iter().chain(args).filter_map(Value::as_str).collect();
        server["url"] == target || server["command"] == target || line.join(" ") == target
    };
    let files = [payload.folder().unwrap_or_default(), home.into()]
        .map(|folder| read_settings(&folder.join(".cursor/mcp.json")));
    let servers = files.iter().filter_map(|settings| settings["mcpServers"].as_object()).flatten();
    let mut names = servers.filter(|(_, server)| leads_there(server)).map(|(name, _)| name);
    let only = names.next().filter(|first| names.all(|name| name == *first));
    Some(only.cloned().unwrap_or_else(|| stand_in(target)))
}

/// A key can be anywhere in an address or command line, so only its host or program is kept. A digest of the
/// whole keeps one server's rules from covering another.
fn stand_in(target: &str) -> String {
    let words = shlex::split(target).unwrap_or_default();
    let first = words.iter().find(|word| word.split("://").next().is_some_and(|start| !start.contains('=')));
    let label = first.and_then(|word| match word.split_once("://") {
        Some((_, rest)) => rest.split(['/', '?', '#']).next()?.rsplit('@').next()?.split(':').next(),
        None => word.rsplit('/').next(),
    });
    let digest: String = Sha256::digest(target).iter().take(6).map(|byte| format!("{byte:02x}")).collect();
    if label == Some(target) { target.into() } else { format!("{}-{digest}", label.unwrap_or("MCP")) }
}

fn probably(tool: &Tool, fields: Fields, folder: &Path) -> Result<Call, String> {
    Ok(tool.call(fields, folder).unwrap_or_else(|_| fields.unknown()))
}

fn write(fields: Fields, folder: &Path) -> Result<Call, String> {
    let content = if fields.input["contents"].is_string() { "contents" } else { "content" };
    let edit = Tool::Edit { path: PATH, old: "old_string", new: "new_string", all: "replace_all" };
    Tool::Write { path: PATH, content }.call(fields, folder).or_else(|_| probably(&edit, fields, folder))
}

fn delete(fields: Fields, _: &Path) -> Result<Call, String> {
    Ok(fields.text(PATH).map_or_else(|_| fields.unknown(), |path| Call::Delete { path: path.into() }))
}

/// It can't be told to end its turn, so the gate refuses the turn's later actions.
fn say(_: Moment, decision: Decision) -> Reply {
    Some(match decision {
        Decision::Allow { edited: None, .. } => json!({ "permission": "allow" }),
        Decision::Allow { edited: Some(input), .. } => {
            json!({ "permission": "allow", "updated_input": input })
        }
        Decision::Deny { reason, .. } => {
            json!({ "permission": "deny", "user_message": reason, "agent_message": reason })
        }
    })
}
