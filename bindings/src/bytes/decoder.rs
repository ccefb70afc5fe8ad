//! Decodes bytes that arrive in pieces, without splitting a character.

use std::borrow::Cow;

use boa_engine::JsString;
use minode_host::errors::Outcome;
use smallvec::SmallVec;

use super::Encoding;
use super::codec::{is_continuation, try_decode};

/// The state of a `StringDecoder`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Decoder {
    encoding: Encoding,
    held: SmallVec<[u8; 4]>,
}

impl Decoder {
    /// A decoder that holds nothing yet.
    pub(crate) fn new(encoding: Encoding) -> Self {
        Self { encoding, held: SmallVec::new() }
    }

    /// The start of a character whose end has not arrived.
    pub(crate) fn held(&self) -> &[u8] {
        &self.held
    }

    /// How long that character will be, or 0 if there is none.
    pub(crate) fn held_total(&self) -> usize {
        match (self.encoding, self.held.as_slice()) {
            (_, []) => 0,
            (Encoding::Utf8, [first, ..]) => utf8_length(*first),
            (Encoding::Utf16Le, [_]) => 2,
            (Encoding::Utf16Le, _) => 4,
            _ => 3,
        }
    }

    /// The text of all the characters that `chunk` completes.
    pub(crate) fn write(&mut self, chunk: &[u8]) -> Outcome<JsString> {
        let bytes = if self.held.is_empty() { Cow::Borrowed(chunk) } else { [&self.held[..], chunk].concat().into() };
        let (complete, rest) = bytes.split_at(bytes.len() - self.unfinished_len(&bytes));
        self.held = rest.into();
        try_decode(complete, self.encoding)
    }

    /// The text of what is still held. The decoder can then be used afresh.
    pub(crate) fn end(&mut self) -> Outcome<JsString> {
        try_decode(&std::mem::take(&mut self.held), self.encoding)
    }

    fn unfinished_len(&self, bytes: &[u8]) -> usize {
        let is_high_surrogate = |high_byte: u8| high_byte & 0xfc == 0xd8;
        match self.encoding {
            Encoding::Utf8 => {
                let last_start = bytes.iter().rev().take(3).zip(1..).find(|(byte, _)| !is_continuation(**byte));
                last_start.filter(|(first, have)| *have < utf8_length(**first)).map_or(0, |(_, have)| have)
            }
            Encoding::Utf16Le => match *bytes {
                [_, _] if self.held.len() == 1 => 0,
                [_, high, _] if self.held.len() >= 2 && is_high_surrogate(high) => 3,
                _ if bytes.len() % 2 == 1 => 1,
                [.., high] if is_high_surrogate(high) => 2,
                _ => 0,
            },
            Encoding::Base64 | Encoding::Base64Url => bytes.len() % 3,
            Encoding::Latin1 | Encoding::Ascii | Encoding::Hex => 0,
        }
    }
}

fn utf8_length(first: u8) -> usize {
    match first.leading_ones() {
        ones @ 2..=4 => ones as usize,
        _ => 1,
    }
}
