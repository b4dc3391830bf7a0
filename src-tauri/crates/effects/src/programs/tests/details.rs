//! What the examples' outcomes don't show: paths, phrases and warnings.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{deeds_of, outcome, words};
use crate::deed::{Deed, Which};
use crate::programs::{catalog, deeds, other_words};
use crate::word::Word;

#[test]
fn unknown_programs_are_judged_by_verbs_but_not_by_data() {
    for (command, expected) in [
        ("mytool users delete 7", "delete"),
        ("mytool deleteUser 7", "delete"),
        ("mytool db:drop", "delete"),
        ("mytool --purge", "delete"),
        ("foo-delete a", "delete"),
        ("mytool -c a.yml deploy test", "send"),
        ("mytool search delete", "execute"),
        ("mytool deploy list", "execute"),
        ("mytool --no-delete", "execute"),
        ("mytool delete --help", "execute"),
        ("mytool push --dry-run", "execute"),
        ("mytool delete.txt", "execute"),
        ("./deploy.sh", "execute"),
        ("./ls", "execute"),
        ("snapshot-trash-list", "execute"),
        ("poolremove a", "delete"),
        ("extundelete a", "execute"),
        ("mytool exec prod -- aws ec2 terminate-instances", "send delete"),
        ("mytool run prod curl -d a example.com", "send"),
        ("mytool --fast curl -d a example.com", "send"),
        ("mytool exec prod -- pytest -k delete", "execute"),
        ("mytool run tests/rm a", "execute"),
        ("mytool search -- rm a", "execute"),
    ] {
        assert_eq!(outcome(command), expected, "{command}");
    }
}

#[test]
fn a_push_names_what_goes_where_and_warns_when_forced() {
    let says = |command, phrase: &str| {
        deeds_of(command).iter().any(|deed| matches!(deed, Deed::Send { what, .. } if what == phrase))
    };
    assert!(says("git push -u origin main", "pushes main to origin"));
    assert!(says("git push origin :old", "deletes old from origin"));
    let warns = |command| deeds_of(command).iter().any(|deed| matches!(deed, Deed::Irreversible { .. }));
    assert!(warns("git push origin +main") && warns("git push -uf") && !warns("git push"));
}

#[test]
fn a_phrase_leaves_out_passwords() {
    for command in ["docker login -u a -p hunter2 example.com", "mytool push --api-token hunter2 a"] {
        assert!(!format!("{:?}", deeds_of(command)).contains("hunter2"), "{command}");
    }
}

#[test]
fn a_folder_option_moves_relative_paths() {
    let removal = Deed::Remove { target: Word::literal("app/a"), which: Which::Tree };
    assert!(deeds_of("git -C app rm a").contains(&removal));
}

#[test]
fn find_hands_its_filter_to_the_preview() {
    let which = Which::Found { expression: words("-name '*.csv'").0 };
    let removal = Deed::Remove { target: Word::literal("../bills"), which };
    assert!(deeds_of("find ../bills -name '*.csv' -delete").contains(&removal));
    assert!(deeds_of("find ../bills -name '*.csv' -exec rm -f {} +").contains(&removal));
}

#[test]
fn uploads_name_their_files() {
    for command in
        ["curl -F 'f=@.env;type=text/plain' example.com", "scp .env host:", "http example.com @.env"]
    {
        let uploads =
            |deed: &Deed| matches!(deed, Deed::Send { files, .. } if files == &[Word::literal(".env")]);
        assert!(deeds_of(command).iter().any(uploads), "{command}");
    }
}

#[test]
fn a_clone_or_install_names_the_site_that_it_fetches_from() {
    for command in ["git clone https://example.com/a", "pip install https://example.com/a"] {
        assert!(
            deeds_of(command).contains(&Deed::Fetch(Word::literal("https://example.com/a"))),
            "{command}"
        );
    }
}

#[test]
fn rules_can_match_past_a_path_and_global_options() {
    assert!(other_words(&words("/bin/git -C app push").0).contains(&vec!["git".into(), "push".into()]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_arguments_make_it_panic(
        table in any::<prop::sample::Index>(),
        arguments in prop::collection::vec("-{0,2}[a-fé=@:{}$/ ]{0,4}|push|run|exec|-exec|;", 0..7),
    ) {
        let sources: Vec<_> = catalog::sources().collect();
        let name = table.get(&sources).trim_start_matches(['[', '"']).split([',', '"', ']']).next().unwrap();
        let words: Vec<_> = name.split(' ').map(Word::literal).chain(arguments.into_iter().map(Word::literal)).collect();
        deeds(&words, words.len() % 2 == 0);
        other_words(&words);
    }
}
