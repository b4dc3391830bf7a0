mod new;
mod replay;

use anyhow::{Result, bail};
use clap::builder::PossibleValue;
use clap::{Args, Subcommand};
use sayso_gate::api::{Command, Id, Query, Response, RuleChange, SavedRule};
use sayso_gate::client::Control;
use sayso_policy::{Kind, Ruling};

use self::new::NewRule;
use crate::arguments::one_of;
use crate::passphrase;
use crate::settings::{self, query};
use crate::show::{self, FAINT, line, say, styled};

const ROW_SETTINGS: &[Option<Ruling>] = &[None, Some(Ruling::Allow), Some(Ruling::Ask), Some(Ruling::Block)];

#[derive(Args)]
#[command(after_help = "Examples:
  sayso rule add allow --command 'npm test' --bot claude-code
  sayso rule add allow --app slack --tool post_message --covers send
  sayso rule add block --site pastebin.com
  sayso rule row --bot claude-code delete block")]
pub struct Options {
    #[command(subcommand)]
    action: Action,
    /// Change nothing, but replay the history and show which actions would have gone differently
    #[arg(long, global = true)]
    preview: bool,
    #[command(flatten)]
    passphrase: passphrase::Source,
}

#[derive(Subcommand)]
enum Action {
    /// Save a rule for a command, folder, site, tool or app
    Add(NewRule),
    /// List the saved rules
    List {
        /// Print each rule as one line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Remove a saved rule
    Remove { id: Id },
    /// Switch a saved rule on
    Enable { id: Id },
    /// Switch a saved rule off, keeping it
    Disable { id: Id },
    /// Show the eight rows of what needs your OK for a bot
    Rows {
        /// The bot, by its key or name
        #[arg(long, value_name = "NAME")]
        bot: String,
    },
    /// Set one of those rows
    Row {
        /// The bot, by its key or name
        #[arg(long, value_name = "NAME")]
        bot: String,
        #[arg(value_parser = one_of(&Kind::ALL, |kind| PossibleValue::new(kind.id()).help(kind.label())))]
        kind: Kind,
        // The long name keeps clap from taking the argument for an optional one.
        #[arg(value_parser = one_of(ROW_SETTINGS, |setting| PossibleValue::new(name_of(*setting))))]
        setting: std::option::Option<Ruling>,
    },
}

pub fn main(Options { action, preview, passphrase }: Options) -> Result<()> {
    let control = settings::open()?;
    let enabled = matches!(action, Action::Enable { .. });
    match action {
        Action::Add(new) if preview => {
            let rule = new.rule(&control, |name| Ok(settings::bot(&control, name)?.id))?;
            replay::show(&control, &RuleChange::Add { rule })
        }
        Action::Remove { id } | Action::Enable { id } | Action::Disable { id } if preview => {
            replay::show(&control, &RuleChange::Switch { id, enabled })
        }
        _ if preview => bail!("`--preview` goes with add, remove, enable and disable."),
        Action::List { json } => list(&control, json),
        Action::Rows { bot } => rows(&control, &bot),
        Action::Add(new) => {
            let passphrase = passphrase.get()?;
            let rule = new.rule(&control, |name| settings::bot_or_new(&control, name, &passphrase))?;
            show_saved(&control, settings::make(&control, Command::AddRule { rule }, &passphrase)?)
        }
        Action::Remove { id } => {
            control.command(Command::RemoveRule { id }, &passphrase.get()?)?;
            Ok(say!("Removed rule {id}.")?)
        }
        Action::Enable { id } | Action::Disable { id } => {
            control.command(Command::SwitchRule { id, enabled }, &passphrase.get()?)?;
            show_saved(&control, id)
        }
        Action::Row { bot: name, kind, setting } => {
            let passphrase = passphrase.get()?;
            let bot = settings::bot_or_new(&control, &name, &passphrase)?;
            control.command(Command::SetRow { bot, kind, ruling: setting }, &passphrase)?;
            rows(&control, &name)
        }
    }
}

fn name_of(setting: Option<Ruling>) -> &'static str {
    match setting {
        None => "default",
        Some(Ruling::Allow) => "allow",
        Some(Ruling::Ask) => "ask",
        Some(Ruling::Block) => "block",
    }
}

fn saved(control: &Control) -> Result<Vec<SavedRule>> {
    query!(control, Query::Rules, Response::Rules { rules } => rules)
}

fn list(control: &Control, json: bool) -> Result<()> {
    let rules = saved(control)?;
    if rules.is_empty() && !json {
        say!("There are no saved rules.")?;
    }
    rules.iter().try_for_each(if json { show::json } else { describe })
}

fn show_saved(control: &Control, id: Id) -> Result<()> {
    saved(control)?.iter().filter(|rule| rule.id == id).try_for_each(describe)
}

fn describe(rule: &SavedRule) -> Result<()> {
    let state = if rule.enabled { "" } else { "  (off)" };
    Ok(say!("{:>5}  {}{}", rule.id, line(&rule.described), styled(FAINT, state))?)
}

fn rows(control: &Control, name: &str) -> Result<()> {
    let bot = settings::bot(control, name)?;
    for kind in Kind::ALL {
        say!("{:16} {:8} {}", kind.id(), name_of(bot.rows.get(&kind).copied()), styled(FAINT, kind.label()))?;
    }
    Ok(())
}
