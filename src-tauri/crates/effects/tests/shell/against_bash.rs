//! Word splitting and expansion, compared with real bash on generated lines that only print.

use std::process::Command;

use proptest::prelude::*;

use crate::project::{Project, seeded};

const SETUP: &str = r#"a='one two'; ab=joined; b=' x  y '; e=; p=/src/lib.tar.gz; c='k:l::m: n'; unset u aa a1 a2 a3
list=(first 'second item' ''); set -- 'p q' r; "#;

#[rustfmt::skip]
const UNQUOTED: &[&str] = &[
    "w", "é", "-x", "=", "%", ":", "/", "x#", "\\ ", "\\\\", "\\$", "\\'", "\\\"", "\\\n", "''", "'s  q'", "'$a'",
    "'\\'", "$'\\t\\x41\\101\\''", "$'\\u00e9\\q'", "$\"t\"", "{i,j}", "{,k}", "{1..3}", "{03..1}", "{x..z..2}",
    "{m,{n,o}}", "{'p,q',r}", "{s}", "~/", "${u:-'d  e' f}", "${e:+no}",
];

#[rustfmt::skip]
const EXPANSIONS: &[&str] = &[
    "${a}", "${b}", "${e}", "${u}", "${c}", "$1", "$#", "$@", "${list[@]}", "${list[1]}", "${list}",
    "${u:-d e}", "${e-unused}", "${a:+\"$b\"}", "${p##*/}", "${p%.*}", "${p%%.*}", "${p#/}", "${p/lib/bin}",
    "${a^^}", "${@:2}", "$(printf '%s\\n' 'i j')", "$(printf %s \"$a\")", "`printf '%s-' g h`", "${HOME}",
];

const QUOTED: &[&str] =
    &["t", "  ", "'", "\\\"", "\\$", "\\a", "\\\\", "{i,j}", "~", "*", "\\\n", "$*", "$a "];

fn word() -> impl Strategy<Value = String> {
    let any = |pieces: &'static [&'static str]| prop::sample::select(pieces).prop_map(String::from);
    let in_quotes = prop::collection::vec(prop_oneof![any(QUOTED), any(EXPANSIONS)], 0..3);
    let piece =
        prop_oneof![any(UNQUOTED), any(EXPANSIONS), in_quotes.prop_map(|it| format!("\"{}\"", it.concat()))];
    prop::collection::vec(piece, 1..4).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn words_are_those_that_bash_passes(
        separators in prop::sample::select(&["", "", "IFS=:; ", "IFS=' :'; "][..]),
        words in prop::collection::vec(word(), 1..4),
    ) {
        let project = Project::new();
        let line = format!("{SETUP}{separators}printf '%s\\0' start {}", words.join(" "));
        let output = Command::new("bash")
            .args(["--norc", "-c", &line])
            .env_clear()
            .env("LC_ALL", "C.UTF-8")
            .env("HOME", &project.surroundings.home)
            .current_dir(&project.surroundings.folder)
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        let ours = project.read(&line).steps.pop().unwrap().words;
        prop_assert_eq!(&ours[2..], printed.split_terminator('\0').collect::<Vec<_>>(), "{}", line);
    }
}
