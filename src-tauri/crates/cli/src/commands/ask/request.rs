//! The JSON that `sayso ask` takes.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use sayso_effects::Call;
use sayso_gate::api::Submission;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::settings;
use crate::submit::{self, Caller};

const MAX_BATCH: usize = 100;

pub enum Request {
    One(Box<Submission>),
    Batch(Vec<Submission>),
}

pub fn read(input: &[u8], caller: &Caller) -> Result<Request> {
    match serde_json::from_slice(input).context("The request is not JSON")? {
        Value::Array(actions) => {
            ensure!((1..=MAX_BATCH).contains(&actions.len()), "A batch has from 1 to {MAX_BATCH} actions");
            let read = |(number, each)| {
                action(each, caller).with_context(|| format!("Action {number} can't be read"))
            };
            (1..).zip(actions).map(read).collect::<Result<_>>().map(Request::Batch)
        }
        one => Ok(Request::One(Box::new(action(one, caller).context("The action can't be read")?))),
    }
}

fn action(action: Value, caller: &Caller) -> Result<Submission> {
    let Value::Object(mut fields) = action else { bail!("it is not a JSON object") };
    let mut origin = caller.origin()?;
    // `--bot` wins, so that a wrapper can pin the bot whatever the action says.
    if let (Some(bot), None) = (take::<String>(&mut fields, "bot")?, &caller.bot) {
        (origin.agent, origin.name) = settings::key_and_name(&bot);
    }
    origin.thread = origin.thread.or(take(&mut fields, "thread")?);
    origin.turn = take(&mut fields, "turn")?;
    if let Some(folder) = take::<PathBuf>(&mut fields, "folder")? {
        origin.folder.push(folder);
    }
    let call_id = take(&mut fields, "call_id")?.unwrap_or_else(submit::new_call_id);
    let reason = take(&mut fields, "reason")?.or_else(|| caller.reason.clone());
    let editable = take(&mut fields, "editable")?.unwrap_or(false);
    let (tool, call) = call(fields)?;
    Ok(Submission {
        origin,
        tool,
        call,
        call_id: Some(call_id),
        second_look: false,
        reason,
        patience_ms: None,
        editable,
        by_person: false,
    })
}

fn take<T: DeserializeOwned>(fields: &mut Map<String, Value>, name: &str) -> Result<Option<T>> {
    serde_json::from_value(fields.remove(name).unwrap_or_default())
        .with_context(|| format!("its `{name}` is wrong"))
}

/// The call, and the name of its tool.
fn call(mut fields: Map<String, Value>) -> Result<(String, Call)> {
    let kind = match take::<String>(&mut fields, "type")? {
        Some(kind) => kind,
        None if fields.contains_key("command") => "shell".into(),
        None if fields.contains_key("tool") => "tool".into(),
        None => bail!("it needs a `command`, a `tool` or a `type`; see `sayso ask --help`"),
    };
    if kind == "tool" {
        fields.entry("input").or_insert(json!({}));
    }
    let given: Vec<_> = fields.keys().cloned().collect();
    fields.insert("type".into(), kind.clone().into());
    let call: Call = serde_json::from_value(fields.into())?;
    // A field that Sayso passed over might be the one that matters.
    let understood = serde_json::to_value(&call)?;
    if let Some(stray) = given.iter().find(|name| understood.get(name).is_none()) {
        bail!("an action of type `{kind}` has no field `{stray}`; see `sayso ask --help`");
    }
    Ok((if let Call::Tool { tool, .. } = &call { tool.clone() } else { kind }, call))
}
