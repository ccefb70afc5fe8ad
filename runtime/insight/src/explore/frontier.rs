//! The options still to try, cheapest first. Each is taken once from each state, however many runs come to that state.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::controlled::{Choice, Departure, Kind, Plan, Point, Step, digest};

/// Beyond this many waiting options, the dearest are dropped.
const MOST_WAITING: usize = 1_000_000;

/// How far a run is from the default order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    /// In how many stretches it has late operations, if the search counts those.
    pub(super) stretches: u32,
    pub(super) late: usize,
}

/// The departures that lead to a point, last first, shared among all the points that they lead to.
#[derive(Clone, Default)]
pub(super) struct Trail {
    last: Option<Rc<Link>>,
    /// The operations that they have made late, sorted.
    pub(super) late: Rc<[u64]>,
    /// In how many stretches they have, and the last of those.
    pub(super) stretches: u32,
    last_stretch: Option<u32>,
}

struct Link {
    departure: Departure,
    earlier: Option<Rc<Link>>,
}

impl Trail {
    /// Adds the choice that a run made.
    pub(super) fn follow(&mut self, point: &Point) {
        if point.chosen > 0 {
            let departure = Departure::taking(point, point.chosen);
            self.last = Some(Rc::new(Link { departure, earlier: self.last.take() }));
        }
    }

    /// Counts the operations that an option makes late.
    pub(super) fn charge(&mut self, point: &Point, option: usize) {
        let mut fresh = self.newly_late(point, option);
        if !fresh.is_empty() {
            fresh.extend(self.late.iter());
            fresh.sort_unstable();
            self.late = fresh.into();
        }
        let stretch = point.situation.stretch;
        if option > 0 && self.last_stretch.replace(stretch) != Some(stretch) {
            self.stretches += 1;
        }
    }

    /// While jobs wait for a thread, a trip counts by itself. Any way of holding each trip of one call would leave the
    /// queue in another order, so that one late operation would have no useful bound.
    fn newly_late(&self, point: &Point, option: usize) -> Vec<u64> {
        let choice = &point.choice;
        let passed: Vec<_> = choice.passed_over(option).map(|(_, step)| step).collect();
        let is_new = |operation: &u64| !self.late.contains(operation);
        if choice.kind != Kind::Finish || passed.is_empty() {
            return choice.moved_by(option).into_iter().filter(is_new).collect();
        }
        let fresh = passed.into_iter().filter(|step| is_new(&step.owner) && is_new(&digest(step)));
        fresh.map(|step| if point.situation.crowd.is_some() { digest(step) } else { step.owner }).collect()
    }

    /// The trail with an option's cost added.
    pub(super) fn charged(&self, point: &Point, option: usize) -> Self {
        let mut trail = self.clone();
        trail.charge(point, option);
        trail
    }

    fn departures(&self) -> VecDeque<Departure> {
        let links = std::iter::successors(self.last.as_deref(), |link| link.earlier.as_deref());
        let mut departures: Vec<_> = links.map(|link| link.departure).collect();
        departures.reverse();
        departures.into()
    }
}

/// A point, with the way to it.
pub(super) struct Fork {
    pub(super) seed: u64,
    /// Equal for two forks whose options need trying only once.
    pub(super) state: u64,
    pub(super) trail: Trail,
    pub(super) point: Point,
}

impl Fork {
    /// The plan that leads here, and then makes `departures`.
    pub(super) fn plan(&self, departures: impl IntoIterator<Item = Departure>) -> Plan {
        let mut plan = Plan { departures: self.trail.departures(), ..Plan::usual(self.seed) };
        plan.departures.extend(departures);
        plan
    }
}

/// What a search thinks of an option.
pub(super) enum Verdict {
    Try(Cost),
    /// It shows nothing new, for as long as this step is as it seems.
    CoveredBy(Step),
}

/// Names an option at a state. One step can stand behind several options, which are told apart by counting.
fn edge(state: u64, choice: &Choice, option: usize) -> u64 {
    let step = choice.options[option];
    digest((state, step, choice.options[..option].iter().filter(|&&other| other == step).count()))
}

#[derive(Default)]
pub(super) struct Frontier {
    waiting: BTreeMap<Cost, VecDeque<(Rc<Fork>, usize)>>,
    len: usize,
    /// Whether the edge has been run, or is only waiting.
    edges: FxHashMap<u64, bool>,
    states: FxHashSet<u64>,
    /// By the owner of the step that covers their options.
    put_aside: FxHashMap<u64, Vec<Rc<Fork>>>,
    /// Options that cost this much or more are not kept.
    ceiling: Option<Cost>,
    has_dropped: bool,
}

impl Frontier {
    pub(super) fn below(ceiling: Option<Cost>) -> Self {
        Self { ceiling, ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The cost of the next option that is waiting.
    pub(super) fn next_cost(&mut self) -> Option<Cost> {
        loop {
            let mut level = self.waiting.first_entry()?;
            let has_run =
                |(fork, option): &mut (Rc<Fork>, usize)| self.edges[&edge(fork.state, &fork.point.choice, *option)];
            while level.get_mut().pop_front_if(has_run).is_some() {
                self.len -= 1;
            }
            if !level.get().is_empty() {
                return Some(*level.key());
            }
            level.remove();
        }
    }

    /// The least cost of an option that has not been tried, be it waiting or dropped.
    pub(super) fn least_untried(&mut self) -> Option<Cost> {
        self.next_cost().or(self.ceiling.filter(|_| self.has_dropped))
    }

    pub(super) fn pop(&mut self) -> Option<(Rc<Fork>, usize, Cost)> {
        let cost = self.next_cost()?;
        let (fork, option) = self.waiting.get_mut(&cost)?.pop_front()?;
        self.len -= 1;
        self.mark_run(fork.state, &fork.point.choice, option);
        Some((fork, option, cost))
    }

    pub(super) fn mark_run(&mut self, state: u64, choice: &Choice, option: usize) {
        self.edges.insert(edge(state, choice, option), true);
    }

    pub(super) fn has_run(&self, state: u64, choice: &Choice, option: usize) -> bool {
        self.edges.get(&edge(state, choice, option)) == Some(&true)
    }

    pub(super) fn knows(&self, state: u64) -> bool {
        self.states.contains(&state)
    }

    /// Adds the options of a point, unless its state is a known one.
    pub(super) fn add(
        &mut self,
        seed: u64,
        state: u64,
        trail: &Trail,
        point: &Point,
        judge: impl Fn(&Fork, usize) -> Verdict,
    ) {
        if self.states.insert(state) {
            self.offer(&Rc::new(Fork { seed, state, trail: trail.clone(), point: point.clone() }), &judge);
        }
    }

    /// Judges anew the options that were put aside for the sake of these owners' steps.
    pub(super) fn take_up(&mut self, owners: &FxHashSet<u64>, judge: impl Fn(&Fork, usize) -> Verdict) {
        for owner in owners {
            self.put_aside.remove(owner).iter().flatten().for_each(|fork| self.offer(fork, &judge));
        }
    }

    fn offer(&mut self, fork: &Rc<Fork>, judge: &impl Fn(&Fork, usize) -> Verdict) {
        for option in 0..fork.point.choice.options.len() {
            match judge(fork, option) {
                Verdict::Try(cost) => self.push(fork, option, cost),
                Verdict::CoveredBy(step) => {
                    let forks = self.put_aside.entry(step.owner).or_default();
                    if !forks.last().is_some_and(|last| Rc::ptr_eq(last, fork)) {
                        forks.push(Rc::clone(fork));
                    }
                }
            }
        }
    }

    fn push(&mut self, fork: &Rc<Fork>, option: usize, cost: Cost) {
        let Entry::Vacant(new) = self.edges.entry(edge(fork.state, &fork.point.choice, option)) else { return };
        if self.ceiling.is_some_and(|ceiling| cost >= ceiling) {
            self.has_dropped = true;
            return;
        }
        new.insert(false);
        self.waiting.entry(cost).or_default().push_back((Rc::clone(fork), option));
        self.len += 1;
        if self.len > MOST_WAITING
            && self.waiting.len() > 1
            && let Some((dearest, level)) = self.waiting.pop_last()
        {
            self.len -= level.len();
            self.ceiling = Some(dearest);
            self.has_dropped = true;
        }
    }
}
