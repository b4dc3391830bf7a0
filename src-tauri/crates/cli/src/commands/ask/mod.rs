mod request;

use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use sayso_gate::api::{Happening, Outcome, Status, Submission};
use serde_json::{Value, json};

use self::request::Request;
use crate::submit::{self, Caller, REFUSED};
use crate::{input, show};

#[derive(Args)]
#[command(after_help = r#"Standard input is one action, or a list of them:
  {"command": "git push", "reason": "The tests pass"}
  {"type": "write", "path": "notes.txt", "content": "…"}
  {"app": "mail", "tool": "send_email", "input": {"to": "pat@example.com"}}

Other types are read, list, search, edit, patch, delete, fetch and web-search. The decision is printed as
JSON. The exit status is 0 when all of it is allowed, and 77 otherwise. Sayso runs nothing."#)]
pub struct Options {
    #[command(flatten)]
    caller: Caller,
    /// Ask nothing, but report that the action with this `call_id` has run, for Undo
    #[arg(long, value_name = "CALL_ID")]
    ended: Option<String>,
}

pub fn main(Options { caller, ended }: Options) -> Result<ExitCode> {
    if let Some(call_id) = ended {
        submit::report(caller.origin()?, Happening::CallEnded { call_id }, None)?;
        return Ok(ExitCode::SUCCESS);
    }
    let deadline = caller.deadline();
    let mut input = Vec::new();
    let decision = match input::read(&mut input, deadline).and_then(|()| request::read(&input, &caller)) {
        Ok(Request::One(action)) => decide(*action, deadline, || {}),
        Ok(Request::Batch(actions)) => {
            let decisions = decide_all(actions, deadline);
            json!({ "decision": if decisions.iter().all(allows) { "allow" } else { "deny" }, "actions": decisions })
        }
        Err(error) => describe(submit::refusal(format_args!("{error:#}"))),
    };
    show::json(&decision)?;
    Ok(if allows(&decision) { ExitCode::SUCCESS } else { ExitCode::from(REFUSED) })
}

fn allows(decision: &Value) -> bool {
    decision["decision"] == "allow"
}

/// Every card is up at once, in the batch's order, and nothing is released until all are answered.
fn decide_all(actions: Vec<Submission>, deadline: Option<Instant>) -> Vec<Value> {
    let start = |action| {
        let (submitted, wait) = mpsc::channel::<()>();
        let decision = thread::spawn(move || decide(action, deadline, || drop(submitted)));
        let _waits_or_is_decided = wait.recv();
        decision
    };
    let under_way: Vec<_> = actions.into_iter().map(start).collect();
    let crashed = |_| describe(submit::refusal("It crashed"));
    let mut decisions: Vec<_> =
        under_way.into_iter().map(|decision| decision.join().unwrap_or_else(crashed)).collect();
    let stops_all =
        |it: &Value| it["end_turn"] == true || it["status"] == "not-run" || it["status"] == "expired";
    if decisions.iter().any(stops_all) {
        for decision in decisions.iter_mut().filter(|decision| allows(decision)) {
            let (id, reason) = (
                decision["id"].as_i64(),
                "Its batch was stopped or not wholly answered, so none of it may run.".into(),
            );
            *decision = describe(Outcome::Refuse { id, status: Status::NotRun, reason, end_turn: false });
        }
    }
    decisions
}

fn decide(action: Submission, deadline: Option<Instant>, on_waiting: impl FnOnce()) -> Value {
    let call_id = action.call_id.clone();
    let mut decision = describe(submit::submit(action, deadline, |_| on_waiting()));
    decision["call_id"] = call_id.into();
    decision
}

fn describe(outcome: Outcome) -> Value {
    match outcome {
        Outcome::Allow { id, reason, edited, .. } => {
            json!({ "decision": "allow", "id": id, "status": "allowed", "reason": reason, "edited": edited })
        }
        Outcome::Refuse { id, status, reason, end_turn } => {
            json!({ "decision": "deny", "id": id, "status": status, "reason": reason, "end_turn": end_turn })
        }
    }
}
