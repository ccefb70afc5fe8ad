//! Arranging finished entries on lines.

use std::borrow::Cow;

use super::options::{Compact, Options};
use super::text::{display_width, js_length, strip_escapes};

/// An object whose entries are already text.
pub(super) struct Block {
    /// What stands before the braces, such as `[Function: f]` or a stack.
    pub(super) heading: String,
    /// The opening brace with the type name before it.
    pub(super) open: Cow<'static, str>,
    pub(super) close: char,
    pub(super) entries: Vec<String>,
}

/// How the entries of a list may be set in columns.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    /// Numbers are aligned to the right.
    pub(super) numeric: bool,
    /// The last entry is not an element, and keeps a line to itself.
    pub(super) has_trailer: bool,
}

/// Lists this short are never set in columns.
pub(super) const SHORT_LIST: usize = 6;
/// A comma and a space.
const GAP: usize = 2;

impl Block {
    /// The final text. `height` is how many levels lie between this block and the last one opened inside it.
    pub(super) fn render(
        mut self,
        indent: usize,
        height: usize,
        columns: Option<Columns>,
        options: &Options,
    ) -> String {
        let Compact::Levels(levels) = options.compact else { return self.hanging(indent, options) };
        if levels >= 1.0 {
            let count = self.entries.len();
            if let Some(rows) = columns.and_then(|columns| rows(&self.entries, columns, indent, levels, options)) {
                self.entries = rows;
            }
            // Room is left for the key and punctuation around the block.
            let used = count + indent + js_length(&self.open) + js_length(&self.heading) + 10;
            let may_join = (height as f64) < levels && count == self.entries.len();
            if may_join && self.fits(used, options) && !self.entries.iter().any(|entry| entry.contains('\n')) {
                return self.join(" ", ", ", " ");
            }
        }
        let inner = format!(",\n{}", " ".repeat(indent + 2));
        self.join(&inner[1..], &inner, &inner[1..inner.len() - 2])
    }

    fn join(&self, before: &str, between: &str, after: &str) -> String {
        let size: usize = self.entries.iter().map(|entry| entry.len() + between.len()).sum();
        let mut out = String::with_capacity(size + self.heading.len() + self.open.len() + after.len() + 4);
        if !self.heading.is_empty() {
            out.push_str(&self.heading);
            out.push(' ');
        }
        out.push_str(&self.open);
        out.push_str(before);
        for (index, entry) in self.entries.iter().enumerate() {
            if index > 0 {
                out.push_str(between);
            }
            out.push_str(entry);
        }
        out.push_str(after);
        out.push(self.close);
        out
    }

    /// The layout of `compact: true`, where the heading goes inside the braces.
    fn hanging(mut self, indent: usize, options: &Options) -> String {
        let fits = self.fits(0, options);
        let heading = std::mem::take(&mut self.heading);
        if !heading.is_empty() {
            self.open = format!("{} {heading}", self.open).into();
        }
        if fits {
            return self.join(" ", ", ", " ");
        }
        let between = format!(",\n{}", " ".repeat(indent + 2));
        self.join(if self.open.len() == 1 { " " } else { &between[1..] }, &between, " ")
    }

    fn fits(&self, used: usize, options: &Options) -> bool {
        let mut total = used + self.entries.len();
        if (total + self.entries.len()) as f64 > options.break_length {
            return false;
        }
        for entry in &self.entries {
            total += visible_length(entry, options);
            if total as f64 > options.break_length {
                return false;
            }
        }
        !self.heading.contains('\n')
    }
}

/// The length of `text`, not counting colours.
pub(super) fn visible_length(text: &str, options: &Options) -> usize {
    if options.colors { js_length(&strip_escapes(text)) } else { js_length(text) }
}

/// Sets many short entries of similar width in a roughly square table.
fn rows(entries: &[String], columns: Columns, indent: usize, levels: f64, options: &Options) -> Option<Vec<String>> {
    let (cells, trailer) = entries.split_at(entries.len() - usize::from(columns.has_trailer));
    let widths: Vec<usize> = cells.iter().map(|cell| display_width(cell)).collect();
    let per_row = column_count(&widths, entries.len(), indent, levels, options.break_length)?;
    let widest_in = |column: usize| widths.iter().skip(column).step_by(per_row).copied().max().unwrap_or(0);
    let column_widths: Vec<usize> = (0..per_row).map(widest_in).collect();

    let mut rows = Vec::new();
    for (cells, widths) in cells.chunks(per_row).zip(widths.chunks(per_row)) {
        let mut row = String::new();
        for (column, cell) in cells.iter().enumerate() {
            let padding = " ".repeat(column_widths[column] - widths[column]);
            let gap = if column + 1 == cells.len() { "" } else { ", " };
            match (columns.numeric, gap) {
                (true, _) => row.extend([&padding, cell, gap]),
                (false, "") => row.push_str(cell),
                (false, _) => row.extend([cell, gap, &padding]),
            }
        }
        rows.push(row);
    }
    rows.extend_from_slice(trailer);
    Some(rows)
}

/// How many columns suit cells of these widths, if more than one does.
fn column_count(widths: &[usize], entries: usize, indent: usize, levels: f64, line: f64) -> Option<usize> {
    /// A character is about this many times as tall as it is wide.
    const ASPECT: f64 = 2.5;
    const MOST_COLUMNS: f64 = 15.0;

    let widest = *widths.iter().max()?;
    let slot = (widest + GAP) as f64;
    let total = widths.iter().map(|width| width + GAP).sum::<usize>() as f64;
    let indent = indent as f64;
    let three_fit = slot * 3.0 + indent < line;
    let is_even = total / slot > 5.0 || widest <= 6;
    if !(three_fit && is_even) {
        return None;
    }
    // The more the widest cell stands out, the narrower a typical cell is taken to be.
    let typical = (slot - 3.0 - (slot - total / entries as f64).sqrt()).max(1.0);
    let square = ((ASPECT * typical * widths.len() as f64).sqrt() / typical).round();
    let count = square.min(((line - indent) / slot).floor()).min(levels * 4.0).min(MOST_COLUMNS);
    (count > 1.0).then_some(count as usize)
}
