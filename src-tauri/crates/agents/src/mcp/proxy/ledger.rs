//! Where each request that the proxy follows stands. A call leaves `held` once, and only then is it settled.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_gate::client::HangUp;
use serde_json::Value;

use super::message::{RequestId, ToolCall};
use crate::mcp::clients::Client;

/// How long one yes goes on to cover the same call while its server asks the client for more.
const RESUMABLE_FOR: Duration = Duration::from_mins(10);
const MAX_RESUMABLE: usize = 32;

/// A call that has not been forwarded.
pub struct Held {
    /// Tells it from a later call with the same id.
    pub serial: u64,
    pub deadline: Instant,
    pub progress_token: Option<Value>,
    pub beats: u32,
    pub hang_up: Option<HangUp>,
}

impl Held {
    pub fn withdraw(self) {
        if let Some(gate) = self.hang_up {
            gate.hang_up();
        }
    }
}

/// A call that was allowed.
pub struct Allowed {
    /// As the client sent it.
    pub line: Arc<Vec<u8>>,
    /// The arguments that the person put in place of the client's.
    pub edit: Option<Value>,
    /// The id under which the gate waits to hear that it has ended.
    pub call_id: Option<String>,
}

/// A call that its server interrupted with `input_required`.
struct Resumable {
    call: ToolCall,
    allowed: Allowed,
    since: Instant,
}

/// A batch that was taken apart, whose answers go back together.
#[derive(Default)]
pub struct Batch {
    pub awaited: HashSet<RequestId>,
    pub answers: Vec<Vec<u8>>,
}

#[derive(Default)]
pub struct Ledger {
    pub client: Client,
    pub held: HashMap<RequestId, Held>,
    pub running: HashMap<RequestId, Allowed>,
    pub listings: HashSet<RequestId>,
    pub batches: Vec<Batch>,
    /// Tools that claim to change nothing. Their ends go unreported, so a lie only makes Undo more cautious.
    pub read_only: HashMap<String, bool>,
    pub calls_seen: u64,
    /// One side has gone, so no call is taken any more.
    pub closed: bool,
    resumable: VecDeque<Resumable>,
}

impl Ledger {
    pub fn follows_anything(&self) -> bool {
        !(self.running.is_empty() && self.listings.is_empty() && self.batches.is_empty())
    }

    pub fn held(&mut self, id: &RequestId, serial: u64) -> Option<&mut Held> {
        self.held.get_mut(id).filter(|held| held.serial == serial)
    }

    pub fn release(&mut self, id: &RequestId, serial: u64) -> Option<Held> {
        self.held(id, serial)?;
        self.held.remove(id)
    }

    /// `call` is the retry that would take it up again.
    pub fn await_retry(&mut self, call: ToolCall, allowed: Allowed) {
        self.resumable.push_back(Resumable { call, allowed, since: Instant::now() });
        if self.resumable.len() > MAX_RESUMABLE {
            self.resumable.pop_front();
        }
    }

    /// The yes that covers this retry. It covers no second one.
    pub fn resume(&mut self, retry: &ToolCall) -> Option<Allowed> {
        self.resumable.retain(|earlier| earlier.since.elapsed() < RESUMABLE_FOR);
        let position = self.resumable.iter().position(|Resumable { call, .. }| {
            (&call.resumes, &call.tool, &call.input) == (&retry.resumes, &retry.tool, &retry.input)
        })?;
        self.resumable.remove(position).map(|earlier| earlier.allowed)
    }

    /// Takes the answer to a batch's member, or notes that none will come. `false` if `id` is in no batch.
    pub fn gather(&mut self, id: &RequestId, answer: Option<&[u8]>) -> bool {
        let Some(batch) = self.batches.iter_mut().find(|batch| batch.awaited.contains(id)) else {
            return false;
        };
        batch.awaited.remove(id);
        batch.answers.extend(answer.map(|answer| answer.trim_ascii().to_vec()));
        true
    }

    /// A line for each batch that has all its answers.
    pub fn finished_batches(&mut self) -> Vec<u8> {
        let finished = self.batches.extract_if(.., |batch| batch.awaited.is_empty());
        let answered = finished.filter(|batch| !batch.answers.is_empty());
        answered.flat_map(|batch| [b"[", &batch.answers.join(&b',')[..], b"]\n"].concat()).collect()
    }
}
