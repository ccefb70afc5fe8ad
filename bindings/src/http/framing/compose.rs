//! Writes the head of an outgoing message, and decides how its body and its connection will end.

use super::syntax::mentions;

/// What is wanted for an outgoing message. Writing the head settles it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    /// Whether the connection should outlive the message.
    pub keep_alive: bool,
    /// Whether the connection is to be closed after the message.
    pub is_last: bool,
    /// Whether the message may have a body.
    pub has_body: bool,
    /// Whether the body is sent in chunks.
    pub chunked: bool,
    /// Whether the peer is known to understand chunks.
    pub may_chunk: bool,
    /// Whether the connection belongs to an agent, which keeps it even when the body has no delimiter.
    pub pooled: bool,
    /// Whether to add a `Date` header.
    pub send_date: bool,
    /// The length of the body, where known.
    pub content_length: Option<u64>,
    /// How long the connection may stay idle, announced in a `Keep-Alive` header unless 0.
    pub keep_alive_ms: u64,
    /// How many requests the connection may carry, announced in that header unless 0.
    pub max_requests: u64,
    /// Whether that many have been made.
    pub max_requests_reached: bool,
    /// The user removed `Connection`, so it is not added back.
    pub omit_connection: bool,
    /// The user removed `Content-Length`.
    pub omit_content_length: bool,
    /// The user removed `Transfer-Encoding`.
    pub omit_transfer_encoding: bool,
}

/// A `Trailer` header was set on a message that is not chunked.
#[derive(Debug)]
pub struct TrailerWithoutChunks;

/// Which of the headers that affect framing the user supplied.
#[derive(Debug, Default)]
struct Supplied {
    connection: bool,
    content_length: bool,
    transfer_encoding: bool,
    date: bool,
    trailer: bool,
    keep_alive: bool,
    expect: bool,
}

/// A head being written.
#[derive(Debug)]
pub struct HeadWriter {
    bytes: Vec<u8>,
    policy: Policy,
    supplied: Supplied,
}

impl HeadWriter {
    /// Continues `start_line`, which includes its line break.
    pub fn new(start_line: Vec<u8>, policy: Policy) -> Self {
        Self { bytes: start_line, policy, supplied: Supplied::default() }
    }

    /// Adds a field that has been validated.
    pub fn field(&mut self, name: &[u8], value: &[u8]) {
        self.append(&[name, b": ", value, b"\r\n"]);
        let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
        let Self { policy, supplied, .. } = self;
        if is("connection") {
            supplied.connection = true;
            policy.omit_connection = false;
            if mentions(value, "close") {
                policy.is_last = true;
            } else {
                policy.keep_alive = true;
            }
        } else if is("transfer-encoding") {
            supplied.transfer_encoding = true;
            policy.chunked |= mentions(value, "chunked");
        } else if is("content-length") {
            supplied.content_length = true;
            policy.content_length = str::from_utf8(value).ok().and_then(|text| text.trim().parse().ok());
        } else {
            supplied.date |= is("date");
            supplied.trailer |= is("trailer");
            supplied.keep_alive |= is("keep-alive");
            supplied.expect |= is("expect");
        }
    }

    /// Whether the peer must see the head before any of the body is sent.
    pub fn expects_answer(&self) -> bool {
        self.supplied.expect
    }

    /// Adds the headers that the user left to us, and the empty line. `status` is 0 for a request.
    pub fn finish(mut self, status: u16, date: &[u8]) -> Result<(Vec<u8>, Policy), TrailerWithoutChunks> {
        if self.policy.send_date && !self.supplied.date {
            self.append(&[b"Date: ", date, b"\r\n"]);
        }
        if self.policy.chunked && matches!(status, 204 | 304) {
            // A peer may or may not wait for a last chunk here, so only closing is safe.
            self.policy.chunked = false;
            self.policy.keep_alive = false;
        }
        self.settle_connection();
        if !self.supplied.content_length && !self.supplied.transfer_encoding {
            self.settle_body();
        }
        if self.supplied.trailer && !self.policy.chunked {
            return Err(TrailerWithoutChunks);
        }
        self.append(&[b"\r\n"]);
        Ok((self.bytes, self.policy))
    }

    fn settle_connection(&mut self) {
        let policy = self.policy;
        if policy.omit_connection {
            self.policy.is_last = !policy.keep_alive;
            return;
        }
        if self.supplied.connection {
            return;
        }
        let persists = policy.keep_alive && (self.supplied.content_length || policy.may_chunk || policy.pooled);
        // At the request limit the connection stays open, so that requests already sent can be refused.
        if !persists || policy.max_requests_reached {
            self.policy.is_last |= !persists;
            return self.append(&[b"Connection: close\r\n"]);
        }
        self.append(&[b"Connection: keep-alive\r\n"]);
        if policy.keep_alive_ms > 0 && !self.supplied.keep_alive {
            self.append_number("Keep-Alive: timeout=", policy.keep_alive_ms / 1000);
            if policy.max_requests > 0 {
                self.append_number(", max=", policy.max_requests);
            }
            self.append(&[b"\r\n"]);
        }
    }

    fn settle_body(&mut self) {
        let policy = self.policy;
        let length = policy.content_length.filter(|_| !self.supplied.trailer && !policy.omit_content_length);
        match length {
            _ if !policy.has_body => self.policy.chunked = false,
            Some(length) if policy.may_chunk => {
                self.append_number("Content-Length: ", length);
                self.append(&[b"\r\n"]);
            }
            None if policy.may_chunk && !policy.omit_transfer_encoding => {
                self.append(&[b"Transfer-Encoding: chunked\r\n"]);
                self.policy.chunked = true;
            }
            _ => self.policy.is_last = true,
        }
    }

    fn append(&mut self, parts: &[&[u8]]) {
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
    }

    fn append_number(&mut self, label: &str, number: u64) {
        self.bytes.extend_from_slice(label.as_bytes());
        self.bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
}
