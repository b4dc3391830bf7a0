//! The reader on generated text.

use proptest::prelude::*;
use sayso_policy::Kind;

use crate::project::{Project, seeded};

/// Places where a command runs. `@` is the command, and `%` the command in single quotes.
#[rustfmt::skip]
const RUNS: &[&str] = &[
    "ls; @", "@\nls", "ls && @", "ls || @", "ls | @", "ls &\n@", "( @\n)", "{ @\n}", "! { @\n}", "time { @\n}",
    "ls | a\nb | c | d\n@", "ls # note\n@", "echo 'a\n' \\\n b\n@", "echo \"it's\" a#b; @",
    "if @\nthen :; fi", "if a; then :; elif b; then @\nfi", "if true; then :; else @\nfi",
    "while @\ndo break; done", "until a; do @\ndone", "for i in 1 2; do @\ndone", "for ((;;)); do @\ndone",
    "case $a in b) ;; c|d) @\n;; esac", "fN() { @\n}; fN", "function gN { @\n}; ls | gN",
    "echo $( @\n)", "echo \"a $( @\n) b\"", "v=$( @\n)", "export v=\"$( @\n)\"", "v=(a $( @\n))", "v[$( @\n)]=1",
    "cat <( @\n)", "ls > >( @\n)", "ls > \"$( @\n)\"", "cat <<< $( @\n)", "echo ${v:-$( @\n)}",
    "echo \"${v#$( @\n)}\"", "echo ${v/a/$( @\n)}", "echo ${v[$( @\n)]}", "echo $(( $( @\n) + 1 ))",
    "(( $( @\n) ))", "[[ -n $( @\n) ]]", "[ \"$( @\n)\" ]", "for i in $( @\n); do :; done",
    "case $( @\n) in *) ;; esac", "case a in $( @\n)) ;; esac", "echo {a,$( @\n)}",
    "cat <<EN\n  $( @\n)\nEN", "cat <<-'EN' | wc\n\tENx\n\tEN\n@", "cat <<AN <<BN\nAN\n$( @\n)\nBN",
    "bash <<'EN'\n@\nEN", "eval %", "bash -c %", "sudo sh -c %", "echo % | sh", "sh <<< %", "trap % EXIT",
    "timeout 5 env A=1 bash -lc %", "find . -exec sh -c % \\;", "ls | xargs sh -c %", "source <(echo %)",
    "echo % > sN.sh; bash sN.sh", "{ c=%; eval \"$c\"; }",
];

const DELETES: &[&str] = &[
    "rm x",
    "\\rm x",
    "r\\\nm x",
    "'r'\"m\" x",
    "$'\\x72m' x",
    "/bin/rm x",
    "{rm,x}",
    "echo `rm x`",
    ": > x",
];

#[rustfmt::skip]
const TOKENS: &[&str] = &[
    " ", " ", " ", "\n", ";", ";;", "&", "&&", "|", "||", "(", ")", "((", "))", "{", "}", "[", "]", "[[", "]]", "<",
    ">", "<<", "<<<", ">&", "<(", "'", "\"", "`", "\\", "$", "$(", "${", "$((", "$'", "#", "!", "=", "+=", "*", "~",
    ",", "..", ":-", "%", "/", "-", "@", "0", "1", "é", "a", "E", "if ", "then ", "else ", "fi", "for ", " in ",
    "do ", "done", "while ", "case ", "esac", "function ", "f()", "echo ", "printf ", "eval ", "cd ", "set ",
    "shift ", "read ", "local ", "alias ", "source ", "trap ", "exec ", "sh -c ", "xargs ", "rm ", "cp ", "ln ",
];

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_delete_is_found_wherever_it_runs(
        delete in prop::sample::select(DELETES),
        places in prop::collection::vec(prop::sample::select(RUNS), 1..5),
    ) {
        let line = places.iter().enumerate().fold(delete.to_owned(), |inner, (depth, place)| {
            let place = place.replace('N', &depth.to_string());
            match place.contains('%') {
                true => place.replace('%', &format!("'{}'", inner.replace('\'', "'\\''"))),
                false => place.replace('@', &inner),
            }
        });
        let steps = Project::new().read(&line).steps;
        prop_assert!(steps.iter().any(|step| step.is(Kind::Delete)), "{line}\n{steps:#?}");
    }

    #[test]
    fn any_text_gives_steps_that_point_into_it(tokens in prop::collection::vec(prop::sample::select(TOKENS), 0..24)) {
        let (project, line) = (Project::new(), tokens.concat());
        for end in (0..=line.len()).filter(|&end| line.is_char_boundary(end)).rev().take(8) {
            let steps = project.read(&line[..end]).steps;
            prop_assert!(!steps.is_empty());
            for step in steps {
                prop_assert!(step.span.is_some_and(|span| line[..end].get(span).is_some()), "{line}");
            }
        }
    }
}
