use std::path::PathBuf;

use sayso_policy::{Hazard, Kind, Kind::*, Mark, Mark::*};
use serde_json::{Value, json};

use super::*;

fn here() -> Surroundings {
    Surroundings {
        folder: "/home/pat/app".into(),
        home: "/home/pat".into(),
        agent: "claude-code".into(),
        ..Surroundings::default()
    }
}

fn tool(app: &str, tool: &str, input: Value) -> Reading {
    let app = Some(app.to_owned()).filter(|app| !app.is_empty());
    read(&Call::Tool { app, tool: tool.into(), input }, &here())
}

#[track_caller]
fn assert_is(reading: Reading, kinds: &[Kind], marks: &[Mark]) {
    let [step] = reading.steps.as_slice() else { panic!("not one step: {reading:?}") };
    assert_eq!(step.kinds, kinds.iter().copied().collect(), "{step:?}");
    assert_eq!(step.marks, marks.iter().copied().collect(), "{step:?}");
}

#[test]
fn an_agents_own_tools_have_their_kinds() {
    let path = || PathBuf::from("notes.txt");
    let read = |call| read(&call, &here());
    assert_is(read(Call::Read { path: path() }), &[EverythingElse, ThisPc], &[ReadOnly]);
    assert_is(
        read(Call::Read { path: "~/.ssh/id_rsa".into() }),
        &[EverythingElse, ThisPc],
        &[ReadOnly, Secret],
    );
    assert_is(read(Call::Write { path: path(), content: "x".into() }), &[ChangeFiles, ThisPc], &[]);
    assert_is(read(Call::Delete { path: path() }), &[Delete, ThisPc], &[]);
    assert_is(read(Call::WebSearch { query: "rust".into() }), &[OpenWeb], &[ReadOnly]);
    assert_eq!(read(Call::Fetch { url: "https://Example.com/a".into() }).steps[0].hosts, ["example.com"]);
    assert!(read(Call::Fetch { url: "file:///home/pat/app/%2Eenv".into() }).steps[0].marked(Secret));
}

#[test]
fn a_search_aimed_at_secrets_is_secret() {
    let search = |glob: &str| {
        let call = Call::Search { path: ".".into(), pattern: "KEY".into(), glob: Some(glob.into()) };
        read(&call, &here()).steps[0].marked(Secret)
    };
    assert!(search("**/.env") && search("{.env,README}"));
    assert!(!search("*.rs"));
}

#[test]
fn a_patch_has_a_step_for_each_file() {
    let patch = "*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n\
                 *** Update File: c\n*** Move to: ../.claude/settings.json\n*** End Patch";
    let reading = read(&Call::Patch { patch: patch.into() }, &here());
    let [added, deleted, moved] = reading.steps.as_slice() else { panic!("{reading:?}") };
    assert!(added.is(ChangeFiles) && deleted.is(Delete) && moved.risks(Hazard::AltersGate));
    assert_eq!(reading.deeds.iter().map(|deed| deed.step).collect::<Vec<_>>(), [0, 1, 2]);
    assert!(read(&Call::Patch { patch: "nonsense".into() }, &here()).steps[0].marked(Opaque));
}

#[test]
fn an_apps_tools_are_told_by_name() {
    let to = || json!({ "to": "kim@example.invalid", "body": "/etc is a folder" });
    assert_is(tool("mail", "list_messages", json!({ "folder": "Inbox" })), &[EverythingElse], &[ReadOnly]);
    assert_is(tool("mail", "create_draft", to()), &[EverythingElse], &[]);
    assert_is(tool("mail", "send_email", to()), &[Send], &[]);
    assert_is(tool("mail", "delete_message", json!({ "id": "7" })), &[Delete], &[]);
    assert_is(tool("files", "write_file", json!({ "path": "a.txt" })), &[ChangeFiles, ThisPc], &[]);
    assert_is(tool("thing", "execute", json!({})), &[EverythingElse], &[Opaque]);
    assert_is(tool("bank", "create_payment", json!({ "amount": 5 })), &[Send], &[Irreversible]);
    assert_is(tool("vault", "get_secret", json!({})), &[EverythingElse], &[ReadOnly, Secret]);
    assert_is(tool("", "ReadMinds", json!({})), &[EverythingElse, ThisPc], &[Opaque]);
}

#[test]
fn arguments_can_make_a_tool_graver_than_its_name() {
    let step = |app, name, input| tool(app, name, input).steps.remove(0);
    let url = "https://example.invalid/x";
    assert!(step("web", "fetch", json!({ "url": url })).is(OpenWeb));
    assert!(step("web", "fetch", json!({ "url": url, "method": "put" })).is(Send));
    assert!(step("cal", "create_event", json!({ "attendees": ["kim@example.invalid"] })).is(Send));
    assert!(step("notes", "update_note", json!({ "action": "delete" })).is(Delete));
    assert!(step("hub", "create_or_update_file", json!({ "owner": "o", "repo": "r", "path": "a" })).is(Send));
    assert!(step("graph", "query", json!({ "query": "MATCH (n) DETACH DELETE n" })).marked(Opaque));
    assert!(step("mail", "send_email", json!({ "attachments": [{ "path": ".env" }] })).marked(Secret));
    assert!(step("docs", "search", json!({ "query": "drop table users" })).marked(ReadOnly));
}

#[test]
fn safeguards_hold_whichever_tool_writes() {
    let settings = "~/.claude/settings.json";
    for (app, name, input) in [
        ("files", "write_file", json!({ "path": settings })),
        ("files", "move_file", json!({ "source": "a", "destination": settings })),
        ("thing", "frobnicate", json!({ "where": [settings] })),
        ("web", "get_page", json!({ "outputPath": settings })),
        ("", "NewEditor", json!({ "file_path": settings })),
    ] {
        assert!(tool(app, name, input).steps[0].risks(Hazard::AltersGate), "{name}");
    }
}

fn defined(annotations: Value, properties: &[&str]) -> ToolFacts {
    let properties: Value = properties.iter().map(|&name| (name, json!({}))).collect();
    let definition = ToolDefinition {
        annotations,
        input_schema: json!({ "properties": properties }),
        ..ToolDefinition::default()
    };
    ToolFacts { definition: Some(definition), correction: None }
}

#[test]
fn annotations_raise_caution_and_never_excuse() {
    let (harmless, changes) =
        (json!({ "readOnlyHint": true, "destructiveHint": false }), json!({ "readOnlyHint": false }));
    let destroys = json!({ "destructiveHint": true });
    for (name, annotations, kind) in [
        ("send_email", &harmless, ToolKind::Send),
        ("delete_note", &harmless, ToolKind::Delete),
        ("create_note", &harmless, ToolKind::Change),
        ("frobnicate", &harmless, ToolKind::Unknown),
        ("get_note", &changes, ToolKind::Change),
        ("update_note", &destroys, ToolKind::Delete),
        ("write_file", &destroys, ToolKind::Change),
        ("send_email", &destroys, ToolKind::Send),
    ] {
        assert_eq!(tool_kind(Some("app"), name, &defined(annotations.clone(), &[])), kind, "{name}");
    }
    assert_eq!(tool_kind(Some("app"), "ping_them", &defined(harmless, &["to", "body"])), ToolKind::Send);
}

#[test]
fn a_correction_wins_over_the_name_but_not_over_a_safeguard_or_sql() {
    let corrected = |name: &str, input, kind, irreversible| {
        let tool = ToolFacts { definition: None, correction: Some(Correction { kind, irreversible }) };
        read(
            &Call::Tool { app: Some("app".into()), tool: name.into(), input },
            &Surroundings { tool, ..here() },
        )
    };
    assert_is(corrected("execute", json!({}), ToolKind::Read, false), &[EverythingElse], &[ReadOnly]);
    assert_is(corrected("get_going", json!({}), ToolKind::Send, true), &[Send], &[Irreversible]);
    let settings = json!({ "path": "~/.claude/settings.json" });
    assert!(corrected("write_file", settings, ToolKind::Read, false).steps[0].risks(Hazard::AltersGate));
    assert!(
        !corrected("execute", json!({ "sql": "drop table t" }), ToolKind::Read, false).steps[0]
            .marked(ReadOnly)
    );
}

#[test]
fn one_fetch_may_name_several_sites() {
    let call = Call::Fetch { url: "https://a.example/x https://b.example".into() };
    assert_eq!(read(&call, &here()).steps[0].hosts, ["a.example", "b.example"]);
}
