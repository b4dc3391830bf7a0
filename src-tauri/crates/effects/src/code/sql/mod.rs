//! Reads SQL by its tokens, since a line rarely says which dialect it is in.

mod client;
mod statement;

use sqlparser::dialect::{Dialect, MySqlDialect, PostgreSqlDialect};
use sqlparser::tokenizer::{Token, Tokenizer};

use super::{is_among, unreadable};
use crate::deed::{Deed, Language};

const STATEMENTS: &str = "select with insert update delete drop truncate create alter replace merge explain pragma show \
    begin commit rollback set copy vacuum do grant revoke";

/// Whether a text that a script hands to some `execute` or `query` is SQL.
pub fn starts_statement(text: &str) -> bool {
    let code = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("--"));
    code.and_then(|line| line.split([' ', ';']).next()).is_some_and(|word| is_among(word, STATEMENTS))
}

pub fn deeds(source: &str) -> Vec<Deed> {
    read(source, 0)
}

/// `depth` counts the strings that this SQL is inside.
fn read(source: &str, depth: usize) -> Vec<Deed> {
    let mut deeds = Vec::new();
    let sql = client::take_commands(source, &mut deeds);
    // Dialects disagree on where strings and comments end. Where that may matter, both readings count.
    let differs = ["\\", "`", "#", "/*"].iter().any(|mark| sql.contains(mark));
    let standard = tokens(&PostgreSqlDialect {}, &sql);
    let mysql = (differs || standard.is_none()).then(|| tokens(&MySqlDialect {}, &sql)).flatten();
    if depth > 3 || (standard.is_none() && mysql.is_none()) {
        deeds.push(unreadable(Language::Sql));
        return deeds;
    }
    for tokens in standard.iter().chain(&mysql) {
        for tokens in tokens.split(|token| *token == Token::SemiColon) {
            statement::read(tokens, depth, &mut deeds);
        }
    }
    deeds
}

fn tokens(dialect: &dyn Dialect, sql: &str) -> Option<Vec<Token>> {
    let mut tokens = Tokenizer::new(dialect, sql).tokenize().ok()?;
    tokens.retain(|token| !matches!(token, Token::Whitespace(_)));
    Some(tokens)
}
