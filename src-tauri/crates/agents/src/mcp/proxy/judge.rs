//! Puts held calls before the gate, and forwards those that it allows.

use std::sync::{Arc, mpsc};
use std::time::Instant;

use sayso_effects::Call;
use sayso_gate::api::{Happening, Outcome, Submission};
use sayso_gate::client::Agent;

use super::ledger::Allowed;
use super::message::{self, RequestId, ToolCall};
use super::{Shared, lock};

pub const TOO_LATE: &str = "No answer came in time";

/// Stands for one held call.
pub struct Ticket {
    pub id: RequestId,
    pub serial: u64,
    pub deadline: Instant,
}

pub enum Job {
    /// A call, and the line that it came in.
    Judge(Ticket, Box<ToolCall>, Vec<u8>),
    ReportEnd(String),
    /// Says when all that came before is done.
    Finish(mpsc::Sender<()>),
}

impl Shared {
    pub(super) fn work_through_queue(self: &Arc<Self>) {
        let mut relieved = false;
        while !relieved {
            let Ok(job) = lock(&self.queue).recv() else { return };
            match job {
                Job::Judge(ticket, call, line) => {
                    let on_waiting = || {
                        relieved = self.spawn(Self::work_through_queue).is_ok();
                        self.send_progress(&ticket.id, ticket.serial);
                    };
                    let verdict = self.judge(&ticket, *call, line, on_waiting);
                    self.carry_out(ticket, verdict);
                }
                Job::ReportEnd(call_id) => {
                    let _gate_is_gone = Agent::connect(&self.options.gate)
                        .and_then(|gate| gate.report(self.origin(), Happening::CallEnded { call_id }));
                }
                Job::Finish(done) => drop(done),
            }
        }
    }

    /// The error is the reason that the model is given.
    fn judge(
        &self,
        ticket: &Ticket,
        call: ToolCall,
        line: Vec<u8>,
        on_waiting: impl FnOnce(),
    ) -> Result<Allowed, String> {
        // A retry goes to the gate too, which may have been paused since. It needs no card while its yes holds.
        let earlier = self.ledger().resume(&call);
        let second_look = earlier.is_some();
        let (earlier_edit, earlier_id) = earlier.map(|it| (it.edit, it.call_id)).unwrap_or_default();
        let not_checked = self.options.not_checked;
        let ToolCall { tool, input, agent_call_id, .. } = call;
        let app = Some(self.options.app.clone());
        let input = earlier_edit.clone().unwrap_or(input);
        let call_id = earlier_id.or(agent_call_id).unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
        let gate = self.connect(ticket).map_err(|cause| not_checked(&cause))?;
        let patience = ticket.deadline.saturating_duration_since(Instant::now());
        let submission = Submission {
            origin: self.origin(),
            tool: format!("mcp__{}__{tool}", self.options.app),
            call: Call::Tool { app: app.clone(), tool: tool.clone(), input },
            call_id: Some(call_id.clone()),
            second_look,
            reason: None,
            patience_ms: Some(u64::try_from(patience.as_millis()).unwrap_or(u64::MAX)),
            editable: true,
            by_person: false,
        };
        let edit =
            match gate.relay(submission, |_| on_waiting()).map_err(|error| not_checked(&error.message))? {
                Outcome::Refuse { reason, .. } => return Err(reason),
                Outcome::Allow { edited: None, .. } => earlier_edit,
                Outcome::Allow {
                    edited: Some(Call::Tool { app: its_app, tool: its_tool, input }), ..
                } if its_app == app && its_tool == tool && input.is_object() => Some(input),
                Outcome::Allow { .. } => return Err(not_checked("The edit made it a call to another tool")),
            };
        let may_change = self.ledger().read_only.get(&tool) != Some(&true);
        Ok(Allowed { line: line.into(), edit, call_id: may_change.then_some(call_id) })
    }

    /// A connection that a cancel can break.
    fn connect(&self, ticket: &Ticket) -> Result<Agent, String> {
        let reach = || (self.options.reach)(&self.options.gate, ticket.deadline);
        self.report_tools(reach)?;
        let gate = reach()?;
        let hang_up = gate.hang_up_handle();
        self.ledger().held(&ticket.id, ticket.serial).ok_or("It was withdrawn")?.hang_up = Some(hang_up);
        Ok(gate)
    }

    fn carry_out(&self, Ticket { id, serial, deadline }: Ticket, verdict: Result<Allowed, String>) {
        let refuse = |reason: &str| {
            if self.ledger().release(&id, serial).is_some() {
                self.answer(&id, message::refusal(&id, reason).as_bytes());
            }
        };
        let allowed = match verdict {
            Ok(allowed) => allowed,
            Err(reason) => return refuse(&reason),
        };
        let line = match &allowed.edit {
            None => Arc::clone(&allowed.line),
            Some(input) => match message::edited(&allowed.line, input) {
                Some(line) => line.into(),
                None => return refuse(&(self.options.not_checked)("The edit could not be made")),
            },
        };
        // With the turn taken first, a cancel either finds the call held or reaches the server after it.
        let mut turn = self.server.turn();
        if Instant::now() > deadline {
            drop(turn);
            return refuse(&(self.options.not_checked)(TOO_LATE));
        }
        let mut ledger = self.ledger();
        if ledger.release(&id, serial).is_some() {
            ledger.running.insert(id.clone(), allowed);
            drop(ledger);
            turn.send(&line);
        }
    }
}
