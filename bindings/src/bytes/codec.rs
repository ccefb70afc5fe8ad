//! Text to bytes and back, as leniently as `Buffer` does it.

use std::borrow::Cow;

use base64_simd::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{Context, JsResult, JsString};
use encoding_rs::mem;
use minode_host::errors;
use minode_host::errors::{Failure, OrThrow, Outcome};

use super::Encoding;

/// The longest string that Node makes, in code units.
pub(crate) const MAX_STRING_LENGTH: usize = 0x1fff_ffe8;

/// The bytes of `text` in `encoding`. They are borrowed where the string already holds them.
pub(crate) fn encode(text: &JsString, encoding: Encoding) -> Cow<'_, [u8]> {
    match encoding {
        Encoding::Utf8 => encode_utf8(text),
        Encoding::Latin1 | Encoding::Ascii => narrow(text, |unit| unit as u8),
        Encoding::Utf16Le => text.iter().flat_map(u16::to_le_bytes).collect(),
        Encoding::Base64 | Encoding::Base64Url => parse_base64(&digits_of(text)).into(),
        Encoding::Hex => parse_hex(&digits_of(text)).into(),
    }
}

/// How many bytes `text` takes in `encoding`. Like Node, this assumes that base64 and hex are well formed.
pub(crate) fn byte_length(text: &JsString, encoding: Encoding) -> usize {
    match encoding {
        Encoding::Utf8 => match text.variant() {
            JsStrVariant::Latin1(bytes) => bytes.len() + bytes.iter().filter(|byte| !byte.is_ascii()).count(),
            JsStrVariant::Utf16(units) => char::decode_utf16(units.iter().copied())
                .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER).len_utf8())
                .sum(),
        },
        Encoding::Latin1 | Encoding::Ascii => text.len(),
        Encoding::Utf16Le => text.len() * 2,
        Encoding::Base64 | Encoding::Base64Url => {
            let is_padding = |index: &usize| text.code_unit_at(*index) == Some(b'='.into());
            let padding = (0..text.len()).rev().take(2).take_while(is_padding).count();
            (text.len() - padding) * 3 / 4
        }
        Encoding::Hex => text.len() / 2,
    }
}

/// The longest start of `encoded` that fits in `room` bytes without splitting a character.
pub(crate) fn whole_characters(encoded: &[u8], encoding: Encoding, room: usize) -> &[u8] {
    if encoded.len() <= room {
        return encoded;
    }
    let end = match encoding {
        Encoding::Utf8 => (0..=room).rfind(|&index| !is_continuation(encoded[index])).unwrap_or(0),
        Encoding::Utf16Le => room & !1,
        _ => room,
    };
    &encoded[..end]
}

/// Whether `byte` is one of those that follow the first of a UTF-8 sequence.
pub(super) fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// The text that `bytes` hold in `encoding`.
pub(crate) fn decode(bytes: &[u8], encoding: Encoding, context: &mut Context) -> JsResult<JsString> {
    try_decode(bytes, encoding).or_throw(context)
}

pub(super) fn try_decode(bytes: &[u8], encoding: Encoding) -> Outcome<JsString> {
    let length_at_most = match encoding {
        Encoding::Utf8 | Encoding::Latin1 | Encoding::Ascii => bytes.len(),
        Encoding::Utf16Le => bytes.len() / 2,
        Encoding::Base64 | Encoding::Base64Url => bytes.len().div_ceil(3) * 4,
        Encoding::Hex => bytes.len() * 2,
    };
    if length_at_most > MAX_STRING_LENGTH {
        return Err(string_too_long());
    }
    Ok(match encoding {
        Encoding::Utf8 | Encoding::Ascii if bytes.is_ascii() => latin1(bytes),
        Encoding::Utf8 => {
            let mut units = vec![0; bytes.len() + 1];
            let count = mem::convert_utf8_to_utf16(bytes, &mut units);
            compact_string(&units[..count])
        }
        Encoding::Latin1 => latin1(bytes),
        Encoding::Ascii => latin1(&bytes.iter().map(|byte| byte & 0x7f).collect::<Vec<_>>()),
        Encoding::Utf16Le => {
            let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
            JsString::from(&units[..])
        }
        Encoding::Base64 => latin1(&STANDARD.encode_type::<Vec<u8>>(bytes)),
        Encoding::Base64Url => latin1(&URL_SAFE_NO_PAD.encode_type::<Vec<u8>>(bytes)),
        Encoding::Hex => latin1(&hex_simd::encode_type::<Vec<u8>>(bytes, hex_simd::AsciiCase::Lower)),
    })
}

/// A string of `units` that takes one byte for each where they all fit in one.
pub(crate) fn compact_string(units: &[u16]) -> JsString {
    if !mem::is_utf16_latin1(units) {
        return JsString::from(units);
    }
    let mut bytes = vec![0; units.len()];
    mem::convert_utf16_to_latin1_lossy(units, &mut bytes);
    latin1(&bytes)
}

/// `ERR_STRING_TOO_LONG`.
pub(crate) fn string_too_long() -> Failure {
    errors::ERR_STRING_TOO_LONG.with([&format_args!("{MAX_STRING_LENGTH:#x}")])
}

fn latin1(bytes: &[u8]) -> JsString {
    JsString::from(JsStr::latin1(bytes))
}

fn encode_utf8(text: &JsString) -> Cow<'_, [u8]> {
    let (mut encoded, count);
    match text.variant() {
        JsStrVariant::Latin1(bytes) if bytes.is_ascii() => return bytes.into(),
        JsStrVariant::Latin1(bytes) => {
            encoded = vec![0; bytes.len() * 2];
            count = mem::convert_latin1_to_utf8(bytes, &mut encoded);
        }
        JsStrVariant::Utf16(units) => {
            encoded = vec![0; units.len() * 3];
            count = mem::convert_utf16_to_utf8(units, &mut encoded);
        }
    }
    encoded.truncate(count);
    encoded.into()
}

/// A character beyond Latin-1 must not pass for the digit in its low byte.
fn digits_of(text: &JsString) -> Cow<'_, [u8]> {
    narrow(text, |unit| u8::try_from(unit).unwrap_or(u8::MAX))
}

fn narrow(text: &JsString, to_byte: impl Fn(u16) -> u8) -> Cow<'_, [u8]> {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => bytes.into(),
        JsStrVariant::Utf16(units) => units.iter().copied().map(to_byte).collect(),
    }
}

/// Takes either alphabet, skips anything else, and stops at the first `=`.
fn parse_base64(text: &[u8]) -> Vec<u8> {
    let text = &text[..memchr::memchr(b'=', text).unwrap_or(text.len())];
    STANDARD_NO_PAD.decode_to_vec(text).unwrap_or_else(|_| {
        let mut digits: Vec<u8> = text.iter().filter_map(|&byte| standard_base64_digit(byte)).collect();
        if digits.len() % 4 == 1 {
            digits.pop();
        }
        base64_simd::forgiving_decode_to_vec(&digits).unwrap_or_default()
    })
}

fn standard_base64_digit(byte: u8) -> Option<u8> {
    match byte {
        b'-' | b'+' => Some(b'+'),
        b'_' | b'/' => Some(b'/'),
        _ => byte.is_ascii_alphanumeric().then_some(byte),
    }
}

/// Stops at the first pair that is not two digits.
fn parse_hex(text: &[u8]) -> Vec<u8> {
    hex_simd::decode_to_vec(text).unwrap_or_else(|_| {
        let digits = text.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
        hex_simd::decode_to_vec(&text[..digits & !1]).unwrap_or_default()
    })
}
