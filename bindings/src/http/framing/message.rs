//! A decoded head, and what its fields say about the body and the connection.

use super::decoder::{Rules, Side};
use super::fault::Fault;
use super::syntax::list_items;

/// The request methods that are understood, sorted.
#[rustfmt::skip]
pub const METHODS: [&str; 35] = [
    "ACL", "BIND", "CHECKOUT", "CONNECT", "COPY", "DELETE", "GET", "HEAD", "LINK", "LOCK", "M-SEARCH", "MERGE",
    "MKACTIVITY", "MKCALENDAR", "MKCOL", "MOVE", "NOTIFY", "OPTIONS", "PATCH", "POST", "PROPFIND", "PROPPATCH", "PURGE",
    "PUT", "QUERY", "REBIND", "REPORT", "SEARCH", "SOURCE", "SUBSCRIBE", "TRACE", "UNBIND", "UNLINK", "UNLOCK",
    "UNSUBSCRIBE",
];

/// Header or trailer fields in the order received, with names in their original case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fields {
    /// Every name and value, end to end.
    pub(super) text: Vec<u8>,
    /// Where each field's name and value end in `text`.
    pub(super) ends: Vec<(usize, usize)>,
}

impl Fields {
    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut start = 0;
        self.ends.iter().map(move |&(name_end, value_end)| {
            let name_start = std::mem::replace(&mut start, value_end);
            (&self.text[name_start..name_end], &self.text[name_end..value_end])
        })
    }

    /// The values of the fields called `name`, in any case.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &[u8]> {
        self.iter().filter(move |field| field.0.eq_ignore_ascii_case(name.as_bytes())).map(|field| field.1)
    }

    /// Whether some field is called `name`, in any case.
    pub fn has(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }
}

/// The start line and headers of a request or a response.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    /// One of [`METHODS`]; empty in a response.
    pub method: &'static str,
    /// The status code; 0 in a request.
    pub status: u16,
    /// A request's target, or a response's reason phrase.
    pub text: Vec<u8>,
    /// The major and minor version.
    pub version: (u8, u8),
    /// The headers.
    pub fields: Fields,
    /// Whether the sender lets the connection carry another message.
    pub keep_alive: bool,
    /// Whether the sender wants to leave HTTP after this head.
    pub upgrade: bool,
}

/// The last transfer coding named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Coding {
    #[default]
    None,
    Chunked,
    Other,
}

/// What the fields seen so far declare.
#[derive(Debug, Default)]
pub(super) struct Declared {
    pub(super) length: Option<u64>,
    pub(super) coding: Coding,
    close: bool,
    keep_alive: bool,
    connection_upgrade: bool,
    upgrade_protocol: bool,
}

impl Declared {
    /// Takes note of one field, refusing any that would leave the end of the message in doubt.
    pub(super) fn note(&mut self, name: &[u8], value: &[u8], rules: &Rules) -> Result<(), Fault> {
        let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
        if is("content-length") {
            self.note_length(value, rules)?;
        } else if is("transfer-encoding") {
            self.note_codings(value, rules)?;
        } else if is("connection") || is("proxy-connection") {
            for option in list_items(value) {
                self.close |= option.eq_ignore_ascii_case(b"close");
                self.keep_alive |= option.eq_ignore_ascii_case(b"keep-alive");
                self.connection_upgrade |= option.eq_ignore_ascii_case(b"upgrade");
            }
        } else if is("upgrade") {
            self.upgrade_protocol |= !value.is_empty();
        }
        Ok(())
    }

    fn note_length(&mut self, value: &[u8], rules: &Rules) -> Result<(), Fault> {
        if self.coding != Coding::None && !rules.lenient {
            return Err(Fault::content_length("Content-Length can't be present with Transfer-Encoding"));
        }
        if value.is_empty() {
            return Err(Fault::content_length("Empty Content-Length"));
        }
        if self.length.is_some() {
            return Err(Fault::new("HPE_UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length"));
        }
        let mut length = 0u64;
        for &byte in value {
            let digit =
                char::from(byte).to_digit(10).ok_or(Fault::content_length("Invalid character in Content-Length"))?;
            length = (length.checked_mul(10).and_then(|tens| tens.checked_add(digit.into())))
                .ok_or(Fault::content_length("Content-Length overflow"))?;
        }
        self.length = Some(length);
        Ok(())
    }

    fn note_codings(&mut self, value: &[u8], rules: &Rules) -> Result<(), Fault> {
        if self.length.is_some() && !rules.lenient {
            return Err(Fault::transfer_encoding("Transfer-Encoding can't be present with Content-Length"));
        }
        if value.is_empty() {
            return Err(Fault::transfer_encoding("Empty Transfer-Encoding"));
        }
        for coding in list_items(value) {
            if self.coding == Coding::Chunked && rules.side == Side::Requests && !rules.lenient {
                return Err(Fault::transfer_encoding("Invalid `Transfer-Encoding` header value"));
            }
            self.coding = if coding.eq_ignore_ascii_case(b"chunked") { Coding::Chunked } else { Coding::Other };
        }
        Ok(())
    }

    /// Whether the version and the `Connection` header allow another message.
    pub(super) fn persists(&self, (major, minor): (u8, u8)) -> bool {
        if major > 0 && minor > 0 { !self.close } else { self.keep_alive }
    }

    pub(super) fn asks_upgrade(&self) -> bool {
        self.connection_upgrade && self.upgrade_protocol
    }
}
