//! Lowers each language's syntax to the shared tree.

mod grammar;
mod javascript;
mod operators;
mod perl;
mod powershell;
mod python;
mod ruby;

use super::tree::Expr;
use crate::deed::Language;

pub fn parse(language: Language, source: &str) -> Expr {
    match language {
        Language::Python => grammar::parse(source, &[tree_sitter_python::LANGUAGE.into()], python::lower),
        Language::Ruby => grammar::parse(source, &[tree_sitter_ruby::LANGUAGE.into()], ruby::lower),
        Language::JavaScript | Language::Mongo => {
            let grammars =
                [tree_sitter_javascript::LANGUAGE.into(), tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()];
            grammar::parse(source, &grammars, javascript::lower)
        }
        Language::Perl | Language::Php => perl::parse(source, language == Language::Php),
        Language::PowerShell => powershell::parse(source),
        _ => Expr::Unreadable,
    }
}

/// Resolves the backslash escapes that these languages have in common.
fn unescape(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        let Some(letter) = after.chars().next() else { return plain };
        rest = &after[letter.len_utf8()..];
        let (digits, radix) = match letter {
            'x' => (after.get(1..3), 16),
            'u' => (after.get(1..5), 16),
            _ => (after.get(..3), 8),
        };
        match digits
            .and_then(|digits| Some((digits, char::from_u32(u32::from_str_radix(digits, radix).ok()?)?)))
        {
            Some((digits, coded)) => {
                plain.push(coded);
                rest = &after[digits.len() + usize::from(radix == 16)..];
            }
            None => match letter {
                'n' => plain.push('\n'),
                't' => plain.push('\t'),
                'r' => plain.push('\r'),
                '\n' => {}
                '\\' | '\'' | '"' | '`' | '$' | '@' => plain.push(letter),
                other => plain.extend(['\\', other]),
            },
        }
    }
    plain + rest
}
