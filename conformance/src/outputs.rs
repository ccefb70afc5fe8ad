//! The set of outputs that a script may give, and its form in an `.expected` file.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::Path;

use crate::{about_file, diff};

const SEPARATOR: &str = "--- or ---\n";
const BYTE_ORDER_MARK: char = '\u{feff}';
const UTF16_MARKS: [[u8; 2]; 2] = [[0xff, 0xfe], [0xfe, 0xff]];

/// The outputs that count as right for one script. A race has several.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outputs {
    listed: BTreeSet<String>,
    /// They come from a file that an editor may have changed.
    are_saved: bool,
}

impl Outputs {
    /// Reads an `.expected` file.
    pub fn read(path: &Path) -> io::Result<Self> {
        let bytes = fs::read(path).map_err(about_file(path))?;
        if UTF16_MARKS.iter().any(|mark| bytes.starts_with(mark)) {
            return Err(about_file(path)(io::Error::other("the file is saved as UTF-16; save it as UTF-8")));
        }
        Ok(Self::parse(&String::from_utf8_lossy(&bytes)))
    }

    /// Parses the text of an `.expected` file.
    ///
    /// An editor may have added a byte-order mark, turned any of the line ends into CRLF, dropped the last one or added
    /// blank lines at the end. The script may as well have printed just that, so both readings [count](Self::contains).
    pub fn parse(text: &str) -> Self {
        let mut outputs = vec![String::new()];
        for line in text.split_inclusive('\n') {
            match line
                .trim_start_matches(BYTE_ORDER_MARK)
                .trim_end_matches(['\r', '\n'])
                .strip_suffix(SEPARATOR.trim_end())
            {
                // An output need not end with a line end.
                Some(rest) => {
                    outputs.last_mut().into_iter().for_each(|output| output.push_str(rest));
                    outputs.push(String::new());
                }
                None => outputs.last_mut().into_iter().for_each(|output| output.push_str(line)),
            }
        }
        Self { listed: outputs.into_iter().collect(), are_saved: true }
    }

    /// The text of an `.expected` file. Fails when it would not read back as these outputs.
    pub fn to_text(&self) -> io::Result<String> {
        if self.iter().any(|output| output.contains(SEPARATOR)) {
            return Err(io::Error::other("the script prints the line `--- or ---`, which separates recorded outputs"));
        }
        Ok(self.iter().collect::<Vec<_>>().join(SEPARATOR))
    }

    /// Adds one output.
    pub fn insert(&mut self, output: String) {
        self.listed.insert(output);
    }

    /// Whether `output` is one of the set.
    pub fn contains(&self, output: &str) -> bool {
        self.listed.contains(output) || self.are_saved && self.iter().any(|saved| could_be_saved_as(output, saved))
    }

    /// The outputs, sorted.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.listed.iter().map(String::as_str)
    }

    /// The output that differs least from `actual`, without the differences that do not count.
    pub(crate) fn closest_to(&self, actual: &str) -> String {
        let readings = self.iter().flat_map(|output| [Some(output.to_owned()), self.are_saved.then(|| tidied(output))]);
        readings.flatten().min_by_key(|output| diff::distance(output, actual)).unwrap_or_default()
    }
}

impl FromIterator<String> for Outputs {
    fn from_iter<I: IntoIterator<Item = String>>(outputs: I) -> Self {
        Self { listed: outputs.into_iter().collect(), are_saved: false }
    }
}

/// Whether an editor could have made `saved` out of `output`. It only ever adds, apart from the last line end.
fn could_be_saved_as(output: &str, saved: &str) -> bool {
    let saved = if output.starts_with(BYTE_ORDER_MARK) { saved } else { saved.trim_start_matches(BYTE_ORDER_MARK) };
    let mut saved_lines = saved.split_inclusive('\n').map(|line| line.strip_suffix('\n').unwrap_or(line));
    let is_kept = |line: &str| {
        let (text, saved) = (line.strip_suffix('\n'), saved_lines.next());
        text.zip(saved).is_some_and(|(text, saved)| saved == text || saved.strip_suffix('\r') == Some(text))
    };
    output.split_inclusive('\n').all(is_kept) && saved_lines.all(|added| added.trim().is_empty())
}

/// `saved` with all that an editor could have added taken away.
fn tidied(saved: &str) -> String {
    let mut lines: Vec<_> = saved.trim_start_matches(BYTE_ORDER_MARK).lines().collect();
    while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_race_reads_back_as_written() {
        let outputs: Outputs = ["", "a\nb\n", "b\na\nexit: 1\n"].map(String::from).into_iter().collect();
        assert!(Outputs::parse(&outputs.to_text().unwrap()).iter().eq(outputs.iter()));
    }

    #[test]
    fn what_an_editor_does_to_the_file_is_undone() {
        for saved in ["\u{feff}a\r\nb\r\n--- or ---\r\nb\r\na", "a\r\nb\n\n--- or ---\nb\na\r\n\r\n \n"] {
            let outputs = Outputs::parse(saved);
            assert!(outputs.contains("a\nb\n") && outputs.contains("b\na\n"), "{saved:?}");
            assert!(!outputs.contains("a\n") && !outputs.contains("a\nb") && !outputs.contains("a \nb\n"), "{saved:?}");
            assert_eq!(outputs.closest_to("a\nb\nc\n"), "a\nb\n");
        }
    }

    #[test]
    fn a_blank_line_that_the_script_printed_must_be_recorded() {
        assert!(!Outputs::parse("a\n").contains("a\n\n"));
        assert!(Outputs::parse("a\n\n\n").contains("a\n\n"));
    }

    #[test]
    fn a_carriage_return_that_the_script_printed_must_be_there() {
        assert!(Outputs::parse("HTTP/1.1 200 OK\r\ndone\r\n").contains("HTTP/1.1 200 OK\r\ndone\n"));
        assert!(!Outputs::parse("HTTP/1.1 200 OK\ndone\n").contains("HTTP/1.1 200 OK\r\ndone\n"));
        assert!(Outputs::parse("only line\r\n").contains("only line\r\n"));
    }

    #[test]
    fn an_output_holding_the_separator_is_not_recorded() {
        let outputs: Outputs = [format!("a\n{SEPARATOR}b\n")].into_iter().collect();
        assert!(outputs.to_text().is_err());
    }

    #[test]
    fn utf16_is_named_as_the_cause() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), b"\xff\xfea\0").unwrap();
        assert!(Outputs::read(file.path()).unwrap_err().to_string().contains("UTF-16"));
    }
}
