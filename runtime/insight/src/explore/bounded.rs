//! The search by late operations: every run with one, then every run with two, and so on.
//!
//! Holding an operation that is late already costs nothing, so a state counts together with the operations that were
//! late on the way to it. Nothing is assumed about sockets or threads here, and only two kinds of option are left out:
//!
//! - one that holds a trip which nothing observes, since holding the call's next trip does the same;
//! - a timer's late start, if that would not change its place among other timers.

use super::frontier::{Cost, Fork, Frontier, Trail, Verdict};
use super::knowledge::{Knowledge, News};
use super::run::Run;
use crate::controlled::{Departure, Kind, Plan, Step, TO_THE_LIMIT, digest};

pub(super) struct Bounded {
    frontier: Frontier,
}

/// The late start behind this option, if no run has shown it to matter.
pub(super) fn idle_late_start(fork: &Fork, option: usize, knowledge: &Knowledge) -> Option<Step> {
    let choice = &fork.point.choice;
    Some(choice.options[option])
        .filter(|&step| choice.kind == Kind::TimerStart && step.number > 0 && !knowledge.is_contended(step))
}

fn judge(fork: &Fork, option: usize, knowledge: &Knowledge) -> Verdict {
    let mut held = fork.point.choice.passed_over(option).map(|(_, step)| step);
    let unobserved = held.find(|&step| knowledge.is_unobserved_trip(step) && !knowledge.is_crowded(step));
    match unobserved.or_else(|| idle_late_start(fork, option, knowledge)) {
        Some(step) => Verdict::CoveredBy(step),
        None => Verdict::Try(Cost { stretches: 0, late: fork.trail.charged(&fork.point, option).late.len() }),
    }
}

impl Bounded {
    pub(super) fn new(most_late: Option<usize>) -> Self {
        Self { frontier: Frontier::below(most_late.map(|most| Cost { stretches: 0, late: most.saturating_add(1) })) }
    }

    pub(super) fn len(&self) -> usize {
        self.frontier.len()
    }

    /// The number of late operations in the next run.
    pub(super) fn next_late(&mut self) -> Option<usize> {
        self.frontier.next_cost().map(|cost| cost.late)
    }

    /// The fewest late operations of any run that has not been begun.
    pub(super) fn least_untried(&mut self) -> Option<usize> {
        self.frontier.least_untried().map(|cost| cost.late)
    }

    /// The next plan, with its number of late operations.
    ///
    /// It holds what it makes late for as long as it can. That finds most failures at once, and passes all the
    /// points at which the operation could have been let go.
    pub(super) fn pop(&mut self) -> Option<(Plan, usize)> {
        let (fork, option, cost) = self.frontier.pop()?;
        let holds =
            fork.point.choice.passed_over(option).map(|(held, _)| Departure::holding(&fork.point, held, TO_THE_LIMIT));
        Some((fork.plan(holds.chain([Departure::taking(&fork.point, option)])), cost.late))
    }

    pub(super) fn hear(&mut self, news: &News, knowledge: &Knowledge) {
        self.frontier.take_up(&news.owners, |fork, option| judge(fork, option, knowledge));
    }

    /// Adds the options that one of this search's own runs passed over.
    pub(super) fn extend(&mut self, run: &Run, knowledge: &Knowledge) {
        let (mut trail, mut past) = (Trail::default(), digest(run.seed));
        for point in run.branches() {
            past = point.situation.episodes.iter().fold(past, |all, episode| digest((all, episode.seen)));
            let state = digest((past, point.situation.state, &trail.late, &point.choice.options));
            self.frontier.mark_run(state, &point.choice, point.chosen);
            if !run.closed.contains(&point.at) {
                self.frontier.add(run.seed, state, &trail, point, |fork, option| judge(fork, option, knowledge));
            }
            trail.charge(point, point.chosen);
            trail.follow(point);
        }
    }
}
