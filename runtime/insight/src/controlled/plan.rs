//! How a run is to choose, and how the choices that a run made become a plan again.
//!
//! A run has two descriptions. [Departures](Departure) go by the numbers of choices: they are short and exact, and
//! mean nothing once an earlier one changes. [Delays](Delay) go by the names of operations, so that any of them can be
//! left out.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Anchor, Choice, Kind, Point, ReplayId, Scope, Step, digest};

/// A hold that lasts for as long as the slack allows.
pub(crate) const TO_THE_LIMIT: u32 = u32::MAX;

/// A choice that is not left to the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Departure {
    /// The choice's number, from 0.
    pub(crate) at: u32,
    pub(crate) option: u32,
    /// With 0, the option is taken. Otherwise it is held: passed over this many times, from here on.
    pub(crate) passes: u32,
    /// The [shape](Point::shape) of the run up to and including this choice.
    pub(crate) shape: u16,
}

impl Departure {
    pub(crate) fn taking(point: &Point, option: usize) -> Self {
        Self::holding(point, option, 0)
    }

    pub(crate) fn holding(point: &Point, option: usize, passes: u32) -> Self {
        Self { at: point.at, option: option as u32, passes, shape: point.shape }
    }

    /// The fewest departures that lead through these points.
    pub(crate) fn all_of(points: &[Point]) -> Vec<Self> {
        let mut departures: Vec<Self> = Vec::new();
        let mut holds = FxHashMap::default();
        for point in points.iter().filter(|point| point.chosen > 0) {
            let mut passed = point.choice.passed_over(point.chosen).peekable();
            if passed.peek().is_none() {
                departures.push(Self::taking(point, point.chosen));
            }
            for (option, step) in passed {
                let hold = *holds.entry(step).or_insert_with(|| {
                    departures.push(Self::holding(point, option, 0));
                    departures.len() - 1
                });
                departures[hold].passes += 1;
            }
        }
        departures
    }
}

/// Something that is done to one step, whenever its turn comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Delay {
    /// The operation that this moves.
    pub(crate) operation: u64,
    step: Step,
    pub(crate) action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Action {
    /// Pass it over this many times.
    Hold { passes: u32 },
    /// Take it in a choice of this kind, once so many offers of it have been declined.
    Take { kind: Kind, declined: u32 },
}

impl Delay {
    /// The delays that lead through these points.
    pub(crate) fn all_of(points: &[Point]) -> Vec<Self> {
        let mut delays: Vec<Self> = Vec::new();
        let mut offers: FxHashMap<(Kind, Step), u32> = FxHashMap::default();
        for Point { choice, chosen, .. } in points {
            let mut passed = choice.passed_over(*chosen).peekable();
            if *chosen > 0 && passed.peek().is_none() {
                let step = choice.options[*chosen];
                let declined = offers.get(&(choice.kind, step)).copied().unwrap_or(0);
                let action = Action::Take { kind: choice.kind, declined };
                delays.push(Self { operation: choice.moved_by(*chosen)[0], step, action });
            }
            for (_, step) in passed {
                match passes_left(&mut delays, step) {
                    Some(passes) => *passes += 1,
                    None => delays.push(Self::hold(choice, step, 1)),
                }
            }
            for &step in choice.options[1..].iter().collect::<FxHashSet<_>>() {
                *offers.entry((choice.kind, step)).or_default() += 1;
            }
        }
        delays
    }

    fn hold(choice: &Choice, step: Step, passes: u32) -> Self {
        Self { operation: choice.operation_of(step), step, action: Action::Hold { passes } }
    }
}

/// How often the step has yet to be passed over, if it is held.
fn passes_left(delays: &mut [Delay], step: Step) -> Option<&mut u32> {
    delays.iter_mut().find_map(|delay| match &mut delay.action {
        Action::Hold { passes } if delay.step == step && *passes > 0 => Some(passes),
        _ => None,
    })
}

/// What decides the choices after the last departure.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Policy {
    #[default]
    Usual,
    /// These steps go first whenever they can.
    Prefer(Rc<FxHashSet<Step>>),
    /// Each operation gets a priority from this seed, and the highest goes first.
    Priorities(u64),
}

/// The orders of one run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// The seed of `Math.random`.
    pub(crate) seed: u64,
    pub(crate) departures: VecDeque<Departure>,
    /// The mark from which the departures are counted, until that has been passed.
    pub(crate) anchor: Option<Anchor>,
    pub(crate) delays: Vec<Delay>,
    pub(crate) policy: Policy,
    /// The run is cut off after this many turns of the loop.
    pub(crate) most_turns: Option<u64>,
    /// The run looks for [checkpoints](super::Checkpoint) that later ones could be forked from.
    pub(crate) surveys: bool,
    /// The part of a file of tests that the run is about.
    pub(crate) scope: Option<Scope>,
    /// The run ends as soon as it has found the files of tests.
    pub(crate) lists_files: bool,
}

/// The choice at hand is not the one that a departure was made for.
pub(super) struct Misfit;

impl Plan {
    /// The default order.
    pub(crate) fn usual(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// The run that an id names.
    pub(crate) fn repeating(id: &ReplayId) -> Self {
        Self { departures: id.departures.iter().copied().collect(), anchor: id.anchor, ..Self::usual(id.seed) }
    }

    /// How many choices, from the first, are sure to be made the default way.
    pub(crate) fn usual_choices(&self) -> u32 {
        match (self.departures.front(), &self.policy) {
            _ if !self.delays.is_empty() => 0,
            (Some(first), _) => first.at,
            (None, Policy::Usual) => u32::MAX,
            (None, Policy::Prefer(_) | Policy::Priorities(_)) => 0,
        }
    }

    pub(super) fn decide(&mut self, at: u32, shape: u16, choice: &Choice) -> Result<usize, Misfit> {
        let departed = self.depart(at, shape, choice)?;
        let taken = self.take(choice);
        Ok(departed.or(taken).or_else(|| self.pass_held(choice)).unwrap_or_else(|| self.follow_policy(at, choice)))
    }

    /// Begins the holds that start at this choice, and gives the option that a departure takes.
    fn depart(&mut self, at: u32, shape: u16, choice: &Choice) -> Result<Option<usize>, Misfit> {
        let mut taken = None;
        while let Some(departure) = self.departures.pop_front_if(|departure| departure.at == at) {
            let step = choice.options.get(departure.option as usize).filter(|_| departure.shape == shape);
            let step = *step.ok_or(Misfit)?;
            match departure.passes {
                0 => taken = Some(departure.option as usize),
                passes => self.delays.push(Delay::hold(choice, step, passes)),
            }
        }
        Ok(taken)
    }

    fn take(&mut self, choice: &Choice) -> Option<usize> {
        let mut taken = None;
        self.delays.retain_mut(|delay| {
            let Action::Take { kind, declined } = &mut delay.action else { return true };
            let offered = choice.options.iter().rposition(|&step| step == delay.step);
            let Some(option) = offered.filter(|&option| option > 0 && *kind == choice.kind) else { return true };
            if *declined == 0 {
                taken = Some(option);
                return false;
            }
            *declined -= 1;
            true
        });
        taken
    }

    /// The first option in line that is not held, if that is not the default.
    fn pass_held(&mut self, choice: &Choice) -> Option<usize> {
        let free = choice.options.iter().position(|&step| passes_left(&mut self.delays, step).is_none());
        let free = free.filter(|&option| option > 0 && choice.kind.is_queue())?;
        for (_, step) in choice.passed_over(free) {
            *passes_left(&mut self.delays, step)? -= 1;
        }
        Some(free)
    }

    fn follow_policy(&self, at: u32, choice: &Choice) -> usize {
        match &self.policy {
            Policy::Prefer(steps) if self.departures.is_empty() && choice.kind.is_queue() => {
                choice.options.iter().position(|step| steps.contains(step)).unwrap_or(0)
            }
            Policy::Priorities(seed) => by_priority(*seed, at, choice),
            Policy::Usual | Policy::Prefer(_) => 0,
        }
    }
}

/// Priorities are redrawn now and then, so that an operation can be early at one point and late at another.
fn by_priority(seed: u64, at: u32, Choice { kind, options, .. }: &Choice) -> usize {
    let era = u64::from(at) / (4 << (seed % 6));
    // Half of the runs leave the clock alone, since most jumps only repeat what a late job does.
    let is_about_the_clock = matches!(kind, Kind::TimerStart | Kind::Timers | Kind::Date);
    if is_about_the_clock && !digest((seed, at)).is_multiple_of(2 + seed % 2 * 1000) {
        return 0;
    }
    (0..options.len()).max_by_key(|&option| digest((seed, era, options[option].owner))).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controlled::Situation;

    /// Plays a queue of jobs, with a choice about the clock after each, and gives the choices that `plan` makes.
    fn play(mut plan: Plan) -> Vec<Point> {
        let mut waiting: Vec<_> = (1..=5).map(Step::first_of).collect();
        let mut points = Vec::new();
        let mut decide = |choice: Choice| {
            let at = points.len() as u32;
            let chosen = plan.decide(at, 0, &choice).ok().unwrap();
            points.push(Point { at, shape: 0, choice, chosen, situation: Situation::default() });
            chosen
        };
        for turn in 0.. {
            let may_stop = turn < 12;
            let options: Vec<_> = waiting.iter().copied().chain(may_stop.then_some(Step::NONE)).collect();
            if options.len() < 2 {
                break;
            }
            let chosen = decide(Choice::among(Kind::Finish, options));
            if chosen < waiting.len() {
                waiting.remove(chosen);
            }
            decide(Choice::among(Kind::Timers, vec![Step::NONE, Step::first_of(9)]));
        }
        points
    }

    #[test]
    fn both_descriptions_of_a_run_repeat_it() {
        let chosen = |points: &[Point]| points.iter().map(|point| point.chosen).collect::<Vec<_>>();
        for seed in 0..200 {
            let first = play(Plan { policy: Policy::Priorities(seed), ..Plan::default() });
            let by_number = play(Plan { departures: Departure::all_of(&first).into(), ..Plan::default() });
            let by_name = play(Plan { delays: Delay::all_of(&first), ..Plan::default() });
            assert_eq!(chosen(&by_number), chosen(&first), "seed {seed}");
            assert_eq!(chosen(&by_name), chosen(&first), "seed {seed}");
        }
    }
}
