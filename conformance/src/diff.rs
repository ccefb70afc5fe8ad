//! Line differences between two outputs.

use std::fmt::{self, Write};
use std::time::Duration;

use similar::{ChangeTag, DiffOp, TextDiff};

use crate::Palette;

const CONTEXT_LINES: usize = 3;
const MAX_SHOWN_LINES: usize = 60;

/// After this long the diff settles for a longer answer, so that two huge outputs cannot stall a report.
const SEARCH_LIMIT: Duration = Duration::from_millis(200);

fn compare<'a>(expected: &'a str, actual: &'a str) -> TextDiff<'a, 'a, 'a, str> {
    TextDiff::configure().timeout(SEARCH_LIMIT).diff_lines(expected, actual)
}

/// How many lines must be added or removed to turn one output into the other.
pub(crate) fn distance(expected: &str, actual: &str) -> usize {
    let diff = compare(expected, actual);
    let changes = diff.ops().iter().filter(|op| !matches!(op, DiffOp::Equal { .. }));
    changes.map(|op| op.old_range().len() + op.new_range().len()).sum()
}

/// Writes the changed lines with a little context, marked `-` (expected) and `+` (actual).
pub(crate) fn write(out: &mut impl Write, expected: &str, actual: &str, palette: &Palette) -> fmt::Result {
    let diff = compare(expected, actual);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let first_line = group.first().map_or(0, |op| op.old_range().start);
        if first_line > 0 {
            lines.push((palette.faint, format!("@ line {}", first_line + 1)));
        }
        for change in group.iter().flat_map(|op| diff.iter_changes(op)) {
            let (style, mark) = match change.tag() {
                ChangeTag::Equal => (palette.faint, ' '),
                ChangeTag::Delete => (palette.good, '-'),
                ChangeTag::Insert => (palette.bad, '+'),
            };
            lines.push((style, format!("{mark} {}", visible(change.value()))));
        }
    }
    for (style, line) in lines.iter().take(MAX_SHOWN_LINES) {
        writeln!(out, "  {style}{line}{style:#}")?;
    }
    if lines.len() > MAX_SHOWN_LINES {
        writeln!(out, "  … and {} more lines", lines.len() - MAX_SHOWN_LINES)?;
    }
    Ok(())
}

/// Spells out what a terminal would hide or obey, since that may be the whole difference.
pub(crate) fn visible(line: &str) -> String {
    let (text, ending) = line.strip_suffix('\n').map_or((line, " (no newline)"), |text| (text, ""));
    let kept = text.trim_end();
    let mut shown = String::new();
    for (at, character) in text.char_indices() {
        let is_trailing = at >= kept.len();
        if is_trailing && character == ' ' {
            shown.push('·');
        } else if is_trailing || character.is_control() || character == '\u{feff}' {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown + ending
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_differences_are_spelled_out() {
        let mut text = String::new();
        write(&mut text, "same\na\n", "same\na\x1b[0m", &Palette::new(false)).unwrap();
        assert_eq!(text, "    same\n  - a\n  + a\\u{1b}[0m (no newline)\n");
    }

    #[test]
    fn spaces_show_at_the_end_of_a_line_only() {
        assert_eq!(visible(" a b  \n"), " a b··");
        assert_eq!(visible("a \u{a0}\r\n"), "a·\\u{a0}\\r");
    }
}
