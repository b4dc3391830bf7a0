//! Reads sed programs, which only read unless they use `w`, `r` or `e`.

use super::scanner::Scanner;
use super::{run_shell, unreadable};
use crate::deed::{Deed, Language};
use crate::word::Word;

pub fn deeds(program: &str) -> Vec<Deed> {
    let (mut text, mut deeds) = (Scanner::new(program), Vec::new());
    while !text.rest.is_empty() {
        if command(&mut text, &mut deeds).is_none() {
            deeds.push(unreadable(Language::Sed));
            break;
        }
    }
    deeds
}

fn command(text: &mut Scanner<'_>, deeds: &mut Vec<Deed>) -> Option<()> {
    let runs_input = || Deed::Opaque { what: "runs lines of its input as commands".into() };
    skip_addresses(text)?;
    match text.next().unwrap_or(';') {
        '#' => _ = text.line(),
        // Their text runs on over lines that end in a backslash.
        'a' | 'i' | 'c' => _ = text.quoted('\n', '\n'),
        ':' | 'b' | 't' | 'T' | 'v' => _ = text.take_while(|c| !matches!(c, ';' | '\n')),
        'r' | 'R' => deeds.push(Deed::Read(Word::literal(text.line().trim_start()))),
        'w' | 'W' => deeds.extend(write(text)),
        'e' => deeds.push(
            Some(text.line().trim()).filter(|line| !line.is_empty()).map_or_else(runs_input, run_shell),
        ),
        'y' => {
            let separator = text.next()?;
            text.quoted(separator, separator)?;
            text.quoted(separator, separator)?;
        }
        's' => {
            let separator = text.next()?;
            text.pattern(separator)?;
            text.quoted(separator, separator)?;
            if text.take_while(|c| c.is_ascii_digit() || "gpiImMe \t".contains(c)).contains('e') {
                deeds.push(runs_input());
            }
            if text.eat("w") {
                deeds.extend(write(text));
            }
        }
        other => return "{};\n=dDFgGhHlnNpPqQxz".contains(other).then_some(()),
    }
    Some(())
}

fn skip_addresses(text: &mut Scanner<'_>) -> Option<()> {
    loop {
        text.take_while(|c| c.is_ascii_digit() || " \t,$~+!IM".contains(c));
        let close = match text.peek() {
            Some('/') => text.next()?,
            Some('\\') => text.next().and_then(|_| text.next())?,
            _ => return Some(()),
        };
        text.pattern(close)?;
    }
}

fn write(text: &mut Scanner<'_>) -> Option<Deed> {
    let file = text.line().trim_start();
    (!matches!(file, "/dev/stdout" | "/dev/stderr")).then(|| Deed::Write(Word::literal(file)))
}
