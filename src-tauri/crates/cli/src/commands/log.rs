use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValue;
use sayso_gate::api::{HistoryFilter, Id, Query, Response, Status};

use crate::arguments::one_of;
use crate::settings::{self, query};
use crate::show::{self, card, say};

const PAGE: u32 = 100;
const STATUSES: &[(&str, Status)] = &[
    ("pending", Status::Pending),
    ("allowed", Status::Allowed),
    ("denied", Status::Denied),
    ("blocked", Status::Blocked),
    ("expired", Status::Expired),
    ("not-run", Status::NotRun),
];

#[derive(Args)]
pub struct Options {
    /// Only actions that have all of these words
    #[arg(value_name = "WORD")]
    search: Vec<String>,
    /// Only this bot's actions
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// Only actions that ended this way
    #[arg(long, value_parser = one_of(STATUSES, |(name, _)| PossibleValue::new(name)))]
    status: Option<(&'static str, Status)>,
    /// At most this many [default: 50, or all with --json]
    #[arg(long, short = 'n', value_name = "COUNT")]
    limit: Option<u32>,
    /// Show this one action in full
    #[arg(long, conflicts_with_all = ["search", "bot", "status", "limit"])]
    id: Option<Id>,
    /// Print each action as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn main(options: Options) -> Result<()> {
    let control = settings::open()?;
    if let Some(id) = options.id {
        let action = settings::card(&control, id)?;
        return if options.json { show::json(&action) } else { Ok(card::in_full(&action)?) };
    }
    let mut filter = HistoryFilter {
        search: options.search.join(" "),
        bot: options.bot.map(|name| settings::bot(&control, &name)).transpose()?.map(|bot| bot.id),
        status: options.status.map(|(_, status)| status),
        ..HistoryFilter::default()
    };
    let mut left = options.limit.unwrap_or(if options.json { u32::MAX } else { 50 });
    while left > 0 {
        filter.limit = left.min(PAGE);
        let page = Query::History { filter: filter.clone() };
        let (actions, more) = query!(control, page, Response::History { actions, more } => (actions, more))?;
        if actions.is_empty() && filter.before.is_none() && !options.json {
            say!("No actions.")?;
        }
        for action in &actions {
            if options.json { show::json(action)? } else { card::on_one_line(action)? }
        }
        filter.before = actions.last().map(|action| action.id);
        left = if more && !actions.is_empty() { left - filter.limit } else { 0 };
    }
    Ok(())
}
