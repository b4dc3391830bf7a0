use std::fs;

use sayso_effects::Call;
use sayso_gate::api::*;
use sayso_policy::{Kind, Level, Mark, Rule, Ruling, Scope, Target};

use crate::rig::{Rig, shell};

fn call_ended(rig: &Rig) {
    rig.report(Happening::CallEnded { call_id: "call".into() });
}

fn overwrite(rig: &Rig, name: &str) -> Id {
    let call = Call::Write { path: name.into(), content: "the agent's".into() };
    let Outcome::Allow { id, .. } = rig.decided(rig.submission(call)) else { panic!() };
    rig.file(name, "the agent's");
    call_ended(rig);
    id
}

#[test]
fn an_allowed_delete_comes_back_after_a_request_of_its_own() {
    let rig = Rig::at(Level::ApproveForMe);
    let notes = rig.file("notes.txt", "mine");
    let action = rig.hold(shell("rm notes.txt")).id;
    assert_eq!(rig.card(action).summary.undo, Undo::WillKeep { partly: false });
    rig.answer(action, Answer::AllowOnce).unwrap();
    fs::remove_file(&notes).unwrap();
    call_ended(&rig);

    let request = rig.made(Command::Undo { action });
    rig.prompt();
    assert!(!notes.exists());
    rig.answer(request, Answer::AllowOnce).unwrap();
    assert_eq!(fs::read_to_string(&notes).unwrap(), "mine");
    assert_eq!(rig.card(action).summary.undo, Undo::Done);
    assert!(rig.command(Command::Undo { action }).is_err());
}

#[test]
fn an_edit_that_went_ahead_can_be_undone() {
    let rig = Rig::at(Level::ApproveForMe);
    let notes = rig.file("notes.txt", "mine");
    let request = rig.made(Command::Undo { action: overwrite(&rig, "notes.txt") });
    rig.answer(request, Answer::AllowOnce).unwrap();
    assert_eq!(fs::read_to_string(notes).unwrap(), "mine");
}

#[test]
fn work_done_while_an_undo_waits_is_shown_and_kept() {
    let rig = Rig::at(Level::ApproveForMe);
    let notes = rig.file("notes.txt", "mine");
    let request = rig.made(Command::Undo { action: overwrite(&rig, "notes.txt") });
    rig.file("notes.txt", "later work");
    assert_eq!(rig.answer(request, Answer::AllowOnce).unwrap_err().code, ErrorCode::Changed);
    rig.answer(request, Answer::AllowOnce).unwrap();
    assert_eq!(fs::read_to_string(notes).unwrap(), "later work");
}

#[test]
fn a_delete_too_large_to_keep_is_irreversible_and_no_rule_covers_it() {
    let rig = Rig::at(Level::ApproveForMe);
    let target = Target::Folder { path: rig.project.clone() };
    rig.made(Command::AddRule {
        rule: Rule { ruling: Ruling::Allow, target, scope: Scope::Everywhere, covers: vec![Kind::Delete] },
    });
    rig.file("small", "");
    assert_eq!(rig.status_of(shell("rm small")), Status::Allowed);

    fs::File::create(rig.project.join("film")).unwrap().set_len(300 << 20).unwrap();
    let card = rig.card(rig.hold(shell("rm film")).id).summary;
    assert!(card.marks.contains(&Mark::Irreversible) && matches!(card.undo, Undo::Impossible { .. }));
}

#[test]
fn a_promised_copy_that_cannot_be_kept_stops_the_yes() {
    let rig = Rig::at(Level::ApproveForMe);
    let film = rig.file("film", "");
    let held = rig.hold(shell("rm film"));
    fs::File::create(film).unwrap().set_len(300 << 20).unwrap();
    assert_eq!(rig.answer(held.id, Answer::AllowOnce).unwrap_err().code, ErrorCode::Changed);
    rig.answer(held.id, Answer::AllowOnce).unwrap();
    assert!(matches!(rig.card(held.id).summary.undo, Undo::Impossible { .. }));
}

#[test]
fn a_send_cannot_be_undone() {
    let rig = Rig::at(Level::ApproveForMe);
    let action = rig.hold(shell("git push")).id;
    rig.answer(action, Answer::AllowOnce).unwrap();
    assert!(rig.command(Command::Undo { action }).unwrap_err().message.starts_with("Cannot be undone"));
}
