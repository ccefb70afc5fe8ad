//! Whether `Math.random` matters, and the other seeds that are then part of the search.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::run::Run;
use crate::controlled::{Delay, Plan};

/// So many other seeds are tried in one order, unless they take more than their share of the time.
const MOST_SAMPLED: u64 = 64;
const FEWEST_SAMPLED: u64 = 8;
/// So many of those that change the course of the run have all their orders explored.
const MOST_EXPLORED: u64 = 7;

/// How many seeds were tried, besides the given one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// In one order each.
    pub tried: u64,
    /// In every order. If there are none, no seed changed a delay, the order of callbacks or the ending.
    pub explored: u64,
}

/// Repeats the first run that drew a number, with other seeds.
pub(super) struct Seeds {
    first: u64,
    delays: Vec<Delay>,
    first_course: u64,
    courses: FxHashSet<u64>,
    begun: u64,
    /// How much longer the sampling may take.
    time_left: Duration,
    pub(super) sample: Sample,
}

/// What another seed has shown.
pub(super) enum Finding {
    /// At most, it changes what is printed.
    SameCourse,
    OtherCourse,
    /// Its course is new, and its other orders are to be explored.
    WorthExploring,
}

impl Seeds {
    pub(super) fn new(run: &Run, time: Duration) -> Self {
        let (courses, sample) = Default::default();
        Self {
            first: run.seed,
            delays: run.delays(),
            first_course: run.course(),
            courses,
            begun: 0,
            time_left: time,
            sample,
        }
    }

    pub(super) fn has_next(&self) -> bool {
        self.begun < if self.time_left.is_zero() { FEWEST_SAMPLED } else { MOST_SAMPLED }
    }

    pub(super) fn next(&mut self) -> Option<Plan> {
        self.has_next().then(|| {
            self.begun += 1;
            Plan { delays: self.delays.clone(), ..Plan::usual(self.first.wrapping_add(self.begun)) }
        })
    }

    pub(super) fn judge(&mut self, run: &Run, took: Duration) -> Finding {
        self.sample.tried += 1;
        self.time_left = self.time_left.saturating_sub(took);
        if run.course() == self.first_course {
            Finding::SameCourse
        } else if self.sample.explored < MOST_EXPLORED && self.courses.insert(run.course()) {
            self.sample.explored += 1;
            Finding::WorthExploring
        } else {
            Finding::OtherCourse
        }
    }
}
