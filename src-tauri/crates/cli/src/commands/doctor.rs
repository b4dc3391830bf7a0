use std::io::Read;
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use sayso_agents::{AGENTS, Agent, Connection, Standing};
use sayso_gate::api::Settings;
use sayso_gate::client::Control;
use sayso_gate::{Home, Keeper, check_store};
use serde::Deserialize;

use crate::show::{DANGER, FAINT, GOOD, STRONG, line, say, styled};
use crate::{launch, passphrase, settings, submit, system};

const DIAGNOSIS_TIME: Duration = Duration::from_secs(15);

#[derive(Clone)]
enum Finding {
    Fine(String),
    /// Not in use, which may be as the person wants it.
    Absent(String),
    Problem(String),
}

/// What `sayso-desktop --diagnose` prints.
#[derive(Deserialize)]
struct Diagnosis {
    tray_problem: Option<String>,
    notification_problem: Option<String>,
}

pub fn main() -> Result<ExitCode> {
    let home = Home::locate()?;
    let mut findings: Vec<_> =
        AGENTS.iter().map(|agent| (agent.name, hook(agent).unwrap_or_else(problem))).collect();
    findings.push(("Store", store(&home)));
    let [gate, passphrase] = gate(&home);
    let [tray, notifications] = desktop();
    findings.extend([
        ("Gate", gate),
        ("Passphrase", passphrase),
        ("Tray", tray),
        ("Notifications", notifications),
    ]);
    for (subject, finding) in &findings {
        let (sign, text) = match finding {
            Finding::Fine(text) => (styled(GOOD, "✓"), text),
            Finding::Absent(text) => (styled(FAINT, "–"), text),
            Finding::Problem(text) => (styled(DANGER, "✗"), text),
        };
        say!("{sign} {}  {}", styled(STRONG, format!("{subject:13}")), line(text))?;
        let guarded =
            AGENTS.iter().filter(|agent| agent.name == *subject && matches!(finding, Finding::Fine(_)));
        for unseen in guarded.flat_map(|agent| agent.unseen) {
            say!("{:17}{}", "", styled(FAINT, unseen))?;
        }
    }
    let healthy = !findings.iter().any(|(_, finding)| matches!(finding, Finding::Problem(_)));
    Ok(if healthy { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn problem(error: anyhow::Error) -> Finding {
    Finding::Problem(format!("{error:#}"))
}

fn hook(agent: &'static Agent) -> Result<Finding> {
    let connection = Connection::locate(agent)?;
    Ok(match connection.standing() {
        Standing { problem: Some(problem), .. } => Finding::Problem(problem),
        Standing { connected: true, .. } => connection.problem_in(&submit::current_folder()?).map_or_else(
            || Finding::Fine(format!("Its hook is in {}.", connection.settings.display())),
            Finding::Problem,
        ),
        Standing { installed: true, .. } => Finding::Problem(format!(
            "It has no hook, so nothing guards it. Run `sayso connect {}`.",
            agent.key
        )),
        Standing { .. } => Finding::Absent("It is not installed.".into()),
    })
}

fn store(home: &Home) -> Finding {
    let folder = home.folder().display();
    match check_store(home) {
        Ok(()) => Finding::Fine(format!("Its data folder is {folder}.")),
        Err(error) => Finding::Problem(error.to_string()),
    }
}

/// The gate, and the passphrase that it keeps.
fn gate(home: &Home) -> [Finding; 2] {
    let unknown = Finding::Absent("Only a running gate can tell whether one is set.".into());
    let Ok(control) = Control::connect(home) else {
        return [
            Finding::Absent("It isn't running. The first action starts it, as does `sayso serve`.".into()),
            unknown,
        ];
    };
    let keeper = control.keeper();
    let Settings { paused, has_passphrase, window_used, .. } = match settings::overview(&control) {
        Ok(overview) => overview.settings,
        Err(error) => return [problem(error), unknown],
    };
    let gate = match keeper {
        _ if paused => Finding::Problem("All bots are paused. Run `sayso resume`.".into()),
        Keeper::Desktop => Finding::Fine("It is running in the app.".into()),
        _ => Finding::Fine("It is running without a window.".into()),
    };
    let passphrase = match keeper {
        _ if has_passphrase => Finding::Fine("It is set, so a terminal can answer.".into()),
        Keeper::Desktop => Finding::Absent(passphrase::none_set(window_used)),
        _ => Finding::Problem(passphrase::none_set(window_used)),
    };
    [gate, passphrase]
}

/// The tray, and notifications.
fn desktop() -> [Finding; 2] {
    let both = |finding: Finding| [finding.clone(), finding];
    let absent = |cause| both(Finding::Absent(format!("{cause} Answer with `sayso inbox`.")));
    let Some(program) = launch::desktop_program() else {
        return absent("`sayso-desktop` is not beside this program.");
    };
    if !system::has_display() {
        return absent("There is no display.");
    }
    match diagnose(Command::new(program)).context("`sayso-desktop --diagnose` failed; install Sayso again") {
        Ok(found) => [found.tray_problem, found.notification_problem].map(|fault| {
            fault.map_or_else(|| Finding::Fine("This desktop can show it.".into()), Finding::Problem)
        }),
        Err(error) => both(problem(error)),
    }
}

fn diagnose(mut desktop: Command) -> Result<Diagnosis> {
    let mut child = desktop
        .arg("--diagnose")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut output = child.stdout.take().context("it has no output")?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut text = String::new();
        sender.send(output.read_to_string(&mut text).map(|_| text))
    });
    let text = receiver.recv_timeout(DIAGNOSIS_TIME);
    child.kill()?;
    child.wait()?;
    Ok(serde_json::from_str(&text.context("it did not answer")??)?)
}
