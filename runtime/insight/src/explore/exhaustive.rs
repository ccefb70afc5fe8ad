//! The search for every output, which leaves out the orders that cannot show anything new.
//!
//! The reductions are about steps that nothing observes: trips that only lead to their call's next one, and
//! [events of sockets](crate::controlled) that run none of the program's code. Doing one early rules out no order,
//! since what follows it can still be late. So:
//!
//! - Where an unobserved step could go next, only that is tried. A run that does so throughout is *on track*.
//! - States that differ only in where such events fell among the others are one state.
//! - A quiet trip need not take effect ahead of a finishing rival, since it can just as well finish ahead of it.
//!
//! If any run shows that a step is not as it seemed, the options that were put aside for its sake are taken up.
//!
//! When threads are short, the order of quiet trips decides which job has to wait. It may stay untried only if each
//! job that waits at some state has a thread at another, which differs from that in nothing else.
//!
//! Runs with late operations in one stretch come before those with late operations in two, so that the costs of
//! stretches add up before they multiply.

use rustc_hash::FxHashSet;

use super::bounded::idle_late_start;
use super::frontier::{Cost, Fork, Frontier, Trail, Verdict};
use super::knowledge::{Knowledge, News};
use super::run::Run;
use crate::controlled::{Choice, Departure, Episode, EpisodeKind, Kind, Plan, Point, Policy, Step, digest};

#[derive(Default)]
pub(super) struct Exhaustive {
    frontier: Frontier,
    /// The states, as they would be with a thread for every job, at which jobs have had to wait.
    crowds: FxHashSet<u64>,
    /// The jobs that have waited at those states, and the ones that have had a thread there.
    wanted: FxHashSet<(u64, Step)>,
    served: FxHashSet<(u64, Step)>,
    /// The [gist] of each run that ended on track.
    gists: FxHashSet<u64>,
}

/// A digest of episodes that does not depend on where the ones that commute fell.
struct Past {
    ordered: u64,
    unordered: u64,
}

impl Past {
    fn add(&mut self, episode: &Episode, knowledge: &Knowledge) {
        let commutes = match episode.kind {
            EpisodeKind::Socket(step) => knowledge.commutes(step),
            EpisodeKind::Aftermath => knowledge.aftermaths_commute(),
            EpisodeKind::Other => false,
        };
        match commutes {
            true => self.unordered = self.unordered.wrapping_add(episode.seen),
            false => self.ordered = digest((self.ordered, episode.seen)),
        }
    }

    fn with(&self, state: u64) -> u64 {
        digest((self.ordered, self.unordered, state))
    }
}

/// A digest of a run's outcome, and of the order of its sockets' events that do not commute.
fn gist(run: &Run, knowledge: &Knowledge) -> u64 {
    run.episodes().fold(digest(run.identity()), |all, episode| match episode.kind {
        EpisodeKind::Socket(step) if !knowledge.commutes(step) => digest((all, step)),
        _ => all,
    })
}

fn unobserved(choice: &Choice, knowledge: &Knowledge) -> Option<usize> {
    choice.kind.is_queue().then(|| choice.options.iter().position(|&step| knowledge.is_unobserved(step)))?
}

fn judge(fork: &Fork, option: usize, knowledge: &Knowledge) -> Verdict {
    let choice = &fork.point.choice;
    let cost_of = |trail: &Trail| Verdict::Try(Cost { stretches: trail.stretches.max(1), late: trail.late.len() });
    if let Some(unobserved) = unobserved(choice, knowledge) {
        return if option == unobserved {
            cost_of(&fork.trail)
        } else {
            Verdict::CoveredBy(choice.options[unobserved])
        };
    }
    let step = choice.options[option];
    let precedes_finish = choice.kind == Kind::Effect && choice.options[0] != Step::NONE && option > 0;
    let quiet_rival = (precedes_finish && knowledge.is_quiet_trip(step)).then_some(step);
    match quiet_rival.or_else(|| idle_late_start(fork, option, knowledge)) {
        Some(step) => Verdict::CoveredBy(step),
        None => cost_of(&fork.trail.charged(&fork.point, option)),
    }
}

impl Exhaustive {
    pub(super) fn len(&self) -> usize {
        self.frontier.len()
    }

    /// The least cost of any run that has not been begun.
    pub(super) fn least_untried(&mut self) -> Option<Cost> {
        self.frontier.least_untried()
    }

    pub(super) fn pop(&mut self, knowledge: &mut Knowledge) -> Option<(Plan, Cost)> {
        let (fork, option, cost) = self.frontier.pop()?;
        let plan = fork.plan([Departure::taking(&fork.point, option)]);
        Some((Plan { policy: Policy::Prefer(knowledge.all_unobserved()), ..plan }, cost))
    }

    pub(super) fn hear(&mut self, news: &News, knowledge: &Knowledge) {
        self.frontier.take_up(&news.owners, |fork, option| judge(fork, option, knowledge));
    }

    /// Whether some job has had to wait for a thread in every run so far that came to its state.
    pub(super) fn has_unserved_jobs(&self, knowledge: &Knowledge) -> bool {
        !knowledge.crowds_matter() && !self.wanted.is_subset(&self.served)
    }

    /// Whether a run that was on track has done what this one did, as far as the program's sockets go.
    pub(super) fn accounts_for(&self, run: &Run, knowledge: &Knowledge) -> bool {
        self.gists.contains(&gist(run, knowledge))
    }

    /// Adds the options that any run passed over while it was on track.
    pub(super) fn extend(&mut self, run: &Run, knowledge: &Knowledge) {
        let (mut trail, mut past) = (Trail::default(), Past { ordered: digest(run.seed), unordered: 0 });
        let mut is_on_track = true;
        for point in run.branches() {
            let Point { choice, chosen, situation, .. } = point;
            situation.episodes.iter().for_each(|episode| past.add(episode, knowledge));
            let state = past.with(situation.state);
            let crowd = situation.crowd.as_ref().map(|crowd| (past.with(crowd.state), &crowd.queued));
            let unobserved = unobserved(choice, knowledge);
            let crowd = crowd.filter(|_| unobserved.is_none());
            is_on_track |= self.frontier.knows(state) || crowd.is_some_and(|(crowd, _)| self.crowds.contains(&crowd));
            if is_on_track {
                if let Some((crowd, queued)) = crowd {
                    self.crowds.insert(crowd);
                    self.wanted.extend(queued.iter().map(|&step| (crowd, step)));
                    self.served.extend(choice.options.iter().map(|&step| (crowd, step)));
                }
                is_on_track =
                    unobserved.is_none_or(|option| option == *chosen) || self.frontier.has_run(state, choice, *chosen);
                if is_on_track {
                    self.frontier.mark_run(state, choice, *chosen);
                }
                if !run.closed.contains(&point.at) {
                    self.frontier.add(run.seed, state, &trail, point, |fork, option| judge(fork, option, knowledge));
                }
            }
            if unobserved != Some(*chosen) {
                trail.charge(point, *chosen);
            }
            trail.follow(point);
        }
        if is_on_track {
            self.gists.insert(gist(run, knowledge));
        }
    }
}
