//! Syntax colours for the line being typed, which is mostly not yet valid JavaScript.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

pub const KEYWORDS: [&str; 36] = [
    "async",
    "await",
    "break",
    "case",
    "catch",
    "class",
    "const",
    "continue",
    "debugger",
    "default",
    "delete",
    "do",
    "else",
    "export",
    "extends",
    "finally",
    "for",
    "function",
    "if",
    "import",
    "in",
    "instanceof",
    "let",
    "new",
    "of",
    "return",
    "static",
    "super",
    "switch",
    "this",
    "throw",
    "try",
    "typeof",
    "var",
    "while",
    "yield",
];
pub const LITERALS: [&str; 4] = ["false", "null", "true", "undefined"];

pub fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// The length of the string literal that `text` starts with, or of all of `text` if it is not closed.
fn string_length(text: &str, quote: char) -> usize {
    let mut escaped = false;
    let mut closes = |&(_, letter): &(usize, char)| {
        let closes = letter == quote && !escaped;
        escaped = letter == '\\' && !escaped;
        closes
    };
    text.char_indices().skip(1).find(&mut closes).map_or(text.len(), |(at, _)| at + 1)
}

/// The length and colour of the token that `rest` starts with.
fn token(rest: &str, first: char, after_dot: bool) -> (usize, Option<AnsiColor>) {
    let until = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
    let word = &rest[..rest.find(|letter| !is_name_part(letter)).unwrap_or(rest.len())];
    match first {
        '"' | '\'' | '`' => (string_length(rest, first), Some(AnsiColor::Green)),
        '/' if rest.starts_with("//") => (until("\n"), Some(AnsiColor::BrightBlack)),
        '/' if rest.starts_with("/*") => (until("*/"), Some(AnsiColor::BrightBlack)),
        '0'..='9' => (word.len(), Some(AnsiColor::Yellow)),
        _ if !after_dot && LITERALS.contains(&word) => (word.len(), Some(AnsiColor::Yellow)),
        _ if !after_dot && KEYWORDS.contains(&word) => (word.len(), Some(AnsiColor::Magenta)),
        _ => (word.len().max(first.len_utf8()), None),
    }
}

pub fn paint(line: &str) -> String {
    let (mut painted, mut at) = (String::new(), 0);
    while let Some(first) = line[at..].chars().next() {
        let (length, colour) = token(&line[at..], first, line[..at].ends_with('.'));
        let style = Style::new().fg_color(colour.map(Into::into));
        let _ = write!(painted, "{style}{}{style:#}", &line[at..at + length]);
        at += length;
    }
    painted
}
