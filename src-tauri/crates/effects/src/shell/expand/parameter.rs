//! `$name` and `${…}`.

use super::Fields;
use crate::shell::environment::looks_secret;
use crate::shell::reader::Reader;
use crate::shell::scope::ARGUMENTS;
use crate::shell::syntax::{Parameter, Part, is_name};
use crate::wildcard::{has_wildcard, matches};
use crate::word::Word;

/// Trimming tries every cut of the value, so longer ones stay unknown.
const MAX_TRIMMED_BYTES: usize = 512;

impl Reader<'_> {
    /// A variable's elements: none when it is unset, and an unknown one when the line doesn't tell.
    pub fn variable(&mut self, name: &str) -> Vec<Word> {
        let position = name.parse::<usize>().ok().filter(|&position| position > 0);
        let is_argument = position.is_some() || matches!(name, "*" | "#");
        let unknown = || {
            let may_be_empty = is_name(name) && !matches!(name, "RANDOM" | "USER") || position.is_some();
            vec![Word { if_empty: may_be_empty.then(String::new), ..Word::unknown(format!("${name}")) }]
        };
        let Some(value) = self.scope.get(if is_argument { ARGUMENTS } else { name }).cloned() else {
            if looks_secret(name) {
                self.carried.secret.get_or_insert_with(|| name.to_owned());
            }
            let folder = match name {
                "PWD" => self.scope.folder.as_deref(),
                "HOME" if self.is_local() => Some(self.surroundings.home.as_path()),
                _ => None,
            };
            return folder.map_or_else(unknown, |folder| vec![Word::literal(folder.to_string_lossy())]);
        };
        self.carried.add(&value.taint);
        self.budget.text(value.words.iter().map(|word| word.text.len() + 1).sum());
        // An unknown word or a glob may stand for any number of arguments.
        let is_counted = |words: &[Word]| !words.iter().any(|word| word.unknown || word.glob);
        match position {
            _ if self.budget.exceeded.is_some() => Vec::new(),
            Some(position) => match value.words.get(position - 1) {
                Some(word) if word.text != "$@" => vec![word.clone()],
                None if is_counted(&value.words) => Vec::new(),
                _ => unknown(),
            },
            None if name == "#" && is_counted(&value.words) => {
                vec![Word::literal(value.words.len().to_string())]
            }
            None if name == "#" => unknown(),
            None => value.words.clone(),
        }
    }

    pub(super) fn add_parameter(
        &mut self,
        parameter: &Parameter,
        written: &str,
        quoted: bool,
        fields: &mut Fields,
    ) {
        let carried = self.carried.clone();
        let (mut words, each) = self.elements(parameter, written);
        let Parameter { name, operator, operand, .. } = parameter;
        let is_known = !words.iter().any(|word| word.unknown);
        let is_absent =
            words.is_empty() || operator.starts_with(':') && words.iter().all(|word| word.text.is_empty());
        if parameter.prefix == Some('#') || operator.ends_with('+') {
            // Neither a length nor "is it set?" gives the value away.
            self.carried = carried;
        }
        match operator.trim_start_matches(':') {
            _ if operator.is_empty() => {}
            "+" if is_known && is_absent => words = vec![Word::default()],
            "+" if is_known => return self.add_operand(parameter, quoted, fields),
            "-" if is_known && is_absent => return self.add_operand(parameter, quoted, fields),
            "=" if is_known && is_absent => {
                words = vec![self.expand_text(operand)];
                self.assign_word(name, words[0].clone(), false);
            }
            "-" | "=" | "?" => {
                let default = self.expand_text(operand);
                for word in words.iter_mut().filter(|word| word.if_empty.as_deref() == Some("")) {
                    let text = default.if_empty.as_ref().unwrap_or(&default.text);
                    word.if_empty = (!operator.ends_with('?')).then(|| text.clone());
                }
                if operator.ends_with('=') && !is_known {
                    self.assign_word(name, words[0].clone(), false);
                }
            }
            _ => {
                words = self.transform(parameter, words, each).unwrap_or_else(|| vec![Word::unknown(written)])
            }
        }
        if !each && quoted {
            fields.quoted("");
        }
        for (position, word) in words.iter().enumerate() {
            if position > 0 && (each || !quoted) {
                fields.next_element();
            } else if position > 0 {
                fields.quoted(&self.scope.text("IFS").unwrap_or(" ").chars().take(1).collect::<String>());
            }
            self.add_value(word, quoted, fields);
        }
    }

    fn add_operand(&mut self, parameter: &Parameter, quoted: bool, fields: &mut Fields) {
        let is_arguments =
            |part: &Part| matches!(part, Part::Expansion { written, .. } if written.contains('@'));
        if quoted && !parameter.operand.iter().any(is_arguments) {
            fields.quoted("");
        }
        self.add_phrase(&parameter.operand, fields, true);
    }

    /// The elements that it selects, and whether each is a word of its own even in quotes.
    fn elements(&mut self, parameter: &Parameter, written: &str) -> (Vec<Word>, bool) {
        let name = parameter.name.as_str();
        let mut words = self.variable(name);
        let index = parameter.index.as_ref().map(|index| self.expand_text(index).text);
        let selector = index.as_deref().unwrap_or(if matches!(name, "@" | "*") { name } else { "0" });
        if !matches!(selector, "@" | "*") {
            words = match selector.parse::<usize>() {
                Ok(0) => words.into_iter().take(1).collect(),
                Ok(position) if !words.iter().any(|word| word.unknown || word.glob) => {
                    words.into_iter().skip(position).take(1).collect()
                }
                _ => {
                    self.read_arithmetic(selector);
                    vec![Word::unknown(written)]
                }
            };
        }
        match (parameter.prefix, words.as_mut_slice()) {
            (Some('#'), _) => words = vec![Word::unknown(written)],
            (Some(_), [word]) if index.is_none() && is_name(&word.text) => words = self.variable(&word.text),
            (Some(_), _) => words = vec![Word::unknown(written)],
            // Keeps `${a}b` from turning into `$ab`.
            (None, [word]) if word.unknown && word.text.get(1..) == Some(name) => word.text = written.into(),
            (None, _) => {}
        }
        (words, selector == "@")
    }

    /// Applies an operator that trims, replaces, slices or changes case. `None` when the result is unknown.
    fn transform(&mut self, parameter: &Parameter, words: Vec<Word>, each: bool) -> Option<Vec<Word>> {
        let pattern = self.expand_pattern(&parameter.operand);
        let operator = parameter.operator;
        if operator == "@" && pattern.as_deref() == Some("P") {
            self.unclear("expands a variable as a prompt, which runs the commands in it");
        }
        let pattern = pattern?;
        if operator == ":" {
            self.read_arithmetic(&pattern);
            let skipped = pattern.replace('\\', "").parse::<usize>().ok().filter(|_| each)?;
            let skipped = if parameter.name == "@" { skipped.checked_sub(1)? } else { skipped };
            return words.get(skipped..).map(<[Word]>::to_vec);
        }
        let transformed = words.iter().map(|word| {
            let text = word.text.as_str();
            let fits = text.len().max(pattern.len()) <= MAX_TRIMMED_BYTES;
            (fits && !word.unknown && !word.glob && self.budget.text(text.len() * pattern.len()))
                .then_some(())?;
            edit(text, operator, &pattern).map(Word::literal)
        });
        transformed.collect()
    }
}

fn edit(text: &str, operator: &str, pattern: &str) -> Option<String> {
    let cuts = || (0..=text.len()).filter(|&cut| text.is_char_boundary(cut));
    let prefixes = || cuts().filter(|&cut| matches(pattern, &text[..cut]));
    let suffixes = || cuts().filter(|&cut| matches(pattern, &text[cut..]));
    Some(match operator {
        "#" => text[prefixes().next().unwrap_or(0)..].to_owned(),
        "##" => text[prefixes().next_back().unwrap_or(0)..].to_owned(),
        "%" => text[..suffixes().next_back().unwrap_or(text.len())].to_owned(),
        "%%" => text[..suffixes().next().unwrap_or(text.len())].to_owned(),
        "^^" if pattern.is_empty() => text.to_uppercase(),
        ",," if pattern.is_empty() => text.to_lowercase(),
        "/" | "//" if !has_wildcard(pattern) && !pattern.contains(['\\', '&', '#', '%', '~']) => {
            let (old, new) = pattern.split_once('/').unwrap_or((pattern, ""));
            (!old.is_empty()).then_some(())?;
            text.replacen(old, new, if operator == "/" { 1 } else { usize::MAX })
        }
        _ => return None,
    })
}
