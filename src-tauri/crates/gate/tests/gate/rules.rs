use sayso_gate::api::*;
use sayso_policy::{Level, Rule, Ruling, Scope, Target, Verdict};

use crate::rig::{Rig, shell, status};

fn on_command(ruling: Ruling, program: &str, scope: Scope) -> Rule {
    Rule { ruling, target: Target::Command { words: vec![program.into()] }, scope, covers: vec![] }
}

fn replay(rig: &Rig, change: &RuleChange) -> Vec<Replay> {
    let stretch = |before| match rig.gate.query(Query::Replay { change: change.clone(), before }).unwrap() {
        Response::Replay { replay } => replay,
        other => panic!("{other:?}"),
    };
    std::iter::successors(Some(stretch(None)), |last| last.next.map(|next| stretch(Some(next)))).collect()
}

#[test]
fn a_customized_space_has_its_own_level_and_rules_until_it_is_reset() {
    let rig = Rig::at(Level::AskToChange);
    let space =
        rig.made(Command::CustomizeSpace { folder: rig.project.join("web"), level: Level::ApproveForMe });
    rig.made(Command::AddRule { rule: on_command(Ruling::Block, "ls", Scope::Space { space }) });
    let inside = |command| Submission {
        origin: Origin { thread: None, folder: rig.project.join("web/src"), ..rig.origin() },
        ..rig.submission(shell(command))
    };
    assert_eq!(status(&rig.decided(inside("touch a"))), Status::Allowed);
    assert_eq!(
        [status(&rig.decided(inside("ls"))), rig.status_of(shell("ls"))],
        [Status::Blocked, Status::Allowed]
    );

    rig.command(Command::ResetSpace { space }).unwrap();
    assert_eq!(status(&rig.decided(inside("ls"))), Status::Allowed);
    assert_eq!(rig.card(rig.hold_submission(inside("touch a")).id).summary.status, Status::Pending);
}

#[test]
fn preview_change_replays_all_the_history_and_saves_nothing() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.status_of(shell("ls"));
    rig.status_of(shell("pwd"));
    let copy = "INSERT INTO entries (thread, bot, at, type, status, gist, details)
        SELECT thread, bot, at, type, status, gist, details FROM entries WHERE NOT asked";
    (0..10).for_each(|_| assert!(rig.database().execute(copy, []).unwrap() > 0));

    let rule = on_command(Ruling::Block, "ls", Scope::Everywhere);
    let stretches = replay(&rig, &RuleChange::Add { rule: rule.clone() });
    let total = |of: fn(&Replay) -> u32| stretches.iter().map(of).sum::<u32>();
    assert_eq!((total(|r| r.replayed), total(|r| r.would_block), total(|r| r.would_ask)), (2049, 1024, 0));
    assert!(stretches.is_sorted_by_key(|r| r.progress) && stretches.last().unwrap().progress == 1.0);
    assert_eq!(rig.status_of(shell("ls")), Status::Allowed);

    let id = rig.made(Command::AddRule { rule });
    let example = replay(&rig, &RuleChange::Switch { id, enabled: false }).remove(0).examples.remove(0);
    assert_eq!(
        (example.action.wording.headline.as_str(), example.now, example.then),
        ("ls", Verdict::Block, Verdict::Allow)
    );
}
