//! A heavy user's data folder: `history rules N` saves rules while no gate runs; `history actions N` submits
//! actions to a running gate; `history replay` runs Preview change on it, as the window does.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use sayso_gate::{
    Gate, Home, Keeper,
    api::{Approver, Command, Outcome, Query, Response},
    client::{Agent, Control},
};
use serde_json::{Value, from_value, json};

/// The commands that the history goes round. A quarter of them would be blocked by the previewed rule.
const COMMANDS: [&str; 4] = ["git status", "cargo test --lib", "grep -rn total src | head", "ls -la src"];

fn main() -> Result<()> {
    let home = Home::locate()?;
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["rules", count] => save_rules(home, count.parse()?),
        ["actions", count] => submit_actions(&home, count.parse()?),
        ["replay"] => replay(&Control::connect(&home)?),
        _ => bail!("usage: history rules N | actions N | replay"),
    }
}

fn rule(ruling: &str, target: Value) -> Value {
    json!({ "ruling": ruling, "target": target, "scope": { "type": "everywhere" } })
}

/// Rules of every type, many of them near misses for the benchmark's commands.
fn save_rules(home: Home, count: usize) -> Result<()> {
    let (gate, project) = (Gate::open(home, Keeper::Serve)?, std::env::current_dir()?);
    for n in 0..count {
        let target = match n % 5 {
            0 => json!({ "type": "command", "words": ["git", format!("alias-{n}")] }),
            1 => json!({ "type": "command", "words": [format!("tool-{n}"), "run"] }),
            2 => json!({ "type": "folder", "path": project.join(format!("src/part-{n}")) }),
            3 => json!({ "type": "site", "host": format!("host-{n}.example.com") }),
            _ => json!({ "type": "tool", "app": "mail", "tool": format!("tool_{n}") }),
        };
        let rule = from_value(rule(["allow", "ask", "block"][n % 3], target))?;
        gate.command(Command::AddRule { rule }, Approver::Window)?;
    }
    gate.close();
    Ok(())
}

fn submit_actions(home: &Home, count: usize) -> Result<()> {
    let (folder, user_home) = (std::env::current_dir()?, std::env::home_dir());
    for (n, command) in COMMANDS.iter().cycle().take(count).enumerate() {
        let submission = from_value(json!({
            "origin": {
                "agent": "claude-code", "name": "Claude Code", "thread": format!("day {}", n / 500),
                "folder": folder, "home": user_home,
            },
            "tool": "Bash", "call": { "type": "shell", "command": command },
            "patience_ms": 5000, "second_look": false, "editable": false, "by_person": false,
        }))?;
        let outcome = Agent::connect(home)?.submit(submission, |_| {})?;
        ensure!(matches!(outcome, Outcome::Allow { .. }), "`{command}` gave {outcome:?}");
    }
    Ok(())
}

/// Meanwhile it reads the overview, to see how long the window would have to wait.
fn replay(gate: &Control) -> Result<()> {
    let done = AtomicBool::new(false);
    let (report, longest_read) = thread::scope(|scope| {
        let reader = scope.spawn(|| -> Result<Duration> {
            let mut longest = Duration::ZERO;
            while !done.load(Ordering::Relaxed) {
                let start = Instant::now();
                gate.query(Query::Overview)?;
                longest = longest.max(start.elapsed());
                thread::sleep(Duration::from_millis(10));
            }
            Ok(longest)
        });
        let report = stretches(gate);
        done.store(true, Ordering::Relaxed);
        (report, reader.join())
    });
    let (mut report, Ok(longest_read)) = (report?, longest_read) else { bail!("the reader crashed") };
    report["longest_read_ms"] = json!(longest_read?.as_secs_f64() * 1000.0);
    println!("{report}");
    Ok(())
}

fn stretches(gate: &Control) -> Result<Value> {
    let change = json!({ "type": "add", "rule": rule("block", json!({ "type": "command", "words": ["cargo", "test"] })) });
    let (start, mut before) = (Instant::now(), None);
    let (mut replayed, mut blocked, mut steps) = (0, 0, 0);
    loop {
        let Response::Replay { replay } =
            gate.query(Query::Replay { change: from_value(change.clone())?, before })?
        else {
            bail!("the gate gave no replay");
        };
        (replayed, blocked, steps) = (replayed + replay.replayed, blocked + replay.would_block, steps + 1);
        before = replay.next;
        if before.is_none() {
            let seconds = start.elapsed().as_secs_f64();
            return Ok(
                json!({ "replayed": replayed, "blocked": blocked, "steps": steps, "seconds": seconds }),
            );
        }
    }
}
