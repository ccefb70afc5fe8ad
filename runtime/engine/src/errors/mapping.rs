//! Lets the host show positions in the files that code was generated from, as source maps do.

use std::cell::Cell;
use std::rc::Rc;

/// A place in an original file.
#[derive(Clone, Debug)]
pub struct MappedPosition {
    /// The name to show.
    pub file: Rc<str>,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
    /// The text of that line, if it is known.
    pub source_line: Option<String>,
}

/// Finds the original of a line and column, both counted from 1, in a file of user code.
pub type StackMapper = fn(file: &str, line: u32, column: u32) -> Option<MappedPosition>;

thread_local! {
    static MAPPER: Cell<Option<StackMapper>> = const { Cell::new(None) };
}

/// Sets what maps the text of stacks, and the line that [`crate::error_frame`] shows, on this thread.
///
/// Call sites and [`crate::user_position`] stay unmapped.
pub fn set_stack_mapper(mapper: Option<StackMapper>) {
    MAPPER.set(mapper);
}

pub(super) fn map(file: &str, (line, column): (u32, u32)) -> Option<MappedPosition> {
    MAPPER.get()?(file, line, column)
}

impl MappedPosition {
    /// The file and line, the line's text, and a caret under the column.
    pub(super) fn code_frame(&self) -> Option<String> {
        let line = self.source_line.as_ref()?;
        let before = line.encode_utf16().take(self.column.saturating_sub(1) as usize);
        Some(format!("{}:{}\n{line}\n{}^\n", self.file, self.line, crate::source::indentation(before)))
    }
}
