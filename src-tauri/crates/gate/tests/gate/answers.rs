use sayso_effects::Call;
use sayso_gate::Keeper;
use sayso_gate::api::*;
use sayso_policy::{Kind, Level, Ruling};

use crate::rig::{Rig, eventually, shell, status};

fn draft(subject: &str) -> Call {
    Call::Tool {
        app: Some("mail".into()),
        tool: "create_draft".into(),
        input: serde_json::json!({ "subject": subject }),
    }
}

#[test]
fn one_yes_runs_one_action() {
    let rig = Rig::at(Level::ApproveForMe);
    let push = rig.hold(shell("git push"));
    rig.answer(push.id, Answer::AllowOnce).unwrap();
    assert_eq!(push.status(), Status::Allowed);

    let again = rig.hold(shell("git push"));
    assert!(
        rig.card(again.id).warnings.iter().any(|warning| warning.contains("may already have gone through"))
    );
}

#[test]
fn of_racing_answers_exactly_one_wins() {
    let rig = Rig::at(Level::ApproveForMe);
    for round in 0..10 {
        let held = rig.hold(shell(&format!("git push origin topic{round}")));
        let answers = [Answer::AllowOnce, Answer::Deny, Answer::AllowOnce, Answer::Deny];
        let winners: Vec<_> = std::thread::scope(|scope| {
            let racers =
                answers.each_ref().map(|answer| scope.spawn(|| rig.answer(held.id, answer.clone()).is_ok()));
            racers
                .into_iter()
                .zip(&answers)
                .filter_map(|(racer, answer)| racer.join().unwrap().then_some(answer))
                .collect()
        });
        let expected = if winners == [&Answer::Deny] { Status::Denied } else { Status::Allowed };
        assert_eq!((winners.len(), rig.card(held.id).summary.status, held.status()), (1, expected, expected));
    }
}

#[test]
fn silence_expires_and_a_late_yes_runs_nothing() {
    let rig = Rig::at(Level::ApproveForMe);
    let held =
        rig.hold_submission(Submission { patience_ms: Some(1500), ..rig.submission(shell("npm publish")) });
    let id = held.id;
    assert_ne!(held.status(), Status::Allowed);
    eventually(|| (rig.card(id).summary.status == Status::Expired).then_some(()));
    assert_eq!(rig.answer(id, Answer::AllowOnce).unwrap_err().code, ErrorCode::Ended);
}

#[test]
fn after_a_crash_nothing_that_waited_is_allowed_and_settings_remain() {
    let rig = Rig::at(Level::ApproveForMe);
    let held = rig.hold(shell("git push"));
    let (id, root) = (held.id, rig.crash());
    assert_eq!(held.status(), Status::NotRun);

    let rig = Rig::open(root, Keeper::Desktop);
    assert_eq!(rig.card(id).summary.status, Status::NotRun);
    assert_eq!(rig.answer(id, Answer::AllowOnce).unwrap_err().code, ErrorCode::Ended);
    assert_eq!(rig.status_of(shell("touch a")), Status::Allowed);
}

#[test]
fn allow_all_takes_the_requests_shown_and_none_that_use_this_pc() {
    let rig = Rig::at(Level::AskToChange);
    let [first, second, unseen, local] =
        [draft("a"), draft("b"), draft("c"), shell("touch a")].map(|call| rig.hold(call));
    let allow_all = |ids: &[Id]| {
        rig.command(Command::AllowAll { requests: ids.iter().map(|id| rig.shown(*id)).collect() })
    };
    assert_eq!(allow_all(&[first.id, local.id]).unwrap_err().code, ErrorCode::Invalid);
    assert_eq!(rig.overview().waiting.len(), 4);

    allow_all(&[first.id, second.id]).unwrap();
    assert_eq!([first.status(), second.status()], [Status::Allowed; 2]);
    assert_eq!(
        rig.overview().waiting.iter().map(|request| request.id).collect::<Vec<_>>(),
        [unseen.id, local.id]
    );
}

#[test]
fn one_call_by_two_ways_gets_one_card_and_answers_the_agents_prompt_once() {
    let rig = Rig::at(Level::ApproveForMe);
    let (first, twin) = (rig.hold(shell("git push")), rig.hold(shell("git push")));
    assert_eq!(first.id, twin.id);
    rig.answer(first.id, Answer::AllowOnce).unwrap();
    assert_eq!([first.status(), twin.status()], [Status::Allowed; 2]);

    let prompt = || Submission { second_look: true, call_id: None, ..rig.submission(shell("git push")) };
    assert_eq!(status(&rig.decided(prompt())), Status::Allowed);
    assert_eq!(rig.card(rig.hold_submission(prompt()).id).summary.status, Status::Pending);
}

#[test]
fn an_edit_is_judged_again_and_is_what_runs() {
    let rig = Rig::at(Level::AskToChange);
    let held = rig.hold(shell("touch a"));
    let before = rig.shown(held.id);
    rig.command(Command::Edit { request: before, call: shell("rm a") }).unwrap();
    assert!(rig.card(held.id).summary.kinds.contains(&Kind::Delete));
    let stale = rig.command(Command::Answer { request: before, answer: Answer::AllowOnce });
    assert_eq!(stale.unwrap_err().code, ErrorCode::Changed);

    rig.answer(held.id, Answer::AllowOnce).unwrap();
    assert!(matches!(held.outcome(), Outcome::Allow { edited: Some(call), .. } if call == shell("rm a")));
}

#[test]
fn a_yes_is_for_the_script_as_shown() {
    let rig = Rig::at(Level::AskToChange);
    rig.file("tidy.sh", "touch done\n");
    let held = rig.hold(shell("sh tidy.sh"));
    rig.file("tidy.sh", "rm thesis.txt\n");
    assert_eq!(rig.answer(held.id, Answer::AllowOnce).unwrap_err().code, ErrorCode::Changed);
    let card = rig.card(held.id);
    assert_eq!((card.summary.status, card.summary.kinds.contains(&Kind::Delete)), (Status::Pending, true));
}

#[test]
fn a_yes_is_for_the_files_as_listed() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.file("draft1.txt", "");
    let held = rig.hold(shell("rm *draft*"));
    rig.file("lease-draft.txt", "");
    assert_eq!(rig.answer(held.id, Answer::AllowOnce).unwrap_err().code, ErrorCode::Changed);
}

#[test]
fn a_block_set_while_a_request_waits_holds() {
    let rig = Rig::at(Level::ApproveForMe);
    let held = rig.hold(shell("git push"));
    rig.command(Command::SetRow { bot: rig.scout(), kind: Kind::Send, ruling: Some(Ruling::Block) }).unwrap();
    assert_eq!(rig.answer(held.id, Answer::AllowOnce).unwrap_err().code, ErrorCode::Ended);
    assert_eq!(held.status(), Status::Blocked);
}

#[test]
fn a_store_that_fails_lets_no_yes_out_and_holds_no_refusal_back() {
    let rig = Rig::at(Level::ApproveForMe);
    let held = rig.hold(shell("git push"));
    rig.database()
        .execute_batch(
            "CREATE TRIGGER no_update BEFORE UPDATE ON entries BEGIN SELECT raise(ABORT, 'disk full'); END;
             CREATE TRIGGER no_insert BEFORE INSERT ON entries BEGIN SELECT raise(ABORT, 'disk full'); END;",
        )
        .unwrap();
    assert_eq!(rig.status_of(shell("ls")), Status::NotRun);
    assert_eq!(rig.answer(held.id, Answer::AllowOnce).unwrap_err().code, ErrorCode::Store);
    assert_eq!(rig.answer(held.id, Answer::Deny).unwrap_err().code, ErrorCode::Store);
    assert_eq!(held.status(), Status::Denied);
}

#[test]
fn the_risky_step_of_a_line_is_stressed() {
    let rig = Rig::at(Level::AskForApproval);
    let card = rig.card(rig.hold(shell("echo «é» && rm a && make")).id);
    let pieces: Vec<_> = card.command.iter().map(|piece| (piece.text.as_str(), piece.stressed)).collect();
    assert_eq!(pieces, [("echo «é» && ", false), ("rm a", true), (" && make", false)]);
}

#[test]
fn a_yes_is_for_the_folder_and_the_diff_as_shown() {
    let rig = Rig::at(Level::AskToChange);
    std::fs::create_dir(rig.project.join("papers")).unwrap();
    rig.file("papers/old", "");
    rig.file("notes", "old\n");
    let held = [shell("rm -r papers"), Call::Write { path: "notes".into(), content: "new\n".into() }];
    let held = held.map(|call| rig.hold(call));
    rig.file("papers/new", "");
    rig.file("notes", "old\nlater work\n");
    for held in held {
        assert_eq!(rig.answer(held.id, Answer::AllowOnce).unwrap_err().code, ErrorCode::Changed);
    }
}

#[test]
fn the_same_words_in_another_folder_are_another_call() {
    let rig = Rig::at(Level::ApproveForMe);
    let elsewhere = |second_look| Submission {
        origin: Origin { folder: rig.project.join("web"), ..rig.origin() },
        second_look,
        ..rig.submission(shell("rm notes"))
    };
    let (here, there) = (rig.hold(shell("rm notes")), rig.hold_submission(elsewhere(false)));
    rig.answer(here.id, Answer::AllowOnce).unwrap();
    for held in [there, rig.hold_submission(elsewhere(true))] {
        assert_eq!(rig.card(held.id).summary.status, Status::Pending);
    }
}
