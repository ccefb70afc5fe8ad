//! Places as findings name them. Each thread's trace numbers its own files, so a finding keeps none of those numbers.

use std::fmt::{self, Display};
use std::path::PathBuf;

use minode_loop::examination::Frame;

use super::Notes;
use crate::places::read_source;
use crate::text::shortened;
use crate::tracker::{Lines, Task};
use crate::{Line, Places};

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    file: String,
    number: u32,
    /// There is none if it stands for the script as a whole.
    path: Option<PathBuf>,
}

impl Spot {
    pub(super) fn of(places: &Places, line: Line) -> Self {
        let (file, path, number) = places.parts(line);
        Self { file: file.to_owned(), number, path: (line != Line::SCRIPT).then(|| path.to_owned()) }
    }

    /// A line of the file with this path or URL.
    pub(super) fn in_file(places: &Places, name: &str, number: u32) -> Self {
        let (file, path) = places.name_and_path(name);
        Self { file, number, path: Some(path) }
    }

    pub(super) fn of_frame(places: &Places, frame: &Frame) -> Self {
        Self::in_file(places, &frame.file, frame.line)
    }

    /// The lines of its file from `first` up to its own, each with its spot.
    pub(super) fn lines_from(&self, first: u32) -> Vec<(Self, String)> {
        let text = self.path.as_deref().and_then(read_source).unwrap_or_default();
        let lines = (1..=self.number).zip(text.lines()).skip(first.saturating_sub(1) as usize);
        lines.map(|(number, line)| (Self { number, ..self.clone() }, line.trim().to_owned())).collect()
    }

    /// The text from its line to the line `last`.
    pub(super) fn text_to(&self, last: u32) -> String {
        let lines = Self { number: last, ..self.clone() }.lines_from(self.number);
        Vec::from_iter(lines.into_iter().map(|(_, text)| text)).join("\n")
    }

    /// Its text, cut after so many characters.
    pub(super) fn excerpt(&self, width: usize) -> Option<String> {
        Some(shortened(self.source()?, width))
    }

    /// Its text.
    pub(super) fn source(&self) -> Option<String> {
        self.lines_from(self.number).pop().map(|(_, text)| text)
    }
}

impl Display for Spot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.number)
    }
}

/// A call that the user's code has led to, in one thread's trace. Findings are grouped by its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Site {
    /// The user's own line, if any is known.
    pub at: Line,
    pub label: &'static str,
    /// The line in a package that made the call.
    pub via: Option<Line>,
}

impl Site {
    pub(super) fn new(lines: Lines, label: &'static str) -> Self {
        Self { at: lines.user().unwrap_or(Line::SCRIPT), label, via: lines.via() }
    }

    pub(super) fn of(task: &Task<Notes>) -> Self {
        Self::new(task.lines(), task.label)
    }

    pub(super) fn named(self, places: &Places) -> NamedSite {
        NamedSite { at: Spot::of(places, self.at), label: self.label, via: self.via.map(|via| Spot::of(places, via)) }
    }
}

/// A [`Site`] apart from its thread's trace. It is shown as `fs.readFile at exam.js:6`.
#[derive(Clone, Debug)]
pub(super) struct NamedSite {
    pub at: Spot,
    pub label: &'static str,
    pub via: Option<Spot>,
}

impl Display for NamedSite {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.at.path {
            None => write!(out, "the {}", self.label),
            Some(_) => write!(out, "{} at {}", self.label, self.at),
        }
    }
}
