//! One compiled text, in the form that was written and the form that Boa ran.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use oxc_span::Span;
use rustc_hash::FxHashMap;

use super::edits::{Edits, OffsetMap};

/// The name of code made from a string.
pub(crate) const ANONYMOUS: &str = "<anonymous>";

/// Where a text comes from.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    /// The file name or URL that stacks show.
    pub name: &'a str,
    /// Added to every reported line.
    pub line_offset: i32,
    /// Added to columns on the first line.
    pub column_offset: i32,
}

impl<'a> Origin<'a> {
    /// The start of the file `name`.
    pub fn named(name: &'a str) -> Self {
        Self { name, line_offset: 0, column_offset: 0 }
    }

    pub(crate) fn is_user_code(self) -> bool {
        !self.name.starts_with("node:")
    }
}

pub(crate) fn is_identifier_part(character: char) -> bool {
    oxc_syntax::identifier::is_identifier_part(character)
}

/// Blank text that is as wide as these UTF-16 units.
pub(crate) fn indentation(units: impl Iterator<Item = u16>) -> String {
    units.map(|unit| if unit == u16::from(b'\t') { '\t' } else { ' ' }).collect()
}

/// A function's extent, with the name for its stack frames if that is more than the function's own name.
pub(crate) struct FunctionLabel {
    pub(crate) span: Span,
    pub(crate) label: Option<Box<str>>,
}

/// A point of the generated text as Boa counts: lines and columns of code points from 1, and UTF-16 units from 0.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) unit: usize,
}

/// A character beyond ASCII.
#[derive(Clone, Copy, Default)]
struct Wide {
    /// The offset after it.
    end: u32,
    /// How many more bytes than UTF-16 units, and than code points, there are up to there.
    over_units: u32,
    over_points: u32,
}

/// A text with its lines, found on first use.
struct Lines {
    text: Box<str>,
    is_ascii: bool,
    starts: OnceCell<Vec<u32>>,
    wide: OnceCell<Vec<Wide>>,
}

impl Lines {
    fn new(text: Box<str>) -> Self {
        Self { is_ascii: text.is_ascii(), text, starts: OnceCell::new(), wide: OnceCell::new() }
    }

    fn starts(&self) -> &[u32] {
        self.starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr3_iter(b'\n', b'\r', 0xe2, bytes).filter_map(|at| match bytes[at..] {
                [b'\r', b'\n', ..] => None,
                [b'\n' | b'\r', ..] => Some(at as u32 + 1),
                [0xe2, 0x80, 0xa8 | 0xa9, ..] => Some(at as u32 + 3),
                _ => None,
            });
            std::iter::once(0).chain(breaks).collect()
        })
    }

    /// The index and start of the line that holds `offset`.
    fn line_at(&self, offset: u32) -> (usize, usize) {
        let index = self.starts().partition_point(|&start| start <= offset) - 1;
        (index, self.starts()[index] as usize)
    }

    /// The last character beyond ASCII that `is_passed`.
    fn last_wide(&self, is_passed: impl Fn(&Wide) -> bool) -> Wide {
        let wide = self.wide.get_or_init(|| {
            let text = if self.is_ascii { "" } else { &self.text };
            let characters = text.char_indices().filter(|(_, character)| !character.is_ascii());
            Vec::from_iter(characters.scan(Wide::default(), |last, (offset, character)| {
                last.end = (offset + character.len_utf8()) as u32;
                last.over_units += (character.len_utf8() - character.len_utf16()) as u32;
                last.over_points += character.len_utf8() as u32 - 1;
                Some(*last)
            }))
        });
        wide[..wide.partition_point(is_passed)].last().copied().unwrap_or_default()
    }

    fn offset_of_unit(&self, unit: usize) -> u32 {
        unit as u32 + self.last_wide(|wide| wide.end - wide.over_units <= unit as u32).over_units
    }

    fn utf16_length(&self, start: usize, end: usize) -> usize {
        let text = self.text.get(start..end).unwrap_or_default();
        if self.is_ascii { text.len() } else { text.encode_utf16().count() }
    }
}

pub(crate) struct Source {
    /// Unique on this thread. Rewritten code refers to its source by it.
    pub(crate) id: u32,
    pub(crate) name: Rc<str>,
    pub(crate) is_user_code: bool,
    pub(crate) is_module: bool,
    /// Whether it is a module, or a script that is strict from its top.
    pub(crate) is_strict_throughout: bool,
    /// Whether it is one function of a larger text, which has the same name.
    pub(crate) is_deferred: bool,
    /// The head of the function that the text is the body of, if it is one.
    pub(crate) wrapper: Option<Box<str>>,
    /// In order of their starts.
    pub(crate) functions: Vec<FunctionLabel>,
    /// Its `for await` statements, in the same order.
    pub(crate) awaiting_loops: Vec<Span>,
    /// Only on a thread that is sampled.
    pub(crate) statements: Option<crate::sampling::Statements>,
    /// The tables of its large scopes.
    pub(crate) layouts: Vec<Rc<crate::rewrite::Layout>>,
    /// In order of their starts.
    pub(crate) stubs: Vec<super::Stub>,
    /// Error messages worked out so far, by generated offset and Boa's message.
    pub(crate) explanations: RefCell<FxHashMap<(Option<u32>, String), crate::errors::Explanation>>,
    line_offset: i32,
    column_offset: i32,
    original: Lines,
    generated: Lines,
    map: OffsetMap,
    positions: RefCell<FxHashMap<(u32, u32), (u32, u32)>>,
}

impl Source {
    pub(crate) fn new(id: u32, text: &str, origin: Origin<'_>, (generated, map): (String, OffsetMap)) -> Self {
        Self {
            id,
            name: origin.name.into(),
            is_user_code: origin.is_user_code(),
            is_module: false,
            is_strict_throughout: false,
            is_deferred: false,
            wrapper: None,
            functions: Vec::new(),
            awaiting_loops: Vec::new(),
            statements: None,
            layouts: Vec::new(),
            stubs: Vec::new(),
            explanations: RefCell::default(),
            line_offset: origin.line_offset,
            column_offset: origin.column_offset,
            original: Lines::new(text.into()),
            generated: Lines::new(generated.into()),
            map,
            positions: RefCell::default(),
        }
    }

    /// A record of text that will not run, for showing what is wrong with it.
    pub(crate) fn unedited(text: &str, origin: Origin<'_>) -> Self {
        Self::new(0, text, origin, Edits::default().apply(text, "", ""))
    }

    pub(crate) fn original(&self) -> &str {
        &self.original.text
    }

    pub(crate) fn generated(&self) -> &str {
        &self.generated.text
    }

    pub(crate) fn to_original(&self, generated: u32) -> u32 {
        self.map.original(generated)
    }

    /// The bytes of the generated text that are these of its UTF-16 units.
    pub(crate) fn generated_span(&self, units: Range<usize>) -> Span {
        Span::new(self.generated.offset_of_unit(units.start), self.generated.offset_of_unit(units.end))
    }

    pub(crate) fn place_of(&self, generated: u32) -> Place {
        let (index, start) = self.generated.line_at(generated);
        let [before, here] = [start as u32, generated].map(|at| self.generated.last_wide(|wide| wide.end <= at));
        let column = generated - start as u32 - (here.over_points - before.over_points) + 1;
        Place { line: index as u32 + 1, column, unit: (generated - here.over_units) as usize }
    }

    /// What was written for a stretch of the generated text.
    pub(crate) fn original_of(&self, generated: Span) -> &str {
        let range = self.to_original(generated.start) as usize..self.to_original(generated.end) as usize;
        self.original().get(range).unwrap_or_default()
    }

    /// The generated offset of one of Boa's positions, whose columns count code points.
    pub(crate) fn generated_offset(&self, line: u32, column: u32) -> u32 {
        let start = self.generated.starts().get(line.saturating_sub(1) as usize).copied().unwrap_or(0);
        let column = column.saturating_sub(1);
        if self.generated.is_ascii {
            return start + column;
        }
        let rest = &self.generated()[start as usize..];
        start + rest.char_indices().nth(column as usize).map_or(rest.len(), |(offset, _)| offset) as u32
    }

    /// The line and column that users see for one of Boa's positions.
    pub(crate) fn position(&self, line: u32, column: u32) -> (u32, u32) {
        *self.positions.borrow_mut().entry((line, column)).or_insert_with(|| {
            let generated = self.generated_offset(line, column);
            self.line_and_column(self.awaiting_loop(generated).unwrap_or_else(|| self.shown_offset(generated)))
        })
    }

    /// A `for await` has no position, so a function that is in one appears to stand at its own opening brace.
    fn awaiting_loop(&self, generated: u32) -> Option<u32> {
        self.generated().get(generated as usize..).filter(|rest| rest.starts_with('{'))?;
        let function = self.function_at(self.to_original(generated))?.span;
        self.awaiting_loops_of(Some(function)).next().map(|statement| statement.start)
    }

    /// The start of the innermost `for await` around an original offset, within its function.
    pub(crate) fn awaiting_loop_around(&self, offset: u32) -> Option<u32> {
        let around = |statement: &Span| (statement.start..statement.end).contains(&offset);
        let function = self.function_at(offset.saturating_sub(1)).map(|function| function.span);
        self.awaiting_loops_of(function).filter(around).last().map(|statement| statement.start)
    }

    fn awaiting_loops_of(&self, function: Option<Span>) -> impl Iterator<Item = Span> {
        let is_its_own = move |statement: &Span| self.function_at(statement.start).map(|it| it.span) == function;
        self.awaiting_loops.iter().copied().filter(is_its_own)
    }

    /// The original offset at which V8 would report an operation. Boa places a call at its parenthesis, V8 at the name.
    pub(crate) fn shown_offset(&self, generated: u32) -> u32 {
        if let Some(shown) = self.map.shown(generated) {
            return shown;
        }
        let offset = self.to_original(generated);
        match self.original().split_at_checked(offset as usize) {
            Some((before, after)) if after.starts_with('(') => before.trim_end_matches(is_identifier_part).len() as u32,
            _ => offset,
        }
    }

    /// The line and column of an original offset, both counted from 1.
    pub(crate) fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let (index, start) = self.original.line_at(offset);
        let column = self.original.utf16_length(start, offset as usize) as u32 + 1;
        let column_offset = if index == 0 { self.column_offset } else { 0 };
        ((index as u32 + 1).saturating_add_signed(self.line_offset), column.saturating_add_signed(column_offset))
    }

    /// Where a part of the text starts that is to be compiled by itself.
    pub(crate) fn origin_at(&self, offset: u32) -> Origin<'_> {
        let (line, column) = self.line_and_column(offset);
        Origin { name: &self.name, line_offset: line as i32 - 1, column_offset: column as i32 - 1 }
    }

    /// The reverse of `line_and_column`.
    pub(crate) fn offset_of(&self, line: u32, column: u32) -> Option<u32> {
        let index = line.checked_add_signed(self.line_offset.saturating_neg())?.checked_sub(1)?;
        let column = column.checked_add_signed(if index == 0 { self.column_offset.saturating_neg() } else { 0 })?;
        let start = *self.original.starts().get(index as usize)?;
        let mut units = 0;
        let (offset, _) = self.original()[start as usize..].char_indices().find(|(_, character)| {
            units += character.len_utf16() as u32;
            units >= column
        })?;
        Some(start + offset as u32)
    }

    /// The innermost function around an original offset.
    pub(crate) fn function_at(&self, offset: u32) -> Option<&FunctionLabel> {
        let started = self.functions.partition_point(|function| function.span.start <= offset);
        self.functions[..started].iter().rev().find(|function| offset < function.span.end)
    }

    /// The line that holds an original offset: the part before the offset, and all of it.
    pub(crate) fn line_around(&self, offset: u32) -> (&str, &str) {
        let (_, start) = self.original.line_at(offset);
        let line = self.original()[start..].split(['\n', '\r', '\u{2028}', '\u{2029}']).next().unwrap_or_default();
        (line.get(..offset as usize - start).unwrap_or(line), line)
    }

    /// The file and line, the line's text, and carets under `span`: three lines, as Node prints them.
    pub(crate) fn frame(&self, span: Span) -> String {
        let (before, line) = self.line_around(span.start);
        let indent = indentation(before.encode_utf16());
        let marked = &line[before.len()..];
        let width = marked.get(..span.size() as usize).unwrap_or(marked).encode_utf16().count();
        let number = self.line_and_column(span.start).0;
        format!("{}:{number}\n{line}\n{indent}{}\n", self.name, "^".repeat(width))
    }
}
