//! The messages of JSON-RPC 2.0. Any bytes are one, if only an invalid one.

use serde_json::{Value, json};

use super::unicode;

pub enum Message {
    Request {
        id: Value,
        method: String,
        parameters: Value,
    },
    Notification {
        method: String,
        parameters: Value,
    },
    /// The server asks nothing whose answer it needs.
    Response,
    Invalid {
        /// Null if none can be told.
        id: Value,
        failure: Failure,
        text: String,
    },
}

pub type Answer = Result<Value, Failure>;

pub struct Failure {
    code: ErrorCode,
    reason: String,
}

#[derive(Clone, Copy)]
pub enum ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
    RequestFailed = -32803,
}

impl Failure {
    pub fn new(code: ErrorCode, reason: impl ToString) -> Failure {
        let reason = reason.to_string();
        Failure { code, reason }
    }
}

impl Message {
    pub fn parse(body: &[u8]) -> Message {
        let mended = |_| serde_json::from_str(&unicode::mend(body));
        let (id, failure) = match serde_json::from_slice::<Value>(body).or_else(mended) {
            Err(error) => (None, Failure::new(ErrorCode::ParseError, error)),
            Ok(value) => {
                let id = value.get("id").filter(|it| is_id(it)).cloned();
                match Message::from_json(value) {
                    Ok(message) => return message,
                    Err(reason) => (id, Failure::new(ErrorCode::InvalidRequest, reason)),
                }
            }
        };
        Message::Invalid {
            id: id.unwrap_or_default(),
            failure,
            text: String::from_utf8_lossy(body).into(),
        }
    }

    fn from_json(value: Value) -> Result<Message, &'static str> {
        // The Language Server Protocol has no batches.
        let Value::Object(mut fields) = value else {
            return Err("a message must be an object");
        };
        let is_response = fields.contains_key("result") || fields.contains_key("error");
        let method = match fields.remove("method") {
            Some(Value::String(method)) => method,
            None if is_response => return Ok(Message::Response),
            _ => return Err("`method` must be a string"),
        };
        if fields.get("jsonrpc").is_none_or(|it| it != "2.0") {
            return Err("`jsonrpc` must be \"2.0\"");
        }
        // Many editors send null for none.
        let parameters = fields.remove("params").unwrap_or_default();
        if !matches!(parameters, Value::Object(_) | Value::Array(_) | Value::Null) {
            return Err("`params` must be an object or an array");
        }
        match fields.remove("id") {
            None => Ok(Message::Notification { method, parameters }),
            Some(id) if is_id(&id) => Ok(Message::Request {
                id,
                method,
                parameters,
            }),
            Some(_) => Err("`id` must be a number or a string"),
        }
    }
}

fn is_id(value: &Value) -> bool {
    value.is_number() || value.is_string()
}

pub fn response(id: Value, answer: Answer) -> Value {
    let mut response = json!({ "jsonrpc": "2.0", "id": id });
    match answer {
        Ok(result) => response["result"] = result,
        Err(Failure { code, reason }) => {
            response["error"] = json!({ "code": code as i32, "message": reason });
        }
    }
    response
}
