//! The character classes and list syntax of RFC 9110.

use super::fault::Fault;

const TOKEN_BYTES: [bool; 256] = {
    let punctuation = b"!#$%&'*+-.^_`|~";
    let mut table = [false; 256];
    let mut index = 0;
    while index < table.len() {
        table[index] = (index as u8).is_ascii_alphanumeric();
        index += 1;
    }
    index = 0;
    while index < punctuation.len() {
        table[punctuation[index] as usize] = true;
        index += 1;
    }
    table
};

/// Whether `byte` may stand in a method or a field name.
pub fn is_token_byte(byte: u8) -> bool {
    TOKEN_BYTES[usize::from(byte)]
}

/// Whether `byte` may stand in a field value or a reason phrase.
pub fn is_field_byte(byte: u8) -> bool {
    byte == b'\t' || (byte >= b' ' && byte != 0x7f)
}

/// The same, where control bytes are put up with.
pub fn is_relaxed_field_byte(byte: u8) -> bool {
    !matches!(byte, 0 | b'\r' | b'\n')
}

pub(super) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// The items of a comma-separated value, without the blanks around them.
pub(super) fn list_items(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    value.split(|&byte| byte == b',').map(<[u8]>::trim_ascii)
}

/// Whether `value` holds `word` in any case, with no letter, digit or underscore touching it.
pub fn mentions(value: &[u8], word: &str) -> bool {
    let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    value.windows(word.len()).enumerate().any(|(start, candidate)| {
        candidate.eq_ignore_ascii_case(word.as_bytes())
            && !value[..start].last().is_some_and(is_word_byte)
            && !value.get(start + word.len()).is_some_and(is_word_byte)
    })
}

/// Takes the longest prefix of `input` whose bytes all pass `test`.
pub(super) fn take_while<'a>(input: &mut &'a [u8], test: impl Fn(u8) -> bool) -> &'a [u8] {
    let length = input.iter().position(|&byte| !test(byte)).unwrap_or(input.len());
    let (run, rest) = input.split_at(length);
    *input = rest;
    run
}

/// Counts the bytes of a head that are kept, which is what `maxHeaderSize` limits.
#[derive(Debug)]
pub(super) struct Budget {
    left: usize,
}

impl Budget {
    pub(super) fn new(limit: usize) -> Self {
        Self { left: limit }
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), Fault> {
        if bytes > 0 && bytes >= self.left {
            return Err(Fault::HEADER_OVERFLOW);
        }
        self.left -= bytes;
        Ok(())
    }
}
