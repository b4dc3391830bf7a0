//! A submitted action goes ahead, is refused, or becomes a request. This is the hook's path.

use std::sync::Arc;

use sayso_effects::{Reading, Surroundings};
use sayso_policy::Verdict;
use tokio::sync::oneshot;

use super::judge::{action_of, read_safely};
use super::refuse::Refusal;
use super::state::{State, Waiting};
use super::turns::{Scene, check_origin};
use crate::api::{Event, Id, Outcome, Status, Submission, Time};
use crate::error::{Result, invalid};
use crate::store::{Details, Gist, Record, now};
use crate::{Gate, Keeper};

/// Each waiting request holds a file handle, and systems allow about a thousand.
const MAX_WAITING: usize = 500;
/// How long a yes can go on to answer the agent's own prompt for the same call.
const SECOND_LOOK_MS: Time = 10 * 60 * 1000;

pub(crate) enum Admission {
    Decided(Outcome),
    Waiting { id: Id, outcome: oneshot::Receiver<Outcome> },
}

impl Gate {
    pub(crate) fn submit(&self, submission: Submission) -> Result<Admission> {
        let origin = &submission.origin;
        check_origin(origin)?;
        let surroundings = Surroundings {
            folder: origin.folder.clone(),
            home: origin.home.clone(),
            agent: origin.agent.clone(),
            gate_paths: self.0.gate_paths.clone(),
            gate_process: Some(std::process::id()),
            private_paths: self.state().settings.private_paths.clone(),
        };
        // Outside the lock, so that one long command holds up nobody else.
        let reading = Arc::new(read_safely(&submission.call, &surroundings));

        let mut state = self.state();
        if state.closed {
            return Err(invalid("Sayso is closing. Try again."));
        }
        if let Some(repeat) = state.recognise(&submission)? {
            return Ok(repeat);
        }
        let answerable = self.keeper() == Keeper::Desktop || state.settings.passphrase_hash.is_some();
        let (id, admission) = state.admit(submission, reading, surroundings, answerable)?;
        drop(state);

        if let Admission::Waiting { .. } = admission {
            self.preview_soon(id);
        }
        self.tidy_after(id);
        Ok(admission)
    }
}

impl State {
    /// One call gets one card, however many ways it arrives by.
    fn recognise(&mut self, submission: &Submission) -> Result<Option<Admission>> {
        let may_repeat = submission.second_look || (submission.call_id.is_some() && !self.waiting.is_empty());
        let thread = if may_repeat { self.find_thread(&submission.origin)? } else { None };
        let Some(thread) = thread else { return Ok(None) };
        let same_call = |record: &Record| {
            record.thread == thread.id && record.details.call.as_ref() == Some(&submission.call)
        };

        let twin = self.waiting.values_mut().find(|waiting| {
            submission.call_id.is_some()
                && waiting.call_id == submission.call_id
                && same_call(&waiting.record)
        });
        if let Some(twin) = twin {
            let (listener, outcome) = oneshot::channel();
            twin.listeners.push(listener);
            twin.editable &= submission.editable;
            return Ok(Some(Admission::Waiting { id: twin.record.id, outcome }));
        }
        let turn = thread.turn_of(&submission.origin);
        if !submission.second_look || self.settings.paused || thread.has_stopped(turn.as_deref()) {
            return Ok(None);
        }
        let earlier = self.store.recent_actions(thread.id, 0)?.into_iter().find(same_call).filter(|record| {
            let allowed_at = record.gist.ending.as_ref().map_or(record.at, |ending| ending.at);
            record.status == Status::Allowed
                && !record.details.answered_prompt
                && record.details.turn == turn
                && now() - allowed_at < SECOND_LOOK_MS
        });
        let Some(mut earlier) = earlier else { return Ok(None) };
        earlier.details.answered_prompt = true;
        let outcome = earlier.allowance();
        self.store.write(|| self.store.save_action(&earlier))?;
        Ok(Some(Admission::Decided(outcome)))
    }

    fn admit(
        &mut self,
        submission: Submission,
        reading: Arc<Reading>,
        surroundings: Surroundings,
        answerable: bool,
    ) -> Result<(Id, Admission)> {
        let Submission { origin, tool, call, call_id, reason, patience_ms, editable, by_person, .. } =
            submission;
        let (record, refusal) = self.in_scene(&origin, |scene| {
            let turn = scene.enter_turn(&origin);
            let Scene { bot, thread } = scene;
            let decision =
                sayso_policy::decide(&action_of(&tool, &call, &reading.steps), &self.context(bot, thread));
            let verdict = decision.verdict;
            let mut record = Record {
                id: 0,
                thread: thread.id,
                bot: bot.bot.id,
                at: now(),
                status: Status::Allowed,
                asked: false,
                gist: Gist::default(),
                details: Details {
                    folder: origin.folder.clone(),
                    tool,
                    turn: turn.clone(),
                    agent_reason: reason,
                    by_person,
                    ..Details::default()
                },
            };
            record.describe(call, &reading, decision, &surroundings);

            let refusal = match verdict {
                _ if thread.has_stopped(turn.as_deref()) => {
                    record.gist.because = "Refused because its turn had been stopped.".into();
                    record.gist.reason = None;
                    Some(Refusal::turn_over(&bot.bot.name))
                }
                Verdict::Block => {
                    thread.stop_turn(turn.as_deref());
                    Some(Refusal::blocked(&record.gist.because))
                }
                Verdict::Ask if !answerable => Some(Refusal::nobody_to_ask()),
                Verdict::Ask if self.waiting.len() >= MAX_WAITING => Some(Refusal::too_many(MAX_WAITING)),
                Verdict::Ask => {
                    (record.status, record.asked) = (Status::Pending, true);
                    record.details.warnings.extend(self.precedents(&record)?);
                    None
                }
                Verdict::Allow => {
                    record.teach(bot, thread);
                    None
                }
            };
            if let Some(refusal) = &refusal {
                refusal.mark(&mut record);
            }
            self.store.add_action(&mut record)?;
            Ok((record, refusal))
        })?;

        let (id, thread) = (record.id, record.thread);
        if record.status != Status::Pending {
            self.announce(Event::Thread { thread });
            let outcome = refusal.map_or_else(|| record.allowance(), |refusal| refusal.outcome(id));
            return Ok((id, Admission::Decided(outcome)));
        }
        let (listener, outcome) = oneshot::channel();
        let waiting = Waiting {
            grants: self.grants(&record)?,
            expires_at: patience_ms.and_then(|ms| record.at.checked_add_unsigned(ms)),
            record,
            revision: 0,
            call_id,
            editable,
            surroundings,
            reading,
            touched: None,
            listeners: vec![listener],
        };
        self.waiting.insert(id, waiting);
        self.announce(Event::Requested { id, thread });
        Ok((id, Admission::Waiting { id, outcome }))
    }
}
