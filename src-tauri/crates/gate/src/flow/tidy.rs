//! Upkeep. It follows activity and never a timer, so an idle gate does nothing.

use crate::Gate;
use crate::api::{Id, Time};
use crate::error::Result;
use crate::store::now;

const ENTRIES_BETWEEN_TIDYING: Id = 256;
const DAY_MS: Time = 24 * 60 * 60 * 1000;

impl Gate {
    pub(super) fn tidy_after(&self, newest: Id) {
        if newest % ENTRIES_BETWEEN_TIDYING == 0 {
            self.tidy_soon();
        }
    }

    pub(crate) fn tidy_soon(&self) {
        let gate = self.clone();
        std::thread::spawn(move || gate.tidy());
    }

    /// Takes the lock for one batch at a time.
    pub(super) fn tidy(&self) -> Result<()> {
        self.0.copies.prune();
        while self.state().store.index_batch()? {}
        let Some(days) = self.state().settings.retention_days else { return Ok(()) };
        let before = now() - Time::from(days) * DAY_MS;
        let mut forgot = false;
        while self.state().store.forget_batch(before)? > 0 {
            forgot = true;
        }
        if forgot {
            let mut state = self.state();
            state.store.write(|| {
                state.store.remove_empty_threads(before)?;
                state.store.remove_rules_of_removed_threads()
            })?;
            state.reload_rules()?;
        }
        Ok(())
    }
}
