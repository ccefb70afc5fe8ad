//! Stubs, which stand in for functions until those are first called.
//!
//! Parsing and compiling take most of the time that a package needs to load, and most of its functions never run. A stub
//! takes up the same lines, columns and units as its function, so no other position moves. It mentions the outer variables
//! that the function uses, so Boa lays out the scopes around it as it would have. [`crate::on_demand`] does the rest.

use std::borrow::Cow;
use std::fmt::Write;
use std::iter::repeat_n;

use oxc_span::Span;

use super::{Source, is_identifier_part};
use crate::rewrite::COMPILE;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// A declaration, or an expression without a name.
    Function,
    /// An expression with a name for its own use.
    Named,
    /// An accessor counts as one, and a constructor does not.
    Method,
    Arrow,
}

pub(crate) struct Stub {
    /// From the function's parameters to its closing brace, in the generated text.
    pub(crate) span: Span,
    pub(crate) form: Form,
    /// Whether the function makes itself strict.
    pub(crate) has_directive: bool,
    /// The function's `length`.
    pub(crate) length: usize,
    /// Whether it is an arrow that uses the `this` around it.
    pub(crate) uses_this: bool,
    /// The outer variables that it may use, with commas between.
    pub(crate) names: Box<str>,
}

/// Each word in `text` that begins with `prefix`, wherever it stands.
pub(crate) fn words_after<'t>(prefix: &'t str, text: &'t str) -> impl Iterator<Item = &'t str> {
    memchr::memmem::find_iter(text.as_bytes(), prefix).map(move |start| {
        let rest = &text[start + prefix.len()..];
        &text[start..text.len() - rest.trim_start_matches(is_identifier_part).len()]
    })
}

impl Stub {
    /// The code of the stub with this number, but for its closing brace. It must have a scope, which leads to the outer ones.
    fn code(&self, number: usize) -> String {
        let mut code = String::from("(");
        for index in 0..self.length {
            let _ = write!(code, "{}$_{index}", if index == 0 { "" } else { "," });
        }
        let (arrow, target, rest) = match (self.form, self.uses_this) {
            (Form::Arrow, true) => ("=>", "", "var $_;()=>$_;this;"),
            (Form::Arrow, false) => ("=>", "", "var $_;()=>$_;"),
            _ => ("", ",new.target", ""),
        };
        let directive = if self.has_directive { "'use strict';" } else { "" };
        let _ = write!(code, "){arrow}{{{directive}{COMPILE}({number}{target});{rest}");
        if !self.names.is_empty() {
            let _ = write!(code, "({{{}}})", self.names);
        }
        code
    }
}

impl Source {
    /// The text for Boa to compile.
    pub(crate) fn with_stubs(&self) -> Cow<'_, str> {
        if self.stubs.is_empty() {
            return self.generated().into();
        }
        let mut text = String::with_capacity(self.generated().len());
        self.add_with_stubs(&mut text, Span::new(0, self.generated().len() as u32), 0);
        text.into()
    }

    /// Adds a part of the generated text, with stubs for the outermost functions in it, from the one numbered `first` on.
    pub(crate) fn add_with_stubs(&self, text: &mut String, part: Span, first: usize) {
        let mut copied = part.start;
        let stubs = self.stubs.iter().enumerate().skip(first);
        for (number, stub) in stubs.take_while(|(_, stub)| stub.span.end <= part.end) {
            if stub.span.start >= copied
                && let Some(padded) = self.padded(stub.code(number), stub.span)
            {
                text.push_str(Span::new(copied, stub.span.start).source_text(self.generated()));
                text.push_str(&padded);
                copied = stub.span.end;
            }
        }
        text.push_str(Span::new(copied, part.end).source_text(self.generated()));
    }

    /// `code` and a brace, spread over the room of `span`, if they fit.
    fn padded(&self, mut code: String, span: Span) -> Option<String> {
        let (first, last) = (self.place_of(span.start), self.place_of(span.end - 1));
        let spare = (last.unit - first.unit).checked_sub(code.encode_utf16().count())?;
        let (breaks, indent) = match (last.line - first.line) as usize {
            0 if (last.column - first.column) as usize != code.chars().count() + spare => return None,
            0 => (0, 0),
            breaks => (breaks, last.column as usize - 1),
        };
        code.extend(repeat_n(' ', spare.checked_sub(breaks + indent)?));
        code.extend(repeat_n('\n', breaks).chain(repeat_n(' ', indent)).chain(['}']));
        Some(code)
    }
}
