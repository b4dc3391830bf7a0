use anyhow::Result;
use clap::{ArgGroup, Args};
use sayso_gate::api::{Command, Id};
use sayso_gate::client::Control;
use sayso_policy::Level;

use crate::show::{FAINT, STRONG, line, say, styled};
use crate::{arguments, passphrase, settings};

#[derive(Args)]
#[command(group = ArgGroup::new("whose").args(["bot", "thread"]))]
pub struct Options {
    /// The bot whose new threads start at this level
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// Change one thread instead, by the number that `sayso log --json` gives it
    #[arg(long, value_name = "ID", requires = "level")]
    thread: Option<Id>,
    /// Without a level, the present ones are listed
    #[arg(value_parser = arguments::level(), requires = "whose", ignore_case = true)]
    level: Option<Level>,
    #[command(flatten)]
    passphrase: passphrase::Source,
}

pub fn main(options: Options) -> Result<()> {
    let Some(level) = options.level else { return list(options.bot.as_deref()) };
    let passphrase = options.passphrase.get()?;
    let control = settings::open()?;
    if let Some(thread) = options.thread {
        control.command(Command::SetThreadLevel { thread, level }, &passphrase)?;
        return Ok(say!("Thread {thread} is now on {}.", level.label())?);
    }
    set(&control, &options.bot.unwrap_or_default(), level, &passphrase)
}

pub fn set(control: &Control, name: &str, level: Level, passphrase: &str) -> Result<()> {
    let bot = settings::bot_or_new(control, name, passphrase)?;
    control.command(Command::SetBotLevel { bot, level }, passphrase)?;
    Ok(say!("New threads of {} start on {}.", line(settings::key_and_name(name).1), level.label())?)
}

fn list(name: Option<&str>) -> Result<()> {
    let control = settings::open()?;
    let bots = match name {
        Some(name) => vec![settings::bot(&control, name)?],
        None => settings::overview(&control)?.bots,
    };
    if bots.is_empty() {
        say!("There are no bots yet. One appears with its first action.")?;
    }
    for bot in bots {
        let key = if bot.agent == bot.name { String::new() } else { format!(" ({})", line(&bot.agent)) };
        say!("{:16}  {}{}", bot.level.id(), styled(STRONG, line(&bot.name)), styled(FAINT, key))?;
    }
    Ok(())
}
