use std::collections::HashMap;
use std::env;

use anyhow::{Context, Result, ensure};
use clap::Args;
use sayso_agents::mcp::MAX_LINE_BYTES;
use sayso_gate::Home;
use sayso_remote::{HeaderName, HeaderValue, Remote, Url};

use crate::show::{self, say};

#[derive(Args)]
#[group(id = "remote")]
pub struct Options {
    /// The address of a streamable HTTP server
    #[arg(long)]
    url: Option<Url>,
    /// A header to send. Other users of this computer can read a command line
    #[arg(long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// A header whose value is in a variable, by default the one of the same name
    #[arg(long, value_name = "NAME[=VARIABLE]")]
    header_env: Vec<String>,
    /// The variable that holds a bearer token
    #[arg(long, value_name = "VARIABLE")]
    bearer_env: Option<String>,
    /// Log in to the server in a browser, keep the tokens in the system's keyring, and exit
    #[arg(long)]
    login: bool,
    /// With --login: the id of an OAuth client that you registered yourself
    #[arg(long, value_name = "ID", requires = "login")]
    client_id: Option<String>,
    /// Remove the server's tokens from the keyring, and exit
    #[arg(long, conflicts_with = "login")]
    logout: bool,
}

impl Options {
    pub fn describe(&self, app: &str) -> Result<Remote> {
        let url = self.url.clone().context("Name a server")?;
        ensure!(
            matches!(url.scheme(), "http" | "https"),
            "The server's address must start with https or http."
        );
        let shown = sayso_effects::mask_secrets(url.as_str());
        Ok(Remote {
            login_command: shlex::try_join(["sayso", "mcp", "--app", app, "--url", &shown, "--login"])?,
            url,
            headers: self.headers()?,
            max_message_bytes: MAX_LINE_BYTES,
            renewal_lock: Home::locate()?.folder().join("login.lock"),
        })
    }

    /// `false` if neither logging in nor out was asked for.
    pub fn change_login(&self, remote: &Remote) -> Result<bool> {
        if self.login {
            remote.log_in(self.client_id.as_deref(), |page| {
                show::note("Log in on this page, if your browser doesn't open it:");
                show::note(page);
            })?;
            say!("You are logged in. Reconnect the server in your agent, or restart the agent.")?;
        } else if self.logout {
            remote.log_out()?;
            say!("The keyring holds no tokens for this server now.")?;
        }
        Ok(self.login || self.logout)
    }

    fn headers(&self) -> Result<HashMap<HeaderName, HeaderValue>> {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        let mut headers = Vec::new();
        for header in &self.header {
            let (name, value) = header.split_once(':').context("Write a header as `Name: value`")?;
            headers.push((name, value.to_owned()));
        }
        // As in the agents themselves, a header whose variable isn't set is left out.
        for header in &self.header_env {
            let (name, from) = header.split_once('=').unwrap_or((header, header));
            headers.extend(variable(from).map(|value| (name, value)));
        }
        if let Some(name) = &self.bearer_env {
            let token =
                variable(name).with_context(|| format!("`{name}` should hold a token, but is not set"))?;
            headers.push(("Authorization", format!("Bearer {token}")));
        }
        let checked = |(name, value): (&str, String)| {
            let header = name.trim().parse().ok().zip(value.trim().parse().ok());
            header.with_context(|| format!("The header `{name}` holds a character that no header may"))
        };
        headers.into_iter().map(checked).collect()
    }
}
