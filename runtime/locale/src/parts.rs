//! Formatted text, in the pieces that `formatToParts` gives.

use std::fmt;

use icu_pattern::{PatternItem, SinglePlaceholderPattern};
use writeable::PartsWrite;

pub(crate) const LITERAL: &str = "literal";

/// A piece of formatted text.
#[derive(Clone)]
pub struct Part {
    /// What it is, such as `month` or `literal`.
    pub kind: &'static str,
    /// What it says.
    pub text: String,
}

/// Formatted text. No piece is empty, and neighbours are of different kinds.
#[derive(Clone, Default)]
pub struct Parts(pub Vec<Part>);

impl Parts {
    /// The whole text.
    pub fn text(&self) -> String {
        self.0.iter().map(|part| part.text.as_str()).collect()
    }

    pub(crate) fn of(kind: &'static str, text: &str) -> Self {
        let mut parts = Self::default();
        parts.push(kind, text);
        parts
    }

    /// What ICU4X writes, split by those of its marks that are of `category`.
    pub(crate) fn written(category: &'static str, write: impl FnOnce(&mut Sink) -> fmt::Result) -> Self {
        let mut sink = Sink { parts: Self::default(), category, kind: LITERAL };
        write(&mut sink).expect("the sink never fails");
        sink.parts
    }

    pub(crate) fn push(&mut self, kind: &'static str, text: &str) {
        match self.0.last_mut() {
            Some(last) if last.kind == kind => last.text.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push(Part { kind, text: text.to_owned() }),
        }
    }

    /// Like `push`, except that the spaces and marks of direction around `text` are literals.
    pub(crate) fn push_word(&mut self, kind: &'static str, text: &str) {
        let is_padding = |character: char| character.is_whitespace() || "\u{61c}\u{200e}\u{200f}".contains(character);
        let rest = text.trim_start_matches(is_padding);
        let word = rest.trim_end_matches(is_padding);
        self.push(LITERAL, &text[..text.len() - rest.len()]);
        self.push(kind, word);
        self.push(LITERAL, &rest[word.len()..]);
    }

    pub(crate) fn append(&mut self, more: &Self) {
        more.0.iter().for_each(|part| self.push(part.kind, &part.text));
    }

    /// These parts in the place that `pattern` leaves, whose own words are of `kind`.
    pub(crate) fn inside(&self, pattern: &SinglePlaceholderPattern, kind: &'static str) -> Self {
        let mut whole = Self::default();
        for item in pattern.iter() {
            match item {
                PatternItem::Literal(text) => whole.push_word(kind, text),
                PatternItem::Placeholder(_) => whole.append(self),
            }
        }
        whole
    }
}

pub(crate) struct Sink {
    parts: Parts,
    category: &'static str,
    kind: &'static str,
}

impl fmt::Write for Sink {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.parts.push(self.kind, text);
        Ok(())
    }
}

impl PartsWrite for Sink {
    type SubPartsWrite = Self;

    fn with_part(&mut self, part: writeable::Part, mut write: impl FnMut(&mut Self) -> fmt::Result) -> fmt::Result {
        let outer = self.kind;
        if part.category == self.category {
            self.kind = part.value;
        }
        let written = write(self);
        self.kind = outer;
        written
    }
}
