use std::ffi::OsString;
use std::io;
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
    /// The server's program and its arguments
    #[arg(required = true, last = true)]
    server: Vec<OsString>,
}

pub fn main(options: Options) -> Result<ExitCode> {
    let (server_input, to_server) = io::pipe()?;
    let (from_server, server_output) = io::pipe()?;
    let proxy = Proxy::start(options.for_proxy()?, (io::stdin(), io::stdout()), (from_server, to_server))?;
    let (program, arguments) = options.server.split_first().context("Name a server")?;
    let ended =
        system::run_in_place(Command::new(program).args(arguments).stdin(server_input).stdout(server_output));
    proxy.finish();
    Ok(system::end_like(ended.with_context(|| format!("`{}` could not be run", program.display()))?))
}

impl Options {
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
