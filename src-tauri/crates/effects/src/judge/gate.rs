//! Commands aimed at Sayso itself.

use regex_lite::RegexBuilder;

use crate::deed::{Deed, Place};
use crate::wildcard::matches;
use crate::word::Word;

const PROCESSES: [&str; 2] = ["sayso", "sayso-desktop"];
#[rustfmt::skip]
const INSTALLERS: &[&str] = &[
    "apt", "apt-get", "dpkg", "dnf", "yum", "rpm", "zypper", "pacman", "snap", "flatpak", "brew", "cargo",
    "winget", "choco", "scoop",
];
const REMOVALS: &[&str] =
    &["remove", "uninstall", "purge", "erase", "rm", "--remove", "--purge", "-r", "-P", "-e"];

/// Whether stopping the processes of this id, name or pattern would stop Sayso. With `partly`, a plain
/// name matches any part of a process's, as `pkill` has it.
pub fn is_stopped_by(target: &Word, partly: bool, gate_process: Option<u32>) -> bool {
    let text = target.text.to_lowercase();
    if let Ok(id) = text.parse::<i64>() {
        // A negative id is a group, and -1 is every process.
        return id == -1 || gate_process.is_some_and(|gate| u64::from(gate) == id.unsigned_abs());
    }
    if text.contains("sayso") {
        return true;
    }
    if !partly && !text.contains(['*', '.', '?', '[', '^', '|']) {
        return false;
    }
    let pattern = RegexBuilder::new(&text).size_limit(1 << 16).build();
    let is_hit = |name: &&str| matches(&text, name) || pattern.as_ref().is_ok_and(|it| it.is_match(name));
    !target.unknown && PROCESSES.iter().any(is_hit)
}

fn uninstalls(program: &str, arguments: &[Word]) -> bool {
    let removes = |word: &Word| REMOVALS.contains(&word.text.as_str()) || word.text.starts_with("-R");
    INSTALLERS.contains(&program)
        && arguments.iter().any(removes)
        && arguments.iter().any(|word| PROCESSES.iter().any(|name| word.text.eq_ignore_ascii_case(name)))
}

/// What a `sayso` command does, or one that uninstalls it. `None` for any other.
pub fn own_command(words: &[Word]) -> Option<Vec<Deed>> {
    let (program, arguments) = words.split_first()?;
    let program = program.file_name().to_lowercase();
    if !PROCESSES.contains(&program.trim_end_matches(".exe")) {
        let what = "uninstalls Sayso".into();
        return uninstalls(&program, arguments).then(|| vec![Deed::AlterGate { what }]);
    }
    let dashes = arguments.iter().position(|word| word.text == "--");
    let (own, rest) = arguments.split_at(dashes.unwrap_or(arguments.len()));
    let subcommand = own.first().map_or("help", |word| word.text.as_str());
    let runs = Deed::Execute { what: "runs Sayso".into() };
    Some(match subcommand {
        _ if program != "sayso" && own.is_empty() => vec![runs],
        _ if own.len() <= 2 && own.last().is_some_and(|last| last.text == "--help") => Vec::new(),
        "help" | "-h" | "-V" | "--version" | "check" | "doctor" => Vec::new(),
        "pending" | "log" => {
            vec![Deed::Secret { what: "shows what every bot has done or asked to do".into() }]
        }
        "rule" if own.get(1).is_some_and(|word| word.text == "list") => Vec::new(),
        "ask" => vec![runs],
        "run" | "guard" | "mcp" if rest.len() > 1 => {
            vec![runs, Deed::Run { words: rest[1..].to_vec(), place: Place::Here }]
        }
        _ => vec![Deed::AlterGate { what: format!("changes Sayso with `sayso {subcommand}`") }],
    })
}
