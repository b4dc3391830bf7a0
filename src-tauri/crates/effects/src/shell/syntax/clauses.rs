//! Scans the parts of a command that have a syntax of their own: assignments, `for` headers and `[[ … ]]`.

use super::outline::Head;
use super::phrase::Context;
use super::scanner::{LOOKAHEAD, Scanned, Scanner, ends_word, is_name, is_name_char};
use super::{Assigned, Assignment, Expansion, Parameter, Part, Phrase};

impl Scanner<'_> {
    pub fn starts_word(&self) -> bool {
        self.peek().is_some_and(|c| !ends_word(c))
            || ["<(", ">("].iter().any(|it| self.rest().starts_with(it))
    }

    pub fn assignment(&mut self) -> Scanned<Option<Assignment>> {
        let start = self.at;
        let name = self.eat_while(is_name_char);
        let ahead = &self.rest()[..self.rest().floor_char_boundary(LOOKAHEAD)];
        let target = ahead.strip_prefix('[').and_then(|it| it.split([';', '\n', '=']).next());
        let is_indexed = target.is_some_and(|target| target.trim_end_matches('+').ends_with(']'));
        let index = if is_name(name) && is_indexed { self.index()? } else { None };
        let Some(operator) = self.eat_any(&["=", "+="]).filter(|_| is_name(name)) else {
            self.at = start;
            return if index.is_some() { Err(self.unexpected()) } else { Ok(None) };
        };
        let value = if self.eat("(") {
            let mut values = Vec::new();
            self.skip_lines()?;
            while !self.eat(")") {
                values.push(self.word()?);
                self.skip_lines()?;
            }
            Assigned::Array(values)
        } else {
            Assigned::One(self.phrase(Context::Word)?)
        };
        Ok(Some(Assignment { name: name.into(), index, append: operator == "+=", value }))
    }

    pub fn loop_header(&mut self) -> Scanned<Head> {
        self.skip_blanks();
        let head = if let Some(sum) = self.arithmetic(self.at)? {
            Head::For(None, vec![vec![sum]])
        } else {
            let variable = self.eat_while(is_name_char).to_owned();
            self.skip_lines()?;
            let mut values = Vec::new();
            if self.eat_word("in") {
                self.skip_blanks();
                while self.starts_word() {
                    values.push(self.word()?);
                    self.skip_blanks();
                }
            } else {
                let all = Expansion::Parameter(Parameter { name: "@".into(), ..Parameter::default() });
                values.push(vec![Part::Expansion { what: all.into(), written: "$@".into(), quoted: true }]);
            }
            Head::For(Some(variable), values)
        };
        self.skip_blanks();
        self.eat(";");
        Ok(head)
    }

    pub fn test(&mut self) -> Scanned<Vec<Phrase>> {
        let mut words: Vec<Phrase> = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_word("]]") {
                return Ok(words);
            }
            let word = if matches!(words.last().map(Vec::as_slice), Some([Part::Bare(last)]) if last == "=~")
            {
                self.phrase(Context::Regex)?
            } else if self.starts_word() {
                self.word()?
            } else {
                let operator =
                    self.eat_any(&["&&", "||", "(", ")", "<", ">"]).ok_or_else(|| self.unexpected())?;
                vec![Part::Bare(operator.into())]
            };
            words.push(word);
        }
    }
}
