//! `xargs` and `parallel`, which run a command with arguments that are only known then.

use crate::deed::{Deed, Language, Place, Source};
use crate::programs::line::Rest;
use crate::programs::pattern::fits;
use crate::programs::perform::shell;
use crate::programs::pick::joined;
use crate::word::Word;

const INPUT: &str = "{}";
/// What a placeholder becomes inside a script: a variable that the shell reader can't know.
const INPUT_IN_SCRIPT: &str = "${input}";

pub fn xargs(rest: &Rest) -> Vec<Deed> {
    if rest.operands.is_empty() {
        return Vec::new();
    }
    let words = match rest.line.find("-I|-J|-i|--replace").next_back() {
        Some(flag) => substitute(rest.operands, flag.value.as_ref().map_or("{}", |word| &word.text), INPUT),
        None => rest.operands.iter().cloned().chain([Word::unknown(INPUT)]).collect(),
    };
    vec![Deed::Run { words, place: Place::Here }]
}

pub fn parallel(rest: &Rest) -> Vec<Deed> {
    let place = rest.line.values("-S|--sshlogin|--sshloginfile|--slf").next().cloned();
    let place = place.map(Place::Remote).unwrap_or_default();
    let is_separator = |word: &Word| fits(":::|:::+|::::|::::+|--", &word.text);
    let length = rest.operands.iter().position(is_separator).unwrap_or(rest.operands.len());
    let (command, inputs) = rest.operands.split_at(length);
    if command.is_empty() && inputs.first().is_some_and(|separator| separator.text == ":::") {
        let commands = inputs.iter().filter(|word| !is_separator(word));
        return commands.map(|command| shell(command.clone(), place.clone())).collect();
    }
    if command.is_empty() {
        let file = inputs.get(1).or(rest.line.values("-a|--arg-file").next()).cloned();
        let source = file.map_or(Source::Stdin, Source::File);
        return vec![Deed::RunCode { language: Language::Bash, source, arguments: Vec::new(), place }];
    }
    let mut script = joined(command, " ");
    let own = rest.line.values("-I").map(|word| word.text.as_str()).filter(|text| !text.is_empty());
    let placeholders =
        ["{}", "{.}", "{/}", "{//}", "{/.}", "{1}", "{2}", "{3}"].into_iter().chain(own.take(1));
    let filled = placeholders.fold(script.text.clone(), |text, mark| text.replace(mark, INPUT_IN_SCRIPT));
    script.text = if filled == script.text { format!("{filled} {INPUT_IN_SCRIPT}") } else { filled };
    vec![shell(Word { glob: false, ..script }, place)]
}

/// Puts `input` in place of each `placeholder`. A script stays readable, with a variable there instead.
pub fn substitute(command: &[Word], placeholder: &str, input: &str) -> Vec<Word> {
    let mut script_follows = false;
    let runs_shell = command.iter().any(|word| fits("sh|*/sh|*bash|*zsh|*dash|*ksh", &word.text));
    (command.iter())
        .map(|word| {
            let is_script = script_follows && word.text != placeholder;
            script_follows = runs_shell && fits("-*c", &word.text);
            if placeholder.is_empty() || !word.text.contains(placeholder) {
                word.clone()
            } else if is_script {
                Word { text: word.text.replace(placeholder, INPUT_IN_SCRIPT), ..word.clone() }
            } else {
                Word::unknown(word.text.replace(placeholder, input))
            }
        })
        .collect()
}
