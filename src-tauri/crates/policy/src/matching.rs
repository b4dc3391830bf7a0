//! How a rule's target relates to a step, and to other targets.

use std::path::Path;

use crate::{Action, Hazard, Kind, Mark, Rule, Scope, Step, Target};

impl Target {
    /// The step has something to do with the target. That is enough for an Ask or a Block.
    pub(crate) fn touches(&self, action: &Action, step: &Step) -> bool {
        match self {
            Self::App { .. } | Self::Tool { .. } | Self::ExactCommand { .. } => self.contains(action, step),
            Self::Site { host } => step.hosts.iter().any(|other| within_site(other, host)),
            Self::Command { words } => {
                std::iter::once(&step.words).chain(&step.other_words).any(|other| mentions(other, words))
            }

            Self::Folder { path } => step
                .paths
                .iter()
                .any(|other| other.starts_with(path) || (path.starts_with(other) && step.reaches_below())),
        }
    }

    /// All that the step does lies within the target. An Allow needs this.
    pub(crate) fn contains(&self, action: &Action, step: &Step) -> bool {
        let same_app = |app: Option<&str>| match (app, action.app) {
            (Some(ours), Some(theirs)) => ours.eq_ignore_ascii_case(theirs),
            (ours, theirs) => ours == theirs,
        };
        let changes_files = step.is(Kind::ChangeFiles) || step.is(Kind::OwnSetup);
        match self {
            Self::App { app } => same_app(Some(app)),
            Self::Tool { app, tool } => same_app(app.as_deref()) && tool.eq_ignore_ascii_case(action.tool),
            Self::Command { words } => !words.is_empty() && step.words.starts_with(words),
            Self::ExactCommand { words, folder, paths } => {
                !step.unresolved
                    && !step.steered
                    && (&step.words, &step.paths) == (words, paths)
                    && (folder.is_none() || step.folder == *folder)
            }
            Self::Site { host } => {
                !step.unresolved
                    && !changes_files
                    && (step.marked(Mark::ReadOnly) || step.is(Kind::Send))
                    && !step.hosts.is_empty()
                    && step.hosts.iter().all(|other| within_site(other, host))
            }
            Self::Folder { path } => {
                !step.unresolved
                    && (changes_files || step.is(Kind::Delete) || step.marked(Mark::ReadOnly))
                    && !step.runs_more
                    && (!step.risks(Hazard::OwnInstructions) || step.paths.iter().all(|other| other == path))
                    && !step.is(Kind::OpenWeb)
                    && !step.is(Kind::Send)
                    && !step.paths.is_empty()
                    && step.paths.iter().all(|other| other.starts_with(path))
            }
        }
    }

    /// It spells out each secret file that the step reads.
    pub(crate) fn names_secrets(&self, step: &Step) -> bool {
        let names = |secret: &Path| match self {
            Self::Folder { path } => secret == path,
            Self::Command { words } => words.iter().skip(1).any(|word| {
                let word = word.trim_start_matches("./");
                !word.is_empty() && secret.ends_with(word)
            }),
            Self::ExactCommand { paths, .. } => paths.iter().any(|path| path == secret),
            _ => false,
        };
        !step.secrets.is_empty() && step.secrets.iter().all(|secret| names(secret))
    }

    /// For two targets that both match a step.
    fn at_least_as_narrow_as(&self, other: &Self) -> bool {
        match (self, other) {
            (_, Self::App { .. }) => true,
            (Self::App { .. }, _) => false,
            (_, Self::Tool { .. }) => true,
            (Self::Site { host }, Self::Site { host: wider }) => within_site(host, wider),
            (Self::Command { words }, Self::Command { words: wider }) => words.starts_with(wider),
            (Self::ExactCommand { .. }, Self::Command { .. } | Self::ExactCommand { .. }) => true,
            (Self::Folder { path }, Self::Folder { path: wider }) => path.starts_with(wider),
            _ => false,
        }
    }
}

impl Rule {
    /// It speaks for the whole step, so it may allow it or override a stricter rule.
    pub(crate) fn may_ease(&self, action: &Action, step: &Step) -> bool {
        let made_for = |kind| !step.is(kind) || self.covers.contains(&kind);
        made_for(Kind::Send) && made_for(Kind::Delete) && self.target.contains(action, step)
    }

    pub(crate) fn narrower_than(&self, other: &Self) -> bool {
        let at_least = |a: &Self, b: &Self| {
            a.scope.at_least_as_narrow_as(&b.scope) && a.target.at_least_as_narrow_as(&b.target)
        };
        at_least(self, other) && !at_least(other, self)
    }
}

impl Scope {
    /// For two scopes that both hold a thread. A bot and a space cut across each other.
    fn at_least_as_narrow_as(&self, other: &Self) -> bool {
        matches!(self, Self::Thread { .. }) || *other == Self::Everywhere || self == other
    }
}

fn within_site(host: &str, site: &str) -> bool {
    host.strip_suffix(site).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// A rule's words lead the command, except that its options count wherever they stand.
fn mentions(command: &[String], rule: &[String]) -> bool {
    let (leading, options) =
        rule.split_at(rule.iter().position(|word| word.starts_with('-')).unwrap_or(rule.len()));
    !leading.is_empty() && command.starts_with(leading) && options.iter().all(|word| command.contains(word))
}
