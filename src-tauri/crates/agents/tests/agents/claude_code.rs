use std::fs;
use std::path::Path;

use proptest::prelude::*;
use sayso_agents::{Heard, Reply};
use sayso_effects::Call;
use sayso_gate::api::{Happening, Outcome, Status, Submission};
use serde_json::{Value, json};

use crate::{claude, seeded};

fn payload(event: &str, more: Value) -> Value {
    let mut payload =
        json!({ "session_id": "s", "cwd": "/project", "prompt_id": "p", "hook_event_name": event });
    payload.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    payload
}

fn tool(name: &str, input: Value) -> Value {
    payload("PreToolUse", json!({ "tool_name": name, "tool_input": input, "tool_use_id": "call" }))
}

fn with(mut payload: Value, field: &str, value: &str) -> Value {
    payload[field] = value.into();
    payload
}

fn hear(payload: &Value) -> Result<Heard, String> {
    claude().hear(payload.to_string().as_bytes(), Path::new("/home/pat"))
}

fn submission(payload: &Value) -> Submission {
    let Ok(Heard::Action { submission, .. }) = hear(payload) else { panic!("{payload} is no action") };
    *submission
}

fn reply(payload: &Value, outcome: Outcome) -> Reply {
    let Ok(Heard::Action { answer, .. }) = hear(payload) else { panic!("{payload} is no action") };
    answer(outcome)
}

fn allow(edited: Option<Value>) -> Outcome {
    Outcome::Allow { id: 1, reason: "yes".into(), edited: edited.map(call), asked: true }
}

fn refuse(end_turn: bool) -> Outcome {
    Outcome::Refuse { id: Some(1), status: Status::Denied, reason: "no".into(), end_turn }
}

fn call(value: Value) -> Call {
    serde_json::from_value(value).unwrap()
}

#[test]
fn tools_become_calls() {
    let change = json!({ "old_string": "a", "new_string": "b", "replace_all": true });
    let replaced =
        json!({ "type": "edit", "path": "f", "replacements": [{ "old": "a", "new": "b", "all": true }] });
    for (name, input, expected) in [
        ("Bash", json!({ "command": "ls" }), json!({ "type": "shell", "command": "ls" })),
        ("Monitor", json!({ "command": "ls" }), json!({ "type": "shell", "command": "ls" })),
        (
            "Monitor",
            json!({ "ws": { "url": "wss://a.test" } }),
            json!({ "type": "fetch", "url": "wss://a.test" }),
        ),
        (
            "PowerShell",
            json!({ "command": "ls" }),
            json!({ "type": "shell", "command": "ls", "shell": "powershell" }),
        ),
        ("Read", json!({ "file_path": "f" }), json!({ "type": "read", "path": "f" })),
        ("LSP", json!({ "filePath": "f" }), json!({ "type": "read", "path": "f" })),
        ("Glob", json!({ "pattern": "*" }), json!({ "type": "list", "path": "/project", "pattern": "*" })),
        (
            "Grep",
            json!({ "pattern": "x", "path": "src", "glob": ".env" }),
            json!({ "type": "search", "path": "src", "pattern": "x", "glob": ".env" }),
        ),
        (
            "Write",
            json!({ "file_path": "f", "content": "" }),
            json!({ "type": "write", "path": "f", "content": "" }),
        ),
        ("Edit", with(change.clone(), "file_path", "f"), replaced.clone()),
        ("MultiEdit", json!({ "file_path": "f", "edits": [change] }), replaced),
        ("WebFetch", json!({ "url": "https://a.test" }), json!({ "type": "fetch", "url": "https://a.test" })),
        ("WebSearch", json!({ "query": "q" }), json!({ "type": "web-search", "query": "q" })),
        (
            "mcp__my_mail__send__now",
            json!({ "to": "a" }),
            json!({ "type": "tool", "app": "my_mail", "tool": "send__now", "input": { "to": "a" } }),
        ),
        ("Teleport", json!({}), json!({ "type": "tool", "tool": "Teleport", "input": {} })),
    ] {
        assert_eq!(submission(&tool(name, input)).call, call(expected), "{name}");
    }
}

#[test]
fn an_action_carries_its_thread_turn_and_reason() {
    let action = tool("Bash", json!({ "command": "ls", "description": "Look around" }));
    let Submission { origin, call_id, reason, second_look, .. } = submission(&action);
    assert_eq!(
        [origin.thread, origin.turn, call_id, reason].map(Option::unwrap),
        ["s", "p", "call", "Look around"]
    );
    assert!(!second_look);
    assert!(submission(&with(action, "hook_event_name", "PermissionRequest")).second_look);
}

#[test]
fn a_notebook_edit_shows_the_cell_that_it_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("n.ipynb");
    fs::write(&path, json!({ "cells": [{ "id": "first", "source": ["a\n", "b"] }] }).to_string()).unwrap();
    for (cell, mode, old, new) in
        [("first", "replace", "a\nb", "c"), ("cell-0", "delete", "a\nb", ""), ("first", "insert", "", "c")]
    {
        let input = json!({ "notebook_path": path, "cell_id": cell, "edit_mode": mode, "new_source": "c" });
        let expected = json!({ "type": "edit", "path": path, "replacements": [{ "old": old, "new": new }] });
        assert_eq!(submission(&tool("NotebookEdit", input)).call, call(expected));
    }
}

#[test]
fn bookkeeping_gets_no_opinion_at_either_look() {
    for name in ["TodoWrite", "Agent", "ExitPlanMode", "AskUserQuestion"] {
        for event in ["PreToolUse", "PermissionRequest", "PostToolUse"] {
            assert!(matches!(
                hear(&with(tool(name, json!({})), "hook_event_name", event)),
                Ok(Heard::Nothing)
            ));
        }
    }
}

#[test]
fn only_the_plan_file_is_bookkeeping_in_plan_mode() {
    let plans = sayso_agents::Connection::locate(claude()).unwrap().settings.with_file_name("plans");
    let home = std::env::home_dir().unwrap();
    for (name, mode, passes) in [
        ("a.md", "plan", true),
        ("a.md", "default", false),
        ("../CLAUDE.md", "plan", false),
        ("a.sh", "plan", false),
    ] {
        let write = tool("Write", json!({ "file_path": plans.join(name), "content": "" }));
        let heard = claude().hear(with(write, "permission_mode", mode).to_string().as_bytes(), &home);
        assert_eq!(matches!(heard.unwrap(), Heard::Nothing), passes, "{name} in {mode}");
    }
}

#[test]
fn events_become_happenings() {
    let ended = Some(Happening::CallEnded { call_id: "call".into() });
    for (event, fields, expected) in [
        ("UserPromptSubmit", json!({ "prompt": "hi" }), Some(Happening::Prompted { text: "hi".into() })),
        ("PostToolUse", json!({ "tool_use_id": "call" }), ended.clone()),
        ("PostToolUseFailure", json!({ "tool_use_id": "call" }), ended),
        (
            "Stop",
            json!({ "last_assistant_message": "ok" }),
            Some(Happening::TurnEnded { reply: Some("ok".into()) }),
        ),
        (
            "Stop",
            json!({ "background_tasks": [{ "type": "shell" }] }),
            Some(Happening::TurnEnded { reply: None }),
        ),
        ("Stop", json!({ "background_tasks": [{ "type": "subagent" }] }), None),
        ("SessionEnd", json!({}), Some(Happening::ThreadEnded)),
        ("Notification", json!({}), None),
    ] {
        let heard = match hear(&payload(event, fields)).unwrap() {
            Heard::Event { happening, .. } => Some(happening),
            _ => None,
        };
        assert_eq!(heard, expected, "{event}");
    }
}

#[test]
fn outcomes_take_the_form_that_each_event_obeys() {
    let first = tool("Bash", json!({ "command": "ls" }));
    let output = |decision, reason| json!({ "hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason });
    assert_eq!(reply(&first, allow(None)), Some(json!({ "hookSpecificOutput": output("allow", "yes") })));
    assert_eq!(reply(&first, refuse(false)), Some(json!({ "hookSpecificOutput": output("deny", "no") })));
    assert_eq!(
        reply(&first, refuse(true)),
        Some(json!({ "hookSpecificOutput": output("deny", "no"), "continue": false, "stopReason": "no" }))
    );
    let second = with(first, "hook_event_name", "PermissionRequest");
    let unasked = Outcome::Allow { id: 1, reason: "yes".into(), edited: None, asked: false };
    assert_eq!(reply(&second, unasked), None);
    let decision = |outcome| reply(&second, outcome).unwrap()["hookSpecificOutput"]["decision"].take();
    assert_eq!(decision(allow(None)), json!({ "behavior": "allow" }));
    assert_eq!(decision(refuse(true)), json!({ "behavior": "deny", "message": "no", "interrupt": true }));
}

#[test]
fn plan_mode_is_only_ever_restricted() {
    let first = with(tool("Bash", json!({ "command": "ls" })), "permission_mode", "plan");
    assert_eq!(reply(&first, allow(None)), None);
    assert_eq!(reply(&with(first.clone(), "hook_event_name", "PermissionRequest"), allow(None)), None);
    assert_eq!(reply(&first, refuse(false)).unwrap()["hookSpecificOutput"]["permissionDecision"], "deny");
    assert!(!submission(&first).editable);
}

#[test]
fn leaving_the_sandbox_is_for_the_agent_to_ask_about() {
    let leaving = tool("Bash", json!({ "command": "ls", "dangerouslyDisableSandbox": true }));
    assert_eq!(reply(&leaving, allow(None)), None);
    assert_eq!(reply(&with(leaving, "hook_event_name", "PermissionRequest"), allow(None)), None);
}

#[test]
fn an_edit_is_what_runs_or_nothing_does() {
    let output = |name, input, edited| {
        reply(&tool(name, input), allow(Some(edited))).unwrap()["hookSpecificOutput"].take()
    };
    let pwd = json!({ "type": "shell", "command": "pwd" });
    assert_eq!(
        output("Bash", json!({ "command": "ls", "timeout": 5 }), pwd.clone())["updatedInput"],
        json!({ "command": "pwd", "timeout": 5 })
    );
    let message = |tool| json!({ "type": "tool", "app": "mail", "tool": tool, "input": { "to": "b" } });
    let original = json!({ "to": "a", "bcc": "c" });
    assert_eq!(
        output("mcp__mail__send", original.clone(), message("send"))["updatedInput"],
        json!({ "to": "b" })
    );
    assert_eq!(output("mcp__mail__send", original, message("draft"))["permissionDecision"], "deny");
    assert_eq!(
        output("Write", json!({ "file_path": "f", "content": "" }), pwd)["permissionDecision"],
        "deny"
    );
}

#[test]
fn a_known_tool_with_a_broken_input_is_an_error_that_names_the_field() {
    for (name, input, field) in [
        ("Bash", json!({}), "`command`"),
        ("Bash", json!({ "command": ["rm", "a"] }), "`command`"),
        ("Write", json!({ "file_path": "f" }), "`content`"),
        ("MultiEdit", json!({ "file_path": "f", "edits": [7] }), "`old_string`"),
        ("Bash", json!("ls"), "not an object"),
    ] {
        assert!(hear(&tool(name, input)).err().unwrap().contains(field), "{name}");
    }
}

#[test]
fn a_payload_cut_anywhere_is_refused_in_its_own_form() {
    for (event, refused) in [("PreToolUse", true), ("PermissionRequest", true), ("PostToolUse", false)] {
        let whole = with(tool("Bash", json!({ "command": "ls" })), "hook_event_name", event).to_string();
        let named = whole.find(event).unwrap() + event.len() + 1;
        for length in 0..whole.len() {
            let cut = &whole.as_bytes()[..length];
            assert!(claude().hear(cut, Path::new("/")).is_err());
            let answered = claude()
                .refuse(cut, Path::new("/"), "no")
                .map(|mut reply| reply["hookSpecificOutput"]["hookEventName"].take());
            let expected = if length < named { Some("PreToolUse") } else { refused.then_some(event) };
            assert_eq!(answered, expected.map(Value::from));
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn damaged_payloads_never_panic_and_are_never_allowed(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut bytes = tool("Edit", json!({ "file_path": "f", "old_string": "é", "new_string": "\n" })).to_string().into_bytes();
        for (position, byte) in damage {
            *position.get_mut(&mut bytes) = byte;
        }
        let reply = match claude().hear(&bytes, Path::new("/")) {
            Ok(Heard::Action { answer, .. }) => answer(refuse(false)),
            Ok(_) => None,
            Err(fault) => claude().refuse(&bytes, Path::new("/"), &fault),
        };
        prop_assert!(reply.is_none_or(|reply| reply["hookSpecificOutput"]["permissionDecision"] == "deny"));
    }
}
