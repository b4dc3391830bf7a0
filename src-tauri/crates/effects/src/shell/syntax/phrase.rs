//! Scans one word: its quotes, escapes and expansions.

use std::rc::Rc;

use super::scanner::{LOOKAHEAD, Scanned, Scanner, ends_word, is_name_char};
use super::{Expansion, Parameter, Part, Phrase};
use crate::shell::escapes::{Dialect, unescape};

#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    ":-", ":=", ":?", ":+", "-", "=", "?", "+", "##", "#", "%%", "%", "//", "/", "^^", "^", ",,", ",", ":", "@",
    "*",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Word,
    /// After `=~`, where brackets and `|` belong to the word.
    Regex,
    DoubleQuotes,
    Heredoc,
    /// Up to the `}` of `${…}`.
    Operand {
        quoted: bool,
    },
    /// Up to the bracket that closes arithmetic or an index.
    Brackets(char, char),
}

impl Scanner<'_> {
    pub fn word(&mut self) -> Scanned<Phrase> {
        let start = self.at;
        let phrase = self.phrase(Context::Word)?;
        if self.at == start { Err(self.unexpected()) } else { Ok(phrase) }
    }

    /// Stops before whatever ends the context.
    pub fn phrase(&mut self, context: Context) -> Scanned<Phrase> {
        self.descend()?;
        let quoted = !matches!(context, Context::Word | Context::Regex | Context::Operand { quoted: false });
        let (mut parts, mut open) = (Phrase::new(), 0);
        while let Some(c) = self.peek() {
            let start = self.at;
            if !quoted && self.eat_any(&["<(", ">("]).is_some() {
                let commands = self.substitution()?;
                parts.push(self.expansion(Expansion::Process(commands), start, true));
                continue;
            }
            let extends_glob = || matches!(parts.last(), Some(Part::Bare(text)) if text.ends_with(['?', '*', '+', '@', '!']));
            match (context, c) {
                (Context::Word, '(') if open > 0 || extends_glob() => open += 1,
                (Context::Regex, '(') => open += 1,
                (Context::Word | Context::Regex, ')') if open > 0 => open -= 1,
                (Context::Regex, '|') => {}
                (Context::Word | Context::Regex, _) if open == 0 && ends_word(c) => break,
                (Context::DoubleQuotes, '"') | (Context::Operand { .. }, '}') => break,
                (Context::Brackets(opener, _), _) if c == opener => open += 1,
                (Context::Brackets(_, closer), _) if c == closer && open == 0 => break,
                (Context::Brackets(_, closer), _) if c == closer => open -= 1,
                _ => {}
            }
            self.next();
            match c {
                '\\' => self.escape(&mut parts, context, quoted),
                '\'' if !quoted => {
                    push(&mut parts, self.eat_while(|c| c != '\''), true);
                    self.expect("'")?;
                }
                '"' if context != Context::Heredoc => {
                    let inner = self.phrase(Context::DoubleQuotes)?;
                    self.expect("\"")?;
                    parts.extend(inner.is_empty().then(|| Part::Quoted(String::new())));
                    parts.extend(inner);
                }
                '`' => parts.push(self.backticks(start, quoted, context == Context::DoubleQuotes)?),
                '$' => self.dollar(&mut parts, start, quoted)?,
                _ => {
                    self.eat_while(|c| c.is_alphanumeric() || matches!(c, '-' | '.' | '/' | '_'));
                    push(&mut parts, &self.text[start..self.at], quoted);
                }
            }
        }
        self.ascend();
        Ok(parts)
    }

    /// Scans `((…))` if that is what comes next. `start` is where it was written from.
    pub fn arithmetic(&mut self, start: usize) -> Scanned<Option<Part>> {
        let Some(inside) = self.rest().strip_prefix("((") else { return Ok(None) };
        let mut open = 1;
        let close = inside.bytes().take(LOOKAHEAD).position(|byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        });
        if !close.is_some_and(|close| inside[close..].starts_with("))")) {
            return Ok(None);
        }
        self.at += 2;
        let inner = self.phrase(Context::Brackets('(', ')'))?;
        self.expect("))")?;
        Ok(Some(self.expansion(Expansion::Arithmetic(inner), start, true)))
    }

    pub fn index(&mut self) -> Scanned<Option<Phrase>> {
        if !self.eat("[") {
            return Ok(None);
        }
        let index = self.phrase(Context::Brackets('[', ']'))?;
        self.expect("]").map(|()| Some(index))
    }

    fn escape(&mut self, parts: &mut Phrase, context: Context, quoted: bool) {
        let start = self.at;
        let escapes = |c| match c {
            '$' | '`' | '\\' => true,
            '"' => context != Context::Heredoc,
            '}' => !quoted || matches!(context, Context::Operand { .. }),
            _ => !quoted,
        };
        match self.next() {
            Some('\n') => {}
            Some(c) if escapes(c) => push(parts, &self.text[start..self.at], true),
            _ => push(parts, &self.text[start - 1..self.at], true),
        }
    }

    fn dollar(&mut self, parts: &mut Phrase, start: usize, quoted: bool) -> Scanned<()> {
        while self.eat("\\\n") {}
        if let Some(arithmetic) = self.arithmetic(start)? {
            parts.push(arithmetic);
            return Ok(());
        }
        let what = if self.eat("(") {
            Expansion::Command(self.substitution()?)
        } else if self.eat("{") {
            Expansion::Parameter(self.parameter(quoted)?)
        } else if let Some(inner) = self.index()? {
            Expansion::Arithmetic(inner)
        } else if !quoted && self.eat("'") {
            return self.ansi_c(parts);
        } else if let Some(name) = self.parameter_name(false) {
            Expansion::Parameter(Parameter { name, ..Parameter::default() })
        } else {
            // `$"…"` is a string to translate, and any other `$` is itself.
            if quoted || self.peek() != Some('"') {
                push(parts, "$", quoted);
            }
            return Ok(());
        };
        parts.push(self.expansion(what, start, quoted));
        Ok(())
    }

    fn parameter_name(&mut self, braced: bool) -> Option<String> {
        let first = self.peek()?;
        if "@*#?-$!".contains(first) || first.is_ascii_digit() && !braced {
            return self.next().map(String::from);
        }
        let mut name = self.eat_while(is_name_char).to_owned();
        while !name.is_empty() && self.eat("\\\n") {
            name += self.eat_while(is_name_char);
        }
        Some(name).filter(|name| !name.is_empty())
    }

    fn parameter(&mut self, quoted: bool) -> Scanned<Parameter> {
        let has_prefix = self.rest().starts_with(['#', '!'])
            && self.rest()[1..].starts_with(|c| is_name_char(c) || matches!(c, '@' | '*' | '#'));
        let prefix = if has_prefix { self.next() } else { None };
        let name = self.parameter_name(true).ok_or_else(|| self.unexpected())?;
        let index = self.index()?;
        let operator = self.eat_any(OPERATORS).unwrap_or_default();
        // In a pattern, quotes quote even when the whole is in double quotes.
        let quoted = quoted && !operator.starts_with(['#', '%', '/', '^', ',']);
        let operand =
            if operator.is_empty() { Vec::new() } else { self.phrase(Context::Operand { quoted })? };
        self.expect("}")?;
        Ok(Parameter { name, prefix, index, operator, operand })
    }

    fn ansi_c(&mut self, parts: &mut Phrase) -> Scanned<()> {
        let start = self.at;
        while self.peek().is_some_and(|c| c != '\'') {
            self.eat("\\");
            self.next();
        }
        let text = unescape(&self.text[start..self.at], Dialect::C);
        push(parts, text.split('\0').next().unwrap_or_default(), true);
        self.expect("'")
    }

    fn backticks(&mut self, start: usize, quoted: bool, in_double_quotes: bool) -> Scanned<Part> {
        let mut inner = String::new();
        loop {
            match self.next().ok_or_else(|| self.unexpected())? {
                '`' => break,
                '\\' if in_double_quotes && self.eat("\"") => inner.push('"'),
                '\\' => inner += self.eat_any(&["$", "`", "\\"]).unwrap_or("\\"),
                c => inner.push(c),
            }
        }
        let mut commands = Vec::new();
        self.derived(&inner).commands(false, &mut commands)?;
        Ok(self.expansion(Expansion::Command(commands), start, quoted))
    }

    fn substitution(&mut self) -> Scanned<Vec<super::Command>> {
        // A heredoc that began outside doesn't start at a line break inside.
        let outer = std::mem::take(&mut self.heredocs);
        let mut commands = Vec::new();
        self.substitutions += 1;
        self.commands(true, &mut commands)?;
        self.substitutions -= 1;
        let inner = std::mem::replace(&mut self.heredocs, outer);
        if !inner.is_empty() {
            return Err("has a heredoc that doesn't end inside its substitution".into());
        }
        self.expect(")").map(|()| commands)
    }

    fn expansion(&self, what: Expansion, start: usize, quoted: bool) -> Part {
        Part::Expansion { what: Rc::new(what), written: self.text[start..self.at].into(), quoted }
    }
}

fn push(parts: &mut Phrase, text: &str, quoted: bool) {
    match (parts.last_mut(), quoted) {
        (Some(Part::Quoted(last)), true) | (Some(Part::Bare(last)), false) => last.push_str(text),
        (_, true) => parts.push(Part::Quoted(text.into())),
        (_, false) => parts.push(Part::Bare(text.into())),
    }
}
