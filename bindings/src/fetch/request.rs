//! The head of a request that `fetch` sends.

use std::io::Write;

use boa_engine::{Context, JsResult, JsValue, js_error};
use minode_host::{Handle, Text, This};

use super::headers::HeaderList;
use crate::bytes::{self, Bytes};
use crate::http::framing::{is_field_byte, is_token_byte, mentions};

/// Adds the headers that every request has unless the program chose its own.
pub(super) fn add_defaults(This(list): This<HeaderList>, mode: Text, is_secure: bool, referrer: Option<Text>) {
    let mut table = list.edit();
    let encodings = match (table.field("range"), is_secure) {
        (Some(_), _) => "identity",
        (None, true) => "br, gzip, deflate",
        (None, false) => "gzip, deflate",
    };
    let defaults = [
        ("accept", Some("*/*")),
        ("accept-language", Some("*")),
        ("referer", referrer.as_ref().map(|referrer| referrer.0.as_str())),
        ("sec-fetch-mode", Some(&mode.0)),
        ("user-agent", Some("node")),
        ("accept-encoding", Some(encodings)),
    ];
    for (name, value) in defaults {
        if let (None, Some(value)) = (table.field(name), value) {
            table.append(name.as_bytes(), value.into());
        }
    }
}

/// The bytes of a head, followed by `body` if that is at hand. `length` is negative for a body to be sent in chunks,
/// and missing where there is to be none. Throws for a header that only the connection may set, or cannot carry.
pub(super) fn compose(
    start: Text,
    host: Text,
    list: JsValue,
    connection: Text,
    length: Option<f64>,
    body: Option<Bytes>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let list = HeaderList::from_object(&list)?;
    let table = list.table();
    let asked = table.field("connection").map(|field| field.joined()).unwrap_or_default();
    if !asked.split(|&byte| byte == b',').all(|option| option.trim_ascii().iter().copied().all(is_token_byte)) {
        return Err(js_error!(Error: "invalid connection header"));
    }
    let connection = if mentions(&asked, "close") { "close" } else { &connection.0 };

    let mut wire = Vec::with_capacity(256 + body.as_ref().map_or(0, Bytes::len));
    // Writing to a vector cannot fail.
    let _ = write!(wire, "{} HTTP/1.1\r\nhost: {}\r\nconnection: {connection}\r\n", start.0, host.0);
    for (name, field) in table.in_order() {
        let value = field.joined();
        let is_allowed = match name {
            b"host" | b"connection" | b"content-length" => continue,
            b"transfer-encoding" | b"keep-alive" => false,
            b"upgrade" => connection == "upgrade",
            _ => value.iter().copied().all(is_field_byte),
        };
        if !is_allowed {
            return Err(js_error!(Error: "invalid {} header", String::from_utf8_lossy(name)));
        }
        [&field.name[..], b": ", &value, b"\r\n"].into_iter().for_each(|part| wire.extend_from_slice(part));
    }
    let _ = match length {
        Some(length) if length < 0.0 => write!(wire, "transfer-encoding: chunked\r\n\r\n"),
        Some(length) => write!(wire, "content-length: {length}\r\n\r\n"),
        None => write!(wire, "\r\n"),
    };
    if let Some(body) = body {
        wire.extend_from_slice(body.read(context));
    }
    bytes::new_buffer(wire, context)
}
