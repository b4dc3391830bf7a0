use std::path::{self, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValue;
use clap::{ArgGroup, Args, Subcommand};
use sayso_effects::{Call, Shell};
use sayso_gate::api::{Command, Id, Query, Response, SavedRule};
use sayso_gate::client::Control;
use sayso_gate::{Checker, Home};
use sayso_policy::{Kind, Rule, Ruling, Scope, Target};

use crate::arguments::one_of;
use crate::settings::{self, query};
use crate::show::{self, FAINT, line, say, styled};
use crate::{passphrase, submit};

const COVERABLE: &[Kind] = &[Kind::Send, Kind::Delete];
const RULINGS: &[Ruling] = &[Ruling::Allow, Ruling::Ask, Ruling::Block];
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

#[derive(Args)]
#[command(group = ArgGroup::new("target").required(true).multiple(true))]
struct NewRule {
    #[arg(value_parser = one_of(RULINGS, |ruling| PossibleValue::new(name_of(Some(*ruling)))))]
    ruling: Ruling,
    /// One command that starts with these words: 'git push'
    #[arg(long, value_name = "WORDS", group = "target")]
    command: Option<String>,
    /// This folder and all below it
    #[arg(long, value_name = "PATH", group = "target")]
    folder: Option<PathBuf>,
    /// This host and its subdomains
    #[arg(long, value_name = "HOST", group = "target")]
    site: Option<String>,
    /// One of the agent's tools or, with --app, of that app's
    #[arg(long, value_name = "NAME", group = "target")]
    tool: Option<String>,
    /// A connected app (an MCP server)
    #[arg(long, value_name = "NAME", group = "target")]
    app: Option<String>,
    /// Only for this bot [default: everywhere]
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// Only for this thread
    #[arg(long, value_name = "ID", conflicts_with = "bot")]
    thread: Option<Id>,
    /// An allow covers no send or delete unless it is named here, or is what --command itself does
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    #[arg(value_parser = one_of(COVERABLE, |kind| PossibleValue::new(kind.id())))]
    covers: Vec<Kind>,
}

pub fn main(options: Options) -> Result<()> {
    let unlock = || Ok::<_, anyhow::Error>((options.passphrase.get()?, settings::open()?));
    match options.action {
        Action::List { json } => list(json),
        Action::Rows { bot } => rows(&settings::open()?, &bot),
        Action::Add(new) => {
            let target = new.target()?;
            let covers = new.covers(&target)?;
            let (passphrase, control) = unlock()?;
            let scope = match (new.bot, new.thread) {
                (Some(bot), _) => Scope::Bot { bot: settings::bot_or_new(&control, &bot, &passphrase)? },
                (None, Some(thread)) => Scope::Thread { thread },
                (None, None) => Scope::Everywhere,
            };
            let rule = Rule { ruling: new.ruling, target, scope, covers };
            let id = settings::make(&control, Command::AddRule { rule }, &passphrase)?;
            show_saved(&control, id)
        }
        Action::Remove { id } => {
            let (passphrase, control) = unlock()?;
            control.command(Command::RemoveRule { id }, &passphrase)?;
            Ok(say!("Removed rule {id}.")?)
        }
        Action::Enable { id } | Action::Disable { id } => {
            let (passphrase, control) = unlock()?;
            let enabled = matches!(options.action, Action::Enable { .. });
            control.command(Command::SwitchRule { id, enabled }, &passphrase)?;
            show_saved(&control, id)
        }
        Action::Row { bot: name, kind, setting } => {
            let (passphrase, control) = unlock()?;
            let bot = settings::bot_or_new(&control, &name, &passphrase)?;
            control.command(Command::SetRow { bot, kind, ruling: setting }, &passphrase)?;
            rows(&control, &name)
        }
    }
}

impl NewRule {
    /// A rule for a command that itself sends or deletes was made for that.
    fn covers(&self, target: &Target) -> Result<Vec<Kind>> {
        ensure!(self.covers.is_empty() || self.ruling == Ruling::Allow, "`--covers` goes with allow.");
        let (Ruling::Allow, Target::Command { words }) = (self.ruling, target) else {
            return Ok(self.covers.clone());
        };
        let call =
            Call::Shell { command: shlex::try_join(words.iter().map(String::as_str))?, shell: Shell::Bash };
        let steps = Checker::open(&Home::locate()?, None, None)?
            .check(&call, &submit::current_folder()?)
            .reading
            .steps;
        let is_covered = |kind: &Kind| self.covers.contains(kind) || steps.iter().any(|step| step.is(*kind));
        Ok(COVERABLE.iter().copied().filter(is_covered).collect())
    }

    fn target(&self) -> Result<Target> {
        Ok(match (&self.command, &self.folder, self.site.clone(), self.tool.clone(), self.app.clone()) {
            (Some(command), None, None, None, None) => Target::Command { words: words(command)? },
            (None, Some(path), None, None, None) => Target::Folder { path: path::absolute(path)? },
            (None, None, Some(host), None, None) => Target::Site { host },
            (None, None, None, Some(tool), app) => Target::Tool { app, tool },
            (None, None, None, None, Some(app)) => Target::App { app },
            _ => bail!("A rule is for one command, folder, site, tool or app. Add one rule for each."),
        })
    }
}

fn words(command: &str) -> Result<Vec<String>> {
    let words = shlex::split(command).with_context(|| format!("A quote in `{command}` is not closed."))?;
    let joins = |word: &String| matches!(word.as_str(), "&&" | "||" | "|" | ";" | "&" | ">" | ">>" | "<");
    ensure!(
        !words.iter().any(joins),
        "A rule matches one step, and `{command}` has several. Add one rule for each."
    );
    Ok(words)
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

fn list(json: bool) -> Result<()> {
    let rules = saved(&settings::open()?)?;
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
