//! Runs the examples in `script/calls` and in this folder, and mangles them to look for crashes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{deeds, file_deeds, script};
use crate::deed::{Deed, Language, Source, Which};
use crate::word::Word;

fn examples() -> Vec<(Language, String, &'static str)> {
    let others = [
        (Language::Awk, include_str!("awk.txt")),
        (Language::Cmd, include_str!("cmd.txt")),
        (Language::Sed, include_str!("sed.txt")),
        (Language::Sql, include_str!("sql.txt")),
        (Language::Redis, include_str!("redis.txt")),
        (Language::Mongo, include_str!("../script/calls/mongo.txt")),
    ];
    let tables =
        script::SOURCES.into_iter().filter(|(language, _)| *language != Language::Mongo).chain(others);
    let lines = tables.flat_map(|(language, table)| table.lines().map(move |line| (language, line)));
    lines
        .filter_map(|(language, line)| {
            let (code, expected) = line.strip_prefix("  ")?.rsplit_once(" ==> ").unwrap();
            Some((language, code.replace('⏎', "\n"), expected))
        })
        .collect()
}

fn summary(deeds: &[Deed]) -> String {
    let line = |words: &[Word]| words.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ");
    let parts = deeds.iter().map(|deed| match deed {
        Deed::Read(path) => format!("read {}", path.text),
        Deed::List(path) => format!("list {}", path.text),
        Deed::Write(path) => format!("write {}", path.text),
        Deed::Copy { from, to } => format!("copy {} {}", from.text, to.text),
        Deed::Move { from, to } => format!("move {} {}", from.text, to.text),
        Deed::Remove { target, which: Which::File } => format!("remove {}", target.text),
        Deed::Remove { target, which: Which::Content } => format!("empty {}", target.text),
        Deed::Remove { target, which: Which::Tree } => format!("remove-tree {}", target.text),
        Deed::Fetch(url) => format!("fetch {}", url.text),
        Deed::Send { to: Some(to), .. } => format!("send {}", to.text),
        Deed::Run { words, .. } => format!("run {}", line(words)),
        Deed::RunCode { language: Language::Bash, source: Source::Text(code), .. } => {
            format!("bash {}", code.text)
        }
        Deed::RunCode { source: Source::Text(code), .. } => format!("code {}", code.text),
        Deed::RunCode { source: Source::File(file), .. } => format!("file {}", file.text),
        other => format!("{other:?}").split([' ', '(']).next().unwrap().to_lowercase(),
    });
    Some(parts.collect::<Vec<_>>().join(", ")).filter(|all| !all.is_empty()).unwrap_or("nothing".into())
}

fn read(language: Language, code: &str) -> String {
    summary(&deeds(language, code, &[Word::literal("one"), Word::literal("two")]))
}

#[test]
fn every_example_does_what_it_says_however_it_was_saved() {
    let mut wrong = Vec::new();
    for (language, code, expected) in examples() {
        let from_windows = format!("\u{feff}{}", code.replace('\n', "\r\n"));
        let found = [read(language, &code), read(language, &from_windows)];
        if found != [expected; 2] {
            wrong.push(format!("{language:?}: {code}\n  expected {expected}\n  found    {}", found[1]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_script_finds_paths_from_its_own_place() {
    let code =
        "import shutil, pathlib\nshutil.rmtree(pathlib.Path(__file__).resolve().parent.parent / 'dist')";
    let found = file_deeds(Language::Python, code, &[], "/app/scripts/build.py".as_ref());
    assert_eq!(summary(&found), "remove-tree /app/dist");
}

#[test]
fn a_carriage_return_ends_a_comment_where_the_language_says_so() {
    assert_eq!(read(Language::Python, "# a\rimport os; os.remove('a')"), "remove a");
    assert_eq!(read(Language::PowerShell, "# a\rdel a"), "remove a");
    assert_eq!(read(Language::JavaScript, "// a\u{2028}fs.rmSync('a')"), "remove a");
    assert_eq!(read(Language::Perl, "# a\runlink 'a'"), "nothing");
}

#[test]
fn deep_nesting_is_opaque() {
    let nested = format!("{}1{}", "f(".repeat(5000), ")".repeat(5000));
    let chained = format!("f(){}", ".g()".repeat(5000));
    for language in
        [Language::Python, Language::JavaScript, Language::Ruby, Language::Perl, Language::PowerShell]
    {
        assert!(read(language, &nested).contains("opaque"), "{language:?}");
        assert!(language == Language::Perl || read(language, &chained).contains("opaque"), "{language:?}");
    }
}

#[test]
fn values_and_calls_that_multiply_are_cut_short() {
    let doubling =
        format!("a = 'xx'; b = [1]\n{}import os; os.remove(a)", "a = a + a; b = [b, b]\n".repeat(200));
    assert!(read(Language::Python, &doubling).starts_with("remove"));
    let calls: String = (0..40).map(|n| format!("def f{n}(): f{0}(); f{0}()\n", n + 1)).collect();
    assert!(read(Language::Python, &(calls + "f0()")).contains("opaque"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spliced_examples_are_read_the_same_way_twice(picks: [prop::sample::Index; 4], noise in "[ -~\né]{0,4}") {
        static EXAMPLES: std::sync::LazyLock<Vec<(Language, String, &str)>> = std::sync::LazyLock::new(examples);
        let ((language, first, _), (_, second, _)) = (picks[0].get(&EXAMPLES), picks[1].get(&EXAMPLES));
        let head = first.chars().take(picks[2].index(first.len() + 1));
        let code: String = head.chain(noise.chars()).chain(second.chars().skip(picks[3].index(second.len()))).collect();
        prop_assert_eq!(read(*language, &code), read(*language, &code));
    }
}
