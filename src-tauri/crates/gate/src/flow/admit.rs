//! A submitted action goes ahead, is refused, or becomes a request. This is the hook's path.

use std::sync::Arc;

use sayso_effects::{Reading, Surroundings};
use sayso_policy::{Kind, Verdict};
use tokio::sync::oneshot;

use super::judge::{action_of, read_safely};
use super::refuse::Refusal;
use super::state::{State, Waiting};
use super::turns::{Scene, check_origin};
use crate::api::{Event, Id, Outcome, Status, Submission, Time, Undo};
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
            tool: Default::default(),
        };
        // Outside the lock, so that one long command holds up nobody else.
        let reading = Arc::new(read_safely(&submission.call, &surroundings));

        // No saved Allow covers a delete too large to keep. Where one might apply, that must be known first.
        let deletes = reading.steps.iter().any(|step| step.is(Kind::Delete));
        let forecast = (deletes && self.state().rules.may_allow_deletes())
            .then(|| self.forecast(&sayso_effects::touched(&reading, &surroundings)))
            .flatten();

        let mut state = self.state();
        if state.closed {
            return Err(invalid("Sayso is closing. Try again."));
        }
        if let Some(repeat) = state.recognise(&submission)? {
            return Ok(repeat);
        }
        let answerable = self.keeper() == Keeper::Desktop || state.settings.passphrase_hash.is_some();
        let Submission { call_id, patience_ms, editable, .. } = &submission;
        let (call_id, patience_ms, editable) = (call_id.clone(), *patience_ms, *editable);
        let (record, refusal) = state.admit(submission, &reading, &surroundings, forecast, answerable)?;
        let Record { id, thread, .. } = record;
        self.tidy_after(id);

        if record.status == Status::Pending {
            let (listener, outcome) = oneshot::channel();
            let grants = state.grants(&record).unwrap_or_default();
            let expires_at = patience_ms.and_then(|ms| record.at.checked_add_unsigned(ms));
            let waiting = Waiting::new(record, reading, surroundings);
            state.hold(Waiting {
                grants,
                expires_at,
                call_id,
                editable,
                listeners: vec![listener],
                ..waiting
            });
            self.preview_soon(id);
            return Ok(Admission::Waiting { id, outcome });
        }
        drop(state);
        let outcome = refusal.map_or_else(|| record.allowance(), |refusal| refusal.outcome(id));
        self.keep_copy_unasked(record, call_id, &reading, &surroundings)?;
        self.announce(Event::Thread { thread });
        Ok(Admission::Decided(outcome))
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

    /// Decides, and writes the history row.
    fn admit(
        &self,
        submission: Submission,
        reading: &Reading,
        surroundings: &Surroundings,
        forecast: Option<Undo>,
        answerable: bool,
    ) -> Result<(Record, Option<Refusal>)> {
        let Submission { origin, tool, call, reason, by_person, .. } = submission;
        self.in_scene(&origin, |scene| {
            let turn = scene.enter_turn(&origin);
            let Scene { bot, thread } = scene;
            let decision =
                sayso_policy::decide(&action_of(&tool, &call, &reading.steps), &self.context(bot, thread));
            let mut verdict = decision.verdict;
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
            record.describe(call, reading, decision, surroundings);
            if let Some(Undo::Impossible { .. }) = forecast {
                record.note_forecast(forecast);
                if let Some(action) = record.details.action() {
                    let decision = sayso_policy::decide(&action, &self.context(bot, thread));
                    verdict = decision.verdict;
                    record.explain(decision);
                }
            }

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
                    record.gist.undo = record.likely_undo();
                    None
                }
            };
            if let Some(refusal) = &refusal {
                refusal.mark(&mut record);
            }
            self.store.add_action(&mut record)?;
            Ok((record, refusal))
        })
    }
}
