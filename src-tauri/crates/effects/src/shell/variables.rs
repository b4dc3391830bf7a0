//! Assignments, and the builtins that set variables.

use super::environment::{Setting, setting};
use super::reader::{Outcome, Reader};
use super::scope::Taint;
use super::stream::Stream;
use super::syntax::{Assigned, Assignment, is_name};
use crate::deed::Deed;
use crate::word::Word;

impl Reader<'_> {
    pub fn assign(&mut self, assignment: &Assignment, export: bool) {
        let name = assignment.name.as_str();
        let outer = std::mem::take(&mut self.carried);
        let mut words = match &assignment.value {
            Assigned::One(phrase) => vec![self.expand_text(phrase)],
            Assigned::Array(phrases) => self.expand_words(phrases),
        };
        if assignment.append {
            let mut old = self.variable(name);
            match (&assignment.value, old.first_mut(), words.first()) {
                (Assigned::One(_), Some(start), Some(end)) => {
                    let text = format!("{}{}", start.text, end.text);
                    *start = Word { unknown: start.unknown || end.unknown, ..Word::literal(text) };
                }
                _ => old.append(&mut words),
            }
            words = old;
        }
        if let Some(index) = &assignment.index {
            let index = self.expand_text(index);
            self.read_arithmetic(&index.text);
        }
        for word in &words {
            self.check_setting(name, word, export);
        }
        if assignment.index.is_some()
            || words.iter().any(|word| word.text.starts_with('[') && word.text.contains("]="))
        {
            words = vec![Word::unknown(format!("${name}"))];
        }
        let taint = std::mem::replace(&mut self.carried, outer);
        self.scope.set(name, words, taint, export);
    }

    pub fn assign_word(&mut self, name: &str, word: Word, export: bool) {
        self.check_setting(name, &word, export);
        self.scope.set(name, vec![word], self.carried.clone(), export);
    }

    /// Assigns a word of the form `NAME=value`, and returns whether it is one.
    pub fn assign_spelt(&mut self, word: &Word, export: bool) -> bool {
        let Some((name, value)) = word.text.split_once('=').filter(|(name, _)| is_name(name)) else {
            return false;
        };
        self.assign_word(name, Word { unknown: word.unknown, ..Word::literal(value) }, export);
        true
    }

    /// Gives a step of its own to a setting that changes what other commands do.
    pub fn check_setting(&mut self, name: &str, value: &Word, export: bool) {
        if !value.unknown {
            self.check_index(&value.text);
        }
        let exported = export || self.scope.get(name).is_some_and(|value| value.exported);
        let setting = setting(name, (!value.unknown).then_some(&value.text), exported);
        if setting == Setting::Harmless {
            return;
        }
        let what = format!("sets {name}, which changes what other commands do");
        let carried = std::mem::take(&mut self.carried);
        self.emit(&[Word::literal(format!("{name}={}", value.text))], vec![Deed::Execute { what }]);
        if setting == Setting::Command && !value.unknown {
            self.read_for_later(value.text.trim_start_matches('|'));
        }
        if name == "BASH_ENV" && !value.unknown {
            self.in_subshell(|it| it.source(&[], std::slice::from_ref(value), &Stream::Absent));
        }
        self.carried = carried;
    }

    /// `export`, `local`, `declare`, `typeset` and `readonly`.
    pub fn declare(&mut self, words: &[Word], assignments: &[Assignment]) -> Outcome {
        let Some((program, arguments)) = words.split_first() else { return Outcome::default() };
        let (options, names): (Vec<_>, Vec<_>) =
            arguments.iter().partition(|it| it.text.starts_with(['-', '+']));
        let has = |letters: &[char]| options.iter().any(|option| option.text.contains(letters));
        if has(&['f', 'F']) {
            return self.quietly(words, Outcome::default());
        }
        if has(&['p']) || names.is_empty() && assignments.is_empty() {
            names.iter().for_each(|name| drop(self.variable(&name.text)));
            let shows_all = names.is_empty().then(|| Deed::Secret { what: "prints every variable".into() });
            self.emit(words, shows_all.into_iter().collect());
            return Outcome::default();
        }
        let export = program.text == "export" || has(&['x']);
        let is_local = !matches!(program.text.as_str(), "export" | "readonly") && !has(&['g']);
        let spelt = names.iter().map(|word| word.text.split('=').next().unwrap_or_default());
        let declared: Vec<_> = spelt.chain(assignments.iter().map(|it| it.name.as_str())).collect();
        if let Some(locals) = self.locals.last_mut().filter(|_| is_local) {
            locals.extend(declared.iter().map(|&name| (name.to_owned(), self.scope.slot(name))));
        }
        for word in names {
            if self.assign_spelt(word, export) {
                continue;
            }
            self.check_name(word);
            match self.scope.get(&word.text).cloned() {
                Some(value) if export => {
                    value.words.iter().for_each(|it| self.check_setting(&word.text, it, true));
                    self.scope.set(&word.text, value.words.clone(), value.taint.clone(), true);
                }
                _ if is_local && !self.locals.is_empty() => self.clear(&word.text),
                _ => {}
            }
        }
        assignments.iter().for_each(|assignment| self.assign(assignment, export));
        if program.text != "export" && has(&['n', 'i', 'l', 'u']) {
            declared.iter().for_each(|name| self.scope.forget(name));
            if has(&['n']) {
                self.unclear("makes one variable stand for another");
            }
        }
        Outcome::silent(None)
    }

    /// `read`, `mapfile` and `getopts`, whose variables get values that the line doesn't show.
    pub fn read_into(&mut self, arguments: &[Word], input: &Stream) {
        let defaults = ["REPLY", "MAPFILE", "OPTARG", "OPTIND"].map(Word::literal);
        let taint = Taint { output: true, foreign: *input == Stream::Foreign, ..Taint::default() };
        arguments.iter().filter(|word| !word.unknown).for_each(|word| self.check_index(&word.text));
        for name in arguments.iter().chain(&defaults).map(|word| &word.text).filter(|name| is_name(name)) {
            for spelling in [format!("${name}"), format!("${{{name}}}")] {
                match input {
                    Stream::Found(found) => self.found.insert(spelling, found.clone()),
                    _ => self.found.remove(&spelling),
                };
            }
            self.carried = taint.clone();
            self.assign_word(name, Word::unknown(format!("${name}")), false);
        }
    }

    pub fn unset(&mut self, arguments: &[Word]) {
        let only_functions = arguments.iter().any(|word| word.text == "-f");
        for word in arguments.iter().filter(|word| !word.text.starts_with('-')) {
            self.check_index(&word.text);
            self.scope.put(&super::command::marker(&word.text), None);
            match word.text.split_once('[') {
                _ if only_functions => {}
                Some((array, _)) => self.scope.forget(array),
                None => self.clear(&word.text),
            }
        }
    }

    fn clear(&mut self, name: &str) {
        self.check_setting(name, &Word::default(), false);
        self.scope.set_plain(name, Vec::new());
    }

    /// A name that isn't known may be that of any variable, such as `PATH`.
    pub fn check_name(&mut self, name: &Word) {
        if name.unknown {
            self.emit(
                std::slice::from_ref(name),
                vec![Deed::Execute { what: "sets unknown variables".into() }],
            );
        } else {
            self.check_index(&name.text);
        }
    }
}
