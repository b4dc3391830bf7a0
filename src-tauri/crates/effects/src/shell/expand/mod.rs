//! Expands words as bash would, as far as the line tells. Substitutions are read on the way.

mod braces;
mod fields;
mod parameter;

pub use self::fields::{DEFAULT_SEPARATORS, Fields};
use super::reader::Reader;
use super::stream::Stream;
use super::syntax::{Command, Expansion, Part, Phrase, is_name, is_name_char};
use crate::word::Word;

/// What a word costs besides its text.
const WORD_BYTES: usize = 64;

impl Reader<'_> {
    pub fn expand_words(&mut self, phrases: &[Phrase]) -> Vec<Word> {
        let mut words = Vec::new();
        for phrase in phrases {
            if !braces::has_braces(phrase) {
                words.extend(self.split(phrase));
                continue;
            }
            let alternatives = braces::expand(phrase);
            if self.budget.require(alternatives.is_some(), "has braces that make more words than Sayso reads")
            {
                words.extend(alternatives.iter().flatten().flat_map(|phrase| self.split(phrase)));
            }
            if self.budget.exceeded.is_some() {
                break;
            }
        }
        words
    }

    /// Expands without splitting or matching files, as in an assignment.
    pub fn expand_text(&mut self, phrase: &Phrase) -> Word {
        let mut fields = Fields::default();
        self.add_phrase(phrase, &mut fields, false);
        fields.finish().pop().unwrap_or_default()
    }

    /// Expands a pattern, with its quoted characters escaped. `None` when it can't be told.
    pub fn expand_pattern(&mut self, phrase: &Phrase) -> Option<String> {
        let mut pattern = Some(String::new());
        for part in phrase {
            let word = self.expand_text(&vec![part.clone()]);
            let quoted = matches!(part, Part::Quoted(_) | Part::Expansion { quoted: true, .. });
            pattern = pattern.filter(|_| !word.unknown && !word.glob && (quoted || !word.text.contains('(')));
            if let Some(pattern) = &mut pattern {
                pattern.extend(word.text.chars().flat_map(|c| quoted.then_some('\\').into_iter().chain([c])));
            }
        }
        pattern
    }

    /// Arithmetic may assign to any variable that it names, and runs what a variable's index holds.
    pub fn read_arithmetic(&mut self, text: &str) {
        let assigns = text.contains("++") || text.contains("--") || text.replace("==", "").contains('=');
        self.check_index(text);
        for name in text.split(|c| !is_name_char(c)).filter(|name| assigns && is_name(name)) {
            self.check_setting(name, &Word::unknown(text), false);
            self.scope.forget(name);
        }
    }

    /// Bash runs the substitution in `a[$(…)]` wherever it takes the text for a number or a name.
    pub fn check_index(&mut self, text: &str) {
        let mut indexes = text.split(']').filter_map(|piece| piece.split_once('['));
        if indexes.any(|(name, index)| {
            name.ends_with(is_name_char) && (index.contains("$(") || index.contains('`'))
        }) {
            self.unclear("has a command inside an array index, which bash may run");
        }
    }

    fn split(&mut self, phrase: &Phrase) -> Vec<Word> {
        let separators = self.scope.get("IFS").and_then(|value| value.words.first());
        let unknown = separators.is_some_and(|word| word.unknown);
        let known = separators.filter(|_| !unknown).map_or(DEFAULT_SEPARATORS, |word| &word.text);
        if !self.budget.text(known.len()) {
            return Vec::new();
        }
        let mut fields = Fields::splitting_at(known);
        self.add_phrase(phrase, &mut fields, false);
        let mut words = fields.finish();
        if unknown && phrase.iter().any(|part| matches!(part, Part::Expansion { quoted: false, .. })) {
            words.iter_mut().for_each(|word| word.unknown = true);
        }
        self.budget.text(words.len() * WORD_BYTES);
        words
    }

    /// In the operand of `${x:-…}`, unquoted text is split like a variable's value.
    fn add_phrase(&mut self, phrase: &Phrase, fields: &mut Fields, is_operand: bool) {
        for (position, part) in phrase.iter().enumerate() {
            match part {
                Part::Bare(text) | Part::Quoted(text) if !self.budget.text(text.len()) => return,
                Part::Bare(text) => {
                    let rest =
                        if position == 0 { self.add_tilde(text, phrase.len() == 1, fields) } else { text };
                    if is_operand { fields.value(&Word::literal(rest), false) } else { fields.bare(rest) }
                }
                Part::Quoted(text) => fields.quoted(text),
                Part::Expansion { what, written, quoted } => match &**what {
                    Expansion::Parameter(parameter) => {
                        self.add_parameter(parameter, written, *quoted, fields)
                    }
                    Expansion::Command(commands) => {
                        let word = self.substitute(commands, written);
                        self.add_value(&word, *quoted, fields);
                    }
                    Expansion::Process(commands) => {
                        fields.quoted(&self.substitute_process(commands, written))
                    }
                    Expansion::Arithmetic(inner) => {
                        self.expand_arithmetic(inner);
                        self.add_value(&Word::unknown(&**written), true, fields);
                    }
                },
            }
        }
    }

    fn expand_arithmetic(&mut self, inner: &Phrase) {
        let text = self.expand_text(inner);
        self.read_arithmetic(text.if_empty.as_ref().unwrap_or(&text.text));
    }

    fn add_value(&mut self, word: &Word, quoted: bool, fields: &mut Fields) {
        if self.budget.text(word.text.len() + WORD_BYTES) {
            fields.value(word, quoted);
        }
    }

    /// Expands a `~` that starts the word, or the value of a word like `of=~/x`. Returns what is left.
    fn add_tilde<'t>(&mut self, text: &'t str, is_whole: bool, fields: &mut Fields) -> &'t str {
        let start =
            text.split_once("=~").filter(|(name, _)| is_name(name)).map_or(0, |(name, _)| name.len() + 1);
        let Some(after) = text[start..].strip_prefix('~') else { return text };
        let Some(end) = after.find(['/', ':']).or(is_whole.then_some(after.len())) else { return text };
        let (user, rest) = after.split_at(end);
        let home = &self.surroundings.home;
        let folder = match user {
            "" => self.variable("HOME").into_iter().next(),
            "+" => self.variable("PWD").into_iter().next(),
            "-" => self.variable("OLDPWD").into_iter().next(),
            "root" => Some(Word::literal("/root")),
            _ if is_name(&user.replace(['-', '.'], "_")) => {
                let is_own = home.ends_with(user);
                let folder = if is_own { home.clone() } else { std::path::Path::new("/home").join(user) };
                Some(Word::literal(folder.to_string_lossy()))
            }
            _ => return text,
        };
        fields.bare(&text[..start]);
        let folder = folder.unwrap_or_else(|| Word::literal(home.to_string_lossy()));
        self.add_value(&Word { if_empty: None, ..folder }, true, fields);
        rest
    }

    fn substitute(&mut self, commands: &[Command], written: &str) -> Word {
        let (carried, contents_read) = (std::mem::take(&mut self.carried), self.contents_read);
        let output = self.in_subshell(|reader| reader.list(commands, &Stream::Absent)).output;
        self.carried = carried;
        self.carried.content |= self.contents_read > contents_read;
        self.carried.foreign |= output == Stream::Foreign;
        self.carried.output |= !matches!(&output, Stream::Text(word) if !word.unknown);
        match output {
            Stream::Text(mut word) => {
                word.text = word.text.trim_end_matches('\n').replace('\0', "");
                word.if_empty = word.if_empty.map(|text| text.trim_end_matches('\n').to_owned());
                return word;
            }
            Stream::Found(found) => drop(self.found.insert(written.to_owned(), found)),
            _ => {}
        }
        Word { if_empty: Some(String::new()), ..Word::unknown(written) }
    }

    /// Returns the name of the file that stands for the process.
    fn substitute_process(&mut self, commands: &[Command], written: &str) -> String {
        let input = if written.starts_with('>') { Stream::Unseen } else { Stream::Absent };
        let carried = std::mem::take(&mut self.carried);
        let output = self.in_subshell(|reader| reader.list(commands, &input)).output;
        self.carried = carried;
        let name = format!("/dev/fd/{}", 63 + self.made.len());
        self.made.insert(name.clone().into(), output);
        name
    }
}
