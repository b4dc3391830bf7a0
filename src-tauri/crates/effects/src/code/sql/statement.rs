//! What one SQL statement does.

use sqlparser::tokenizer::Token;

use crate::code::{is_among, run_shell};
use crate::deed::Deed;
use crate::word::Word;

const READS: &str = "select with values table from show describe desc explain use begin start commit end rollback \
    set pragma summarize help status exit quit go";
/// Words that may stand before `(` in a statement that only reads. Any other function may change things.
const HARMLESS_CALLS: &str = "select from where and or not in exists as on using join over filter values by any all some \
    when then else case union except intersect having between like ilike is distinct limit group within lateral array row \
    explain materialized cast count sum avg min max coalesce nullif ifnull if iif greatest least abs round floor ceil \
    length char_length lower upper trim ltrim rtrim substr substring replace concat concat_ws left right instr position \
    split_part format printf hex quote typeof md5 random rand now date time datetime strftime julianday unixepoch \
    date_trunc date_part date_format date_sub date_add datediff from_unixtime extract age year month day to_char to_date \
    to_timestamp string_agg array_agg group_concat array_length unnest generate_series row_number rank dense_rank lag \
    lead percentile_cont stddev version database user current_database current_setting numeric decimal varchar char \
    row_to_json to_json to_jsonb pg_size_pretty pg_database_size pg_relation_size pg_total_relation_size pg_table_size \
    pg_indexes_size pg_is_in_recovery pg_get_indexdef table_info table_xinfo index_list index_info foreign_key_list \
    pragma_table_info";
/// What `ALTER … DROP` can remove without losing data.
const RULES: &str = "constraint default not index key primary foreign check identity expression";

pub fn read(tokens: &[Token], depth: usize, deeds: &mut Vec<Deed>) {
    let words: Vec<String> = tokens.iter().map(keyword).collect();
    let Some(first) = words.iter().find(|word| *word != "(") else { return };
    if tokens.windows(2).any(|pair| matches!(pair, [Token::Backslash, Token::ExclamationMark])) {
        deeds.push(Deed::Opaque { what: "runs a command from inside SQL".into() });
    }
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    // These only define code or a plan; nothing in them runs now.
    let defines = first == "create"
        && words.iter().take(5).any(|word| is_among(word, "trigger function procedure rule policy"));
    if first == "explain" && !has("analyze") && !has("analyse") {
        return;
    }
    let mut changes =
        !is_among(first, READS) || (first == "pragma" && has("=")) || (first == "set" && has("global"));
    let known = deeds.len();
    for (position, word) in
        words.iter().enumerate().filter(|_| !defines && !is_among(first, "grant revoke show"))
    {
        let previous = position.checked_sub(1).map_or("", |previous| &words[previous]);
        let next = words.get(position + 1).map_or("", String::as_str);
        let after = &tokens[position + 1..];
        let starts =
            position == 0 || is_among(previous, "( ) analyze analyse verbose begin then else loop go");
        match word.as_str() {
            "drop" if starts || (first != "alter" && is_among(next, "table database schema")) => {
                destroy(format!("drops the {next} {}", name(after.get(1..).unwrap_or_default())), deeds)
            }
            "drop" if first == "alter" && !is_among(next, RULES) => {
                destroy(format!("drops {} from a table", name(after)), deeds)
            }
            "truncate" if next != "(" && (starts || first == "alter" || next == "table") => {
                destroy(format!("empties the table {}", name(after)), deeds)
            }
            "delete" if (starts && next != "(") || next == "from" || first == "alter" && previous != "on" => {
                let rows = if has("where") || first == "merge" { "rows" } else { "every row" };
                destroy(format!("deletes {rows} from {}", name(after)), deeds);
            }
            "replace" if first == "create" && next == "table" => {
                destroy(format!("replaces the table {}", name(after)), deeds)
            }
            "purge" | "reset" if position == 0 && is_among(next, "binary master") => {
                destroy("deletes the binary logs".into(), deeds)
            }
            "insert" | "update" | "merge" | "into" | "create" => changes |= next != "(",
            "program" if first == "copy" => deeds.extend(string(after).map(run_shell)),
            "to" | "outfile" | "dumpfile" if word != "to" || first == "copy" => {
                deeds.extend(string(after).map(|file| Deed::Write(Word::literal(file))));
            }
            "from" | "infile" => deeds.extend(string(after).map(|file| Deed::Read(Word::literal(file)))),
            "readfile" | "load_file" | "pg_read_file" | "read_csv" | "read_csv_auto" | "read_json"
            | "read_parquet" | "read_text" => {
                deeds.extend(string(after).map(|file| Deed::Read(Word::literal(file))));
            }
            "writefile" => {
                deeds.push(Deed::Write(string(after).map_or_else(|| Word::unknown("${file}"), Word::literal)))
            }
            "xp_cmdshell" => deeds.extend(string(after).map(run_shell)),
            "do" | "execute" | "exec" | "immediate" if let Some(code) = string(after) => {
                deeds.extend(super::read(code, depth + 1))
            }
            function if next == "(" && function.starts_with(char::is_alphabetic) && previous != "with" => {
                changes |= !is_among(function, HARMLESS_CALLS)
                    && !function.starts_with("json")
                    && !function.starts_with("regexp_");
            }
            _ => {}
        }
    }
    if changes && !deeds[known..].iter().any(|deed| matches!(deed, Deed::Destroy { .. })) {
        deeds.push(Deed::Execute { what: format!("runs {} on the database", first.to_uppercase()) });
    }
}

fn destroy(what: String, deeds: &mut Vec<Deed>) {
    deeds.push(Deed::Destroy { what });
    deeds.push(Deed::Irreversible { why: "Sayso keeps no copy of what is removed from a database.".into() });
}

/// An unquoted word in lower case, or a mark that matters.
fn keyword(token: &Token) -> String {
    match token {
        Token::Word(word) if word.quote_style.is_none() => word.value.to_lowercase(),
        Token::Word(_) => "name".into(),
        Token::LParen | Token::RParen | Token::Eq => token.to_string(),
        _ => "'".into(),
    }
}

/// The dotted name that comes next.
fn name(tokens: &[Token]) -> String {
    let tokens = tokens
        .iter()
        .take(16)
        .skip_while(|token| is_among(&keyword(token), "from table if exists only column"));
    let mut wants_word = false;
    let parts = tokens.map_while(|token| {
        wants_word = !wants_word;
        match token {
            Token::Word(word) if wants_word => Some(word.value.as_str()),
            Token::Period => Some("."),
            Token::Comma => Some(", "),
            _ => None,
        }
    });
    Some(parts.collect::<String>()).filter(|name| !name.is_empty()).unwrap_or_else(|| "a table".into())
}

/// The string that comes next, perhaps as a function's first argument.
fn string(tokens: &[Token]) -> Option<&str> {
    match tokens.iter().take(3).find(|token| !is_among(&keyword(token), "( format"))? {
        Token::SingleQuotedString(text)
        | Token::DoubleQuotedString(text)
        | Token::NationalStringLiteral(text) => Some(text),
        Token::DollarQuotedString(text) => Some(&text.value),
        _ => None,
    }
}
