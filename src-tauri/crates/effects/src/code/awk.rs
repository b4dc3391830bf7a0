//! Reads awk programs, which only read unless they use `system`, a pipe, a redirection or `getline`.

use std::collections::HashMap;

use super::scanner::Scanner;
use super::{run_shell, unreadable};
use crate::deed::{Deed, Language};
use crate::word::Word;

/// The most tokens that one command or file name is put together from.
const MAX_OPERAND: usize = 64;
/// The longest program whose patterns are read a second way, which takes more than linear time.
const MAX_RETRIED: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(&'a str),
    Pattern,
    Mark(char),
    /// `||`, `&&`, `>=`, `<=`, `==`
    Comparison,
}
use Token::{Comparison, Mark, Name, Pattern, Text};

pub fn deeds(program: &str) -> Vec<Deed> {
    let Some(tokens) = tokens(program) else { return vec![unreadable(Language::Awk)] };
    let mut deeds = Vec::new();
    let mut variables: HashMap<&str, Word> = HashMap::new();
    // How deep in brackets the current `print` statement is, and whether the statement has a `getline`.
    let (mut printing, mut getting) = (None::<usize>, false);
    for (position, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..position], &tokens[position + 1..]);
        match (token, after) {
            (Mark(';' | '\n' | '{' | '}'), _) => (printing, getting) = (None, false),
            (Name("print" | "printf"), _) => printing = Some(0),
            (Name("getline"), _) => getting = true,
            (Mark('(' | '['), _) => printing = printing.map(|depth| depth + 1),
            (Mark(')' | ']'), _) => printing = printing.and_then(|depth| depth.checked_sub(1)),
            (Name("system"), [Mark('('), rest @ ..]) => deeds.push(command(&operand(rest, &variables))),
            (Mark('|'), [Name("getline"), ..] | [Mark('&'), Name("getline"), ..]) => {
                deeds.push(command(&operand(last_operand(before), &variables)));
            }
            (Mark('|'), _) => deeds.push(command(&operand(after, &variables))),
            (Mark('>'), [next, ..]) if printing == Some(0) && *next != Mark('>') => {
                deeds.extend(output(operand(after, &variables)));
            }
            (Mark('<'), _) if std::mem::take(&mut getting) => {
                deeds.push(Deed::Read(operand(after, &variables)))
            }
            (Comparison | Mark('>'), _) => getting = false,
            (Name("ENVIRON"), [Mark('['), Text(name), ..]) if !crate::shell::looks_secret(name) => {}
            (Name("ENVIRON"), _) => {
                deeds.push(Deed::Secret { what: "shows the environment's variables".into() })
            }
            (Name("ARGV"), [Mark('['), _, Mark(']'), Mark('='), rest @ ..]) => {
                deeds.push(Deed::Read(operand(rest, &variables)));
            }
            (Name(name), [Mark('='), rest @ ..]) => _ = variables.insert(name, operand(rest, &variables)),
            (Mark('@'), [Name(_), ..]) => {
                deeds.push(Deed::Execute { what: "loads or calls other awk code".into() })
            }
            _ => {}
        }
    }
    deeds
}

fn command(line: &Word) -> Deed {
    if line.unknown && line.text.starts_with("${") {
        return Deed::Opaque { what: "runs a command made from its input".into() };
    }
    run_shell(&line.text)
}

fn output(file: Word) -> Option<Deed> {
    (!matches!(&*file.text, "/dev/stdout" | "/dev/stderr")).then_some(Deed::Write(file))
}

/// The text that the expression at the start of `tokens` joins together.
fn operand(tokens: &[Token<'_>], variables: &HashMap<&str, Word>) -> Word {
    let (mut word, mut depth) = (Word::default(), 0);
    let is_format = tokens.first() == Some(&Name("sprintf"));
    for token in tokens.iter().take(MAX_OPERAND) {
        match token {
            Mark('(') => depth += 1,
            Mark(')') if depth > 0 => depth -= 1,
            Mark('$' | '&') | Name("sprintf") => {}
            Text(text) if is_format => {
                return Word::unknown(text.replace("%s", "${value}").replace("\\\"", "\""));
            }
            Text(text) => word.text.push_str(&text.replace("\\\"", "\"")),
            Name(name)
                if let Some(value) =
                    variables.get(name).filter(|value| (1..1024).contains(&value.text.len())) =>
            {
                word.text.push_str(&value.text);
                word.unknown |= value.unknown;
            }
            Name(_) => word = Word::unknown(word.text + "${value}"),
            _ if depth > 0 => {}
            _ => break,
        }
    }
    word
}

fn last_operand<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let mut depth = 0;
    let inside = tokens.iter().rev().take(MAX_OPERAND).take_while(|token| {
        depth += i32::from(**token == Mark(')')) - i32::from(**token == Mark('('));
        depth > 0 || (depth == 0 && matches!(token, Name(_) | Text(_) | Mark('$' | '(')))
    });
    &tokens[tokens.len() - inside.count()..]
}

fn tokens(program: &str) -> Option<Vec<Token<'_>>> {
    let (mut text, mut tokens) = (Scanner::new(program), Vec::new());
    loop {
        text.skip_blanks();
        let word = text.word();
        if !word.is_empty() {
            tokens.push(Name(word));
            continue;
        }
        if ["||", "&&", ">=", "<=", "=="].iter().any(|comparison| text.eat(comparison)) {
            tokens.push(Comparison);
            continue;
        }
        let divides = match tokens[..] {
            [.., Name("print" | "printf" | "return" | "case" | "else")] => false,
            [.., Name(_) | Text(_) | Mark(')' | ']')]
            | [.., Mark('+'), Mark('+')]
            | [.., Mark('-'), Mark('-')] => true,
            _ => false,
        };
        match text.next() {
            None => return Some(tokens),
            Some('#') => _ = text.line(),
            Some('\\') => _ = text.eat("\n"),
            Some('\n') if matches!(tokens.last(), Some(Comparison | Mark(','))) => {}
            Some('"') => tokens.push(Text(text.quoted('"', '"')?)),
            Some('/') if !divides => {
                // Some awks take a backslash in brackets as an escape, so the plain reading is tried too.
                let start = text;
                if text.pattern('/').is_none() {
                    text = start;
                    text.quoted('/', '/').filter(|_| program.len() <= MAX_RETRIED)?;
                }
                tokens.push(Pattern);
            }
            Some(mark) => tokens.push(Mark(mark)),
        }
    }
}
