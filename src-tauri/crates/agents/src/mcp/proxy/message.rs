//! What a client's line means. Whatever a server might take for a tool call is one, or goes no further.

use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::json::{self, Members};

const CALL: &str = "tools/call";
const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const INTERNAL_ERROR: i32 = -32603;
const MAX_BATCH: usize = 1000;

/// A request's id, as JSON in its plainest spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RequestId(String);

impl RequestId {
    pub fn of(raw: &RawValue) -> Option<Self> {
        let id: Value = serde_json::from_str(raw.get()).ok()?;
        (id.is_string() || id.is_number()).then(|| Self(id.to_string()))
    }

    /// The id of a message whose end is missing, if it comes before the bulk.
    pub fn near_start(start: &[u8]) -> Option<Self> {
        let commas = memchr::memchr_iter(b',', &start[..start.len().min(4096)]);
        commas.take(3).find_map(|comma| {
            let closed = format!("{}}}", str::from_utf8(&start[..comma]).ok()?);
            Self::of(Members::of(&closed)?.get("id")?)
        })
    }
}

#[derive(Debug, PartialEq)]
pub struct ToolCall {
    pub tool: String,
    pub input: Value,
    pub progress_token: Option<Value>,
    /// The id that the agent's hook knows this call by.
    pub agent_call_id: Option<String>,
    /// It answers an `input_required` result, and echoes that result's state.
    pub resumes: Option<Value>,
}

#[derive(Debug, PartialEq)]
pub enum Meaning {
    Call(RequestId, Box<ToolCall>),
    ListTools(RequestId),
    Request(RequestId),
    Cancel(RequestId),
    /// A notification, or an answer to the server.
    Other,
    /// Not forwarded. The client gets `reply`.
    Unclear {
        reply: String,
    },
}

pub struct Message<'a> {
    pub text: &'a str,
    pub meaning: Meaning,
    /// What the client calls itself.
    pub client: Option<String>,
}

pub enum Heard<'a> {
    One(Message<'a>),
    Batch(Vec<Message<'a>>),
}

pub fn hear(line: &[u8]) -> Heard<'_> {
    let Ok(text) = str::from_utf8(line).map(|text| text.trim_end_matches(['\r', '\n'])) else {
        return Heard::One(unclear(None, PARSE_ERROR, "it is not UTF-8"));
    };
    // Python and .NET end a line there, and would find a second message inside this one.
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        return Heard::One(unclear(None, PARSE_ERROR, "it has a line break inside it"));
    }
    match text.trim_ascii_start().bytes().next() {
        None => Heard::One(Message { text, meaning: Meaning::Other, client: None }),
        Some(b'[') => match serde_json::from_str::<Vec<&RawValue>>(text) {
            Ok(members) if members.len() > MAX_BATCH => {
                Heard::One(unclear(None, INVALID_REQUEST, &format!("it holds over {MAX_BATCH} messages")))
            }
            Ok(members) => Heard::Batch(members.into_iter().map(|member| read(member.get())).collect()),
            Err(_) => Heard::One(unclear(None, PARSE_ERROR, "it is not JSON")),
        },
        Some(_) => Heard::One(read(text)),
    }
}

fn read(text: &str) -> Message<'_> {
    let Some(message) = Members::of(text) else {
        return unclear(None, PARSE_ERROR, "it is not a JSON object");
    };
    let id = message.get("id").and_then(RequestId::of);
    if let Err(cause) = message.check(&["method", "id", "params"]) {
        return unclear(id.as_ref(), INVALID_REQUEST, &cause);
    }
    if message.get("method").is_none() {
        return Message { text, meaning: Meaning::Other, client: None };
    }
    let Some(method) = message.read::<String>("method") else {
        return unclear(id.as_ref(), INVALID_REQUEST, "its method is not a string");
    };
    let params = message.object("params").unwrap_or(Members(Vec::new()));
    let meta = params.object("_meta").unwrap_or(Members(Vec::new()));
    let meaning = match (method.as_str(), id) {
        (CALL, Some(id)) => match tool_call(&params, &meta) {
            Ok(call) => Meaning::Call(id, Box::new(call)),
            Err(cause) => Meaning::Unclear {
                reply: refusal(
                    &id,
                    &format!("Sayso can't tell what this call is, so it was not run: {cause}."),
                ),
            },
        },
        (CALL, None) => return unclear(None, INVALID_REQUEST, "a tool call needs an id"),
        (method, id) if json::resembles(method, CALL) => {
            return unclear(id.as_ref(), INVALID_REQUEST, "its method is misspelt");
        }
        ("notifications/cancelled", _) => {
            params.get("requestId").and_then(RequestId::of).map_or(Meaning::Other, Meaning::Cancel)
        }
        ("tools/list", Some(id)) => Meaning::ListTools(id),
        (_, id) => id.map_or(Meaning::Other, Meaning::Request),
    };
    let introduction = params.object("clientInfo").filter(|_| method == "initialize");
    let client = introduction.or_else(|| meta.object("io.modelcontextprotocol/clientInfo"));
    Message { text, meaning, client: client.and_then(|client| client.read("name")) }
}

fn tool_call(params: &Members, meta: &Members) -> Result<ToolCall, String> {
    params.check(&["name", "arguments", "requestState"])?;
    let input = match params.get("arguments").map(|raw| json::exact(raw.get())).transpose()? {
        None | Some(Value::Null) => json!({}),
        Some(input) if input.is_object() => input,
        Some(_) => return Err("its arguments are not an object".into()),
    };
    Ok(ToolCall {
        tool: params.read("name").ok_or("it names no tool")?,
        input,
        progress_token: meta.read("progressToken").filter(|token: &Value| !token.is_null()),
        agent_call_id: meta.read("claudecode/toolUseId").or_else(|| meta.read("callId")),
        resumes: params.read("requestState").or_else(|| params.get("inputResponses").map(|_| Value::Null)),
    })
}

fn unclear(id: Option<&RequestId>, code: i32, cause: &str) -> Message<'static> {
    Message { text: "", meaning: Meaning::Unclear { reply: not_passed_on(id, code, cause) }, client: None }
}

pub fn not_passed_on(id: Option<&RequestId>, code: i32, cause: &str) -> String {
    let error = json!({ "code": code, "message": format!("Sayso did not pass this message on: {cause}.") });
    format!(r#"{{"jsonrpc":"2.0","id":{},"error":{error}}}"#, id.map_or("null", |id| &id.0)) + "\n"
}

/// A result rather than an error, so that the model reads the reason. Older revisions ignore `resultType`.
pub fn refusal(id: &RequestId, reason: &str) -> String {
    let content = json!([{ "type": "text", "text": reason }]);
    let result = json!({ "resultType": "complete", "content": content, "isError": true });
    format!(r#"{{"jsonrpc":"2.0","id":{},"result":{result}}}"#, id.0) + "\n"
}

/// Progress must rise, so this stays far below anything that the server will go on to report.
pub fn progress(token: &Value, beat: u32) -> String {
    let params = json!({
        "progressToken": token,
        "progress": f64::from(beat) / 1e9,
        "message": "Waiting for your answer in Sayso",
    });
    json!({ "jsonrpc": "2.0", "method": "notifications/progress", "params": params }).to_string() + "\n"
}

/// The call in `line`, with other arguments.
pub fn edited(line: &[u8], input: &Value) -> Option<Vec<u8>> {
    let message = Members::of(str::from_utf8(line).ok()?)?;
    let params = message.object("params")?.with("arguments", &input.to_string());
    Some((message.with("params", &params) + "\n").into_bytes())
}

#[cfg(test)]
mod tests;
