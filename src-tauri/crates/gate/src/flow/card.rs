//! Turns a stored action into what the person sees.

use std::ops::Range;

use sayso_effects::{Call, Piece};

use super::State;
use crate::api::{Card, Id, StepLine};
use crate::error::Result;
use crate::store::Details;

impl State {
    pub(super) fn card(&self, id: Id) -> Result<Card> {
        let waiting = self.waiting.get(&id);
        let record = waiting.map_or_else(|| self.store.action(id), |waiting| Ok(waiting.record.clone()))?;
        let mut summary = record.summary(self.store.bot(record.bot)?.bot.name);
        self.check_copy(&mut summary);
        let allow_all = waiting.is_some() && record.joins_allow_all();
        let details = record.details;
        let mut decisive = vec![false; details.steps.len()];
        details.decisive.iter().for_each(|at| decisive[*at] = true);
        Ok(Card {
            command: command(&details),
            steps: std::iter::zip(details.steps, decisive)
                .map(|(step, decisive)| StepLine {
                    does: step.does,
                    kinds: step.kinds.into_iter().collect(),
                    marks: step.marks.into_iter().collect(),
                    decisive,
                })
                .collect(),
            summary,
            folder: details.folder,
            tool: details.tool,
            call: details.call,
            warnings: details.warnings,
            agent_reason: details.agent_reason,
            by_person: details.by_person,
            preview: details.preview,
            edited: details.edited,
            allow_all,
            expires_at: waiting.and_then(|waiting| waiting.expires_at),
            editable: waiting.is_some_and(|waiting| waiting.editable),
            offers: waiting
                .iter()
                .flat_map(|waiting| &waiting.grants)
                .map(|grant| grant.offer.clone())
                .collect(),
            revision: waiting.map_or(0, |waiting| waiting.revision),
        })
    }
}

/// The whole line, with its alarming steps stressed or, when none is, those that change something.
fn command(details: &Details) -> Vec<Piece> {
    let Some(Call::Shell { command, .. }) = &details.call else { return Vec::new() };
    let decisive = || details.decisive.iter().filter_map(|at| details.steps.get(*at));
    let any_alarming = decisive().any(|step| step.alarming());
    let stressed = decisive().filter(|step| if any_alarming { step.alarming() } else { step.gravity() > 0 });
    let mut spans: Vec<Range<usize>> = stressed
        .filter_map(|step| step.span.clone())
        .filter(|span| command.get(span.clone()).is_some())
        .collect();
    spans.sort_by_key(|span| span.start);

    let (mut pieces, mut at) = (Vec::new(), 0);
    let mut push = |range: Range<usize>, stressed| {
        if !range.is_empty() {
            pieces.push(Piece { text: command[range].into(), stressed });
        }
    };
    for span in spans {
        push(at..span.start, false);
        push(span.start.max(at)..span.end, true);
        at = at.max(span.end);
    }
    push(at..command.len(), false);
    pieces
}
