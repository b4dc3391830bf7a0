use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;

use sayso_gate::api::*;
use sayso_gate::client::Control;
use sayso_gate::{Gate, Home, Keeper};
use sayso_policy::Level;

use crate::rig::{Rig, eventually, shell};

fn say_as_agent(rig: &Rig, line: &str) -> (UnixStream, ToAgent) {
    let mut socket = UnixStream::connect(rig.gate.home().folder().join("run/agents.sock")).unwrap();
    writeln!(socket, "{line}").unwrap();
    let reply = BufReader::new(&socket).lines().next().unwrap().unwrap();
    (socket, serde_json::from_str(&reply).unwrap())
}

#[test]
fn the_agents_socket_cannot_answer() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.gate.set_first_passphrase("correct horse").unwrap();
    let held = rig.hold(shell("git push"));
    let command = Command::Answer { request: rig.shown(held.id), answer: Answer::AllowOnce };
    let as_terminal = serde_json::json!({ "command": { "command": command, "passphrase": "correct horse" } });
    for line in [as_terminal.to_string().as_str(), "{\"submit\":", ""] {
        assert!(matches!(say_as_agent(&rig, line).1, ToAgent::Outcome(Outcome::Refuse { .. })));
    }
    assert_eq!(rig.card(held.id).summary.status, Status::Pending);
}

#[test]
fn an_agent_that_goes_away_withdraws_its_request() {
    let rig = Rig::at(Level::ApproveForMe);
    let line =
        serde_json::to_string(&FromAgent::Submit(Box::new(rig.submission(shell("git push"))))).unwrap();
    let (socket, ToAgent::Waiting { id }) = say_as_agent(&rig, &line) else { panic!() };
    drop(socket);
    eventually(|| (rig.card(id).summary.status == Status::NotRun).then_some(()));
}

#[test]
fn a_terminal_answers_only_with_the_passphrase() {
    let rig = Rig::at(Level::ApproveForMe);
    let (terminal, held) = (Control::connect(rig.gate.home()).unwrap(), rig.hold(shell("git push")));
    let allow = |passphrase| {
        terminal
            .command(Command::Answer { request: rig.shown(held.id), answer: Answer::AllowOnce }, passphrase)
    };
    assert_eq!(allow("").unwrap_err().code, ErrorCode::Passphrase);
    terminal.set_first_passphrase("correct horse").unwrap();
    assert_eq!(terminal.set_first_passphrase("another").unwrap_err().code, ErrorCode::Passphrase);
    assert!(
        terminal.command(Command::SetPassphrase { passphrase: "another".into() }, "correct horse").is_err()
    );
    assert_eq!(allow("another").unwrap_err().code, ErrorCode::Passphrase);
    allow("correct horse").unwrap();
    assert_eq!(rig.card(held.id).summary.ending.unwrap().by, Some(Approver::Terminal));
}

#[test]
fn once_the_window_is_used_only_it_sets_the_passphrase() {
    let rig = Rig::at(Level::ApproveForMe);
    rig.gate.note_window_used().unwrap();
    let terminal = Control::connect(rig.gate.home()).unwrap();
    assert_eq!(terminal.set_first_passphrase("mine now").unwrap_err().code, ErrorCode::Passphrase);
    rig.command(Command::SetPassphrase { passphrase: "correct horse".into() }).unwrap();
    terminal.check_passphrase("correct horse").unwrap();
}

#[test]
fn a_gate_that_nobody_could_answer_refuses_and_says_how_to_set_it_up() {
    let rig = Rig::open(tempfile::tempdir().unwrap(), Keeper::OnDemand);
    let Outcome::Refuse { reason, .. } = rig.decided(rig.submission(shell("ls"))) else { panic!() };
    assert!(reason.contains("sayso serve"));
}

#[test]
fn one_gate_runs_for_a_folder_and_only_one_started_on_demand_steps_down() {
    let rig = Rig::open(tempfile::tempdir().unwrap(), Keeper::Serve);
    let second = Gate::open(rig.gate.home().clone(), Keeper::Desktop);
    assert_eq!(second.err().unwrap().code, ErrorCode::AlreadyRunning);

    let home = Home::at(rig.root.path().join("a-folder-whose-path-is-too-long-for-a-socket".repeat(3)));
    let on_demand = Gate::open(home.clone(), Keeper::OnDemand).unwrap();
    std::thread::spawn(move || tokio::runtime::Runtime::new().unwrap().block_on(on_demand.serve()));
    eventually(|| Control::connect(&home).ok());
    assert_eq!(Gate::open(home, Keeper::Desktop).unwrap().keeper(), Keeper::Desktop);
}

#[test]
fn data_is_for_its_owner_alone_and_holds_no_passphrase() {
    let rig = Rig::at(Level::NeverAsk);
    rig.gate.set_first_passphrase("correct horse").unwrap();
    for entry in std::fs::read_dir(rig.gate.home().folder()).unwrap().map(Result::unwrap) {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
        let bytes = std::fs::read(entry.path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains("correct horse"));
    }
}

#[test]
fn a_store_from_a_newer_version_is_left_alone() {
    let rig = Rig::at(Level::NeverAsk);
    rig.database().pragma_update(None, "user_version", 999).unwrap();
    let (home, _root) = (rig.gate.home().clone(), rig.crash());
    assert!(Gate::open(home, Keeper::Serve).err().unwrap().message.contains("newer Sayso"));
}
