//! Preview change.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use sayso_gate::api::{Difference, Query, Replay, Response, RuleChange};
use sayso_gate::client::Control;

use crate::settings::query;
use crate::show::{FAINT, id_of, line, say, styled};

const EXAMPLES: usize = 20;

pub fn show(control: &Control, change: &RuleChange) -> Result<()> {
    let mut total = Replay::default();
    loop {
        let stretch = Query::Replay { change: change.clone(), before: total.next };
        let stretch = query!(control, stretch, Response::Replay { replay } => replay)?;
        total.replayed += stretch.replayed;
        total.would_allow += stretch.would_allow;
        total.would_ask += stretch.would_ask;
        total.would_block += stretch.would_block;
        total.examples.extend(stretch.examples.into_iter().take(EXAMPLES - total.examples.len()));
        total.next = stretch.next;
        if io::stderr().is_terminal() {
            let progress = total.next.map(|_| format!("Replaying… {:.0}%", stretch.progress * 100.0));
            write!(io::stderr(), "\r\x1b[K{}", progress.unwrap_or_default())?;
        }
        if total.next.is_none() {
            break;
        }
    }
    let Replay { replayed, would_allow, would_ask, would_block, examples, .. } = total;
    say!(
        "Of {replayed} past actions, {} would have gone differently: {would_allow} allowed, {would_ask} asked, \
         {would_block} blocked.",
        would_allow + would_ask + would_block
    )?;
    for Difference { action, now, then } in examples {
        let shift = styled(FAINT, format!("{:5} → {:5}", id_of(now), id_of(then)));
        say!("{:>5}  {shift}  {}  {}", action.id, line(&action.bot), line(&action.wording.headline))?;
    }
    Ok(say!("Nothing was changed.")?)
}
