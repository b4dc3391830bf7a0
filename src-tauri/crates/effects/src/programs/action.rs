//! The second part of a rule, as written: `verb picks… role=pick…: phrase`.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

use super::grammars::{self, Grammar};
use super::guess::Reach;
use super::line::{Line, Rest};
use super::pick;
use crate::deed::{Language, Runner};
use crate::word::Word;

const ROLES: [&str; 10] = ["to", "data", "files", "text", "words", "file", "name", "on", "container", "user"];

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verb {
    Look,
    Read,
    List,
    Write,
    Copy,
    Move,
    Link,
    Remove,
    RemoveTree,
    RemoveFolder,
    RemoveSome,
    Empty,
    Change,
    Execute,
    Fetch,
    Send,
    Publish,
    Destroy,
    Drop,
    DestroyRemote,
    Stop,
    Wipe,
    Plant,
    Gate,
    Secret,
    Irreversible,
    Opaque,
    Run,
    RunKnown,
    #[serde(skip)]
    Code(Language),
    #[serde(skip)]
    Task(Runner),
    #[serde(skip)]
    Guess(Reach),
    #[serde(skip)]
    Grammar(Grammar),
}

#[derive(Debug)]
pub struct Action {
    pub verb: Verb,
    picks: Vec<String>,
    roles: Vec<(String, String)>,
    phrase: Option<String>,
}

impl Verb {
    /// Whether it sends or deletes.
    pub fn stops(self) -> bool {
        matches!(self, Self::Send | Self::Publish | Self::Destroy | Self::Drop | Self::DestroyRemote)
    }

    fn parse<'a>(terms: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        Some(match terms.next()? {
            "code" => Self::Code(language(terms.next()?)?),
            "task" => Self::Task(runner(terms.next()?)?),
            "guess" => Self::Guess(by_name(terms.next()?)?),
            "grammar" => Self::Grammar(grammars::named(terms.next()?)?),
            name => by_name(name)?,
        })
    }
}

impl Action {
    pub fn parse(written: &str) -> Result<Self, String> {
        let (head, phrase) = written.split_once(": ").map_or((written, None), |(h, p)| (h, Some(p.into())));
        let mut terms = head.split_whitespace();
        let verb = Verb::parse(&mut terms).ok_or_else(|| format!("`{written}` has no known verb"))?;
        let mut action = Self { verb, picks: Vec::new(), roles: Vec::new(), phrase };
        for term in terms {
            match term.split_once('=').filter(|(role, _)| ROLES.contains(role)) {
                Some((role, pick)) => action.roles.push((role.into(), pick.into())),
                None => action.picks.push(term.into()),
            }
        }
        let empty = Line::default();
        let wrong = action.written_picks().find(|term| pick::try_pick(term, &empty.rest(0)).is_none());
        wrong.map_or(Ok(()), |term| Err(format!("`{term}` in `{written}` is not a pick")))?;
        Ok(action)
    }

    fn written_picks(&self) -> impl Iterator<Item = &str> {
        self.picks.iter().chain(self.roles.iter().map(|(_, pick)| pick)).map(String::as_str)
    }

    /// The options whose values it uses.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        let choices = self.written_picks().flat_map(|pick| pick.split(":-"));
        let in_phrase = pick::in_phrase(self.phrase.as_deref().unwrap_or_default());
        (choices.filter_map(|choice| choice.strip_prefix('$')))
            .chain(in_phrase.flat_map(|pick| pick.split(":-")).map(|choice| choice.trim_start_matches('$')))
            .filter(|name| name.starts_with('-') && *name != "--")
    }

    pub fn depends_on_options(&self) -> bool {
        match self.verb {
            Verb::Grammar(_) => true,
            Verb::Read | Verb::List => false,
            _ => self.options().next().is_some(),
        }
    }

    pub fn words(&self, rest: &Rest) -> Vec<Word> {
        self.picks.iter().flat_map(|written| pick::pick(written, rest)).collect()
    }

    pub fn role(&self, name: &str, rest: &Rest) -> Vec<Word> {
        let picks = self.roles.iter().filter(|(role, _)| role == name);
        picks.flat_map(|(_, written)| pick::pick(written, rest)).collect()
    }

    pub fn phrase(&self, otherwise: &str, rest: &Rest) -> String {
        pick::fill(self.phrase.as_deref().unwrap_or(otherwise), rest)
    }
}

fn by_name<'a, T: Deserialize<'a>>(name: &'a str) -> Option<T> {
    T::deserialize(IntoDeserializer::<Error>::into_deserializer(name)).ok()
}

fn language(name: &str) -> Option<Language> {
    Some(match name {
        "bash" => Language::Bash,
        "powershell" => Language::PowerShell,
        "cmd" => Language::Cmd,
        "python" => Language::Python,
        "javascript" => Language::JavaScript,
        "perl" => Language::Perl,
        "ruby" => Language::Ruby,
        "php" => Language::Php,
        "awk" => Language::Awk,
        "sed" => Language::Sed,
        "sql" => Language::Sql,
        "redis" => Language::Redis,
        "mongo" => Language::Mongo,
        _ => return None,
    })
}

fn runner(name: &str) -> Option<Runner> {
    Some(match name {
        "package" => Runner::PackageJson,
        "make" => Runner::Make,
        "just" => Runner::Just,
        "mise" => Runner::Mise,
        "git" => Runner::GitAlias,
        _ => return None,
    })
}
