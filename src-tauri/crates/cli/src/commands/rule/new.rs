//! The arguments of `sayso rule add`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValue;
use clap::{ArgGroup, Args};
use sayso_effects::{Call, Shell};
use sayso_gate::api::Id;
use sayso_gate::client::Control;
use sayso_gate::{Checker, Home};
use sayso_policy::{Kind, Rule, Ruling, Scope, Target};

use super::name_of;
use crate::arguments::{self, one_of};
use crate::{settings, submit};

const COVERABLE: &[Kind] = &[Kind::Send, Kind::Delete];
const RULINGS: &[Ruling] = &[Ruling::Allow, Ruling::Ask, Ruling::Block];

#[derive(Args)]
#[command(group = ArgGroup::new("target").required(true).multiple(true))]
pub struct NewRule {
    #[arg(value_parser = one_of(RULINGS, |ruling| PossibleValue::new(name_of(Some(*ruling)))))]
    ruling: Ruling,
    /// One command that starts with these words: 'git push'
    #[arg(long, value_name = "WORDS", group = "target")]
    command: Option<String>,
    /// This folder and all below it
    #[arg(long, value_name = "PATH", value_parser = arguments::folder, group = "target")]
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
    /// Only in this customized project folder
    #[arg(long, value_name = "FOLDER", value_parser = arguments::folder, conflicts_with_all = ["bot", "thread"])]
    space: Option<PathBuf>,
    /// An allow covers no send or delete unless it is named here, or is what --command itself does
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    #[arg(value_parser = one_of(COVERABLE, |kind| PossibleValue::new(kind.id())))]
    covers: Vec<Kind>,
}

impl NewRule {
    /// `find_bot` gives the id of the bot that it is for, if it is for one.
    pub fn rule(&self, control: &Control, find_bot: impl FnOnce(&str) -> Result<Id>) -> Result<Rule> {
        let target = self.target()?;
        let covers = self.covers(&target)?;
        let scope = match (&self.bot, self.thread, &self.space) {
            (Some(bot), ..) => Scope::Bot { bot: find_bot(bot)? },
            (_, Some(thread), _) => Scope::Thread { thread },
            (.., Some(folder)) => Scope::Space { space: settings::space(control, folder)?.id },
            _ => Scope::Everywhere,
        };
        Ok(Rule { ruling: self.ruling, target, scope, covers })
    }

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
            (None, Some(path), None, None, None) => Target::Folder { path: path.clone() },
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
