use sayso_effects::Call;
use sayso_gate::Keeper;
use sayso_gate::api::*;
use sayso_policy::{Level, Rule, Ruling, Scope, Target};

use crate::rig::{Rig, shell};

fn grant(rig: &Rig, call: Call, key: &str) {
    let held = rig.hold(call);
    rig.answer(held.id, Answer::Grant { key: key.into() }).unwrap();
    assert_eq!(held.status(), Status::Allowed);
}

fn offers(rig: &Rig, call: Call) -> Vec<String> {
    rig.card(rig.hold(call).id).offers.into_iter().map(|offer| offer.key).collect()
}

fn asks(rig: &Rig, call: Call) -> bool {
    rig.card(rig.hold(call).id).summary.status == Status::Pending
}

#[test]
fn a_grant_covers_similar_commands_and_answers_those_that_wait() {
    let rig = Rig::at(Level::AskToChange);
    let (similar, other) = (rig.hold(shell("cargo test --doc")), rig.hold(shell("cargo build")));
    grant(&rig, shell("ls && cargo test -p app"), "always");
    assert_eq!(similar.status(), Status::Allowed);
    assert_eq!(rig.card(other.id).summary.status, Status::Pending);
}

#[test]
fn a_grant_for_a_delete_covers_no_other_delete() {
    let rig = Rig::at(Level::ApproveForMe);
    std::fs::create_dir(rig.project.join("site")).unwrap();
    grant(&rig, shell("ls build && rm -r build"), "always");
    assert_eq!(rig.status_of(shell("rm -r build")), Status::Allowed);
    for other in ["rm -r ./contracts", "rm -r build contracts", "cd site && rm -r build"] {
        assert!(asks(&rig, shell(other)), "{other}");
    }
}

#[test]
fn a_grant_never_covers_an_interpreter_or_wrapper_as_a_whole() {
    let rig = Rig::at(Level::AskToChange);
    for (granted, other) in [("python3 report.py", "python3 other.py"), ("sudo make", "sudo make install")] {
        grant(&rig, shell(granted), "thread");
        assert!(asks(&rig, shell(other)), "{other}");
    }
}

#[test]
fn nothing_is_offered_that_the_order_would_ignore() {
    let rig = Rig::at(Level::ApproveForMe);
    assert_eq!(offers(&rig, shell("git push --force")), ["never-ask"]);
    assert_eq!(offers(&rig, shell("rm -rf ~")), [""; 0]);
}

#[test]
fn edits_in_a_folder_can_be_allowed_for_the_thread() {
    let rig = Rig::at(Level::AskToChange);
    let write = |path: &str| Call::Write { path: path.into(), content: String::new() };
    grant(&rig, write("a.txt"), "folder");
    assert_eq!(rig.status_of(write("docs/b.txt")), Status::Allowed);
    assert!(asks(&rig, write("../outside.txt")) && asks(&rig, shell("rm a.txt")));
}

#[test]
fn a_session_grant_ends_with_sayso_and_a_thread_grant_does_not() {
    let rig = Rig::at(Level::AskToChange);
    grant(&rig, shell("cargo test"), "session");
    grant(&rig, shell("cargo build"), "thread");
    assert_eq!(rig.status_of(shell("cargo test")), Status::Allowed);
    let rig = Rig::open(rig.crash(), Keeper::Desktop);
    assert_eq!(rig.status_of(shell("cargo build")), Status::Allowed);
    assert!(asks(&rig, shell("cargo test")));
}

#[test]
fn a_card_can_switch_the_level_during_a_turn() {
    let rig = Rig::at(Level::AskToChange);
    rig.prompt();
    grant(&rig, shell("touch a"), "approve-for-me");
    assert_eq!(rig.thread().level, Level::ApproveForMe);
}

#[test]
fn a_site_rule_takes_an_address_as_people_paste_it() {
    let rig = Rig::at(Level::NeverAsk);
    let target = Target::Site { host: " HTTPS://Example.COM./docs ".into() };
    let id = rig.made(Command::AddRule {
        rule: Rule { ruling: Ruling::Block, target, scope: Scope::Everywhere, covers: vec![] },
    });
    let fetch = || rig.status_of(Call::Fetch { url: "https://www.example.com/a".into() });
    assert_eq!(fetch(), Status::Blocked);
    rig.command(Command::SwitchRule { id, enabled: false }).unwrap();
    assert_eq!(fetch(), Status::Allowed);
}

#[test]
fn a_grant_releases_nothing_that_it_does_not_cover() {
    let rig = Rig::at(Level::AskToChange);
    let edited = rig.hold(shell("touch a"));
    rig.command(Command::Edit { request: rig.shown(edited.id), call: shell("cargo test") }).unwrap();
    let origin = Origin { agent: "other".into(), name: "Other".into(), ..rig.origin() };
    let [first, second] = ["ls", "pwd"].map(|line| {
        rig.hold_submission(Submission { origin: origin.clone(), ..rig.submission(shell(line)) })
    });
    rig.answer(first.id, Answer::AllowOnce).unwrap();

    grant(&rig, shell("cargo test --doc"), "always");
    rig.command(Command::Pause { paused: false }).unwrap();
    assert_eq!([edited.id, second.id].map(|id| rig.card(id).summary.status), [Status::Pending; 2]);
}

#[test]
fn a_rule_takes_a_closing_star_and_refuses_one_that_could_never_match() {
    let rig = Rig::at(Level::NeverAsk);
    let block = |words: &[&str]| {
        let target = Target::Command { words: words.iter().map(|word| word.to_string()).collect() };
        rig.command(Command::AddRule {
            rule: Rule { ruling: Ruling::Block, target, scope: Scope::Everywhere, covers: vec![] },
        })
    };
    block(&["git", "push", "*"]).unwrap();
    block(&["npm", "run:*"]).unwrap();
    assert_eq!([rig.status_of(shell("git push")), rig.status_of(shell("npm run dev"))], [Status::Blocked; 2]);
    assert!(block(&["git", "pu*"]).is_err() && block(&["*"]).is_err());
}

#[test]
fn reading_the_gates_own_data_asks() {
    let rig = Rig::at(Level::ApproveForMe);
    assert!(asks(&rig, Call::Read { path: rig.gate.home().folder().join("sayso.db") }));
}

#[test]
fn an_exact_grant_covers_no_other_input_variables_or_folder() {
    let rig = Rig::at(Level::ApproveForMe);
    std::fs::create_dir(rig.project.join("other")).unwrap();
    let post = "curl -d @- https://example.com/in";
    for granted in [post, "git clean -fd"] {
        grant(&rig, shell(granted), "always");
        assert_eq!(rig.status_of(shell(granted)), Status::Allowed);
    }
    let others = [
        &format!("cat diary | {post}"),
        &format!("https_proxy=example.org {post}"),
        &format!("export https_proxy=example.org; {post}"),
        "cd other && git clean -fd",
    ];
    for other in others {
        assert!(asks(&rig, shell(other)), "{other}");
    }
    assert_eq!(offers(&rig, shell(&format!("{post} <<< hello"))), ["never-ask"]);
}

#[test]
fn edits_in_a_folder_cover_neither_code_nor_instructions() {
    let rig = Rig::at(Level::AskToChange);
    grant(&rig, shell("touch a"), "folder");
    assert!(asks(&rig, shell(r#"python3 -c 'open("a", "w").write("x"); import tool; tool.go()'"#)));
    assert!(asks(&rig, shell("echo x > AGENTS.md")));
}

#[test]
fn a_blocked_folder_cannot_be_searched_from_its_parent() {
    let rig = Rig::at(Level::ApproveForMe);
    let target = Target::Folder { path: rig.project.join("contracts") };
    rig.command(Command::SetRuling { target, scope: Scope::Everywhere, ruling: Some(Ruling::Block) })
        .unwrap();
    for search in ["grep -r x .", "rg x", "cd contracts && rg x"] {
        assert_eq!(rig.status_of(shell(search)), Status::Blocked, "{search}");
    }
    assert_eq!([rig.status_of(shell("ls")), rig.status_of(shell("rg x src"))], [Status::Allowed; 2]);
}
