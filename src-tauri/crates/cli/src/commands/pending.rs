use anyhow::Result;
use clap::Args;

use crate::settings;
use crate::show::{self, card, say};

#[derive(Args)]
pub struct Options {
    /// Print each request's whole card as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn main(options: Options) -> Result<()> {
    let requests = settings::pending(&settings::open_running()?)?;
    if options.json {
        return requests.iter().try_for_each(show::json);
    }
    for request in &requests {
        card::in_full(request)?;
        say!("")?;
    }
    Ok(match requests.len() {
        0 => say!("Nothing is waiting."),
        count => say!("{count} waiting. Answer with `sayso inbox`, or `sayso answer ID allow|deny`."),
    }?)
}
