//! What is particular to each agent after Claude Code.

use std::path::Path;

use sayso_agents::{AGENTS, Heard, Reply};
use sayso_effects::Call;
use sayso_gate::api::{Happening, Outcome, Status, Submission};
use serde_json::{Value, json};

fn hear(agent: &str, mut payload: Value) -> Heard {
    payload.as_object_mut().unwrap().entry("cwd").or_insert("/project".into());
    sayso_agents::find(agent).unwrap().hear(payload.to_string().as_bytes(), Path::new("/nobody")).unwrap()
}

pub fn before(agent: &str, tool: &str, input: Value) -> Value {
    let event = match agent {
        "copilot" => return json!({ "sessionId": "s", "toolName": tool, "toolArgs": input }),
        "codex" => "PreToolUse",
        "gemini" => "BeforeTool",
        "cursor" => "preToolUse",
        _ => "tool.execute.before",
    };
    json!({ "session_id": "s", "hook_event_name": event, "tool_name": tool, "tool_input": input, "apps": ["my", "my_mail"] })
}

pub fn and(mut payload: Value, more: Value) -> Value {
    payload.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    payload
}

pub fn submission(agent: &str, payload: Value) -> Submission {
    let Heard::Action { submission, .. } = hear(agent, payload) else { panic!("no action from {agent}") };
    *submission
}

fn reply(agent: &str, payload: Value, outcome: Outcome) -> Reply {
    let Heard::Action { answer, .. } = hear(agent, payload) else { panic!("no action from {agent}") };
    answer(outcome)
}

fn call(value: Value) -> Call {
    serde_json::from_value(value).unwrap()
}

fn allow(edited: Option<Value>) -> Outcome {
    Outcome::Allow { id: 1, reason: "yes".into(), edited: edited.map(call), asked: true }
}

#[test]
fn tools_become_the_same_calls() {
    let patch = || json!({ "type": "patch", "patch": "P" });
    let edit = || json!({ "type": "edit", "path": "f", "replacements": [{ "old": "a", "new": "b" }] });
    let app = |app, tool| json!({ "type": "tool", "app": app, "tool": tool, "input": {} });
    let shell = |command| json!({ "type": "shell", "command": command });
    let smuggled = "apply_patch <<'E'\nP\nE\nrm a\nE";
    for (agent, tool, input, expected) in [
        ("codex", "apply_patch", json!({ "command": "P" }), patch()),
        ("codex", "Bash", json!({ "command": "apply_patch <<'EOF'\nP\nEOF\n" }), patch()),
        ("codex", "Bash", json!({ "command": smuggled }), shell(smuggled)),
        ("codex", "mcp__mail__send", json!({}), app("mail", "send")),
        ("gemini", "replace", json!({ "file_path": "f", "old_string": "a", "new_string": "b" }), edit()),
        (
            "gemini",
            "read_many_files",
            json!({ "include": [".env"] }),
            json!({ "type": "read", "path": ".env" }),
        ),
        (
            "gemini",
            "web_fetch",
            json!({ "prompt": "Compare https://a.test/x\nwith https://b.test" }),
            json!({ "type": "fetch", "url": "https://a.test/x https://b.test" }),
        ),
        ("copilot", "apply_patch", json!("P"), patch()),
        ("copilot", "bash", json!(r#"{"command": "ls"}"#), shell("ls")),
        ("copilot", "edit", json!({ "path": "f", "old_str": "a", "new_str": "b" }), edit()),
        (
            "copilot",
            "grep",
            json!({ "pattern": "x", "paths": ["d"] }),
            json!({ "type": "search", "path": "d", "pattern": "x" }),
        ),
        ("copilot", "mail-send-email", json!({}), app("mail", "send-email")),
        ("copilot", "github-mcp-server-get_me", json!({}), app("github-mcp-server", "get_me")),
        ("opencode", "edit", json!({ "filePath": "f", "oldString": "a", "newString": "b" }), edit()),
        ("opencode", "apply_patch", json!({ "patchText": "P" }), patch()),
        ("opencode", "my_mail_send_email", json!({}), app("my_mail", "send_email")),
        ("cursor", "Delete", json!({ "path": "f" }), json!({ "type": "delete", "path": "f" })),
        ("cursor", "Write", json!({ "file_path": "f", "old_string": "a", "new_string": "b" }), edit()),
        ("cursor", "Write", json!({}), json!({ "type": "tool", "tool": "Write", "input": {} })),
    ] {
        assert_eq!(submission(agent, before(agent, tool, input)).call, call(expected), "{agent} {tool}");
    }
}

#[test]
fn a_command_is_judged_in_the_folder_that_it_names() {
    for (agent, tool, field) in [
        ("gemini", "run_shell_command", "dir_path"),
        ("opencode", "bash", "workdir"),
        ("cursor", "Shell", "working_directory"),
    ] {
        for (given, expected) in [("sub", "/project/sub"), ("/elsewhere", "/elsewhere")] {
            let payload = before(agent, tool, json!({ "command": "ls", field: given }));
            assert_eq!(submission(agent, payload).origin.folder, Path::new(expected));
        }
    }
}

#[test]
fn a_subagent_acts_in_its_parents_thread_and_turn_but_cannot_end_them() {
    let child = json!({ "sessionId": "child", "parentAgentId": "parent" });
    let action = and(before("copilot", "bash", json!({ "command": "ls" })), child.clone());
    assert_eq!(submission("copilot", action).origin.thread.unwrap(), "parent");
    assert!(matches!(hear("copilot", and(child, json!({ "stopReason": "end_turn" }))), Heard::Nothing));
    let action = and(
        before("codex", "Bash", json!({ "command": "ls" })),
        json!({ "agent_id": "a", "turn_id": "own" }),
    );
    assert_eq!(submission("codex", action).origin.turn, None);
}

#[test]
fn without_call_ids_only_file_changes_are_matched_to_their_end() {
    let write = before("copilot", "create", json!({ "path": "f", "file_text": "" }));
    let call_id = submission("copilot", write.clone()).call_id.unwrap();
    let Heard::Event { happening, .. } = hear("copilot", and(write, json!({ "toolResult": {} }))) else {
        panic!()
    };
    assert_eq!(happening, Happening::CallEnded { call_id });
    assert_eq!(submission("copilot", before("copilot", "mail-send", json!({}))).call_id, None);
}

#[test]
fn codex_is_told_nothing_that_it_would_take_for_a_failure() {
    let first = before("codex", "Bash", json!({ "command": "ls" }));
    let second = and(first.clone(), json!({ "hook_event_name": "PermissionRequest" }));
    let stop = || Outcome::Refuse { id: None, status: Status::Denied, reason: "no".into(), end_turn: true };
    assert_eq!(reply("codex", first.clone(), allow(None)), None);
    let denied = json!({ "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "no" });
    assert_eq!(reply("codex", first, stop()), Some(json!({ "hookSpecificOutput": denied })));
    let decision =
        |outcome| reply("codex", second.clone(), outcome).unwrap()["hookSpecificOutput"]["decision"].take();
    assert_eq!(decision(stop()), json!({ "behavior": "deny", "message": "no" }));
    assert_eq!(decision(allow(None)), json!({ "behavior": "allow" }));
}

#[test]
fn gemini_is_not_given_an_edit_that_its_merging_would_undo() {
    let context = json!({ "mcp_context": { "server_name": "mail", "tool_name": "send" } });
    let payload = and(before("gemini", "mcp_mail_send", json!({ "to": "a", "bcc": "c" })), context);
    let decision = |input| {
        let edited = json!({ "type": "tool", "app": "mail", "tool": "send", "input": input });
        reply("gemini", payload.clone(), allow(Some(edited))).unwrap()["decision"].take()
    };
    assert_eq!(decision(json!({ "to": "b", "bcc": "" })), "allow");
    assert_eq!(decision(json!({ "to": "a" })), "deny");
}

#[test]
fn every_agent_is_refused_what_cannot_be_read() {
    for agent in AGENTS {
        for input in [
            "",
            "{}",
            "[1]",
            "{\"tool_name\": \"Bash\", \"tool_input\": {\"comm",
            "{\"tool_name\": \"Bash\"}",
        ] {
            assert!(agent.hear(input.as_bytes(), Path::new("/")).is_err(), "{} took {input}", agent.key);
            assert!(
                agent
                    .refuse(input.as_bytes(), Path::new("/"), "no")
                    .unwrap()
                    .to_string()
                    .contains("\"deny\"")
            );
        }
    }
}
