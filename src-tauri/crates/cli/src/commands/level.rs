use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{ArgGroup, Args};
use sayso_gate::api::{Command, Id};
use sayso_gate::client::Control;
use sayso_policy::Level;

use crate::show::{FAINT, STRONG, line, say, styled};
use crate::{arguments, passphrase, settings};

#[derive(Args)]
#[command(group = ArgGroup::new("whose").args(["bot", "thread", "space"]))]
pub struct Options {
    /// The bot whose new threads start at this level
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// Change one thread instead, by the number that `sayso log --json` gives it
    #[arg(long, value_name = "ID", requires = "level")]
    thread: Option<Id>,
    /// Customize this project folder: its new threads start at this level, whichever bot's they are
    #[arg(long, value_name = "FOLDER", value_parser = arguments::folder)]
    space: Option<PathBuf>,
    /// With --space: make it follow the defaults again, and remove its rules
    #[arg(long, requires = "space", conflicts_with = "level")]
    reset: bool,
    /// Without a level, the present ones are listed
    #[arg(value_parser = arguments::level(), requires = "whose", ignore_case = true)]
    level: Option<Level>,
    #[command(flatten)]
    passphrase: passphrase::Source,
}

pub fn main(options: Options) -> Result<()> {
    if let (Some(folder), true) = (&options.space, options.reset) {
        return reset(folder, &options.passphrase.get()?);
    }
    let Some(level) = options.level else { return list(options.bot.as_deref()) };
    let passphrase = options.passphrase.get()?;
    let control = settings::open()?;
    if let Some(folder) = options.space {
        control.command(Command::CustomizeSpace { folder: folder.clone(), level }, &passphrase)?;
        return Ok(say!("New threads in {} start on {}.", line(folder.display()), level.label())?);
    }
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

fn reset(folder: &Path, passphrase: &str) -> Result<()> {
    let control = settings::open()?;
    let space = settings::space(&control, folder)?;
    control.command(Command::ResetSpace { space: space.id }, passphrase)?;
    Ok(say!("{} follows the defaults again.", line(space.folder.display()))?)
}

fn list(name: Option<&str>) -> Result<()> {
    let control = settings::open()?;
    let (bots, spaces) = match name {
        Some(name) => (vec![settings::bot(&control, name)?], Vec::new()),
        None => settings::overview(&control).map(|overview| (overview.bots, overview.spaces))?,
    };
    if bots.is_empty() {
        say!("There are no bots yet. One appears with its first action.")?;
    }
    for bot in bots {
        let key = if bot.agent == bot.name { String::new() } else { format!(" ({})", line(&bot.agent)) };
        say!("{:16}  {}{}", bot.level.id(), styled(STRONG, line(&bot.name)), styled(FAINT, key))?;
    }
    for space in spaces {
        say!(
            "{:16}  {}{}",
            space.level.id(),
            styled(STRONG, line(space.folder.display())),
            styled(FAINT, " (space)")
        )?;
    }
    Ok(())
}
