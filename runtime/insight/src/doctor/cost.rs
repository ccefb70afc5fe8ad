//! What sampled time would cost on Node, and on which of the user's lines.
//!
//! Boa interprets what V8 compiles, so the time of JavaScript is scaled down. That of native work, of waiting and of
//! watching the clock is the same on any engine, and is taken as measured.

use std::cmp::Reverse;
use std::time::Duration;

use minode_loop::examination::{Frame, Pace, Tick};
use rustc_hash::FxHashMap;

use crate::profile::{is_library, is_native, is_own};

/// How many times longer than on V8 each takes, in a release build. `docs/doctor.md` has the measurements.
const SCRIPT_FACTOR: u32 = 30;
const BUILT_IN_FACTOR: u32 = 15;
/// How many times longer again they take in a build that is not optimised.
const BUILD_FACTOR: u32 = if cfg!(debug_assertions) { 6 } else { 1 };

/// The natives whose time goes by the size of their input, and is much like that of Node's own.
const BULK_NATIVES: [&str; 8] = ["parse", "stringify", "update", "digest", "sign", "verify", "structuredClone", "wait"];
/// So are those that match text, if a call is long. A short one is mostly the engine's overhead.
const MATCHERS: [&str; 8] = ["exec", "test", "match", "matchAll", "replace", "replaceAll", "search", "split"];
/// Matching is long once the samples have found nothing else for this long.
const LONG_MATCH: Duration = Duration::from_millis(20);
/// So are all the natives that these parts of the library call.
const BULK_MODULES: [&str; 2] = ["crypto", "zlib"];

/// How many frames of a stack are kept, and how many stacks of one callback in full.
const DEEPEST: usize = 40;
const MOST_STACKS: usize = 2000;

/// What a thread was doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Work {
    /// Interpreting JavaScript, or collecting its garbage.
    Script,
    /// Running a built-in that V8 would compile into its caller, or compiling.
    BuiltIn,
    /// Running one of the [`BULK_NATIVES`].
    Native,
    /// Running one of the [`MATCHERS`].
    Matching,
    /// Inside a `Sync` call, or asleep in any other.
    Blocking,
    /// Inside a loop that ends by the clock.
    Spinning,
}

impl Work {
    fn of(tick: Tick, stack: &[Frame]) -> Self {
        let runtime = || stack.iter().take_while(|frame| is_native(frame) || is_library(frame));
        let is_in_native = stack.first().is_some_and(is_native);
        let is_bulk = |frame: &Frame| BULK_MODULES.iter().any(|module| frame.file.contains(module));
        let is_loading = || runtime().any(|frame| short_name(frame) == "require");
        if stack.iter().any(|frame| frame.pace == Pace::Spinning) {
            Self::Spinning
        } else if tick.is_collecting || !is_in_native {
            Self::Script
        } else if is_loading() {
            Self::BuiltIn
        } else if runtime().any(|frame| frame.name.ends_with("Sync")) || is_asleep(tick) {
            Self::Blocking
        } else if MATCHERS.contains(&short_name(&stack[0])) {
            Self::Matching
        } else if BULK_NATIVES.contains(&short_name(&stack[0])) || runtime().any(is_bulk) {
            Self::Native
        } else {
            Self::BuiltIn
        }
    }

    pub(super) fn is_estimated(self) -> bool {
        matches!(self, Self::Script | Self::BuiltIn)
    }

    fn on_node(self, time: Duration) -> Duration {
        match self {
            Self::Script => time / (SCRIPT_FACTOR * BUILD_FACTOR),
            Self::BuiltIn => time / (BUILT_IN_FACTOR * BUILD_FACTOR),
            Self::Native | Self::Matching | Self::Blocking | Self::Spinning => time,
        }
    }
}

/// A function's name without its object. That of `[Symbol.match]` is `match`.
pub(super) fn short_name(frame: &Frame) -> &str {
    frame.name.trim_end_matches(']').rsplit('.').next().unwrap_or_default()
}

fn is_asleep(tick: Tick) -> bool {
    tick.has_slept && tick.computed * 2 < tick.elapsed
}

/// A length of time, twice.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub here: Duration,
    pub on_node: Duration,
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.here += other.here;
        self.on_node += other.on_node;
    }
}

/// Turns ticks into costs.
///
/// Time off the processor may be the fault of a busy machine. It counts only between samples that all find the thread
/// asleep, or all find it spinning: the first of them may have begun before that, and the last may have outlasted it.
#[derive(Default)]
pub(super) struct Meter {
    /// What the last sample found, and the time off the processor that it will be given if the next agrees.
    last: Option<(Work, Duration)>,
    /// For how long the samples have found only matching. While that is short, none of it has been given out.
    matching: Duration,
}

impl Meter {
    /// `limit` is how long the callback has been running.
    pub(super) fn read(&mut self, tick: Tick, stack: &[Frame], limit: Duration) -> (Work, Cost) {
        let work = Work::of(tick, stack);
        let stands_still = work == Work::Spinning || (work == Work::Blocking && is_asleep(tick));
        let owed = self.last.take().filter(|(last, _)| stands_still && *last == work).map(|(_, owed)| owed);
        if stands_still {
            self.last = Some((work, owed.map_or(Duration::ZERO, |_| tick.elapsed.saturating_sub(tick.computed))));
        }
        let here = self.hold_short_matches(work, tick.computed.min(limit)) + owed.unwrap_or_default();
        (work, Cost { here, on_node: work.on_node(here) })
    }

    /// The time of matching goes to it once it has proved long, and else to whatever comes after it.
    fn hold_short_matches(&mut self, work: Work, time: Duration) -> Duration {
        let held = if self.matching < LONG_MATCH { self.matching } else { Duration::ZERO };
        self.matching = if work == Work::Matching { self.matching + time } else { Duration::ZERO };
        if work == Work::Matching && self.matching < LONG_MATCH { Duration::ZERO } else { held + time }
    }
}

/// The samples of one callback.
#[derive(Default)]
pub(super) struct Tally {
    pub total: Cost,
    stacks: FxHashMap<(Work, Vec<Frame>), Cost>,
}

/// A line on which much of a callback's time went.
pub(super) struct Hot {
    /// Of the time there and on the rest of its function's lines.
    pub cost: Cost,
    /// What most of the line's time went on, and with which stack.
    pub work: Work,
    pub stack: Vec<Frame>,
    /// The line's time on that sort of work.
    pub work_time: Duration,
}

impl Hot {
    /// The user's own frame.
    pub(super) fn frame(&self) -> Option<&Frame> {
        own_frame(&self.stack)
    }
}

fn own_frame(stack: &[Frame]) -> Option<&Frame> {
    stack.iter().find(|frame| is_own(frame))
}

type Entry<'a> = (&'a (Work, Vec<Frame>), &'a Cost);

/// The entries in groups with the same key, the costliest first.
fn ranked<'a, K: Ord>(mut entries: Vec<Entry<'a>>, key: impl Fn(&Entry<'a>) -> K) -> Vec<(Cost, Vec<Entry<'a>>)> {
    entries.sort_by_key(&key);
    let total = |group: &[Entry<'a>]| {
        let mut total = Cost::default();
        group.iter().for_each(|(_, cost)| total += **cost);
        (total, group.to_vec())
    };
    let mut groups = Vec::from_iter(entries.chunk_by(|one, other| key(one) == key(other)).map(total));
    groups.sort_by_key(|(cost, _)| Reverse(cost.on_node));
    groups
}

impl Tally {
    pub(super) fn add(&mut self, work: Work, mut stack: Vec<Frame>, cost: Cost) {
        self.total += cost;
        let own = stack.iter().position(is_own).unwrap_or(0);
        if self.stacks.len() >= MOST_STACKS {
            stack.truncate(own + 1);
            stack.drain(1.min(own)..own);
        } else if stack.len() > DEEPEST {
            stack.drain((DEEPEST / 2).min(own)..own);
            stack.truncate(DEEPEST);
        }
        *self.stacks.entry((work, stack)).or_default() += cost;
    }

    /// The hottest line of each of the user's functions, the costliest first.
    pub(super) fn hot_lines(&self) -> Vec<Hot> {
        let function =
            |((_, stack), _): &Entry<'_>| own_frame(stack).map(|it| (it.file.clone(), it.start_line, it.start_column));
        let hottest = |(cost, entries)| {
            let (_, line) = ranked(entries, |((_, stack), _)| own_frame(stack).map(|frame| frame.line)).swap_remove(0);
            let (work_cost, same_work) = ranked(line, |((work, _), _)| *work).swap_remove(0);
            let ((work, stack), _) = same_work.into_iter().max_by_key(|(_, cost)| cost.on_node)?;
            Some(Hot { cost, work: *work, stack: stack.clone(), work_time: work_cost.here })
        };
        ranked(self.stacks.iter().collect(), function).into_iter().filter_map(hottest).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    fn frame(name: &str, file: &str, pace: Pace) -> Frame {
        Frame { name: name.into(), file: file.into(), line: 1, start_line: 1, start_column: 1, pace }
    }

    /// What Node would take, given samples that each have a millisecond of work in so many of waiting for a processor.
    fn cost(stack: &[Frame], elapsed: &[u32], is_collecting: bool) -> Duration {
        let tick = |elapsed| Tick { elapsed, computed: MILLISECOND, is_collecting, ..Tick::default() };
        let mut meter = Meter::default();
        elapsed.iter().map(|count| meter.read(tick(MILLISECOND * *count), stack, Duration::MAX).1.on_node).sum()
    }

    #[test]
    fn only_what_an_engine_cannot_speed_up_is_taken_as_measured() {
        let own = || frame("work", "/app.js", Pace::Free);
        let native = |name| [frame(name, "", Pace::Free), own()];
        assert!(cost(&[own()], &[1; 100], false) < 10 * MILLISECOND);
        assert!(cost(&native("users.map"), &[1; 100], false) <= 20 * MILLISECOND);
        assert!(cost(&native("JSON.parse"), &[1; 100], true) < 10 * MILLISECOND);
        assert_eq!(cost(&native("JSON.parse"), &[1; 100], false), 100 * MILLISECOND);
        assert_eq!(cost(&native("fs.statSync"), &[1; 100], false), 100 * MILLISECOND);
    }

    #[test]
    fn a_long_match_is_taken_as_measured_and_many_short_ones_are_not() {
        let stack = [frame("RegExp.test", "", Pace::Free), frame("work", "/app.js", Pace::Free)];
        assert_eq!(cost(&stack, &[1; 100], false), 100 * MILLISECOND);
        let (mut meter, mut total) = (Meter::default(), Cost::default());
        let tick = Tick { elapsed: MILLISECOND, computed: MILLISECOND, ..Tick::default() };
        (1..=300).for_each(|count| total += meter.read(tick, &stack[usize::from(count % 5 == 0)..], Duration::MAX).1);
        assert!(total.here == 300 * MILLISECOND && total.on_node <= 10 * MILLISECOND);
    }

    #[test]
    fn a_busy_machine_is_not_blamed_on_the_script() {
        let sync = [frame("fs.statSync", "", Pace::Free)];
        assert_eq!(cost(&sync, &[1, 500, 1], false), 3 * MILLISECOND);
        let spin = [frame("spin", "/app.js", Pace::Spinning)];
        assert_eq!(cost(&spin, &[500, 1, 500], false), 3 * MILLISECOND);
        assert_eq!(cost(&spin, &[1, 500, 1], false), 502 * MILLISECOND);
    }
}
