use sayso_policy::{Kind::*, Mark::*, *};

use crate::{command, step, verdict, words};

fn rule(ruling: Ruling, target: Target) -> Rule {
    Rule { ruling, target, scope: Scope::Everywhere, covers: Vec::new() }
}

fn on_command(ruling: Ruling, line: &str) -> Rule {
    rule(ruling, Target::Command { words: words(line) })
}

fn on_folder(ruling: Ruling, path: &str) -> Rule {
    rule(ruling, Target::Folder { path: path.into() })
}

fn under(rules: &[Rule], step: &Step) -> Verdict {
    let (rows, rules) = (Rows::new(), (1..).zip(rules.iter().cloned()).collect());
    verdict(
        step,
        &Context { bot: Some(1), thread: Some(1), ..Context::new(Level::AskToChange, &rows, &rules) },
    )
}

fn touching(kind: Kind, paths: &[&str]) -> Step {
    Step { paths: paths.iter().map(Into::into).collect(), ..step(&[kind, ThisPc], &[]) }
}

#[test]
fn a_command_rule_matches_whole_words() {
    let allow = [on_command(Ruling::Allow, "cargo test")];
    assert_eq!(under(&allow, &command("cargo test -p app", &[RunCommands], &[])), Verdict::Allow);
    assert_eq!(under(&allow, &command("cargo testify", &[RunCommands], &[])), Verdict::Ask);
}

#[test]
fn only_ask_and_block_match_other_spellings() {
    let wrapped =
        Step { other_words: vec![words("make all")], ..command("sudo make all", &[RunCommands], &[]) };
    assert_eq!(under(&[on_command(Ruling::Allow, "make")], &wrapped), Verdict::Ask);
    assert_eq!(under(&[on_command(Ruling::Block, "make")], &wrapped), Verdict::Block);
    let forced = command("git push origin --force", &[Send], &[]);
    assert_eq!(under(&[on_command(Ruling::Block, "git push --force")], &forced), Verdict::Block);
}

#[test]
fn an_allow_covers_a_send_or_delete_only_if_made_for_one() {
    let push = command("git push", &[Send], &[]);
    let made_for = |covers| [Rule { covers, ..on_command(Ruling::Allow, "git push") }];
    assert_eq!(under(&made_for(vec![]), &push), Verdict::Ask);
    assert_eq!(under(&made_for(vec![Send]), &push), Verdict::Allow);
    assert_eq!(under(&made_for(vec![Send]), &command("git push :a", &[Send, Delete], &[])), Verdict::Ask);
    assert_eq!(under(&made_for(vec![Send]), &command("git push -f", &[Send], &[Irreversible])), Verdict::Ask);
    assert_eq!(under(&[on_folder(Ruling::Allow, "/app")], &touching(Delete, &["/app/a"])), Verdict::Ask);
}

#[test]
fn an_allow_covers_a_secret_only_by_naming_it() {
    let mut read = command("cat .env", &[RunCommands], &[ReadOnly, Secret]);
    (read.paths, read.secrets) = (vec!["/app/.env".into()], vec!["/app/.env".into()]);
    assert_eq!(
        under(&[on_command(Ruling::Allow, "cat"), on_folder(Ruling::Allow, "/app")], &read),
        Verdict::Ask
    );
    assert_eq!(under(&[on_command(Ruling::Allow, "cat .env")], &read), Verdict::Allow);
    assert_eq!(under(&[on_folder(Ruling::Allow, "/app/.env")], &read), Verdict::Allow);
}

#[test]
fn a_folder_allow_needs_every_path_and_a_block_any() {
    let (allow, block) = ([on_folder(Ruling::Allow, "/app")], [on_folder(Ruling::Block, "/app/keep")]);
    assert_eq!(under(&allow, &touching(ChangeFiles, &["/app/a", "/app/b/c"])), Verdict::Allow);
    assert_eq!(under(&allow, &touching(ChangeFiles, &["/app/a", "/apple"])), Verdict::Ask);
    assert_eq!(under(&allow, &Step { unresolved: true, ..touching(ChangeFiles, &["/app/a"]) }), Verdict::Ask);
    assert_eq!(under(&block, &touching(ChangeFiles, &["/other", "/app/keep/a"])), Verdict::Block);
    assert_eq!(under(&block, &touching(Delete, &["/app"])), Verdict::Block);
    let list = Step { marks: [ReadOnly].into(), ..touching(RunCommands, &["/app"]) };
    assert_eq!(under(&block, &list), Verdict::Allow);
    assert_eq!(under(&block, &Step { reads_contents: true, ..list }), Verdict::Block);
}

#[test]
fn a_site_rule_covers_subdomains_and_no_look_alike() {
    let allow = [rule(Ruling::Allow, Target::Site { host: "example.com".into() })];
    let fetch = |host: &str| Step { hosts: vec![host.into()], ..step(&[OpenWeb], &[ReadOnly]) };
    assert_eq!(under(&allow, &fetch("docs.example.com")), Verdict::Allow);
    assert_eq!(under(&allow, &fetch("badexample.com")), Verdict::Ask);
    assert_eq!(under(&allow, &fetch("example.com.invalid")), Verdict::Ask);
}

#[test]
fn a_rule_overrides_only_when_as_narrow_in_target_and_scope() {
    let test = command("cargo test", &[RunCommands], &[]);
    let for_bot = |rule| Rule { scope: Scope::Bot { bot: 1 }, ..rule };
    let (allow, block) = (|line| on_command(Ruling::Allow, line), |line| on_command(Ruling::Block, line));
    let block_tool = rule(Ruling::Block, Target::Tool { app: None, tool: "bash".into() });
    assert_eq!(under(&[block("cargo"), allow("cargo test")], &test), Verdict::Allow);
    assert_eq!(under(&[block_tool, allow("cargo")], &test), Verdict::Allow);
    assert_eq!(under(&[block("cargo"), for_bot(allow("cargo"))], &test), Verdict::Allow);
    assert_eq!(under(&[block("cargo"), allow("cargo")], &test), Verdict::Block);
    assert_eq!(under(&[for_bot(block("cargo")), allow("cargo test")], &test), Verdict::Block);
    assert_eq!(under(&[block("cargo test"), for_bot(allow("cargo"))], &test), Verdict::Block);
    assert_eq!(under(&[Rule { scope: Scope::Bot { bot: 2 }, ..block("cargo") }], &test), Verdict::Ask);
}
