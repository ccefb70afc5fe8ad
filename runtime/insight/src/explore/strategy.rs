//! Which run comes next, and what the runs so far have covered.
//!
//! Every run with one late operation is tried first, with nothing assumed about sockets. Unless `--late` bounds the
//! search, the exhaustive one then takes most of the runs, and the rest go to more late operations and to random
//! priorities.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use super::Options;
use super::bounded::Bounded;
use super::exhaustive::Exhaustive;
use super::frontier::Cost;
use super::knowledge::{Knowledge, News};
use super::run::Run;
use super::seeds::{Finding, Sample, Seeds};
use crate::controlled::{Plan, Policy};

/// A search that is over sooner is not worth sharing out.
const RUNS_BEFORE_SHARING: u64 = 200;
/// So many bytes of the bounded search's runs are kept, to start the exhaustive search from and to check it by.
const MOST_KEPT_BYTES: usize = 100 << 20;
/// Once so many runs have been lost to starting afresh, the exhaustive search stops assuming anything about sockets.
const MOST_LOST_RUNS: u64 = 2000;
/// Trying other seeds gets at most this part of the time.
const SEEDS_SHARE: u32 = 5;

/// Why a run is made.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// It has this many late operations.
    Bounded(usize),
    Exhaustive(Cost),
    Random,
    Seed,
}

/// What has been tried in full.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    /// Every order within the slack.
    pub every_order: bool,
    /// Every order with up to this many late operations.
    pub late: Option<usize>,
    /// Every order of each of this many stretches, with the others in their default order.
    pub stretches: Option<u32>,
    /// The other seeds of `Math.random`, if the script calls that.
    pub seeds: Option<Sample>,
}

pub(super) struct Strategy<'a> {
    options: &'a Options,
    knowledge: Knowledge,
    bounded: Bounded,
    /// Begun once the runs with one late operation are done, and again whenever its states turn out to be wrong.
    exhaustive: Option<Exhaustive>,
    exhaustive_runs: u64,
    lost_runs: u64,
    kept: Vec<Rc<Run>>,
    kept_bytes: usize,
    seeds: Option<Seeds>,
    /// Seeds whose default order has yet to be run.
    roots: VecDeque<u64>,
    random: fastrand::Rng,
    /// The purposes of the runs under way, oldest first.
    under_way: VecDeque<Purpose>,
    begun: u64,
    /// The most late operations of any run that the exhaustive or the bounded search has made.
    deepest: usize,
    stretches: u32,
    is_complete: bool,
}

impl<'a> Strategy<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        Self {
            options,
            knowledge: Knowledge::new(options.reduces),
            bounded: Bounded::new(options.most_late),
            exhaustive: None,
            exhaustive_runs: 0,
            lost_runs: 0,
            kept: Vec::new(),
            kept_bytes: 0,
            seeds: None,
            roots: [options.seed].into(),
            random: fastrand::Rng::with_seed(options.seed),
            under_way: VecDeque::new(),
            begun: 0,
            deepest: 1,
            stretches: 0,
            is_complete: false,
        }
    }

    /// How many runs are known to be left.
    pub(super) fn to_go(&self) -> usize {
        self.exhaustive.as_ref().map_or_else(|| self.bounded.len(), Exhaustive::len)
    }

    /// Whether every run with one late operation that is known of has come back.
    pub(super) fn has_tried_one_late_operation(&mut self) -> bool {
        self.roots.is_empty()
            && !self.under_way.iter().any(|purpose| matches!(purpose, Purpose::Bounded(..=1)))
            && self.bounded.least_untried().is_none_or(|late| late > 1)
    }

    /// The next plan. With none, and no run under way, the search is over.
    ///
    /// `is_half_over` says that half of the bounds are spent.
    pub(super) fn next(&mut self, is_half_over: bool) -> Option<Plan> {
        let (plan, purpose) = self.choose(is_half_over)?;
        self.begun += 1;
        self.under_way.push_back(purpose);
        Some(plan)
    }

    fn choose(&mut self, is_half_over: bool) -> Option<(Plan, Purpose)> {
        if let Some(seed) = self.roots.pop_front() {
            self.is_complete = false;
            return Some((Plan::usual(seed), Purpose::Bounded(0)));
        }
        let other_seed = |this: &mut Self| Some((this.seeds.as_mut()?.next()?, Purpose::Seed));
        if self.begun % 4 == 3
            && let Some(next) = other_seed(self)
        {
            return Some(next);
        }
        self.choose_order(is_half_over).or_else(|| other_seed(self))
    }

    fn choose_order(&mut self, is_half_over: bool) -> Option<(Plan, Purpose)> {
        if self.options.most_late.is_some() {
            return self.next_bounded();
        }
        if self.is_complete || self.has_tried_every_late_operation() {
            self.is_complete = true;
            return None;
        }
        // With half of the bounds spent and more to go than has been done, the end is out of reach.
        let period = if is_half_over && self.to_go() as u64 > self.begun { 3 } else { 12 };
        let share = Some(self.begun % period).filter(|_| self.begun > RUNS_BEFORE_SHARING || period == 3);
        if share == Some(0) && self.bounded.next_late().is_some() {
            let plan = Plan { policy: Policy::Priorities(self.random.u64(..)), ..Plan::usual(self.options.seed) };
            return Some((plan, Purpose::Random));
        }
        if self.bounded.next_late().is_some_and(|late| late <= 1 || share == Some(1)) {
            return self.next_bounded();
        }
        let is_first_level = |purpose: &Purpose| matches!(purpose, Purpose::Bounded(..=1));
        if self.exhaustive.is_none() && self.under_way.iter().any(is_first_level) {
            return None;
        }
        self.next_exhaustive()
    }

    fn has_tried_every_late_operation(&mut self) -> bool {
        self.under_way.is_empty() && self.bounded.least_untried().is_none()
    }

    fn next_bounded(&mut self) -> Option<(Plan, Purpose)> {
        self.bounded.pop().map(|(plan, late)| (plan, Purpose::Bounded(late)))
    }

    fn next_exhaustive(&mut self) -> Option<(Plan, Purpose)> {
        loop {
            let exhaustive = self.exhaustive.get_or_insert_with(|| {
                let mut exhaustive = Exhaustive::default();
                self.kept.iter().for_each(|run| exhaustive.extend(run, &self.knowledge));
                exhaustive
            });
            if let Some((plan, cost)) = exhaustive.pop(&mut self.knowledge) {
                return Some((plan, Purpose::Exhaustive(cost)));
            }
            if !self.under_way.is_empty() {
                return None;
            }
            if exhaustive.least_untried().is_some() {
                return self.next_bounded();
            }
            // What the reductions assumed is now checked.
            if exhaustive.has_unserved_jobs(&self.knowledge) {
                let news = self.knowledge.heed_crowds();
                self.hear(&news);
            } else if !self.kept.iter().all(|run| exhaustive.accounts_for(run, &self.knowledge))
                && self.knowledge.heed_sockets()
            {
                self.exhaustive = None;
            } else {
                self.is_complete = true;
                return None;
            }
        }
    }

    fn hear(&mut self, news: &News) {
        self.bounded.hear(news, &self.knowledge);
        if news.splits_states && self.exhaustive.take().is_some() {
            self.lost_runs += std::mem::take(&mut self.exhaustive_runs);
            if self.lost_runs > MOST_LOST_RUNS {
                self.knowledge.heed_sockets();
            }
        }
        if let Some(exhaustive) = &mut self.exhaustive {
            exhaustive.hear(news, &self.knowledge);
        }
    }

    /// Puts the oldest run under way last, as it is being made again.
    pub(super) fn repeat_oldest(&mut self) {
        self.under_way.rotate_left(1);
    }

    /// Takes the oldest run under way. Returns whether its output is one to list.
    pub(super) fn absorb(&mut self, run: &Rc<Run>, took: Duration) -> bool {
        let purpose = self.under_way.pop_front().unwrap_or(Purpose::Random);
        if run.has_diverged {
            return false;
        }
        if let (Purpose::Seed, Some(seeds)) = (purpose, &mut self.seeds) {
            let finding = seeds.judge(run, took);
            self.roots.extend(matches!(finding, Finding::WorthExploring).then_some(run.seed));
            return !matches!(finding, Finding::SameCourse);
        }
        if run.has_drawn && self.seeds.is_none() {
            self.seeds = Some(Seeds::new(run, self.options.most_time / SEEDS_SHARE));
        }
        let news = self.knowledge.learn(&run.facts);
        self.hear(&news);
        match purpose {
            Purpose::Bounded(late) => self.absorb_bounded(run, late),
            Purpose::Exhaustive(cost) => {
                self.exhaustive_runs += 1;
                self.deepest = self.deepest.max(cost.late);
            }
            Purpose::Random | Purpose::Seed => return true,
        }
        if let Some(exhaustive) = &mut self.exhaustive {
            exhaustive.extend(run, &self.knowledge);
        }
        true
    }

    fn absorb_bounded(&mut self, run: &Rc<Run>, late: usize) {
        self.bounded.extend(run, &self.knowledge);
        self.deepest = self.deepest.max(late);
        if late == 0 {
            self.stretches = self.stretches.max(run.points.last().map_or(0, |point| point.situation.stretch + 1));
        }
        let has_room = self.kept_bytes < MOST_KEPT_BYTES && self.options.most_late.is_none();
        if late == 0 || has_room {
            self.kept_bytes += run.rough_size();
            self.kept.push(Rc::clone(run));
        }
    }

    /// What the runs that have come back have covered.
    pub(super) fn coverage(&mut self) -> Coverage {
        let is_bounded = |purpose: &Purpose| if let Purpose::Bounded(late) = purpose { Some(*late) } else { None };
        let unfinished = self.under_way.iter().filter_map(is_bounded).chain(self.roots.iter().map(|_| 0));
        let least_untried = unfinished.chain(self.bounded.least_untried()).min();
        let every_order = least_untried.is_none() || (self.is_complete && self.roots.is_empty());
        let late = match least_untried.filter(|_| !every_order) {
            Some(late) => late.checked_sub(1),
            None => Some(self.options.most_late.unwrap_or(self.deepest)),
        };

        let is_one_stretch = |cost: Cost| cost.stretches <= 1;
        let is_busy =
            self.under_way.iter().any(|purpose| matches!(*purpose, Purpose::Exhaustive(cost) if is_one_stretch(cost)));
        let has_each_stretch = self.exhaustive.as_mut().is_some_and(|exhaustive| {
            !exhaustive.least_untried().is_some_and(is_one_stretch) && !exhaustive.has_unserved_jobs(&self.knowledge)
        });
        let stretches =
            Some(self.stretches).filter(|&count| count > 1 && has_each_stretch && !is_busy && late >= Some(1));
        Coverage { every_order, late, stretches, seeds: self.seeds.as_ref().map(|seeds| seeds.sample) }
    }
}
