//! The schedules still to try, fewest departures first, less those that cannot show anything new.
//!
//! An option is taken once from each state, however many runs come to that state. Beyond that, the reductions are about
//! quiet trips, which only lead to their call's next trip. Finishing one early rules out no order, since the later trips
//! can still be late. So:
//!
//! - Where a quiet trip that conflicts with nothing could finish, only that is tried.
//! - A quiet trip need not take effect ahead of a finishing rival, since it can just as well finish ahead of it.
//!
//! Likewise a timer's late start is tried only if it would change that timer's place among others.
//!
//! If any run shows that a step is not as it seemed, the options that were put aside for its sake are taken up.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::controlled::{Departure, Kind, Point, Record, Step};

/// An option at a state. One step can stand behind several options, which are told apart by counting.
type Edge = (u64, Step, usize);

/// A point, with the departures that lead to it.
struct Fork {
    before: Rc<[Departure]>,
    point: Point,
}

#[derive(Default)]
pub(super) struct Frontier {
    /// By number of departures.
    waiting: BTreeMap<usize, VecDeque<(Rc<Fork>, usize)>>,
    len: usize,
    /// Whether the edge has been run, or is only waiting.
    edges: FxHashMap<Edge, bool>,
    states: FxHashSet<u64>,
    quiet: FxHashSet<Step>,
    loud: FxHashSet<Step>,
    contended: FxHashSet<Step>,
    put_aside: FxHashMap<Step, Vec<Rc<Fork>>>,
}

fn edge(point: &Point, option: usize) -> Edge {
    let step = point.options[option];
    (point.state, step, point.options[..option].iter().filter(|&&other| other == step).count())
}

pub(super) fn departure(point: &Point, option: usize) -> Departure {
    Departure { at: point.at, option: option as u32, shape: point.shape }
}

impl Frontier {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The departures of the next schedule to run.
    pub(super) fn pop(&mut self) -> Option<VecDeque<Departure>> {
        loop {
            let mut level = self.waiting.first_entry()?;
            let Some((fork, option)) = level.get_mut().pop_front() else {
                level.remove();
                continue;
            };
            self.len -= 1;
            if self.edges.insert(edge(&fork.point, option), true) != Some(true) {
                let own = (option != 0).then(|| departure(&fork.point, option));
                return Some(fork.before.iter().copied().chain(own).collect());
            }
        }
    }

    /// Learns from any run which trips can be observed.
    pub(super) fn learn(&mut self, records: &[Record]) {
        for record in records {
            let (step, is_news) = match *record {
                Record::Quiet(step) => (step, self.quiet.insert(step)),
                Record::Loud(step) => (step, self.loud.insert(step)),
                Record::Contended(step) => (step, self.contended.insert(step)),
                _ => continue,
            };
            if is_news {
                self.put_aside.remove(&step).into_iter().flatten().for_each(|fork| self.offer(fork));
            }
        }
    }

    /// Adds the options that a run passed over.
    pub(super) fn extend(&mut self, points: impl Iterator<Item = Point>) {
        let mut before: Rc<[Departure]> = Rc::new([]);
        for point in points {
            let taken = (point.chosen != 0).then(|| departure(&point, point.chosen));
            let (own, unobserved) = (edge(&point, point.chosen), self.unobserved(&point));
            // What follows a choice that the reduction would not have made is left to the choice that it would.
            let is_spare =
                unobserved.is_some_and(|option| option != point.chosen) && self.edges.get(&own) != Some(&true);
            if !is_spare {
                self.edges.insert(own, true);
            }
            if self.states.insert(point.state) {
                self.offer(Rc::new(Fork { before: Rc::clone(&before), point }));
            }
            if is_spare {
                return;
            }
            if let Some(taken) = taken {
                before = before.iter().copied().chain([taken]).collect();
            }
        }
    }

    fn is_quiet(&self, step: &Step) -> bool {
        self.quiet.contains(step) && !self.loud.contains(step)
    }

    fn unobserved(&self, point: &Point) -> Option<usize> {
        let is_unobserved = |step| self.is_quiet(step) && !self.contended.contains(step);
        point.options.iter().position(is_unobserved).filter(|_| point.kind == Kind::Finish)
    }

    /// The step that, as far as is known, makes this option needless.
    fn covered_by(&self, point: &Point, option: usize) -> Option<Step> {
        let step = point.options[option];
        let before_finish = point.kind == Kind::Effect && point.options[0] != Step::default();
        match self.unobserved(point) {
            Some(unobserved) => (unobserved != option).then(|| point.options[unobserved]),
            None if point.kind == Kind::TimerStart => {
                (step.trip > 0 && !self.contended.contains(&step)).then_some(step)
            }
            None => (before_finish && option > 0 && self.is_quiet(&step)).then_some(step),
        }
    }

    fn offer(&mut self, fork: Rc<Fork>) {
        for option in 0..fork.point.options.len() {
            if let Some(step) = self.covered_by(&fork.point, option) {
                let forks = self.put_aside.entry(step).or_default();
                if !forks.last().is_some_and(|last| Rc::ptr_eq(last, &fork)) {
                    forks.push(Rc::clone(&fork));
                }
            } else if let Entry::Vacant(new) = self.edges.entry(edge(&fork.point, option)) {
                new.insert(false);
                let departures = fork.before.len() + usize::from(option != 0);
                self.waiting.entry(departures).or_default().push_back((Rc::clone(&fork), option));
                self.len += 1;
            }
        }
    }
}
