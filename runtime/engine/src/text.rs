//! Searching and building engine strings in linear time.

use std::ops::Range;

use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{JsResult, JsString};

use crate::memory::note_allocation;
use crate::patch::range_error;

/// V8's limit.
const MAX_STRING_LENGTH: usize = (1 << 29) - 24;

/// A shorter piece is copied, so that it does not keep a long string alive.
const SHORTEST_SLICE: usize = 32;

pub(crate) fn check_length(length: usize) -> JsResult<()> {
    if length > MAX_STRING_LENGTH { Err(range_error("Invalid string length")) } else { Ok(()) }
}

/// A view of part of `text`, which must contain `range`.
pub(crate) fn part(text: JsStr<'_>, range: Range<usize>) -> JsStr<'_> {
    match text.variant() {
        JsStrVariant::Latin1(units) => JsStr::latin1(&units[range]),
        JsStrVariant::Utf16(units) => JsStr::utf16(&units[range]),
    }
}

/// Part of `text`, which must contain `range`.
pub fn substring(text: &JsString, range: Range<usize>) -> JsString {
    if range.len() < SHORTEST_SLICE { part(text.as_str(), range).into() } else { text.slice(range.start, range.end) }
}

/// The first index of `needle` at or after `from`.
pub(crate) fn find(haystack: JsStr<'_>, needle: JsStr<'_>, from: usize) -> Option<usize> {
    let found = match (haystack.variant(), needle.variant()) {
        (JsStrVariant::Latin1(haystack), JsStrVariant::Latin1(needle)) => {
            memchr::memmem::find(haystack.get(from..)?, needle)
        }
        (JsStrVariant::Latin1(haystack), JsStrVariant::Utf16(needle)) => {
            let needle: Vec<u8> = needle.iter().map(|&unit| u8::try_from(unit).ok()).collect::<Option<_>>()?;
            memchr::memmem::find(haystack.get(from..)?, &needle)
        }
        (JsStrVariant::Utf16(haystack), _) => {
            let haystack = haystack.get(from..)?;
            let needle: smallvec::SmallVec<[u16; 32]> = needle.iter().collect();
            let Some(&first) = needle.first() else { return Some(from) };
            haystack.windows(needle.len()).position(|window| window[0] == first && *window == *needle)
        }
    };
    found.map(|index| index + from)
}

/// A string under construction, which stays one byte a character for as long as it can.
pub(crate) enum TextBuilder {
    Latin1(Vec<u8>),
    Utf16(Vec<u16>),
}

impl TextBuilder {
    pub(crate) fn new() -> Self {
        Self::Latin1(Vec::new())
    }

    pub(crate) fn len(&self) -> usize {
        self.as_str().len()
    }

    pub(crate) fn as_str(&self) -> JsStr<'_> {
        match self {
            Self::Latin1(units) => JsStr::latin1(units),
            Self::Utf16(units) => JsStr::utf16(units),
        }
    }

    pub(crate) fn push(&mut self, text: JsStr<'_>) {
        match (&mut *self, text.variant()) {
            (Self::Latin1(units), JsStrVariant::Latin1(more)) => units.extend_from_slice(more),
            (Self::Utf16(units), JsStrVariant::Utf16(more)) => units.extend_from_slice(more),
            (Self::Utf16(units), JsStrVariant::Latin1(more)) => units.extend(more.iter().map(|&unit| u16::from(unit))),
            (Self::Latin1(units), JsStrVariant::Utf16(more)) if more.iter().all(|&unit| unit <= 0xff) => {
                units.extend(more.iter().map(|&unit| unit as u8));
            }
            (Self::Latin1(units), JsStrVariant::Utf16(more)) => {
                *self = Self::Utf16(units.iter().map(|&unit| u16::from(unit)).chain(more.iter().copied()).collect());
            }
        }
    }

    /// Appends `text` unless the result would be too long for a string.
    pub(crate) fn try_push(&mut self, text: JsStr<'_>) -> JsResult<()> {
        check_length(self.len() + text.len())?;
        self.push(text);
        Ok(())
    }

    pub(crate) fn push_ascii(&mut self, text: &str) {
        self.push(JsStr::latin1(text.as_bytes()));
    }

    pub(crate) fn finish(self) -> JsString {
        note_allocation(self.len());
        self.as_str().into()
    }
}
