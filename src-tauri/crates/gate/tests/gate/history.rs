use sayso_gate::api::*;
use sayso_policy::Level;

use crate::rig::{Rig, shell};

fn search(rig: &Rig, words: &str) -> Vec<String> {
    let found = rig.history(HistoryFilter { search: words.into(), ..HistoryFilter::default() });
    found.into_iter().map(|action| action.wording.headline).collect()
}

#[test]
fn search_finds_the_starts_of_words_and_takes_no_syntax() {
    let rig = Rig::at(Level::NeverAsk);
    for command in ["cat invoices/march.csv", "ls invoices", "echo NOT"] {
        rig.status_of(shell(command));
    }
    assert_eq!(search(&rig, "INVOI"), ["ls invoices", "cat invoices/march.csv"]);
    assert_eq!(search(&rig, "march.csv cat"), ["cat invoices/march.csv"]);
    assert_eq!(search(&rig, "NOT \"*"), ["echo NOT"]);
    assert_eq!(search(&rig, "'; DROP TABLE entries; --"), [""; 0]);
}

#[test]
fn history_pages_and_filters() {
    let rig = Rig::at(Level::ApproveForMe);
    (0..300).for_each(|n| assert_eq!(rig.status_of(shell(&format!("echo {n}"))), Status::Allowed));
    rig.answer(rig.hold(shell("git push")).id, Answer::Deny).unwrap();

    let echoes = |before| {
        rig.history(HistoryFilter { search: "echo".into(), before, limit: 200, ..Default::default() })
    };
    let first = echoes(None);
    assert_eq!((first.len(), echoes(Some(first[199].id)).len()), (200, 100));
    let denied = rig.history(HistoryFilter {
        status: Some(Status::Denied),
        bot: Some(rig.scout()),
        ..Default::default()
    });
    assert_eq!(denied.len(), 1);
}

#[test]
fn a_timeline_holds_prompts_actions_and_replies_in_order() {
    let rig = Rig::at(Level::NeverAsk);
    rig.prompt();
    rig.status_of(shell("ls"));
    rig.report(Happening::TurnEnded { reply: Some("Done".into()) });
    let timeline =
        rig.gate.query(Query::Timeline { thread: rig.thread().id, before: None, limit: 3 }).unwrap();
    let Response::Timeline { thread, entries, more } = timeline else { panic!() };
    assert!(matches!(entries[..], [Entry::Prompt { .. }, Entry::Action(_), Entry::Reply { .. }]));
    assert_eq!((thread.title.as_str(), more), ("Tidy up", true));
}

#[test]
fn retention_removes_old_history_but_no_waiting_request() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.status_of(shell("echo old"));
    let held = rig.hold(shell("git push"));
    rig.database().execute("UPDATE entries SET at = at - 8 * 86400000", []).unwrap();
    rig.status_of(shell("echo new"));
    assert_eq!(search(&rig, "echo").len(), 2);

    rig.command(Command::SetRetention { days: Some(7) }).unwrap();
    assert_eq!(search(&rig, ""), ["echo new", "git push"]);
    assert_eq!(search(&rig, "echo"), ["echo new"]);
    rig.answer(held.id, Answer::AllowOnce).unwrap();
}
