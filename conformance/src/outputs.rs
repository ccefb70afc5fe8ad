//! The set of outputs that a script may give, and its form in an `.expected` file.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::Path;

use crate::{about_file, diff};

const SEPARATOR: &str = "--- or ---\n";
const UTF16_MARKS: [[u8; 2]; 2] = [[0xff, 0xfe], [0xfe, 0xff]];

/// The outputs that count as right for one script. A race has several.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outputs(BTreeSet<String>);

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
    /// An editor may have added a byte-order mark, turned every line end into CRLF or dropped the last one. The
    /// script may as well have printed just that, so both readings are kept.
    pub fn parse(text: &str) -> Self {
        let restored = undo_editor(text);
        let as_saved = text.split(SEPARATOR).filter(|output| !output.contains(SEPARATOR.trim_end()));
        as_saved.chain(restored.split(SEPARATOR)).map(str::to_owned).collect()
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
        self.0.insert(output);
    }

    /// Whether `output` is one of the set.
    pub fn contains(&self, output: &str) -> bool {
        self.0.contains(output)
    }

    /// The outputs, sorted.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// The output that differs least from `actual`.
    pub(crate) fn closest_to(&self, actual: &str) -> &str {
        self.iter().min_by_key(|output| diff::distance(output, actual)).unwrap_or_default()
    }
}

impl FromIterator<String> for Outputs {
    fn from_iter<I: IntoIterator<Item = String>>(outputs: I) -> Self {
        Self(outputs.into_iter().collect())
    }
}

fn undo_editor(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let all_crlf = text.matches('\n').count() == text.matches("\r\n").count();
    let mut restored = if all_crlf { text.replace("\r\n", "\n") } else { text.to_owned() };
    if !restored.is_empty() && !restored.ends_with('\n') {
        restored.push('\n');
    }
    restored
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_race_reads_back_as_written() {
        let outputs: Outputs = ["", "a\nb\n", "b\na\nexit: 1\n"].map(String::from).into_iter().collect();
        assert_eq!(Outputs::parse(&outputs.to_text().unwrap()), outputs);
    }

    #[test]
    fn what_an_editor_does_to_the_file_is_undone() {
        let outputs = Outputs::parse("\u{feff}a\r\nb\r\n--- or ---\r\nb\r\na");
        assert_eq!(outputs.iter().collect::<Vec<_>>(), ["a\nb\n", "b\na\n"]);
    }

    #[test]
    fn a_carriage_return_that_the_script_printed_must_be_there() {
        let outputs = Outputs::parse("HTTP/1.1 200 OK\r\ndone\n");
        assert_eq!(outputs.iter().collect::<Vec<_>>(), ["HTTP/1.1 200 OK\r\ndone\n"]);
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
