//! Splits a command's arguments into options and operands, as its program would.

use super::table::{Style, Table, Takes};
use crate::word::Word;

#[derive(Debug)]
pub struct Flag {
    pub name: String,
    pub value: Option<Word>,
    /// Its place among the arguments.
    pub position: usize,
}

impl Flag {
    fn is(&self, names: &str) -> bool {
        names.split('|').any(|name| name == self.name)
    }
}

#[derive(Debug, Default)]
pub struct Line<'a> {
    /// With the subcommand, when that has a table of its own.
    pub program: String,
    pub arguments: &'a [Word],
    pub flags: Vec<Flag>,
    pub operands: Vec<Word>,
    /// Each operand's place among the arguments.
    pub positions: Vec<usize>,
    pub piped: bool,
    pub wants_help: bool,
    /// A subcommand's table reads the rest.
    pub delegates: bool,
}

/// A line, less the subcommand words that a rule matched.
#[derive(Clone, Copy)]
pub struct Rest<'a> {
    pub line: &'a Line<'a>,
    pub path: &'a [Word],
    pub operands: &'a [Word],
}

impl<'a> Line<'a> {
    pub fn parse(table: &Table, program: &str, arguments: &'a [Word], piped: bool) -> Self {
        let mut line = Self { program: program.to_owned(), arguments, piped, ..Self::default() };
        let mut options_ended = false;
        let mut position = 0;
        while let Some(word) = arguments.get(position) {
            if !options_ended && word.text == "--" {
                options_ended = true;
                line.flags.push(Flag { name: "--".into(), value: None, position });
            } else if !options_ended && is_option(table.style, &word.text) {
                position += line.read_option(table, position);
                options_ended = line.flags.last().is_some_and(|flag| flag.is(&table.last));
            } else {
                line.operands.push(word.clone());
                line.positions.push(position);
                options_ended |= table.stop == Some(line.operands.len());
            }
            position += 1;
        }
        line.wants_help = table.asks_for_help(&line);
        line
    }

    /// Returns how many of the following arguments it used.
    fn read_option(&mut self, table: &Table, position: usize) -> usize {
        let word = &self.arguments[position];
        let text = word.text.as_str();
        if text.starts_with("--") || matches!(table.style, Style::Go | Style::Windows) {
            let separator = if table.style == Style::Windows { ':' } else { '=' };
            let name = text.split(separator).next().unwrap_or(text);
            let value = (name.len() < text.len()).then(|| tail(word, name.len() + 1));
            return self.add(table, full_name(table, name), value, position);
        }
        for (offset, letter) in text.char_indices().skip(1) {
            let name = format!("-{letter}");
            let end = offset + letter.len_utf8();
            let assigned = text[end..].starts_with('=');
            if assigned || table.options.get(&name).is_some_and(|&takes| takes != Takes::Nothing) {
                let value = (end < text.len()).then(|| tail(word, end + usize::from(assigned)));
                return self.add(table, name, value, position);
            }
            self.flags.push(Flag { name, value: None, position });
        }
        0
    }

    fn add(&mut self, table: &Table, name: String, joined: Option<Word>, position: usize) -> usize {
        let wanted = match table.options.get(&name) {
            Some(Takes::Value) => 1,
            Some(Takes::TwoValues) => 2,
            _ => 0,
        };
        let used = if joined.is_some() { 0 } else { wanted };
        let value = joined.or_else(|| self.arguments.get(position + used).filter(|_| used > 0).cloned());
        self.flags.push(Flag { name, value, position });
        used
    }

    /// Each use of the options in `names`, written as `-o|--output`.
    pub fn find<'s>(&'s self, names: &'s str) -> impl DoubleEndedIterator<Item = &'s Flag> {
        self.flags.iter().filter(move |flag| flag.is(names))
    }

    pub fn values<'s>(&'s self, names: &'s str) -> impl DoubleEndedIterator<Item = &'s Word> {
        self.find(names).filter_map(|flag| flag.value.as_ref())
    }

    /// Whether one of the options is on: not `--dry-run=false`, nor followed by `--no-dry-run`.
    pub fn has(&self, names: &str) -> bool {
        let Some(last) = self.find(names).next_back() else { return false };
        let off = |value: &Word| ["false", "none"].iter().any(|off| value.text.eq_ignore_ascii_case(off));
        let negated = self.flags.iter().filter(|flag| flag.position > last.position).any(|flag| {
            let option = flag.name.strip_prefix("--no-");
            option.is_some() && names.split('|').any(|name| name.strip_prefix("--") == option)
        });
        !negated && !last.value.as_ref().is_some_and(off)
    }

    pub fn rest(&'a self, used: usize) -> Rest<'a> {
        let (path, operands) = self.operands.split_at(used);
        Rest { line: self, path, operands }
    }
}

impl Rest<'_> {
    /// The program and its subcommand: `docker volume rm`.
    pub fn name(&self) -> String {
        self.path.iter().fold(self.line.program.clone(), |name, word| name + " " + &word.text)
    }

    /// The operands that come after `--`.
    pub fn after_dashes(&self) -> &[Word] {
        let dashes = self.line.find("--").next().map_or(usize::MAX, |flag| flag.position);
        &self.line.operands[self.line.positions.partition_point(|&position| position < dashes)..]
    }
}

fn is_option(style: Style, text: &str) -> bool {
    match style {
        Style::Windows => text.strip_prefix(['/', '-']).is_some_and(|name| !name.contains('/')),
        _ => text.len() > 1 && text.starts_with('-'),
    }
}

fn full_name(table: &Table, written: &str) -> String {
    match table.style {
        Style::Go => format!("-{}", written.trim_start_matches('-')),
        Style::Windows => format!("-{}", written.trim_start_matches(['/', '-']).to_ascii_lowercase()),
        // The first in order is the exact name, if there is one. An ambiguous one makes the program refuse.
        Style::Getopt => table
            .options
            .keys()
            .find(|name| name.starts_with(written))
            .map_or(written, |name| name)
            .to_owned(),
        Style::Clusters => written.to_owned(),
    }
}

/// The word from byte `start` on.
pub fn tail(word: &Word, start: usize) -> Word {
    let cut = |text: &str| text.get(start..).unwrap_or_default().to_owned();
    Word { text: cut(&word.text), if_empty: word.if_empty.as_deref().map(cut), ..word.clone() }
}

/// The word without `prefix`, if it has it.
pub fn after(word: &Word, prefix: &str) -> Option<Word> {
    word.text.starts_with(prefix).then(|| tail(word, prefix.len()))
}

/// Whether an unknown word is likely to turn into options: `-$X`, `$FLAGS`, `$(echo -o)`, but not `$file`.
pub fn may_hold_options(word: &Word) -> bool {
    if !word.unknown {
        return false;
    }
    let text = word.text.to_ascii_lowercase();
    if text.starts_with('-') {
        return text.trim_start_matches('-').starts_with(['$', '`']);
    }
    let hints = ["opt", "flag", "args", "$@", "$*", "[@]", "(echo ", "(printf "];
    text.starts_with('$') && !text.contains('/') && hints.iter().any(|hint| text.contains(hint))
}
