//! Carries lines of JSON-RPC to a remote server, and its messages back.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use reqwest::header::AUTHORIZATION;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, RequestId};
use rmcp::transport::auth::{AuthClient, AuthError, AuthorizationManager};
use rmcp::transport::streamable_http_client::{StreamableHttpClient, StreamableHttpClientTransportConfig};
use rmcp::transport::{StreamableHttpClientTransport, Transport};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::verbatim::{Failure, Label, Verbatim};
use crate::{Remote, http_client, run};

const INTERNAL_ERROR: i32 = -32603;
const TIME_TO_CLOSE: Duration = Duration::from_secs(2);
/// Long calls must not keep others from being sent.
const MAX_OPEN_REQUESTS: usize = 256;

#[derive(Deserialize)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<String>,
}

fn request_id(text: &str) -> Option<RequestId> {
    serde_json::from_str(text).ok().and_then(|Envelope { id, method }| method.and(id))
}

/// How one connection to the server ended.
enum End {
    ClientLeft,
    /// The client may try again, with another revision or once the person has logged in.
    NeverAnswered,
    Lost,
}

struct Bridge<'a, W> {
    remote: &'a Remote,
    client: Verbatim,
    from_client: mpsc::Receiver<String>,
    from_server: mpsc::UnboundedReceiver<String>,
    output: W,
    unanswered: HashSet<RequestId>,
}

impl Remote {
    /// Runs until `input` ends.
    pub fn serve(&self, input: impl Read + Send + 'static, output: impl Write) -> Result<()> {
        let (said, from_client) = mpsc::channel(1);
        let (heard, from_server) = mpsc::unbounded_channel();
        thread::Builder::new().spawn(move || {
            let lines = BufReader::new(input).lines().map_while(Result::ok);
            lines.flat_map(messages).try_for_each(|message| said.blocking_send(message).ok())
        })?;
        run(async {
            let max_message_bytes = self.max_message_bytes;
            let client = Verbatim { http: http_client()?, max_message_bytes, texts: Arc::default(), heard };
            let unanswered = HashSet::new();
            Bridge { remote: self, client, from_client, from_server, output, unanswered }.serve().await
        })
    }

    /// `None` with a token among the headers, or with no login. Many servers need none, nor a keyring.
    async fn login(&self) -> Result<Option<AuthorizationManager>> {
        if self.headers.contains_key(&AUTHORIZATION) {
            return Ok(None);
        }
        let mut manager = self.authorization().await?;
        match manager.initialize_from_store().await {
            Err(AuthError::CredentialStoreError(_)) => Ok(None),
            found => Ok(found?.then_some(manager)),
        }
    }

    fn explain(&self, failure: Failure) -> String {
        let cause = match failure {
            Failure::AuthRequired(_) if self.headers.contains_key(&AUTHORIZATION) => {
                return "The server doesn't accept the token in its settings.".into();
            }
            Failure::AuthRequired(_) => {
                return format!(
                    "The server needs you to log in. Run this in a terminal: {}",
                    self.login_command
                );
            }
            // The model reads this, and an address may hold a key.
            Failure::Client(error) => anyhow::Error::from(error.without_url()),
            failure => failure.into(),
        };
        format!("Sayso got no answer from the server, which may or may not have acted: {cause:#}")
    }
}

/// A batch's members go one by one.
fn messages(text: String) -> Vec<String> {
    match serde_json::from_str::<Vec<&RawValue>>(&text) {
        Ok(members) => members.iter().map(|member| member.get().into()).collect(),
        Err(_) => vec![text],
    }
}

/// rmcp sends nothing more until its first message is answered, and learns nothing from that answer. A client
/// on a revision with no handshake may start with anything, so the bridge then asks a question of its own.
fn opening_before(first: &str) -> Option<String> {
    let first: Value = serde_json::from_str(first).ok()?;
    let meta = first["params"].get("_meta")?;
    meta.get("io.modelcontextprotocol/protocolVersion").filter(|_| first["method"] != "server/discover")?;
    let params = json!({ "_meta": meta });
    Some(
        json!({ "jsonrpc": "2.0", "id": "sayso", "method": "server/discover", "params": params }).to_string(),
    )
}

impl<W: Write> Bridge<'_, W> {
    async fn serve(mut self) -> Result<()> {
        while let Some(first) = self.from_client.recv().await {
            let client = self.client.clone();
            let (end, reason) = match self.remote.login().await {
                Ok(Some(login)) => self.converse(AuthClient::new(client, login), first).await?,
                Ok(None) => self.converse(client, first).await?,
                Err(error) => {
                    self.unanswered.extend(request_id(&first));
                    (End::NeverAnswered, format!("Sayso can't use the server's login: {error:#}"))
                }
            };
            if let End::ClientLeft = end {
                break;
            }
            self.unanswered.clone().into_iter().try_for_each(|id| self.fail(id, &reason))?;
            if let End::Lost = end {
                bail!("The connection to the server was lost.");
            }
        }
        Ok(())
    }

    /// Returns with what to tell the client about the requests that are left.
    async fn converse<C>(&mut self, client: C, first: String) -> Result<(End, String)>
    where
        C: StreamableHttpClient<Error = reqwest::Error>,
    {
        let mut config = StreamableHttpClientTransportConfig::with_uri(self.remote.url.as_str());
        config.custom_headers = self.remote.headers.clone();
        config.max_concurrent_requests = MAX_OPEN_REQUESTS;
        let mut transport = StreamableHttpClientTransport::with_client(client, config);
        let mut sending = FuturesUnordered::new();
        let (mut end, mut reason) =
            (End::NeverAnswered, self.remote.explain(Failure::TransportChannelClosed));
        let opening = opening_before(&first).and_then(|opening| serde_json::from_str(&opening).ok());
        let mut next: Vec<_> = opening.into_iter().chain(self.take(first)?).collect();
        loop {
            for message in next.drain(..) {
                let label = Label::of(&message);
                sending.push(transport.send(message).map(|sent| (label, sent)));
            }
            tokio::select! {
                // The server's own text comes first, so rmcp's reading of it is left with nothing to answer.
                biased;
                Some(text) = self.from_server.recv() => {
                    messages(text).iter().try_for_each(|message| self.pass_on(message))?;
                }
                Some((label, sent)) = sending.next() => {
                    self.client.texts().retain(|posted, _| Some(posted) != label.as_ref());
                    match (label, sent) {
                        (_, Err(Failure::TransportChannelClosed)) => {}
                        (Some(Label::Request(id)), Err(failure)) => {
                            reason = self.remote.explain(failure);
                            self.fail(id, &reason)?;
                        }
                        _ => {}
                    }
                }
                message = transport.receive() => {
                    let Some(message) = message else { return Ok((end, reason)) };
                    end = End::Lost;
                    if let JsonRpcMessage::Error(_) = message {
                        self.pass_on(&serde_json::to_string(&message)?)?;
                    }
                }
                text = self.from_client.recv() => match text {
                    Some(text) => next.extend(self.take(text)?),
                    None => break,
                }
            }
        }
        let _server_is_stuck = timeout(TIME_TO_CLOSE, transport.close()).await;
        Ok((End::ClientLeft, reason))
    }

    fn take(&mut self, text: String) -> Result<Option<ClientJsonRpcMessage>> {
        let id = request_id(&text);
        self.unanswered.extend(id.clone());
        let Ok(message) = serde_json::from_str(&text) else {
            return id
                .map_or(Ok(()), |id| self.fail(id, "This is not a JSON-RPC 2.0 request."))
                .map(|()| None);
        };
        let label = Label::of(&message);
        // Its text would take the place of the other's, and so be posted twice.
        if label.as_ref().is_some_and(|label| self.client.texts().contains_key(label)) {
            let reason = "Another request with the same id is under way, so this one was not sent.";
            return id.map_or(Ok(()), |id| self.fail(id, reason)).map(|()| None);
        }
        self.client.texts().extend(label.map(|label| (label, text.into_bytes())));
        Ok(Some(message))
    }

    fn fail(&mut self, id: RequestId, reason: &str) -> Result<()> {
        let error = json!({ "code": INTERNAL_ERROR, "message": reason });
        self.pass_on(&json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string())
    }

    /// Each request gets one answer. In JSON a line break can only be spacing.
    fn pass_on(&mut self, text: &str) -> Result<()> {
        let Ok(Envelope { id, method }) = serde_json::from_str(text) else { return Ok(()) };
        if method.is_some() || id.is_some_and(|id| self.unanswered.remove(&id)) {
            self.output.write_all((text.replace(['\r', '\n'], "") + "\n").as_bytes())?;
        }
        Ok(())
    }
}
