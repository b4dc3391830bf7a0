//! `sayso hook AGENT`: hears one event from an agent, and answers in the form that the agent obeys.

use std::ffi::OsString;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use sayso_agents::{AGENTS, Agent, Heard, Reply};

use crate::{arguments, input, submit, system};

/// Every agent takes this status, with a reason on standard error, as a refusal.
const BLOCKING_FAILURE: u8 = 2;

/// The agent is held up while an event is reported, so a gate that is slow to start misses it.
const REPORT_TIME: Duration = Duration::from_secs(15);

pub fn main(words: &[OsString]) -> ExitCode {
    let started = Instant::now();
    let Some((agent, options)) =
        words.split_first().and_then(|(key, rest)| Some((sayso_agents::find(key.to_str()?)?, rest)))
    else {
        let known: Vec<_> = AGENTS.iter().map(|agent| agent.key).collect();
        return fail(&format!(
            "`sayso hook` needs the name of an agent that it knows: {}.",
            known.join(", ")
        ));
    };
    let reply = closed_on_failure(agent, |input| {
        let wait = deadline_option(options);
        let deadline = started + wait.as_ref().ok().copied().flatten().unwrap_or(agent.default_deadline);
        input::read(input, Some(deadline))?;
        wait?;
        respond(agent, input, deadline)
    });
    match reply.map(|reply| io::stdout().write_all(format!("{reply}\n").as_bytes())) {
        Some(Err(error)) => {
            fail(&submit::not_checked(format_args!("Its answer could not be written: {error}")))
        }
        _ => ExitCode::SUCCESS,
    }
}

fn fail(reason: &str) -> ExitCode {
    let _nobody_listens = writeln!(io::stderr(), "{reason}");
    ExitCode::from(BLOCKING_FAILURE)
}

fn deadline_option(options: &[OsString]) -> Result<Option<Duration>> {
    let options: Vec<_> = options.iter().map(|word| word.to_str().unwrap_or_default()).collect();
    let seconds = match options[..] {
        [] => return Ok(None),
        ["--deadline", seconds] => seconds,
        [joined] if let Some(seconds) = joined.strip_prefix("--deadline=") => seconds,
        _ => bail!("The hook's only option is `--deadline SECONDS`"),
    };
    arguments::seconds(seconds).map(Some).map_err(|fault| anyhow!("The hook's deadline is wrong: {fault}"))
}

/// Turns an error or a panic in `work`, which fills in the input, into the agent's refusal.
fn closed_on_failure(agent: &Agent, work: impl FnOnce(&mut Vec<u8>) -> Result<Reply>) -> Reply {
    let mut input = Vec::new();
    let cause = match panic::catch_unwind(AssertUnwindSafe(|| work(&mut input))) {
        Ok(Ok(reply)) => return reply,
        Ok(Err(error)) => format!("{error:#}"),
        Err(_) => "Its hook crashed".into(),
    };
    agent.refuse(&input, &submit::home_folder().unwrap_or_default(), &submit::not_checked(cause))
}

fn respond(agent: &'static Agent, input: &[u8], deadline: Instant) -> Result<Reply> {
    let heard = agent.hear(input, &submit::home_folder()?);
    Ok(match heard.map_err(|fault| anyhow!("The request from {} can't be read: {fault}", agent.name))? {
        Heard::Action { submission, answer } => {
            answer(submit::submit(*submission, Some(deadline), |_| system::exit_when_output_closes()))
        }
        Heard::Event { origin, happening } => {
            // A hook that fails here would cost the person their prompt.
            let _unheard =
                submit::report(origin, happening, Some(deadline.min(Instant::now() + REPORT_TIME)));
            agent.no_opinion()
        }
        Heard::Nothing => agent.no_opinion(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crash_on(event: &str) -> Reply {
        closed_on_failure(sayso_agents::find("claude-code").unwrap(), |input| {
            input.extend(format!(r#"{{"hook_event_name":"{event}"}}"#).bytes());
            panic!("a fault in the hook")
        })
    }

    #[test]
    fn a_panic_refuses_the_action() {
        let reply = &crash_on("PreToolUse").unwrap()["hookSpecificOutput"];
        assert_eq!(reply["permissionDecision"], "deny");
        assert!(reply["permissionDecisionReason"].as_str().unwrap().contains("crashed"));
        assert_eq!(
            crash_on("PermissionRequest").unwrap()["hookSpecificOutput"]["decision"]["behavior"],
            "deny"
        );
    }

    #[test]
    fn a_panic_leaves_a_prompt_alone() {
        assert_eq!(crash_on("UserPromptSubmit"), None);
    }
}
