mod remote;

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use sayso_agents::mcp::{Proxy, ProxyOptions};
use sayso_gate::Home;
use sayso_gate::client::Agent;

use crate::{arguments, launch, submit, system};

#[derive(Args)]
#[command(after_help = "An agent runs this in place of the server. `sayso apps` sets that up.")]
pub struct Options {
    /// What the app is called on cards and in rules. Use the server's name in the agent's settings
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    app: String,
    /// Refuse a call when no answer has come after this long [default: a little under the client's time-out]
    #[arg(long, value_name = "SECONDS", value_parser = arguments::seconds)]
    deadline: Option<Duration>,
    #[command(flatten)]
    remote: remote::Options,
    /// The server's program and its arguments
    #[arg(last = true, required_unless_present = "url", conflicts_with = "remote")]
    server: Vec<OsString>,
}

pub fn main(options: Options) -> Result<ExitCode> {
    let Some((program, arguments)) = options.server.split_first() else {
        let remote = options.remote.describe(&options.app)?;
        if !options.remote.change_login(&remote)? {
            options.stand_before(|input, output| remote.serve(input, output))?;
        }
        return Ok(ExitCode::SUCCESS);
    };
    let status = options.stand_before(|input, output| {
        system::run_in_place(Command::new(program).args(arguments).stdin(input).stdout(output))
            .with_context(|| format!("`{}` could not be run", program.display()))
    })?;
    Ok(system::end_like(status))
}

impl Options {
    /// Runs `server` to its end, with the proxy between it and standard input and output.
    fn stand_before<T>(&self, server: impl FnOnce(PipeReader, PipeWriter) -> Result<T>) -> Result<T> {
        let (input, to_server) = io::pipe()?;
        let (from_server, output) = io::pipe()?;
        let proxy = Proxy::start(self.for_proxy()?, (io::stdin(), io::stdout()), (from_server, to_server))?;
        let ended = server(input, output);
        proxy.finish();
        ended
    }

    fn for_proxy(&self) -> Result<ProxyOptions> {
        Ok(ProxyOptions {
            app: self.app.clone(),
            deadline: self.deadline,
            folder: submit::current_folder()?,
            home: submit::home_folder()?,
            gate: Home::locate()?,
            reach: |home, deadline| {
                launch::reach(|| Agent::connect(home), Some(deadline)).map_err(|error| format!("{error:#}"))
            },
            not_checked: |cause| submit::not_checked(cause),
        })
    }
}
