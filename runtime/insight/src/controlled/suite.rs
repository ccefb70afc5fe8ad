//! Following a test runner, so that a run can be about one part of a file of tests.
//!
//! Each start and each end of a test or suite is a *mark*. A run with a [`Scope`] tells the explorer of no choice before
//! its first mark, and ends once its tests have.

use minode_loop::{TestNote, TestResult};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Fact, Gauge, Record, World};
use crate::explore::Failure;

/// What a late operation has left in flight is followed through so many more tests that turn the loop.
const MOST_TESTS_AFTER: u32 = 3;

/// Names a test in every order: by the names of its suites, its own, and how many before it had the same ones.
pub(crate) type TestKey = u64;

/// Names a mark in a replay id, whichever other tests run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Anchor(pub(super) u32);

impl Anchor {
    fn new(key: TestKey, is_start: bool) -> Self {
        Self(((key >> 41) as u32) << 1 | u32::from(is_start))
    }
}

/// FNV-1a. It is part of the replay format.
fn extend_key(key: TestKey, text: &str) -> TestKey {
    text.bytes().chain([0xff; 4]).fold(key, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// The start or end of a test, a suite or the process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mark {
    /// How many choices lie before it.
    pub(crate) choices: u32,
    pub(crate) turns: u64,
    /// How many calls, timers and ready sockets there are.
    pub(crate) in_flight: usize,
    pub(crate) event: TestEvent,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum TestEvent {
    Started(Declared),
    Passed(TestKey),
    Skipped(TestKey),
    Failed(TestKey, Failure),
    /// The process is ending.
    Exit,
}

impl TestEvent {
    /// The test or suite that ends here.
    pub(crate) fn ended(&self) -> Option<TestKey> {
        match *self {
            Self::Passed(key) | Self::Skipped(key) | Self::Failed(key, _) => Some(key),
            Self::Started(_) | Self::Exit => None,
        }
    }

    pub(crate) fn anchor(&self) -> Option<Anchor> {
        match self {
            Self::Started(test) => Some(Anchor::new(test.key, true)),
            _ => self.ended().map(|key| Anchor::new(key, false)),
        }
    }
}

/// A test or a suite.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Declared {
    pub(crate) key: TestKey,
    pub(crate) parent: Option<TestKey>,
    pub(crate) name: String,
    pub(crate) is_suite: bool,
    /// The file, as reports show it, and the line.
    pub(crate) at: Option<(String, u32)>,
}

/// The part of a run that the explorer wants to hear of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Scope {
    /// It opens once this many marks have been passed.
    pub(crate) from: u32,
    /// It closes once these have ended. With none, the run goes on to its own end.
    pub(crate) until: Vec<TestKey>,
    /// What is in flight at that point in the default order.
    pub(crate) in_flight: usize,
}

impl Scope {
    /// For a run of which only the marks are wanted.
    pub(crate) const NEVER: Self = Self { from: u32::MAX, until: Vec::new(), in_flight: 0 };
}

#[derive(Default)]
pub(super) struct Tests {
    /// The run is one of `--test`, and not a script that happens to declare tests.
    is_suite: bool,
    running: FxHashMap<u32, TestKey>,
    keys: FxHashSet<TestKey>,
    marks: u32,
    /// The mark at which the open scope began.
    opened_at: Option<u32>,
    ended: FxHashSet<TestKey>,
    tests_after: u32,
    turns_at_last_end: u64,
}

impl Tests {
    fn start(&mut self, id: u32, parent: Option<TestKey>, name: &str) -> TestKey {
        let mut key = extend_key(parent.unwrap_or_default(), name);
        while !self.keys.insert(key) {
            key = extend_key(key, "again");
        }
        self.running.insert(id, key);
        key
    }
}

impl World {
    fn scope(&self) -> Option<&Scope> {
        self.choices.plan.as_ref()?.scope.as_ref()
    }

    /// Returns whether the note is a mark.
    pub(super) fn hear_of_test(&mut self, note: TestNote<'_>) -> bool {
        match note {
            TestNote::Deadline => self.clock.expect_deadline(),
            TestNote::Files(groups) => {
                self.tests.is_suite = true;
                if self.choices.plan.as_ref().is_some_and(|plan| plan.lists_files) {
                    self.give_up(Record::TestFiles(groups.to_vec()));
                }
            }
            _ if !self.tests.is_suite => {}
            TestNote::Start { id, parent, name, is_suite, at } => {
                let parent = self.tests.running.get(&parent).copied();
                let key = self.tests.start(id, parent, name);
                self.pass_mark(Anchor::new(key, true), |places| {
                    let at = at.map(|(file, line)| (places.name_of(file), line));
                    TestEvent::Started(Declared { key, parent, name: name.to_owned(), is_suite, at })
                });
                return true;
            }
            TestNote::End(id, result) => {
                let Some(key) = self.tests.running.remove(&id) else { return false };
                self.pass_mark(Anchor::new(key, false), |places| match result {
                    TestResult::Passed => TestEvent::Passed(key),
                    TestResult::Skipped => TestEvent::Skipped(key),
                    TestResult::Failed(shown) => TestEvent::Failed(key, Failure::read(shown, places, None)),
                });
                self.tests.ended.insert(key);
                if self.has_left_its_scope() {
                    self.give_up(Record::ScopeClosed);
                }
                return true;
            }
        }
        false
    }

    fn in_flight(&self) -> usize {
        self.pool.calls_under_way() + self.clock.timer_count() + self.sources.ready_count()
    }

    fn record_mark(&self, event: TestEvent) {
        let (choices, turns, in_flight) = (self.choices.made, self.sources.polls, self.in_flight());
        self.choices.record(|| Record::Mark(Mark { choices, turns, in_flight, event }));
    }

    fn pass_mark(&mut self, anchor: Anchor, event: impl FnOnce(&crate::Places) -> TestEvent) {
        // What comes before a test is taken to have run in the default order, and so without stalls.
        self.clock.forget_stalls();
        self.choices.pass_mark(anchor);
        self.tests.marks += 1;
        self.follow_scope();
        if let Some(event) = self.choices.journal.as_ref().map(|journal| event(journal.names().places())) {
            self.record_mark(event);
            self.set_gauge(Gauge::LastLoad, Gauge::now());
        }
    }

    pub(super) fn mark_exit(&self) {
        if self.tests.is_suite {
            self.record_mark(TestEvent::Exit);
        }
    }

    /// Begins or stops recording, as the plan's scope asks.
    pub(super) fn follow_scope(&mut self) {
        let Some(from) = self.scope().map(|scope| scope.from) else { return };
        if self.tests.marks < from {
            (self.tests.opened_at, self.choices.recorded_from) = (None, u32::MAX);
        } else if self.tests.opened_at.replace(from) != Some(from) {
            self.choices.recorded_from = self.choices.made;
            self.choices.record(|| Record::ScopeOpened);
            self.report_the_past();
        }
    }

    /// The explorer has not heard what went before, so it must assume the least about whatever is left of that.
    fn report_the_past(&self) {
        if let Some(what) = self.outsider {
            self.choices.record(|| Record::Outside(what.to_owned()));
        }
        if self.has_telltales || minode_world::sockets::are_any_open() {
            self.report(Fact::Telltales);
        }
        if !self.pool.is_empty() {
            self.report(Fact::Jammed);
        }
        for step in self.pool.steps_under_way() {
            self.report(Fact::Loud(step));
            self.report(Fact::Crowded(step.owner));
        }
    }

    /// A test has just ended. Work that a departure has pushed past the end of its test could fail a later one.
    fn has_left_its_scope(&mut self) -> bool {
        let turns = self.sources.polls;
        let has_turned = std::mem::replace(&mut self.tests.turns_at_last_end, turns) != turns;
        let Some(Scope { until, in_flight, .. }) = self.scope() else { return false };
        if until.is_empty() || !until.iter().all(|key| self.tests.ended.contains(key)) {
            return false;
        }
        let has_leftovers = self.choices.has_departed && (self.in_flight() > *in_flight || self.awaits_latecomer());
        self.tests.tests_after += u32::from(has_turned);
        !has_leftovers || self.tests.tests_after > MOST_TESTS_AFTER
    }
}
