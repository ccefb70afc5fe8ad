//! The trace reader inside an explored run.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use minode_loop::trace::{Event, TraceSink};

use super::guarantees::Checker;
use crate::controlled::{Journal, Record};

pub(super) struct Observer {
    /// Set in the forked child.
    pub(super) journal: OnceLock<Journal>,
    pub(super) script: PathBuf,
    checker: Mutex<Checker>,
}

impl Observer {
    pub(super) fn new(script: &Path) -> Self {
        Self { journal: OnceLock::new(), script: script.to_owned(), checker: Mutex::default() }
    }
}

impl TraceSink for Observer {
    fn record(&self, time: Duration, event: Event) {
        let Some(journal) = self.journal.get() else { return };
        journal.names().read(time, &event);
        if let Err(broken) = self.checker.lock().unwrap_or_else(PoisonError::into_inner).check(time, &event) {
            journal.write(&Record::Violation(broken.to_owned()));
        }
        if let Event::Fatal { message, .. } = &event {
            journal.write(&Record::Failure(summarise(message)));
        }
    }
}

/// An error's first line, and the first place in its stack that is the user's.
fn summarise(message: &str) -> String {
    let headline = message.lines().next().unwrap_or_default().trim_end_matches([':', ' ']);
    let frames = message.lines().filter_map(|line| line.trim().strip_prefix("at "));
    let mut places = frames.map(|frame| frame.rsplit('(').next().unwrap_or(frame).trim_end_matches([')', ' ', '{']));
    let place = places.find(|place| place.contains('/') && !place.starts_with("node:"));
    match place.and_then(|place| Path::new(place.rsplit_once(':')?.0).file_name()) {
        Some(place) => format!("{headline} at {}", place.to_string_lossy()),
        None => headline.to_owned(),
    }
}
