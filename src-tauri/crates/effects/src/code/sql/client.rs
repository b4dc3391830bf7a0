//! The commands that psql, sqlite3 and mysql handle themselves.

use crate::code::{is_among, run_code, run_shell};
use crate::deed::{Deed, Language, Source};
use crate::word::Word;

const HARMLESS: &str = ".tables .schema .fullschema .indexes .indices .databases .dbinfo .dump .headers .header .mode \
    .width .separator .nullvalue .timer .timeout .echo .print .show .stats .changes .bail .eqp .help .quit .exit .version \
    \\l \\l+ \\list \\c \\connect \\conninfo \\x \\q \\a \\t \\z \\h \\? \\sf \\sv \\timing \\pset \\set \\unset \\echo \\encoding \\s";

/// Adds the deeds of the client's commands, and returns the SQL around them.
pub fn take_commands(source: &str, deeds: &mut Vec<Deed>) -> String {
    let mut sql = String::new();
    let (mut in_copied_rows, mut quote) = (false, None);
    for line in source.lines() {
        if in_copied_rows {
            in_copied_rows = line != "\\.";
            continue;
        }
        in_copied_rows = line.starts_with("COPY ") && line.ends_with("FROM stdin;");
        let trimmed = line.trim_start();
        let is_command = trimmed.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic))
            || trimmed.split_once(' ').is_some_and(|(name, _)| is_among(name, "system source tee"))
                && sql.trim_end().chars().next_back().is_none_or(|last| last == ';');
        let (before, command) =
            line.split_at(if is_command { 0 } else { backslash(line, &mut quote).unwrap_or(line.len()) });
        sql.extend([before, "\n"]);
        if !command.is_empty() {
            sql.push(';');
            read(command.trim(), &mut sql, deeds);
        }
    }
    sql
}

/// Where a backslash stands outside quotes and comments. `quote` is the one that is open, from line to line.
fn backslash(line: &str, quote: &mut Option<char>) -> Option<usize> {
    for (position, c) in line.char_indices() {
        match (*quote, c) {
            (Some(open), _) if open == c => *quote = None,
            (None, '\'' | '"') => *quote = Some(c),
            (None, '\\') => return Some(position),
            (None, '-') if line[position..].starts_with("--") => break,
            _ => {}
        }
    }
    None
}

fn read(command: &str, sql: &mut String, deeds: &mut Vec<Deed>) {
    if let Some(line) = command.strip_prefix("\\!") {
        return deeds.push(run_shell(line.trim()));
    }
    let (name, rest) = command.split_once([' ', '\t', ';']).unwrap_or((command, ""));
    let operand = rest.trim().trim_end_matches(';').trim_matches(['\'', '"']);
    let file = || Word::literal(operand);
    match name {
        ".shell" | ".system" | "system" => return deeds.push(run_shell(rest)),
        "\\copy" => return sql.extend(["copy ", rest, ";"]),
        ".read" | "source" | "\\." | "\\i" | "\\ir" | "\\include" | ".output" | ".once" | "\\o" | "\\g"
        | "\\w"
            if let Some(line) = operand.strip_prefix('|') =>
        {
            deeds.push(run_shell(line.trim()));
        }
        ".read" | "source" | "\\." | "\\i" | "\\ir" | "\\include" => {
            deeds.push(run_code(Language::Sql, Source::File(file())))
        }
        ".output" | ".once" | ".backup" | ".save" | "tee" | "\\o" | "\\g" | "\\w" if !operand.is_empty() => {
            deeds.push(Deed::Write(file()));
        }
        ".restore" => deeds.push(Deed::Destroy { what: format!("replaces the database with {operand}") }),
        "\\gexec" => deeds.push(Deed::Opaque { what: "runs SQL that a query puts together".into() }),
        _ if name.starts_with("\\d")
            || is_among(name, HARMLESS)
            || is_among(name, ".output \\o \\g \\gx") => {}
        _ => deeds.push(Deed::Execute { what: format!("runs {name} in the database's client") }),
    }
    // psql runs what is in backquotes, and more commands or SQL may follow on the line.
    deeds.extend(rest.split('`').skip(1).step_by(2).map(run_shell));
    if let Some((_, line)) = rest.split_once("\\!") {
        deeds.push(run_shell(line.trim()));
    } else if let Some(start) = command.find("\\\\").map(|at| at + 2).or_else(|| command.find(';')) {
        sql.extend([&command[start..], "\n"]);
    } else if rest.contains('\\') {
        deeds.push(Deed::Execute { what: "runs several commands in the database's client".into() });
    }
}
