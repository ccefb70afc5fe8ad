//! Whose turn it is, between the main thread and one worker, and what they tell each other as it passes.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use minode_loop::News;
use rustix::time::{ClockId, clock_gettime};

use super::Choice;
use super::contention::Touch;
use super::work::Effort;

/// A stint that uses more processor time than this may be spinning until another thread acts.
const LONGEST_STINT: Duration = Duration::from_secs(2);
const STINT_CHECK: Duration = Duration::from_millis(50);

/// What a worker that has nothing to do is waiting for. Any one of these ends the wait.
pub(super) struct Rest {
    pub(super) news: Option<News>,
    pub(super) until: Option<Duration>,
    /// `Some` if it watches descriptors: whether one of them had become ready when it last looked.
    pub(super) has_ready_source: Option<bool>,
}

/// What a worker needs of the main thread in the middle of a stint.
pub(super) enum Request {
    /// Make this choice. The number tells it from others of its kind.
    Choose(Choice, u64),
    /// It is about to do this to files.
    Access(Touch),
}

#[derive(Default)]
pub(super) enum Stage {
    /// It can go on.
    #[default]
    Paused,
    Running,
    Asking(Request),
    Idle(Rest),
    /// It has been let go, because of this.
    Free(&'static str),
    Ended,
}

#[derive(Default)]
pub(super) struct Progress {
    pub(super) stage: Stage,
    /// What its last stint has computed.
    pub(super) effort: Effort,
    pub(super) has_drawn: bool,
    /// A digest of its timers, jobs and ready descriptors.
    pub(super) state: u64,
    /// The option that was chosen for it.
    pub(super) answer: usize,
    /// It has the baton only to look at its descriptors.
    pub(super) is_probed: bool,
}

#[derive(Default)]
pub(super) struct Baton {
    progress: Mutex<Progress>,
    passed: Condvar,
}

impl Baton {
    pub(super) fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A worker that has been let go or has ended stays so.
    pub(super) fn pass(&self, stage: Stage) {
        let mut progress = self.lock();
        if !matches!(progress.stage, Stage::Free(_) | Stage::Ended) {
            progress.stage = stage;
        }
        self.passed.notify_all();
    }

    pub(super) fn await_turn(&self) {
        let waits =
            |progress: &mut Progress| matches!(progress.stage, Stage::Paused | Stage::Asking(_) | Stage::Idle(_));
        drop(self.passed.wait_while(self.lock(), waits));
    }

    /// Lets the worker run, and waits until it stops. If that is to ask for something, it has to be lent again.
    pub(super) fn lend(&self) -> Option<Request> {
        let processor_time = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default();
        let limit = processor_time() + LONGEST_STINT;
        let is_running = |progress: &mut Progress| matches!(progress.stage, Stage::Running);
        self.pass(Stage::Running);
        while is_running(&mut self.lock()) {
            if processor_time() > limit {
                self.pass(Stage::Free("a worker that computes for long"));
            }
            drop(self.passed.wait_timeout_while(self.lock(), STINT_CHECK, is_running));
        }
        let mut progress = self.lock();
        match std::mem::take(&mut progress.stage) {
            Stage::Asking(request) => Some(request),
            other => {
                progress.stage = other;
                None
            }
        }
    }
}
