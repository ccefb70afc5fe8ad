//! The trace reader inside an explored run.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use minode_loop::trace::{Event, TraceSink};

use super::Failure;
use super::guarantees::Checker;
use super::retrace::Follower;
use crate::controlled::{Journal, Record};

pub(super) struct Observer {
    /// Set in the forked child.
    pub(super) journal: OnceLock<Journal>,
    pub(super) script: PathBuf,
    checker: Mutex<Checker>,
    follower: Option<Mutex<Follower>>,
    pub(super) route_length: usize,
}

impl Observer {
    pub(super) fn new(script: &Path) -> Self {
        Self {
            journal: OnceLock::new(),
            script: script.to_owned(),
            checker: Mutex::default(),
            follower: None,
            route_length: 0,
        }
    }

    pub(super) fn following(script: &Path, route: Vec<u64>) -> Self {
        Self { route_length: route.len(), follower: Some(Follower::new(script, route).into()), ..Self::new(script) }
    }
}

impl TraceSink for Observer {
    fn record(&self, time: Duration, event: Event) {
        let Some(journal) = self.journal.get() else { return };
        journal.names().read(time, &event);
        if let Err(broken) = self.checker.lock().unwrap_or_else(PoisonError::into_inner).check(time, &event) {
            journal.write(&Record::Violation(broken.to_owned()));
        }
        if let Some(follower) = &self.follower {
            follower.lock().unwrap_or_else(PoisonError::into_inner).read(time, &event, journal);
        }
        if let Event::Fatal { message, .. } = &event {
            let names = journal.names();
            journal.write(&Record::Failure(Failure::read(message, names.places(), names.running_line())));
        }
    }
}
