//! Saved rules: checking a new one, and saying what each does.

use std::path::{Path, PathBuf};

use sayso_effects::{ToolKind, tool_kind};
use sayso_policy::{Kind, Rule, Ruling, Scope, Target};

use super::State;
use crate::api::{Event, Id, SavedRule};
use crate::error::{Result, invalid, not_found};
use crate::store::{RuleRow, Store};

const MAX_RULE_BYTES: usize = 16 * 1024;

impl State {
    pub(super) fn add_rule(&mut self, rule: Rule) -> Result<Id> {
        let rule = self.checked_rule(rule)?;
        let id = self.store.write_durably(|| self.store.add_rule(&rule, false))?;
        self.rules.insert(id, rule);
        self.announce(Event::Everything);
        Ok(id)
    }

    pub(super) fn set_ruling(&mut self, target: Target, scope: Scope, ruling: Option<Ruling>) -> Result<()> {
        let covers = match &target {
            Target::Tool { app, tool } => {
                match tool_kind(app.as_deref(), tool, &self.store.tool(app.as_deref(), tool)?.facts) {
                    ToolKind::Send => vec![Kind::Send],
                    ToolKind::Delete => vec![Kind::Delete],
                    ToolKind::Read | ToolKind::Change | ToolKind::Unknown => Vec::new(),
                }
            }
            _ => Vec::new(),
        };
        let rule =
            self.checked_rule(Rule { ruling: ruling.unwrap_or(Ruling::Block), target, scope, covers })?;
        self.change_rules(|store| {
            store.remove_rules_for(&rule.target, &rule.scope)?;
            ruling.map_or(Ok(()), |_| store.add_rule(&rule, false).map(drop))
        })
    }

    pub(super) fn change_rules(&mut self, change: impl FnOnce(&Store) -> Result<()>) -> Result<()> {
        self.store.write_durably(|| change(&self.store))?;
        self.reload_rules()
    }

    /// The rule as it would be saved.
    pub(super) fn checked_rule(&self, mut rule: Rule) -> Result<Rule> {
        self.place(&rule.scope, false)?;
        rule.target = normalised(rule.target)?;
        // A card is what an Ask is made for, whatever the step.
        let asks = rule.ruling == Ruling::Ask;
        rule.covers = [Kind::Send, Kind::Delete]
            .into_iter()
            .filter(|kind| asks || rule.covers.contains(kind))
            .collect();
        Ok(rule)
    }

    /// Where a rule applies, in words. Fails if there is no such place.
    fn place(&self, scope: &Scope, session: bool) -> Result<String> {
        Ok(match *scope {
            Scope::Thread { thread } => {
                let until = if session { ", until it or Sayso closes" } else { "" };
                format!("in the thread “{}”{until}", self.store.thread(thread)?.shown_title())
            }
            Scope::Bot { bot } => format!("for {}", self.store.bot(bot)?.bot.name),
            Scope::Space { space } => {
                let found = self
                    .spaces
                    .iter()
                    .find(|other| other.id == space)
                    .ok_or_else(|| not_found("space", space))?;
                format!("in the space {}", short(&found.folder))
            }
            Scope::Everywhere => "everywhere".into(),
        })
    }

    pub(super) fn reload_rules(&mut self) -> Result<()> {
        self.rules = self.store.rulebook()?;
        self.announce(Event::Everything);
        Ok(())
    }

    pub(super) fn saved_rules(&self) -> Result<Vec<SavedRule>> {
        let described = |row: &RuleRow| -> Result<String> {
            let verb = match row.rule.ruling {
                Ruling::Allow => "Allows",
                Ruling::Ask => "Asks about",
                Ruling::Block => "Blocks",
            };
            let place = self.place(&row.rule.scope, row.session)?;
            Ok(format!("{verb} {}, {place}.", covered(&row.rule)))
        };
        let saved = |row: RuleRow| {
            let (described, RuleRow { id, rule, enabled, session, created }) = (described(&row)?, row);
            Ok(SavedRule { id, rule, enabled, session, described, created })
        };
        self.store.rules()?.into_iter().map(saved).collect()
    }
}

/// A rule's target and, for an Allow, whether that includes sending and deleting.
pub(super) fn covered(rule: &Rule) -> String {
    let grave = match (rule.ruling, rule.covers.contains(&Kind::Send), rule.covers.contains(&Kind::Delete)) {
        (Ruling::Ask | Ruling::Block, ..) => "",
        (_, true, true) => " (it may send and delete)",
        (_, true, false) => " (it may send)",
        (_, false, true) => " (it may delete)",
        (_, false, false) => " (never a send or delete)",
    };
    match &rule.target {
        // A card's grant may name one file, which need not exist yet.
        Target::Folder { path } if !path.is_dir() => format!("{}{grave}", short(path)),
        Target::Folder { path } => format!("the folder {}{grave}", short(path)),
        Target::ExactCommand { folder: Some(folder), .. } => {
            format!("{} in {}{grave}", rule.target, short(folder))
        }
        target => format!("{target}{grave}"),
    }
}

fn short(path: &Path) -> String {
    let in_home =
        std::env::home_dir().and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    in_home.as_deref().unwrap_or(path).display().to_string()
}

/// Puts what the person typed into the form that steps have, so that it can match.
fn normalised(target: Target) -> Result<Target> {
    if target.to_string().len() > MAX_RULE_BYTES {
        return Err(invalid(format!("A rule can't be longer than {MAX_RULE_BYTES} bytes.")));
    }
    let named = |name: String| Some(name.trim().to_owned()).filter(|name| !name.is_empty());
    let complete = match target {
        Target::App { app } => named(app).map(|app| Target::App { app }),
        Target::Tool { app, tool } => named(tool).map(|tool| Target::Tool { app: app.and_then(named), tool }),
        Target::Site { host } => Some(Target::Site { host: site(&host)? }),
        Target::Folder { path } => Some(Target::Folder { path: resolved(&path)? }),
        Target::Command { words } => command(words)?.map(|words| Target::Command { words }),
        Target::ExactCommand { ref words, .. } => {
            words.first().is_some_and(|program| !program.is_empty()).then_some(target)
        }
    };
    complete.ok_or_else(|| invalid("A rule needs something to apply to."))
}

/// A rule already matches whatever follows its words, so a closing `*` or `:*` says nothing more.
fn command(mut words: Vec<String>) -> Result<Option<Vec<String>>> {
    if let Some(last) = words.last_mut() {
        last.truncate(last.strip_suffix(":*").unwrap_or(last).len());
    }
    words.pop_if(|last| last == "*");
    if let Some(word) = words.iter().find(|word| word.ends_with(['*', ';'])) {
        return Err(invalid(format!(
            "A rule matches the plain words of one command, so `{word}` would never match."
        )));
    }
    Ok(Some(words).filter(|words| words.first().is_some_and(|program| !program.is_empty())))
}

fn site(typed: &str) -> Result<String> {
    let typed = typed.trim().trim_start_matches("*.");
    let address = if typed.contains("://") { typed.into() } else { format!("https://{typed}") };
    let host =
        url::Url::parse(&address).ok().and_then(|url| Some(url.host_str()?.trim_end_matches('.').to_owned()));
    host.filter(|host| !host.is_empty() && !host.contains('*'))
        .ok_or_else(|| invalid(format!("`{typed}` isn't a site. Give a host, such as example.com.")))
}

/// The real path, for as much of it as exists.
pub(super) fn resolved(typed: &Path) -> Result<PathBuf> {
    let path = match (typed.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.to_owned(),
    };
    let real = path.ancestors().find_map(|ancestor| {
        Some(
            ancestor
                .canonicalize()
                .ok()?
                .components()
                .chain(path.strip_prefix(ancestor).ok()?.components())
                .collect(),
        )
    });
    real.filter(|_| path.is_absolute())
        .ok_or_else(|| invalid(format!("`{}` isn't a full path. Start it with / or ~.", typed.display())))
}
