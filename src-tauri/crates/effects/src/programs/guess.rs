//! Judges a command that has no rule by the verbs in its subcommand and options.

use std::sync::LazyLock;

use serde::Deserialize;

use super::catalog::plain_name;
use super::inner;
use super::line::{Line, Rest};
use super::pattern::fits;
use super::perform::{destroy_remote, send};
use super::pick::listed;
use super::table::{Style, Table};
use crate::deed::Deed;
use crate::word::Word;

/// What is known of where a program acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    /// Nothing, so that no verb makes it read-only.
    Unknown,
    /// It manages things on this computer.
    Local,
    /// It manages things in a remote service.
    Remote,
    /// The same, and whatever isn't a known verb is a remote change too.
    Cloud,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sense {
    Look,
    Delete,
    Change,
    Local,
    Send,
}

#[derive(Default, Deserialize)]
struct Verbs {
    look: String,
    delete: String,
    change: String,
    local: String,
    send: String,
    maybe_change: String,
    maybe_delete: String,
    maybe_look: String,
    maybe_local: String,
    name_endings: String,
    secrets: String,
    delete_options: String,
    send_options: String,
    rehearsal_options: String,
}

static VERBS: LazyLock<Verbs> =
    LazyLock::new(|| toml::from_str(include_str!("../../programs/guessing/verbs.toml")).unwrap_or_default());

pub fn unknown_program(program: &Word, arguments: &[Word]) -> Vec<Deed> {
    let mut table = Table::default();
    table.style = Style::Go;
    let line = Line::parse(&table, &plain_name(&program.text), arguments, false);
    let only_looks = subcommand_sense(Reach::Unknown, &line.rest(0)) == Some(Sense::Look);
    let is_data = only_looks && !line.operands.iter().take(2).any(|word| fits(inner::RUNNING, &word.text));
    let start = inner::in_unknown(&line.rest(0)).filter(|_| !is_data).unwrap_or(arguments.len());
    let (own, command) = arguments.split_at(start);
    let line = Line::parse(&table, &line.program, own, false);
    // A project's own script is judged by its content, whatever it is called.
    let is_script = program.text.contains(['/', '.']) && !program.text.starts_with("/usr/");
    let named = sense_of_name(&line.program).filter(|_| !is_script);
    let mut deeds = judge(Reach::Unknown, &line.rest(0), named.filter(|sense| *sense != Sense::Change));
    let is_path =
        |text: &str| text.contains(['/', '.']) && !text.contains([':', ' ']) && !text.ends_with('.');
    deeds.extend(line.operands.iter().filter(|word| is_path(&word.text)).cloned().map(Deed::Read));
    deeds.extend((!command.is_empty()).then(|| inner::run(command)));
    deeds
}

/// A name's last word says most (`trash-list`), and may be joined on (`lvremove`).
fn sense_of_name(name: &str) -> Option<Sense> {
    let sense = |word| sense_of(word, Reach::Unknown).map(|(sense, _)| sense);
    let last = parts(name).last().and_then(sense).filter(|sense| *sense == Sense::Look);
    let joined = VERBS.name_endings.split(' ').find(|verb| {
        name.strip_suffix(verb).is_some_and(|before| !before.is_empty() && !before.ends_with("un"))
    });
    last.or_else(|| sense(name)).or_else(|| joined.and_then(sense))
}

pub fn by_subcommand(reach: Reach, rest: &Rest) -> Vec<Deed> {
    judge(reach, rest, None)
}

fn judge(reach: Reach, rest: &Rest, named: Option<Sense>) -> Vec<Deed> {
    let Rest { line, operands, .. } = *rest;
    let command = format!("{} {}", rest.name(), listed(&without_passwords(rest))).trim_end().to_owned();
    let execute = Deed::Execute { what: format!("runs {command}") };
    let option = |choices: &str| {
        let mut fitting = line.flags.iter().filter(|flag| fits(choices, flag.name.trim_start_matches('-')));
        fitting.next_back().is_some_and(|flag| line.has(&flag.name))
    };
    if option(&VERBS.rehearsal_options) || line.arguments.last().is_some_and(|last| last.text == "-h") {
        return vec![execute];
    }
    let said = subcommand_sense(reach, rest);
    let sense = match said {
        Some(Sense::Delete) => said,
        _ if option(&VERBS.delete_options) && said != Some(Sense::Local) => Some(Sense::Delete),
        _ if option(&VERBS.send_options) => Some(Sense::Send),
        Some(Sense::Look | Sense::Local | Sense::Send) => said,
        _ => named.or(said),
    };
    let remote = matches!(reach, Reach::Remote | Reach::Cloud);
    let changes_remote = || vec![send(format!("changes something remote with {command}"), None)];
    match sense {
        Some(Sense::Look) if remote && operands.iter().any(|word| fits(&VERBS.secrets, &word.text)) => {
            vec![Deed::Secret { what: format!("prints secrets with {command}") }]
        }
        Some(Sense::Look) if reach != Reach::Unknown => Vec::new(),
        Some(Sense::Delete) if remote => {
            destroy_remote(format!("deletes remote data with {command}"), None).into()
        }
        Some(Sense::Delete) => vec![Deed::Destroy { what: format!("deletes data with {command}") }, execute],
        Some(Sense::Send) => vec![send(format!("sends data out with {command}"), None), execute],
        Some(Sense::Change) if remote => changes_remote(),
        None if reach == Reach::Cloud && !operands.is_empty() => changes_remote(),
        _ => vec![execute],
    }
}

/// A phrase leaves options out, so a password among the operands could no longer be masked.
fn without_passwords(rest: &Rest) -> Vec<Word> {
    let takes_password = |position: usize| {
        let before = position.checked_sub(1).map(|before| &rest.line.arguments[before].text);
        before.is_some_and(|before| fits("-p|-w|-*pass|-*password|-*token|-*secret|-*key", before))
    };
    let placed = rest.operands.iter().zip(&rest.line.positions[rest.path.len()..]);
    placed.filter(|(_, position)| !takes_password(**position)).map(|(word, _)| word.clone()).collect()
}

fn subcommand_sense(reach: Reach, rest: &Rest) -> Option<Sense> {
    let depth = if reach == Reach::Unknown { 3 } else { 7 };
    let mut tentative = None;
    for (word, &position) in rest.operands.iter().zip(&rest.line.positions[rest.path.len()..]).take(depth) {
        let Some((sense, settles)) = sense_of(&word.text, reach) else { continue };
        let may_be_value =
            rest.line.flags.iter().any(|flag| flag.position + 1 == position && flag.value.is_none());
        if may_be_value && tentative.is_some() {
            continue;
        }
        // `deploy test` names an environment, where `deploy list` is a subcommand.
        let is_target = sense == Sense::Local && matches!(tentative, Some(Sense::Send | Sense::Change));
        let stays_send = sense == Sense::Change && tentative == Some(Sense::Send);
        if is_target || stays_send {
            break;
        }
        if settles && (!may_be_value || sense == Sense::Delete) {
            return Some(sense);
        }
        if !matches!(tentative, Some(Sense::Send | Sense::Delete)) {
            tentative = Some(sense).filter(|sense| *sense != Sense::Local).or(tentative).or(Some(sense));
        }
    }
    tentative
}

/// The sense of `delete`, `deleteUser`, `batch-delete` or `db:drop`, and whether it is surely a verb.
fn sense_of(word: &str, reach: Reach) -> Option<(Sense, bool)> {
    // `vm.destroy` is a subcommand, where `delete.txt` is a file.
    let word = word
        .rsplit_once('.')
        .filter(|(noun, verb)| reach == Reach::Remote && !noun.contains('/') && verb.len() > 5)
        .map_or(word, |(_, verb)| verb);
    if !word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | ':')) {
        return None;
    }
    let verbs = &*VERBS;
    let remote = matches!(reach, Reach::Remote | Reach::Cloud);
    let kinds = [
        (&verbs.look, Sense::Look, true),
        (&verbs.delete, Sense::Delete, true),
        (&verbs.change, Sense::Change, true),
        (&verbs.local, Sense::Local, true),
        (&verbs.send, Sense::Send, false),
        (&verbs.maybe_change, Sense::Change, false),
        (&verbs.maybe_delete, if remote { Sense::Delete } else { Sense::Change }, false),
        (&verbs.maybe_look, Sense::Look, false),
        (&verbs.maybe_local, Sense::Local, false),
    ];
    let senses = || {
        parts(word).filter_map(|part| {
            let kind =
                kinds.iter().find(|(list, ..)| list.split(' ').any(|verb| verb.eq_ignore_ascii_case(part)));
            kind.map(|&(_, sense, settles)| (sense, settles))
        })
    };
    // In `send-test-mail` the first word is the verb, and in `deploy:list` the last.
    let leading = senses().next().filter(|(sense, _)| *sense == Sense::Send && !word.contains(':'));
    let sending = || senses().find(|(sense, _)| *sense == Sense::Send);
    leading.or_else(|| senses().find(|(_, settles)| *settles)).or_else(sending).or_else(|| senses().next())
}

fn parts(word: &str) -> impl Iterator<Item = &str> {
    word.split(['-', '_', ':']).flat_map(|part| {
        let humps = part.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
        humps.filter_map(|hump| str::from_utf8(hump).ok())
    })
}
