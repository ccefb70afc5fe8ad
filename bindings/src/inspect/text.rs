//! Quoting, measuring and cleaning text.

use std::borrow::Cow;
use std::fmt::Write;

use boa_engine::string::{CodePoint, JsStr};
use unicode_width::UnicodeWidthChar;

/// The length that JavaScript would report.
pub(crate) fn js_length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// `text` as a literal, in the first kind of quotes that it does not contain.
pub(crate) fn quote(text: JsStr<'_>) -> String {
    let has_placeholder = || text.index_of(JsStr::latin1(b"${"), 0).is_some();
    let mark = match () {
        () if !text.contains(b'\'') => '\'',
        () if !text.contains(b'"') => '"',
        () if !text.contains(b'`') && !has_placeholder() => '`',
        () => '\'',
    };
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push(mark);
    escape_into(&mut literal, text, mark == '\'');
    literal.push(mark);
    literal
}

/// Appends `text` with control characters, backslashes and lone surrogates escaped.
pub(crate) fn escape_into(out: &mut String, text: JsStr<'_>, escape_apostrophes: bool) {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'\'' | b'\\');
    if let Some(bytes) = text.as_latin1().filter(|bytes| bytes.iter().all(is_plain)) {
        return out.extend(str::from_utf8(bytes));
    }
    for point in text.code_points() {
        match point {
            CodePoint::Unicode('\'') if escape_apostrophes => out.push_str("\\'"),
            CodePoint::Unicode('\\') => out.push_str("\\\\"),
            CodePoint::Unicode('\n') => out.push_str("\\n"),
            CodePoint::Unicode('\t') => out.push_str("\\t"),
            CodePoint::Unicode('\r') => out.push_str("\\r"),
            CodePoint::Unicode('\x08') => out.push_str("\\b"),
            CodePoint::Unicode('\x0c') => out.push_str("\\f"),
            CodePoint::Unicode(control) if control.is_control() => _ = write!(out, "\\x{:02X}", u32::from(control)),
            CodePoint::Unicode(other) => out.push(other),
            CodePoint::UnpairedSurrogate(unit) => _ = write!(out, "\\u{unit:x}"),
        }
    }
}

/// Puts `_` between groups of three digits, counting outwards from the decimal point.
pub(crate) fn separate_digits(number: &str) -> String {
    if number.contains(['e', 'N', 'I']) {
        return number.to_owned();
    }
    let point = number.find('.').unwrap_or(number.len());
    let mut out = String::new();
    for (at, digit) in number.char_indices() {
        let starts_group = if at < point { (point - at).is_multiple_of(3) } else { (at - point) % 3 == 1 };
        if starts_group && out.ends_with(|last: char| last.is_ascii_digit()) {
            out.push('_');
        }
        out.push(digit);
    }
    out
}

/// `text` with every line but the first moved right by `columns`.
pub(crate) fn indent_following(text: String, columns: usize) -> String {
    if columns == 0 || !text.contains('\n') {
        return text;
    }
    text.replace('\n', &format!("\n{}", " ".repeat(columns)))
}

/// `... 2 more items`.
pub(crate) fn more(count: u64, noun: &str) -> String {
    format!("... {count} more {noun}{}", if count == 1 { "" } else { "s" })
}

/// The terminal columns that `text` takes.
pub(crate) fn display_width(text: &str) -> usize {
    strip_escapes(text).chars().map(|character| character.width().unwrap_or(0)).sum()
}

/// `text` without ANSI escape sequences.
pub(crate) fn strip_escapes(text: &str) -> Cow<'_, str> {
    const INTRODUCERS: [char; 2] = ['\x1b', '\u{9b}'];
    if !text.contains(INTRODUCERS) {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(INTRODUCERS) {
        let (plain, sequence) = rest.split_at(start);
        out.push_str(plain);
        let body = sequence.strip_prefix(INTRODUCERS).unwrap_or_default();
        rest = after_command(body).or_else(|| after_control(body)).unwrap_or_else(|| {
            out.extend(sequence.chars().next());
            body
        });
    }
    out.push_str(rest);
    Cow::Owned(out)
}

/// What follows an operating-system command such as a hyperlink, which runs up to a string terminator.
fn after_command(body: &str) -> Option<&str> {
    let payload = body.strip_prefix(']')?;
    let end = &payload[payload.find(['\x07', '\x1b', '\u{9c}'])?..];
    end.strip_prefix(['\x07', '\u{9c}']).or_else(|| end.strip_prefix("\x1b\\"))
}

/// What follows a control sequence: openers, numeric parameters and one final character.
fn after_control(body: &str) -> Option<&str> {
    let parameters = body.trim_start_matches(['[', ']', '(', ')', '#', ';', '?']);
    let end = parameters.trim_start_matches(|next: char| next.is_ascii_digit() || next == ';' || next == ':');
    let is_final =
        |last: char| matches!(last, 'A'..='P' | 'R'..='T' | 'Z' | 'c' | 'f'..='n' | 'q'..='u' | 'y' | '<'..='>' | '~');
    end.strip_prefix(is_final).or((end.len() < parameters.len()).then_some(end))
}
