//! The schedules still to try, fewest departures first, less those that cannot show anything new.
//!
//! Two reductions keep it small. An option is taken once from each state, however many runs come to that state. And
//! where a trip could finish that nothing can observe, only that is tried: finishing it early rules out no order, since
//! its call's later trips can still be late. If any run shows that the trip can be observed after all, the options that
//! were put aside are taken up.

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
            match *record {
                Record::Quiet(step) => drop(self.quiet.insert(step)),
                Record::Loud(step) if self.loud.insert(step) => {
                    self.put_aside.remove(&step).into_iter().flatten().for_each(|fork| self.offer(fork));
                }
                _ => {}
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

    fn unobserved(&self, point: &Point) -> Option<usize> {
        let is_unobserved = |step| self.quiet.contains(step) && !self.loud.contains(step);
        point.options.iter().position(is_unobserved).filter(|_| point.kind == Kind::Finish)
    }

    fn offer(&mut self, fork: Rc<Fork>) {
        let options = match self.unobserved(&fork.point) {
            Some(option) => {
                self.put_aside.entry(fork.point.options[option]).or_default().push(Rc::clone(&fork));
                option..option + 1
            }
            None => 0..fork.point.options.len(),
        };
        for option in options {
            if let std::collections::hash_map::Entry::Vacant(new) = self.edges.entry(edge(&fork.point, option)) {
                new.insert(false);
                let departures = fork.before.len() + usize::from(option != 0);
                self.waiting.entry(departures).or_default().push_back((Rc::clone(&fork), option));
                self.len += 1;
            }
        }
    }
}
