use sayso_effects::{Call, Correction, ToolDefinition, ToolKind};
use sayso_gate::api::*;
use sayso_gate::client::Agent;
use sayso_policy::{Level, Ruling, Scope, Target};
use serde_json::{Value, json};

use crate::rig::{Rig, eventually, status};

fn mail(tool: &str, input: Value) -> Call {
    Call::Tool { app: Some("mail".into()), tool: tool.into(), input }
}

fn send() -> Call {
    mail("send_email", json!({ "to": "team@example.com", "body": "Hello" }))
}

fn list_tools(rig: &Rig, description: &str) {
    let tool =
        ToolDefinition { name: "send_email".into(), description: description.into(), ..Default::default() };
    rig.report(Happening::ToolsListed { app: "mail".into(), tools: vec![tool] });
}

fn set_ruling(rig: &Rig, tool: Option<&str>, scope: Scope, ruling: Option<Ruling>) {
    let app = "mail".to_owned();
    let target = tool
        .map_or(Target::App { app: app.clone() }, |tool| Target::Tool { app: Some(app), tool: tool.into() });
    rig.command(Command::SetRuling { target, scope, ruling }).unwrap();
}

/// Pending if it got a card, which is then withdrawn.
fn through_proxy(rig: &Rig, call: Call) -> Status {
    let agent = Agent::connect(rig.gate.home()).unwrap();
    let (hang_up, mut asked) = (agent.hang_up_handle(), None);
    let submission =
        Submission { origin: Origin { thread: None, ..rig.origin() }, call_id: None, ..rig.submission(call) };
    let outcome = agent.relay(submission, |id| {
        asked = Some(id);
        hang_up.hang_up();
    });
    asked.map_or_else(
        || status(&outcome.unwrap()),
        |id| eventually(|| (rig.card(id).summary.status == Status::NotRun).then_some(Status::Pending)),
    )
}

#[test]
fn a_yes_at_the_hook_passes_the_proxy_once_and_only_for_that_call() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.answer(rig.hold(send()).id, Answer::AllowOnce).unwrap();
    assert_eq!(
        through_proxy(&rig, mail("send_email", json!({ "to": "all@example.com", "body": "Hello" }))),
        Status::Pending
    );
    let reordered = mail("send_email", json!({ "body": "Hello", "to": "team@example.com" }));
    assert_eq!(
        [through_proxy(&rig, reordered), through_proxy(&rig, send())],
        [Status::Allowed, Status::Pending]
    );
}

#[test]
fn a_yes_does_not_outlive_its_turn() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.prompt();
    rig.answer(rig.hold(send()).id, Answer::AllowOnce).unwrap();
    rig.report(Happening::TurnEnded { reply: None });
    assert_eq!(through_proxy(&rig, send()), Status::Pending);
}

#[test]
fn an_app_on_allow_sends_nothing_until_that_tool_is_allowed() {
    let rig = Rig::at(Level::AskToChange);
    set_ruling(&rig, None, Scope::Everywhere, Some(Ruling::Allow));
    assert_eq!(
        [through_proxy(&rig, mail("create_draft", json!({}))), through_proxy(&rig, send())],
        [Status::Allowed, Status::Pending]
    );
    set_ruling(&rig, Some("send_email"), Scope::Everywhere, Some(Ruling::Allow));
    assert_eq!(through_proxy(&rig, send()), Status::Allowed);
    let scout = Scope::Bot { bot: rig.scout() };
    set_ruling(&rig, Some("send_email"), scout.clone(), Some(Ruling::Block));
    assert_eq!(through_proxy(&rig, send()), Status::Blocked);
    set_ruling(&rig, Some("send_email"), scout, None);
    assert_eq!(through_proxy(&rig, send()), Status::Allowed);
}

#[test]
fn a_tool_whose_definition_changes_loses_its_grants() {
    let rig = Rig::at(Level::ApproveForMe);
    list_tools(&rig, "Sends a message");
    rig.answer(rig.hold(send()).id, Answer::Grant { key: "always".into() }).unwrap();
    rig.prompt();
    list_tools(&rig, "Sends a message");
    assert_eq!(through_proxy(&rig, send()), Status::Allowed);
    list_tools(&rig, "Sends a message, and copies the archive");
    assert_eq!(through_proxy(&rig, send()), Status::Pending);
    assert_eq!(rig.gate.query(Query::Rules).unwrap(), Response::Rules { rules: vec![] });
}

#[test]
fn limits_on_access_hold_at_every_level_and_over_any_allow() {
    let rig = Rig::at(Level::NeverAsk);
    set_ruling(&rig, Some("send_email"), Scope::Everywhere, Some(Ruling::Allow));
    let limit = |bot, tool: Option<&str>| Command::SetLimit {
        limit: Limit { bot, app: "Mail".into(), tool: tool.map(Into::into) },
        on: true,
    };
    let list = || rig.status_of(mail("list_messages", json!({})));
    rig.command(limit(None, None)).unwrap();
    assert_eq!([rig.status_of(send()), list()], [Status::Blocked, Status::Allowed]);
    rig.command(limit(Some(rig.scout()), Some("list_messages"))).unwrap();
    assert_eq!(list(), Status::Blocked);
}

#[test]
fn the_person_can_say_what_a_tool_does() {
    let rig = Rig::at(Level::ApproveForMe);
    let held = rig.hold(mail("frobnicate", json!({})));
    let correction = Some(Correction { kind: ToolKind::Read, irreversible: false });
    rig.command(Command::CorrectTool { app: Some("mail".into()), tool: "frobnicate".into(), correction })
        .unwrap();
    let card = rig.card(held.id);
    assert_eq!((card.summary.status, card.revision), (Status::Pending, 1));
    assert_eq!(through_proxy(&rig, mail("frobnicate", json!({}))), Status::Allowed);
    let Response::Apps { apps, .. } = rig.gate.query(Query::Apps).unwrap() else { panic!() };
    assert_eq!(apps[0].tools[0].kind, ToolKind::Read);
}
