//! Warns when a request echoes one that the person has just answered.

use sayso_policy::{Kind, Mark, Step};

use super::State;
use crate::api::{Status, Time};
use crate::error::Result;
use crate::store::{Record, now};

const RECENT_MS: Time = 60 * 60 * 1000;

impl State {
    pub(super) fn precedents(&self, record: &Record) -> Result<Vec<String>> {
        let answered = self.store.recent_answers(record.bot, now() - RECENT_MS)?;
        let same_call = |earlier: &Record| {
            earlier.details.call == record.details.call && earlier.details.folder == record.details.folder
        };
        let denied = answered.iter().filter(|earlier| earlier.status == Status::Denied).find(|earlier| {
            same_call(earlier)
                || asked_steps(earlier).any(|then| asked_steps(record).any(|step| same_target(then, step)))
        });
        let sent = answered.iter().find(|earlier| {
            earlier.status == Status::Allowed
                && earlier.gist.kinds.contains(&Kind::Send)
                && same_call(earlier)
        });
        let denied = denied.map(|earlier| {
            format!(
                "You denied a request for the same target {}: {}",
                ago(earlier),
                earlier.gist.wording.headline
            )
        });
        let sent = sent.map(|earlier| {
            format!("You allowed this same send {}. It may already have gone through.", ago(earlier))
        });
        Ok(denied.into_iter().chain(sent).collect())
    }
}

fn asked_steps(record: &Record) -> impl Iterator<Item = &Step> {
    record.details.decisive.iter().take(16).filter_map(|at| record.details.steps.get(*at))
}

fn same_target(then: &Step, step: &Step) -> bool {
    let comparable = |step: &Step| !step.marked(Mark::ReadOnly) || step.marked(Mark::Secret);
    // The first few are enough for a hint, and keep this from growing with the square of a long line.
    let same_path = then.paths.iter().take(64).any(|denied| {
        step.paths
            .iter()
            .any(|path| path.starts_with(denied) || (step.is(Kind::Delete) && denied.starts_with(path)))
    });
    let same_host = then.is(Kind::Send) && then.hosts.iter().take(64).any(|host| step.hosts.contains(host));
    comparable(then) && comparable(step) && (same_path || same_host)
}

fn ago(record: &Record) -> String {
    match (now() - record.gist.ending.as_ref().map_or(record.at, |ending| ending.at)) / 60_000 {
        ..=0 => "a moment ago".into(),
        1 => "a minute ago".into(),
        minutes => format!("{minutes} minutes ago"),
    }
}
