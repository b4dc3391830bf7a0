//! Turns a rule's action into deeds.

use super::action::{Action, Verb};
use super::line::Rest;
use super::pick::joined;
use super::{catalog, guess};
use crate::deed::{Deed, Language, Place, Source, Which};
use crate::word::Word;

const PUBLISHED: &str = "Once it is published, others can copy it, and it can't be taken back.";
const NO_COPY: &str = "Sayso can't keep a copy of this data, so it can't be brought back.";

pub fn perform(action: &Action, rest: &Rest, deeds: &mut Vec<Deed>) {
    let words = action.words(rest);
    let what = |otherwise| action.phrase(otherwise, rest);
    let role = |name| action.role(name, rest);
    let paths = || words.iter().filter(|word| !is_stream(word)).cloned();
    let removing = |which: Which| paths().map(move |target| Deed::Remove { target, which: which.clone() });
    let pairs = || role("to").pop().into_iter().flat_map(|to| paths().map(move |from| (from, to.clone())));
    let sending = |otherwise| Deed::Send {
        what: what(otherwise),
        to: role("to").pop(),
        data: role("data"),
        files: role("files"),
    };
    match action.verb {
        Verb::Look => {}
        Verb::Read => deeds.extend(paths().map(Deed::Read)),
        Verb::List => deeds.extend(paths().map(Deed::List)),
        Verb::Write => deeds.extend(paths().map(Deed::Write)),
        Verb::Copy => deeds.extend(pairs().map(|(from, to)| copy(from, to))),
        Verb::Move => deeds.extend(pairs().map(|(from, to)| match to.text.as_str() {
            "/dev/null" => Deed::Remove { target: from, which: Which::Tree },
            _ => Deed::Move { from, to },
        })),
        Verb::Link => deeds.extend(pairs().map(|(target, link)| Deed::Link { target, link })),
        // To `rm`, a lone dash is a file's name.
        Verb::Remove => deeds.extend(words.iter().map(|word| remove(word, Which::File))),
        Verb::RemoveTree => deeds.extend(words.iter().map(|word| remove(word, Which::Tree))),
        Verb::RemoveFolder => deeds.extend(removing(Which::EmptyFolder)),
        Verb::RemoveSome => deeds.extend(removing(Which::Some { described: what("files that {0} picks") })),
        Verb::Empty => deeds.extend(removing(Which::Content)),
        Verb::Change => deeds.push(Deed::ChangeFiles { what: what("changes files with {0}") }),
        Verb::Execute => deeds.push(Deed::Execute { what: what("runs {0}") }),
        Verb::Fetch => deeds.extend(paths().map(Deed::Fetch)),
        Verb::Send => deeds.push(sending("changes something remote with {0} {@}")),
        Verb::Publish => deeds.extend([sending("publishes {@:-the package} with {0}"), because(PUBLISHED)]),
        Verb::Destroy => deeds.push(Deed::Destroy { what: what("deletes {@:-data} with {0}") }),
        Verb::Drop => deeds.extend(drop_data(what("deletes {@:-data} with {0}"))),
        Verb::DestroyRemote => {
            deeds.extend(destroy_remote(what("deletes {@:-something remote} with {0}"), role("to").pop()));
        }
        Verb::Stop => deeds.extend(words.iter().cloned().map(Deed::Stop)),
        Verb::Wipe => deeds.extend(paths().map(Deed::WipeDisk)),
        Verb::Plant => deeds.push(Deed::PlantCode { what: what("leaves code to run later with {0}") }),
        Verb::Gate => deeds.push(Deed::AlterGate { what: what("changes an agent's guard with {0}") }),
        Verb::Secret => deeds.push(Deed::Secret { what: what("reveals a secret with {0}") }),
        Verb::Irreversible => deeds.push(because(&what(NO_COPY))),
        Verb::Opaque => deeds.push(Deed::Opaque { what: what("runs code that can't be seen, with {0}") }),
        Verb::Run => deeds.extend(run(&words, place(action, rest))),
        Verb::RunKnown if words.first().is_some_and(|word| catalog::program(&word.text).is_some()) => {
            deeds.extend(run(&words, place(action, rest)));
        }
        Verb::RunKnown => {}
        Verb::Code(language) => deeds.extend(code(language, &words, action, rest)),
        Verb::Task(runner) => deeds.push(Deed::RunTask {
            runner,
            name: role("name").pop(),
            arguments: words.iter().skip_while(|word| word.text == "--").cloned().collect(),
            folder: None,
            file: role("file").pop(),
        }),
        Verb::Guess(reach) => deeds.extend(guess::by_subcommand(reach, rest)),
        Verb::Grammar(grammar) => deeds.extend(grammar(rest)),
    }
}

pub fn is_stream(word: &Word) -> bool {
    matches!(word.text.as_str(), "-" | "/dev/stdin" | "/dev/stdout" | "/dev/fd/0")
}

pub fn remove(target: &Word, which: Which) -> Deed {
    Deed::Remove { target: target.clone(), which }
}

pub fn because(why: &str) -> Deed {
    Deed::Irreversible { why: why.into() }
}

pub fn send(what: String, to: Option<Word>) -> Deed {
    Deed::Send { what, to, data: Vec::new(), files: Vec::new() }
}

pub fn drop_data(what: String) -> [Deed; 2] {
    [Deed::Destroy { what }, because(NO_COPY)]
}

pub fn destroy_remote(what: String, to: Option<Word>) -> [Deed; 3] {
    let why = "Sayso can't keep a copy of something remote, so it can't be brought back.";
    [Deed::Destroy { what: what.clone() }, send(what, to), because(why)]
}

pub fn shell(script: Word, place: Place) -> Deed {
    Deed::RunCode { language: Language::Bash, source: Source::Text(script), arguments: Vec::new(), place }
}

fn copy(from: Word, to: Word) -> Deed {
    match from.text.as_str() {
        "/dev/null" => Deed::Remove { target: to, which: Which::Content },
        _ => Deed::Copy { from, to },
    }
}

/// Leading `NAME=value` words are the wrapper's own.
fn run(words: &[Word], place: Place) -> Option<Deed> {
    let is_assignment = |word: &Word| word.text.split_once('=').is_some_and(|(name, _)| !name.contains('/'));
    let start =
        words.iter().position(|word| !is_assignment(word) && word.text != "--" && word.text != "-")?;
    Some(Deed::Run { words: words[start..].to_vec(), place })
}

fn place(action: &Action, rest: &Rest) -> Place {
    let last = |name| action.role(name, rest).pop();
    (last("on").map(Place::Remote))
        .or_else(|| last("container").map(Place::Container))
        .or_else(|| last("user").map(|_| Place::OtherUser))
        .unwrap_or_default()
}

fn code(language: Language, arguments: &[Word], action: &Action, rest: &Rest) -> Vec<Deed> {
    let line_break = if language == Language::Sql { "\n;\n" } else { "\n" };
    let texts = [(action.role("text", rest), line_break), (action.role("words", rest), " ")];
    let mut sources: Vec<Source> = (texts.iter().filter(|(words, _)| !words.is_empty()))
        .map(|(words, separator)| Source::Text(joined(words, separator)))
        .collect();
    let files = action.role("file", rest).into_iter();
    sources.extend(files.map(|file| if is_stream(&file) { Source::Stdin } else { Source::File(file) }));
    if sources.is_empty() && !rest.line.piped {
        return vec![Deed::Execute { what: format!("starts {}", rest.name()) }];
    }
    if sources.is_empty() {
        sources.push(Source::Stdin);
    }
    let place = place(action, rest);
    (sources.into_iter())
        .map(|source| Deed::RunCode { language, source, arguments: arguments.to_vec(), place: place.clone() })
        .collect()
}
