//! The HTTP client under rmcp's transport.
//!
//! rmcp looks after sessions, headers and reconnecting, but its types drop every field that they don't
//! know. So what is posted is the client's own text, and the server's text goes back beside rmcp's reading.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures::stream::BoxStream;
use futures::{Stream, StreamExt, TryStreamExt};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue};
use reqwest::{Response, StatusCode};
use rmcp::model::{ClientJsonRpcMessage, ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::common::http_header::{EVENT_STREAM_MIME_TYPE, HEADER_SESSION_ID, JSON_MIME_TYPE};
use rmcp::transport::streamable_http_client::{
    AuthRequiredError, SseError, StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse,
};
use sse_stream::{Sse, SseStream};
use tokio::sync::mpsc;

pub type Failure = StreamableHttpError<reqwest::Error>;
type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, SseError>>;

/// Tells the client's messages apart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Label {
    Request(RequestId),
    Answer(RequestId),
}

impl Label {
    pub fn of(message: &ClientJsonRpcMessage) -> Option<Self> {
        match message {
            JsonRpcMessage::Request(request) => Some(Self::Request(request.id.clone())),
            JsonRpcMessage::Response(response) => Some(Self::Answer(response.id.clone())),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct Verbatim {
    pub http: reqwest::Client,
    pub max_message_bytes: usize,
    /// The text of each message that is being posted.
    pub texts: Arc<Mutex<HashMap<Label, Vec<u8>>>>,
    pub heard: mpsc::UnboundedSender<String>,
}

impl Verbatim {
    pub fn texts(&self) -> MutexGuard<'_, HashMap<Label, Vec<u8>>> {
        self.texts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn overheard(&self, events: impl Stream<Item = Result<Sse, SseError>> + Send + 'static) -> Events {
        let heard = self.heard.clone();
        let tell = move |event: &Sse| {
            if let (None | Some("" | "message"), Some(data)) = (event.event.as_deref(), &event.data) {
                let _client_has_left = heard.send(data.clone());
            }
        };
        events.inspect_ok(tell).boxed()
    }

    /// Fails once a line, which is all of a message in practice, is too long.
    fn events(&self, response: Response) -> Events {
        let (limit, mut line) = (self.max_message_bytes, 0);
        let chunks = response.bytes_stream().map(move |chunk| {
            let chunk = chunk.map_err(|error| io::Error::other(error.without_url()))?;
            line = if chunk.contains(&b'\n') { 0 } else { line + chunk.len() };
            if line > limit { Err(io::Error::other("a message is too large")) } else { Ok(chunk) }
        });
        self.overheard(SseStream::from_bytes_stream(chunks))
    }

    async fn body(&self, mut response: Response) -> Result<String, Failure> {
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > self.max_message_bytes {
                return Err(Failure::ResponseBodyTooLarge { max_size: self.max_message_bytes });
            }
        }
        Ok(String::from_utf8_lossy(&body).into())
    }
}

impl StreamableHttpClient for Verbatim {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, Failure> {
        let label = Label::of(&message);
        let text = label.as_ref().and_then(|label| self.texts().get(label).cloned());
        let mut request = (self.http.post(&*uri).headers(headers.into_iter().collect()))
            .header(ACCEPT, format!("{JSON_MIME_TYPE}, {EVENT_STREAM_MIME_TYPE}"))
            .header(CONTENT_TYPE, JSON_MIME_TYPE)
            .body(text.map_or_else(|| serde_json::to_vec(&message), Ok)?);
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        if let Some(session) = &session {
            request = request.header(HEADER_SESSION_ID, &**session);
        }
        let response = request.send().await?;
        let header =
            |name| response.headers().get(name).and_then(|value| value.to_str().ok()).map(String::from);
        let (status, new_session) = (response.status(), header(HEADER_SESSION_ID));
        let challenge = header("www-authenticate").unwrap_or_default();
        if status == StatusCode::UNAUTHORIZED || challenge.contains("insufficient_scope") {
            return Err(Failure::AuthRequired(AuthRequiredError::new(challenge)));
        } else if status == StatusCode::NOT_FOUND && session.is_some() {
            return Err(Failure::SessionExpired);
        }
        let Some(Label::Request(id)) = label.filter(|_| status != StatusCode::ACCEPTED) else {
            return Ok(response.error_for_status().map(|_| StreamableHttpPostResponse::Accepted)?);
        };
        let kind = header("content-type").unwrap_or_default().to_lowercase();
        if status.is_success() && kind.starts_with(EVENT_STREAM_MIME_TYPE) {
            return Ok(StreamableHttpPostResponse::Sse(self.events(response), new_session));
        }
        let body = self.body(response).await?;
        let answer = match serde_json::from_str(&body) {
            // An older server refuses a newer client's first message without naming it.
            Ok(ServerJsonRpcMessage::Error(refusal)) => ServerJsonRpcMessage::error(refusal.error, Some(id)),
            Ok(answer) => answer,
            Err(_) if status.is_client_error() => {
                let refusal = ErrorData::invalid_request(format!("The server answered {status}."), None);
                ServerJsonRpcMessage::error(refusal, Some(id))
            }
            Err(_) => {
                return Err(Failure::UnexpectedServerResponse(format!("{status}, and no JSON-RPC").into()));
            }
        };
        let _client_has_left = self.heard.send(body);
        Ok(StreamableHttpPostResponse::Json(answer, new_session))
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<Events, Failure> {
        let limit = self.max_message_bytes;
        let events =
            self.http.get_stream_with_max_sse_event_size(uri, session, last_event, token, headers, limit);
        Ok(self.overheard(events.await?))
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<(), Failure> {
        self.http.delete_session(uri, session, token, headers).await
    }
}
