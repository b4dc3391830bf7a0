//! A position in bash text.

use std::ops::Range;

use super::Fault;
use super::redirect::PendingHeredoc;
use crate::shell::limits::MAX_NESTING;

/// How far to look for the `))` of arithmetic or the `]=` of an assignment.
pub const LOOKAHEAD: usize = 512;

pub type Scanned<T> = Result<T, Fault>;

pub struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
    pub heredocs: Vec<PendingHeredoc>,
    /// How many `$(` are open.
    pub substitutions: usize,
    depth: usize,
    is_source: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, heredocs: Vec::new(), substitutions: 0, depth: 0, is_source: true }
    }

    /// A scanner for text that was derived from this one's.
    pub fn derived<'b>(&self, text: &'b str) -> Scanner<'b> {
        Scanner { depth: self.depth, is_source: false, ..Scanner::new(text) }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn next(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.at += c.len_utf8())
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    pub fn eat_any(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        tokens.iter().copied().find(|token| self.eat(token))
    }

    /// Eats `word` if it stands alone.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.rest().strip_prefix(word).is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
            && self.eat(word)
    }

    pub fn eat_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !test(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn expect(&mut self, token: &str) -> Scanned<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Skips spaces, continued lines and a comment, but no line break.
    pub fn skip_blanks(&mut self) {
        while self.eat_any(&[" ", "\t", "\\\n"]).is_some() {}
        if self.peek() == Some('#') {
            self.eat_while(|c| c != '\n');
        }
    }

    pub fn skip_lines(&mut self) -> Scanned<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs()?;
            self.skip_blanks();
        }
        Ok(())
    }

    pub fn span(&self, range: Range<usize>) -> Option<Range<usize>> {
        self.is_source.then_some(range)
    }

    pub fn descend(&mut self) -> Scanned<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING { Err("is nested more deeply than Sayso reads".into()) } else { Ok(()) }
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn unexpected(&self) -> Fault {
        match self.rest().lines().next().filter(|line| !line.is_empty()) {
            Some(line) => {
                format!(
                    "has shell syntax that Sayso can't read at `{}`",
                    line.chars().take(30).collect::<String>()
                )
            }
            None => "ends before a quote, bracket or command is complete".into(),
        }
    }
}

pub fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn is_name(text: &str) -> bool {
    text.chars().all(is_name_char) && text.starts_with(|c: char| !c.is_ascii_digit())
}
