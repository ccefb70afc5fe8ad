//! Changes to source text, and the map that undoes them.

use std::borrow::Cow;
use std::cmp::Reverse;

use oxc_span::Span;

use super::is_identifier_part;

type Text = Cow<'static, str>;

/// Orders the edits at one offset, so that wrappers nest as the expressions they wrap do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Close { start: Reverse<u32>, layer: Reverse<i32> },
    Between,
    Open { end: Reverse<u32>, layer: i32 },
    Replace,
}

struct Edit {
    span: Span,
    place: Place,
    text: Text,
    /// The original offset at which stacks show the code in `text`.
    shown: u32,
}

/// Edits to one text, in any order. Replaced spans must not overlap or hold other edits.
#[derive(Default)]
pub(crate) struct Edits {
    edits: Vec<Edit>,
    layers: i32,
    /// In order.
    comments: Vec<Span>,
}

impl Edits {
    /// Puts text around `span`, inside any earlier wrapper of the same span.
    pub(crate) fn wrap(&mut self, span: Span, open: impl Into<Text>, close: impl Into<Text>) {
        self.layers += 1;
        self.add_layer(span, self.layers, open.into(), close.into());
    }

    /// Puts text around `span`, outside any earlier wrapper of the same span.
    pub(crate) fn enclose(&mut self, span: Span, open: impl Into<Text>, close: impl Into<Text>) {
        self.layers += 1;
        self.add_layer(span, -self.layers, open.into(), close.into());
    }

    fn add_layer(&mut self, span: Span, layer: i32, open: Text, close: Text) {
        if span.is_empty() {
            return self.insert(span.start, format!("{open}{close}"));
        }
        let place = Place::Open { end: Reverse(span.end), layer };
        self.edits.push(Edit { span: Span::empty(span.start), place, text: open, shown: span.start });
        if !close.is_empty() {
            let place = Place::Close { start: Reverse(span.start), layer: Reverse(layer) };
            self.edits.push(Edit { span: Span::empty(span.end), place, text: close, shown: span.end });
        }
    }

    /// Inserts text after whatever ends at `offset` and before whatever starts there.
    pub(crate) fn insert(&mut self, offset: u32, text: impl Into<Text>) {
        self.edits.push(Edit { span: Span::empty(offset), place: Place::Between, text: text.into(), shown: offset });
    }

    pub(crate) fn replace(&mut self, span: Span, text: impl Into<Text>) {
        self.edits.push(Edit { span, place: Place::Replace, text: text.into(), shown: span.start });
    }

    /// Makes stacks show the text that was added last, which for a wrapper is its end, at `offset`.
    pub(crate) fn show_last_at(&mut self, offset: u32) {
        if let Some(last) = self.edits.last_mut() {
            last.shown = offset;
        }
    }

    /// Leaves out those of these comments that no other edit replaces. Boa takes a hundred instructions to skip a character.
    pub(crate) fn drop_comments(&mut self, comments: impl Iterator<Item = Span>) {
        self.comments = comments.collect();
    }

    pub(crate) fn count(&self) -> usize {
        self.edits.len()
    }

    /// The edited text between `head` and `tail`.
    pub(crate) fn apply(mut self, original: &str, head: &str, tail: &str) -> (String, OffsetMap) {
        self.edits.sort_by(|a, b| (a.span.start, &a.place).cmp(&(b.span.start, &b.place)));
        let mut text = String::with_capacity(head.len() + original.len() + 16 * self.edits.len() + tail.len());
        text.push_str(head);
        let mut splices = Vec::with_capacity(self.edits.len() + 1);
        splices.push(Splice { generated: Span::new(0, text.len() as u32), original: Span::empty(0), shown: 0 });
        let mut comments = self.comments.iter().peekable();
        let mut copy = |mut from: u32, to: u32, text: &mut String, splices: &mut Vec<Splice>| {
            while let Some(&comment) = comments.next_if(|comment| comment.end <= to) {
                if comment.start >= from {
                    text.push_str(Span::new(from, comment.start).source_text(original));
                    let generated = Span::sized(text.len() as u32, 1);
                    text.push(if has_line_break(comment.source_text(original)) { '\n' } else { ' ' });
                    splices.push(Splice { generated, original: comment, shown: comment.start });
                    from = comment.end;
                }
            }
            text.push_str(original.get(from as usize..to as usize).unwrap_or_default());
        };
        let mut copied = 0;
        for edit in &self.edits {
            copy(copied, edit.span.start, &mut text, &mut splices);
            let start = text.len() as u32;
            if text.ends_with(is_identifier_part) && edit.text.starts_with(is_identifier_part) {
                text.push(' ');
            }
            text.push_str(&edit.text);
            splices.push(Splice {
                generated: Span::new(start, text.len() as u32),
                original: edit.span,
                shown: edit.shown,
            });
            copied = copied.max(edit.span.end);
        }
        copy(copied, original.len() as u32, &mut text, &mut splices);
        text.push_str(tail);
        (text, OffsetMap { splices: splices.into(), original_length: original.len() as u32 })
    }
}

fn has_line_break(text: &str) -> bool {
    text.contains('\n') || text.contains(oxc_syntax::line_terminator::is_line_terminator)
}

struct Splice {
    generated: Span,
    original: Span,
    shown: u32,
}

/// Finds the original of an offset in edited text.
pub(crate) struct OffsetMap {
    splices: Box<[Splice]>,
    original_length: u32,
}

impl OffsetMap {
    fn splice_before(&self, generated: u32) -> &Splice {
        &self.splices[self.splices.partition_point(|splice| splice.generated.start <= generated) - 1]
    }

    /// Inserted text stands for the place at which it was inserted.
    pub(crate) fn original(&self, generated: u32) -> u32 {
        let splice = self.splice_before(generated);
        match generated.checked_sub(splice.generated.end) {
            Some(beyond) => (splice.original.end + beyond).min(self.original_length),
            None => splice.original.start,
        }
    }

    /// Where the character at an original offset has gone, unless it was replaced.
    pub(crate) fn generated(&self, original: u32) -> Option<u32> {
        let splice = &self.splices[self.splices.partition_point(|splice| splice.original.start <= original) - 1];
        let generated = splice.generated.end + original.checked_sub(splice.original.end)?;
        // An edit inside a replaced span would hide that span from the search.
        (self.original(generated) == original && self.shown(generated).is_none()).then_some(generated)
    }

    /// Where stacks show an offset that is in inserted text.
    pub(crate) fn shown(&self, generated: u32) -> Option<u32> {
        Some(self.splice_before(generated)).filter(|splice| generated < splice.generated.end).map(|splice| splice.shown)
    }
}
