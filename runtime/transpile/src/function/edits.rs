//! Changes to a text that leave every line where it was.

use std::collections::HashMap;

use oxc_sourcemap::{SourceMap, Token};
use oxc_span::Span;

pub(super) struct Edits<'a> {
    text: &'a str,
    /// In the order of the text. Insertions at one place are in the order in which they were made.
    list: Vec<(Span, String)>,
}

fn width(text: &str) -> i32 {
    text.encode_utf16().count() as i32
}

impl<'a> Edits<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, list: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(super) fn replace(&mut self, span: Span, text: impl Into<String>) {
        let line_breaks = "\n".repeat(span.source_text(self.text).matches('\n').count());
        let index = self.list.partition_point(|(other, _)| (other.start, other.end) <= (span.start, span.end));
        self.list.insert(index, (span, text.into() + &line_breaks));
    }

    pub(super) fn insert(&mut self, offset: u32, text: impl Into<String>) {
        self.replace(Span::empty(offset), text);
    }

    /// Inserts ahead of whatever else has been inserted there.
    pub(super) fn prepend(&mut self, offset: u32, text: String) {
        let index = self.list.partition_point(|(other, _)| other.start < offset);
        self.list.insert(index, (Span::empty(offset), text));
    }

    /// A part of the text, with the changes inside it.
    pub(super) fn render(&self, part: Span) -> String {
        let mut result = String::new();
        let mut offset = part.start;
        for (span, text) in self.list.iter().filter(|(span, _)| part.contains_inclusive(*span)) {
            result.extend([Span::new(offset, span.start).source_text(self.text), text]);
            offset = span.end;
        }
        result + Span::new(offset, part.end).source_text(self.text)
    }

    pub(super) fn apply(&self) -> String {
        self.render(Span::new(0, self.text.len() as u32))
    }

    /// Turns a map of the text into a map of the changed text.
    pub(super) fn shift<'m>(&self, map: SourceMap<'m>) -> SourceMap<'m> {
        struct Growth {
            from_column: u32,
            columns: i32,
        }

        let mut by_line: HashMap<u32, Vec<Growth>> = HashMap::new();
        let (mut line, mut offset) = (0, 0);
        for (span, text) in &self.list {
            line += Span::new(offset, span.end).source_text(self.text).matches('\n').count() as u32;
            offset = span.end;
            let lead = self.text[..offset as usize].rsplit('\n').next().unwrap_or_default();
            let columns = width(text) - width(span.source_text(self.text));
            by_line.entry(line).or_default().push(Growth { from_column: width(lead) as u32, columns });
        }
        let mut parts = map.into_parts();
        for token in &mut parts.tokens {
            let (line, column) = (token.get_dst_line(), token.get_dst_col());
            let before = by_line.get(&line).into_iter().flatten().filter(|growth| growth.from_column <= column);
            let column = column.saturating_add_signed(before.map(|growth| growth.columns).sum());
            let (source, name) = (token.get_source_id(), token.get_name_id());
            *token = Token::new(line, column, token.get_src_line(), token.get_src_col(), source, name);
        }
        SourceMap::from_parts(parts)
    }
}
