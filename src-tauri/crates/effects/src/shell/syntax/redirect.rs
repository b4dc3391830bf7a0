//! Scans redirections, and the heredocs that follow their line.

use std::cell::OnceCell;
use std::rc::Rc;

use super::phrase::Context;
use super::scanner::{Scanned, Scanner, is_name_char};
use super::{Part, Phrase, Redirect, Redirection};

const OPERATORS: &[&str] = &["<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">"];

/// What bash picks for `{name}>file`.
const FIRST_FREE_DESCRIPTOR: u32 = 10;

pub struct PendingHeredoc {
    delimiter: String,
    expands: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Phrase>>,
}

impl Scanner<'_> {
    /// Scans a redirection if that is what comes next.
    pub fn redirect(&mut self) -> Scanned<Option<Redirect>> {
        let start = self.at;
        let descriptor = if self.eat("{") && !self.eat_while(is_name_char).is_empty() && self.eat("}") {
            Some(FIRST_FREE_DESCRIPTOR)
        } else {
            self.at = start;
            self.eat_while(|c| c.is_ascii_digit()).parse().ok()
        };
        let rest = self.rest();
        let is_redirect = (rest.starts_with(['<', '>']) && !rest[1..].starts_with('('))
            || (self.at == start && rest.starts_with("&>"));
        let Some(operator) = is_redirect.then(|| self.eat_any(OPERATORS)).flatten() else {
            self.at = start;
            return Ok(None);
        };
        self.skip_blanks();
        let target = self.word()?;
        let kind = match operator {
            "<<<" => Redirection::HereString(target),
            "<<" | "<<-" => self.heredoc(&target, operator == "<<-"),
            "<" => Redirection::From(target),
            "<&" | ">&" => Redirection::Duplicate(target),
            _ => Redirection::To { file: target, append: matches!(operator, ">>" | "&>>" | "<>") },
        };
        let descriptor = descriptor.or(operator.starts_with('<').then_some(0));
        Ok(Some(Redirect { descriptor, kind, span: self.span(start..self.at) }))
    }

    fn heredoc(&mut self, delimiter: &Phrase, strips_tabs: bool) -> Redirection {
        let body = Rc::new(OnceCell::new());
        let is_quoted = |part: &Part| matches!(part, Part::Quoted(_) | Part::Expansion { quoted: true, .. });
        let expands = !delimiter.iter().any(is_quoted);
        let delimiter = delimiter.iter().map(|part| match part {
            Part::Bare(text) | Part::Quoted(text) => text.as_str(),
            Part::Expansion { written, .. } => written,
        });
        let delimiter = delimiter.collect();
        self.heredocs.push(PendingHeredoc { delimiter, expands, strips_tabs, body: body.clone() });
        Redirection::Heredoc(body)
    }

    pub fn read_heredocs(&mut self) -> Scanned<()> {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let text = self.heredoc_text(&heredoc);
            let phrase = match heredoc.expands {
                true => self.derived(&text).phrase(Context::Heredoc)?,
                false => vec![Part::Quoted(text)],
            };
            heredoc.body.get_or_init(|| phrase);
        }
        Ok(())
    }

    fn heredoc_text(&mut self, heredoc: &PendingHeredoc) -> String {
        let mut text = String::new();
        while self.peek().is_some() {
            self.eat_while(|c| heredoc.strips_tabs && c == '\t');
            // In a substitution, bash lets `EOF)` end the heredoc.
            let after = self.rest().strip_prefix(&heredoc.delimiter).and_then(|rest| rest.split('\n').next());
            if self.substitutions > 0 && after.is_some_and(|after| after.contains(')')) {
                self.at += heredoc.delimiter.len();
                break;
            }
            let start = text.len();
            loop {
                let line = self.eat_while(|c| c != '\n');
                text += line;
                let backslashes = line.len() - line.trim_end_matches('\\').len();
                if !(self.eat("\n") && heredoc.expands && backslashes % 2 == 1) {
                    break;
                }
                text.pop();
            }
            if text[start..] == heredoc.delimiter {
                text.truncate(start);
                break;
            }
            text.push('\n');
        }
        text
    }
}
