//! Replays a stretch of the history under today's settings, with and without a change to the rules.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use sayso_policy::{Action, Context, Rulebook, Verdict, decide};

use super::State;
use crate::api::{Difference, Id, Replay, RuleChange};
use crate::error::{Result, not_found};

/// Few enough that agents hardly notice the lock being held.
const STRETCH: u32 = 1000;
const EXAMPLES: usize = 20;

impl State {
    pub(super) fn replay(&self, change: RuleChange, before: Option<Id>) -> Result<Replay> {
        let changed = self.rules_after(change)?;
        let past = self.store.past_actions(before.unwrap_or(Id::MAX), STRETCH)?;
        let (oldest, newest) = self.store.entry_ids()?;
        let next = past.last().map(|action| action.id).filter(|_| past.len() == STRETCH as usize);
        let mut replay = Replay {
            progress: next.map_or(1.0, |next| (newest - next) as f64 / (newest - oldest + 1) as f64),
            next,
            ..Replay::default()
        };

        let mut scenes = HashMap::new();
        for past in past {
            let scene = match scenes.entry(past.thread) {
                Entry::Occupied(scene) => scene.into_mut(),
                Entry::Vacant(place) => place.insert(self.scene(past.thread)?),
            };
            let action = Action { tool: &past.tool, app: past.app.as_deref(), steps: &past.steps };
            // These say how things stand at this moment, not how the person wants them decided.
            let context = Context { paused: false, ..self.after_a_yes(scene, &action)? };
            let now = decide(&action, &context).verdict;
            let then = decide(&action, &Context { rules: &changed, ..context }).verdict;
            replay.replayed += 1;
            if now == then {
                continue;
            }
            match then {
                Verdict::Allow => replay.would_allow += 1,
                Verdict::Ask => replay.would_ask += 1,
                Verdict::Block => replay.would_block += 1,
            }
            if replay.examples.len() < EXAMPLES {
                let action = self.store.action(past.id)?.summary(scene.bot.bot.name.clone());
                replay.examples.push(Difference { action, now, then });
            }
        }
        Ok(replay)
    }

    fn rules_after(&self, change: RuleChange) -> Result<Rulebook> {
        let mut rules = self.rules.clone();
        match change {
            RuleChange::Add { rule } => rules.insert(0, self.checked_rule(rule)?),
            RuleChange::Switch { id, enabled } => {
                let rule = self.store.rule(id)?.ok_or_else(|| not_found("rule", id))?;
                rules.remove(id);
                if enabled {
                    rules.insert(id, rule);
                }
            }
        }
        Ok(rules)
    }
}
