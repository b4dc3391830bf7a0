//! Sorts what the client says into what passes, what waits for the gate and what goes no further.

use std::io::Read;
use std::sync::Arc;
use std::time::Instant;

use super::Shared;
use super::judge::{Job, Ticket};
use super::ledger::{Batch, Held};
use super::lines::{Line, MAX_LINE_BYTES, lines};
use super::message::{self, Heard, INVALID_REQUEST, Meaning, Message, RequestId, ToolCall};
use crate::mcp::clients::Client;

const MAX_HELD: usize = 500;

impl Shared {
    pub(super) fn listen_to_client(&self, input: impl Read) {
        for line in lines(input, MAX_LINE_BYTES) {
            match line {
                Line::Whole(line) => match message::hear(&line) {
                    Heard::One(Message { meaning, client, .. }) => self.take(meaning, client, line),
                    Heard::Batch(messages) => self.take_batch(messages, &line),
                },
                Line::TooLong(start) => {
                    let cause = format!("it is over {} MiB", MAX_LINE_BYTES >> 20);
                    let id = RequestId::near_start(&start);
                    self.client.send(message::not_passed_on(id.as_ref(), INVALID_REQUEST, &cause).as_bytes());
                }
            }
        }
    }

    fn take(&self, meaning: Meaning, client: Option<String>, line: Vec<u8>) {
        let passes = self.note(&meaning, client);
        match meaning {
            Meaning::Call(id, call) => self.hold(id, call, line),
            Meaning::Unclear { reply } => self.client.send(reply.as_bytes()),
            _ if passes => self.server.send(&line),
            _ => {}
        }
    }

    /// A batch that needs nothing from the gate passes whole. Any other is taken apart.
    fn take_batch(&self, messages: Vec<Message>, line: &[u8]) {
        let passes = |message: &Message| match &message.meaning {
            Meaning::Call(..) | Meaning::Unclear { .. } => false,
            Meaning::Cancel(id) => !self.ledger().held.contains_key(id),
            _ => true,
        };
        if messages.iter().all(passes) {
            for message in messages {
                self.note(&message.meaning, message.client);
            }
            return self.server.send(line);
        }
        let mut batch = Batch::default();
        let mut readable = Vec::new();
        for message in messages {
            match &message.meaning {
                Meaning::Unclear { reply } => {
                    batch.answers.push(reply.trim_end().into());
                    continue;
                }
                Meaning::Call(id, _) | Meaning::ListTools(id) | Meaning::Request(id) => {
                    batch.awaited.insert(id.clone());
                }
                Meaning::Cancel(_) | Meaning::Other => {}
            }
            readable.push(message);
        }
        self.ledger().batches.push(batch);
        for Message { text, meaning, client } in readable {
            self.take(meaning, client, [text, "\n"].concat().into_bytes());
        }
        self.send_finished_batches();
    }

    /// `false` for the cancelling of a call that the server never saw.
    fn note(&self, meaning: &Meaning, client: Option<String>) -> bool {
        let mut ledger = self.ledger();
        if let Some(name) = client {
            ledger.client = Client::called(&name);
        }
        match meaning {
            Meaning::ListTools(id) => {
                ledger.listings.insert(id.clone());
                true
            }
            Meaning::Cancel(id) => {
                let withdrawn = ledger.held.remove(id).map(Held::withdraw);
                // Its server need not answer now.
                ledger.running.entry(id.clone()).and_modify(|allowed| allowed.line = Arc::default());
                if ledger.gather(id, None) {
                    drop(ledger);
                    self.send_finished_batches();
                }
                withdrawn.is_none()
            }
            _ => true,
        }
    }

    fn hold(&self, id: RequestId, mut call: Box<ToolCall>, line: Vec<u8>) {
        let mut ledger = self.ledger();
        let obstacle = match () {
            () if ledger.closed => Some("The connection to the app has closed"),
            () if ledger.held.len() >= MAX_HELD => Some("Too many calls are waiting already"),
            () if ledger.held.contains_key(&id) => Some("Another call with the same id is waiting"),
            () => None,
        };
        if let Some(cause) = obstacle {
            drop(ledger);
            return self.refuse_unchecked(&id, cause);
        }
        let progress_token = call.progress_token.take();
        let patience = self.options.deadline.unwrap_or(ledger.client.patience(progress_token.is_some()));
        let deadline = Instant::now() + patience;
        ledger.calls_seen += 1;
        let serial = ledger.calls_seen;
        ledger.held.insert(id.clone(), Held { serial, deadline, progress_token, beats: 0, hang_up: None });
        drop(ledger);
        self.enqueue(Job::Judge(Ticket { id, serial, deadline }, call, line));
    }
}
