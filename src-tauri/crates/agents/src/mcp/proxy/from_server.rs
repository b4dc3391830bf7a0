//! Passes on what the server says, and tells the gate of its tools and of calls that have ended.

use std::io::Read;

use sayso_effects::ToolDefinition;
use sayso_gate::api::Happening;
use sayso_gate::client::Agent;
use serde_json::Value;
use serde_json::value::RawValue;

use super::json::Members;
use super::judge::Job;
use super::ledger::Allowed;
use super::lines::{Line, MAX_LINE_BYTES, lines};
use super::message::{self, Heard, INTERNAL_ERROR, Meaning, Message, RequestId, ToolCall};
use super::{Shared, lock};

impl Shared {
    pub(super) fn listen_to_server(&self, output: impl Read) {
        for line in lines(output, MAX_LINE_BYTES) {
            match line {
                Line::Whole(line) => self.pass_on(&line),
                Line::TooLong(start) => {
                    let cause = format!("the app's answer is over {} MiB", MAX_LINE_BYTES >> 20);
                    let id = RequestId::near_start(&start).or_else(|| self.only_running_call());
                    self.pass_on(message::not_passed_on(id.as_ref(), INTERNAL_ERROR, &cause).as_bytes());
                }
            }
        }
    }

    fn only_running_call(&self) -> Option<RequestId> {
        let ledger = self.ledger();
        ledger.running.keys().next().filter(|_| ledger.running.len() == 1).cloned()
    }

    fn pass_on(&self, line: &[u8]) {
        if !self.ledger().follows_anything() {
            return self.client.send(line);
        }
        // As a client would read it, so that a stray byte can't hide a tool's definition.
        let text = str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Into::into);
        let Some(message) = Members::of(&text) else {
            for message in serde_json::from_str::<Vec<Members>>(&text).unwrap_or_default() {
                answered(&message).and_then(|id| self.settle(&id, &message));
            }
            return self.client.send(line);
        };
        let Some(id) = answered(&message) else { return self.client.send(line) };
        self.settle(&id, &message);
        self.answer(&id, line);
    }

    /// `None` when there was nothing to do.
    fn settle(&self, id: &RequestId, answer: &Members) -> Option<()> {
        if self.ledger().listings.remove(id) {
            let tools: Vec<&RawValue> = answer.object("result")?.read("tools")?;
            let tools: Vec<_> = tools.into_iter().filter_map(definition).collect();
            let claims =
                tools.iter().map(|tool| (tool.name.clone(), tool.annotations["readOnlyHint"] == true));
            self.ledger().read_only.extend(claims);
            lock(&self.unreported).extend(tools.into_iter().map(|tool| (tool.name.clone(), tool)));
            // A list starts no gate. One that isn't running hears of it before the first call.
            return self
                .report_tools(|| Agent::connect(&self.options.gate).map_err(|error| error.message))
                .ok();
        }
        let allowed = self.ledger().running.remove(id)?;
        match retry_asked_for(answer, &allowed) {
            Some(retry) => self.ledger().await_retry(retry, allowed),
            // Queued before the client can send its next call, which the gate then hears second.
            None => self.enqueue(Job::ReportEnd(allowed.call_id?)),
        }
        Some(())
    }

    pub(super) fn report_tools(&self, connect: impl FnOnce() -> Result<Agent, String>) -> Result<(), String> {
        let mut unreported = lock(&self.unreported);
        if !unreported.is_empty() {
            let tools = unreported.values().cloned().collect();
            let listed = Happening::ToolsListed { app: self.options.app.clone(), tools };
            connect()?.report(self.origin(), listed).map_err(|error| error.message)?;
            unreported.clear();
        }
        Ok(())
    }
}

/// The request that this answers. The server's own requests have ids too.
fn answered(message: &Members) -> Option<RequestId> {
    RequestId::of(message.get("id").filter(|_| message.get("method").is_none())?)
}

/// A part that only some readers take, such as text with half an emoji, is kept as it was written, so that a
/// change to it still shows.
fn definition(tool: &RawValue) -> Option<ToolDefinition> {
    let tool = Members::of(tool.get())?;
    let take = |key| {
        let Some((_, part)) = tool.0.iter().rfind(|(name, _)| name == key) else { return Value::Null };
        serde_json::from_str(part.get()).unwrap_or_else(|_| part.get().into())
    };
    Some(ToolDefinition {
        name: take("name").as_str()?.into(),
        description: take("description").as_str().unwrap_or_default().into(),
        input_schema: take("inputSchema"),
        annotations: take("annotations"),
    })
}

/// The call that the client will send if the server needs more from it before it can go on.
fn retry_asked_for(answer: &Members, allowed: &Allowed) -> Option<ToolCall> {
    // Spares a second pass over a large result.
    memchr::memmem::find(answer.get("result")?.get().as_bytes(), b"\"input_required\"")?;
    let result = answer.object("result")?;
    result.read::<String>("resultType").filter(|kind| kind == "input_required")?;
    let Heard::One(Message { meaning: Meaning::Call(_, call), .. }) = message::hear(&allowed.line) else {
        return None;
    };
    Some(ToolCall { resumes: Some(result.read("requestState").unwrap_or_default()), ..*call })
}
