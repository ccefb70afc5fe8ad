//! An uncaught error or a failed test, cut down to what a person needs.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Places;
use crate::controlled::{TestKey, digest};

/// The most lines of a message that are kept beyond its first.
const MOST_DETAILS: usize = 12;
/// What an error from the module loader says, other than one that refuses to compile.
const LOADER_MARKS: [&str; 6] = [
    "MODULE_NOT_FOUND'",
    "'ERR_PACKAGE_",
    "'ERR_UNKNOWN_BUILTIN_MODULE'",
    "'ERR_UNKNOWN_FILE_EXTENSION'",
    "'ERR_UNSUPPORTED_DIR_IMPORT'",
    "does not provide an export named",
];

/// An error that ended a run or failed a test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// The error's class, or the test.
    pub name: String,
    /// The user's own line.
    pub at: Option<String>,
    /// What went wrong, in a line.
    pub message: String,
    /// The rest of its message, such as a diff.
    pub details: Vec<String>,
    /// Whether the module loader raised it.
    pub(super) is_from_loader: bool,
    /// Under `--test`, the test whose result it is.
    pub(super) test: Option<TestKey>,
}

/// The value of one of the error's properties, if `inspect` has shown all of it on one line.
fn property<'a>(shown: &'a str, name: &str) -> Option<&'a str> {
    let value = shown.lines().rev().find_map(|line| line.strip_prefix("  ")?.strip_prefix(name)?.strip_prefix(": "))?;
    let is_cut = value.ends_with(['{', '[', '+']) || value.contains("[Object]") || value.contains("[Array]");
    (!is_cut).then(|| value.trim_end_matches(','))
}

/// The first place in a stack that is the user's own.
pub(crate) fn own_line(shown: &str, places: &Places) -> Option<String> {
    let frames = shown.lines().filter_map(|line| line.trim().strip_prefix("at "));
    let mut spots = frames.map(|frame| frame.rsplit(" (").next().unwrap_or(frame).trim_end_matches([')', ' ', '{']));
    let is_own = |spot: &&str| Path::new(spot).is_absolute() || spot.starts_with("file:");
    let spot = spots.find(|spot| is_own(spot) && !spot.contains("/node_modules/"))?;
    let (file, line) = spot.rsplit_once(':')?.0.rsplit_once(':')?;
    Some(format!("{}:{line}", places.name_of(file)))
}

/// A syntax error begins with its place, its line of code and a mark beneath that.
fn without_code_frame(shown: &str) -> &str {
    match shown.split_once("\n\n") {
        Some((frame, rest)) if frame.lines().count() == 3 && frame.ends_with('^') => rest,
        _ => shown,
    }
}

impl Failure {
    /// Reads an error as `inspect` shows it. `origin` is the line to name if its stack has none of the user's.
    pub(crate) fn read(shown: &str, places: &Places, origin: Option<String>) -> Self {
        let mut lines = without_code_frame(shown).lines().take_while(|line| !line.starts_with("    at "));
        let headline = lines.next().unwrap_or_default();
        let split = headline.split_once("\" failed: ").map(|(test, rest)| (format!("{test}\""), rest));
        let split = split.or_else(|| headline.split_once(": ").map(|(class, rest)| (class.to_owned(), rest)));
        let (name, message) = split.unwrap_or_else(|| ("Uncaught".to_owned(), headline));
        let mut failure = Self {
            name: name.trim_end_matches(" [ERR_ASSERTION]").to_owned(),
            at: own_line(shown, places).or(origin),
            message: message.trim_end_matches([':', ' ', '{']).to_owned(),
            details: lines.filter(|line| !line.trim().is_empty()).take(MOST_DETAILS).map(str::to_owned).collect(),
            is_from_loader: LOADER_MARKS.iter().any(|mark| shown.contains(mark)),
            test: None,
        };
        let compares = ["'strictEqual'", "'deepStrictEqual'", "'deepEqual'", "'=='"];
        if let (Some(expected), Some(actual)) = (property(shown, "expected"), property(shown, "actual"))
            && property(shown, "operator").is_some_and(|operator| compares.contains(&operator))
            && expected != "true"
        {
            let values = format!("expected {expected}, got {actual}");
            let is_generated = property(shown, "generatedMessage") == Some("true");
            failure.message = if is_generated { values } else { format!("{} ({values})", failure.message) };
            failure.details.clear();
        }
        failure
    }

    /// What tells one way of failing from another. The values in a message may differ from order to order.
    pub(super) fn way(&self) -> u64 {
        digest((&self.name, &self.at, self.test))
    }

    /// Something that went wrong without an error.
    pub(super) fn plain(name: &str, message: String, test: Option<TestKey>) -> Self {
        Self { name: name.to_owned(), at: None, message, details: Vec::new(), is_from_loader: false, test }
    }

    /// Whether it is the test runner's word on a test, and not an error that no test could be blamed for.
    pub(crate) fn names_a_test(&self) -> bool {
        self.name.starts_with("test \"")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.at {
            Some(at) => write!(out, "{} at {at}: {}", self.name, self.message),
            None => write!(out, "{}: {}", self.name, self.message),
        }
    }
}
