use sayso_gate::api::*;
use sayso_policy::{Kind, Level, Reason, Ruling, Safeguard};

use crate::rig::{Rig, shell, status};

#[test]
fn deny_ends_the_turn_and_the_next_turn_mentions_it() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.prompt();
    let (delete, push) = (rig.hold(shell("rm -r ./drawings")), rig.hold(shell("git push")));
    rig.answer(delete.id, Answer::Deny).unwrap();
    assert_eq!(rig.card(delete.id).summary.ending.unwrap().how, "You said no, so Scout stopped here.");
    assert!(matches!(delete.outcome(), Outcome::Refuse { status: Status::Denied, end_turn: true, .. }));
    assert_eq!(push.status(), Status::NotRun);
    let way_round = shell(r#"python3 -c 'import shutil; shutil.rmtree("drawings")'"#);
    assert_eq!([rig.status_of(way_round.clone()), rig.status_of(shell("ls"))], [Status::NotRun; 2]);

    rig.prompt();
    assert_eq!(rig.status_of(shell("ls")), Status::Allowed);
    let warnings = rig.card(rig.hold(way_round).id).warnings;
    assert!(warnings.iter().any(|warning| warning.starts_with("You denied")), "{warnings:?}");
}

#[test]
fn deny_and_send_passes_the_note_and_the_turn_goes_on() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.prompt();
    let held = rig.hold(shell("git push"));
    rig.answer(held.id, Answer::DenyAndSend { note: "Use the review branch".into() }).unwrap();
    let Outcome::Refuse { reason, end_turn: false, .. } = held.outcome() else { panic!() };
    assert!(reason.ends_with("Use the review branch"));
    assert_eq!(rig.status_of(shell("touch a")), Status::Allowed);
}

#[test]
fn without_turns_the_next_change_after_a_deny_asks() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.answer(rig.hold(shell("git push")).id, Answer::Deny).unwrap();
    assert_eq!(rig.status_of(shell("ls")), Status::Allowed);
    let change = rig.hold(shell("touch a"));
    assert_eq!(
        rig.card(change.id).summary.reason,
        Some(Reason::Safeguard { safeguard: Safeguard::AfterDenial })
    );
    rig.answer(change.id, Answer::AllowOnce).unwrap();
    assert_eq!(rig.status_of(shell("touch b")), Status::Allowed);
}

#[test]
fn the_end_of_a_turn_or_a_new_prompt_closes_its_requests() {
    let rig = Rig::at(Level::ApproveForMe);
    for end in [
        Happening::TurnEnded { reply: None },
        Happening::Prompted { text: "yes".into() },
        Happening::ThreadEnded,
    ] {
        rig.prompt();
        let held = rig.hold(shell("git push"));
        rig.report(end);
        assert_eq!(rig.answer(held.id, Answer::AllowOnce).unwrap_err().code, ErrorCode::Ended);
        assert_eq!(held.status(), Status::NotRun);
    }
}

#[test]
fn an_unreported_end_leaves_nothing_locked_or_refusing_for_good() {
    let rig = Rig::at(Level::ApproveForMe);
    let set_level =
        || rig.command(Command::SetThreadLevel { thread: rig.thread().id, level: Level::NeverAsk });
    rig.prompt();
    assert_eq!(set_level().unwrap_err().code, ErrorCode::Locked);
    rig.database().execute("UPDATE threads SET last_active = last_active - 301000", []).unwrap();
    set_level().unwrap();

    rig.command(Command::CancelTurn { thread: rig.thread().id }).unwrap();
    assert_eq!(rig.status_of(shell("ls")), Status::NotRun);
    rig.database().execute("UPDATE threads SET turns = json_set(turns, '$.stopped[0].at', 0)", []).unwrap();
    assert_eq!(rig.status_of(shell("ls")), Status::Allowed);
    assert_eq!(rig.card(rig.hold(shell("touch a")).id).summary.status, Status::Pending);
}

#[test]
fn a_thread_keeps_its_level_and_runs_without_one_follow_the_bot() {
    let rig = Rig::at(Level::AskForApproval);
    let in_thread = |thread: Option<&str>| Submission {
        origin: Origin { thread: thread.map(Into::into), ..rig.origin() },
        ..rig.submission(shell("touch a"))
    };
    let _earlier_run = rig.hold_submission(in_thread(None));
    rig.command(Command::SetBotLevel { bot: rig.scout(), level: Level::ApproveForMe }).unwrap();
    let _old_thread_still_asks = rig.hold(shell("touch a"));
    assert_eq!(status(&rig.decided(in_thread(Some("new")))), Status::Allowed);
    assert_eq!(status(&rig.decided(Submission { call_id: None, ..in_thread(None) })), Status::Allowed);
}

#[test]
fn pause_cancels_turns_and_holds_new_actions_until_resumed() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.prompt();
    let cancelled = rig.hold(shell("git push"));
    rig.command(Command::Pause { paused: true }).unwrap();
    assert_eq!([cancelled.status(), rig.status_of(shell("ls"))], [Status::NotRun; 2]);

    rig.prompt();
    let (read, push) = (rig.hold(shell("ls")), rig.hold(shell("git push")));
    rig.command(Command::Pause { paused: false }).unwrap();
    assert_eq!(read.status(), Status::Allowed);
    let push = rig.card(push.id).summary;
    assert_eq!((push.status, push.because.contains("paused")), (Status::Pending, false));
}

#[test]
fn ask_before_each_action_holds_even_a_read() {
    let rig = Rig::at(Level::NeverAsk);
    rig.command(Command::SetAskEachAction { thread: rig.thread().id, on: true }).unwrap();
    assert_eq!(
        rig.card(rig.hold(shell("ls")).id).summary.because,
        "Asked because Ask before each action is on."
    );
}

#[test]
fn a_block_closes_the_rest_of_its_turn() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.command(Command::SetRow { bot: rig.scout(), kind: Kind::Send, ruling: Some(Ruling::Block) }).unwrap();
    rig.prompt();
    let delete = rig.hold(shell("rm notes"));
    assert_eq!([rig.status_of(shell("git push")), delete.status()], [Status::Blocked, Status::NotRun]);
}

#[test]
fn a_stopped_turn_does_not_refuse_callers_that_were_never_in_it() {
    let rig = Rig::at(Level::ApproveForMe);
    let origin = Origin { turn: Some("first".into()), ..rig.origin() };
    let held = rig.hold_submission(Submission { origin, ..rig.submission(shell("rm notes")) });
    rig.answer(held.id, Answer::Deny).unwrap();
    assert_eq!(rig.status_of(shell("ls")), Status::Allowed);
}

#[test]
fn no_two_bots_share_a_name() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.made(Command::AddBot { agent: "other".into(), name: "scout".into() });
    assert_eq!(rig.overview().bots.into_iter().map(|bot| bot.name).collect::<Vec<_>>(), ["Scout", "scout 2"]);
}
