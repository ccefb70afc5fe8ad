//! The virtual clock.
//!
//! Time stands nearly still unless a choice moves it. Stalls that could have happened are not tried one by one:
//! each timer keeps a horizon, the latest that the clock could read had all stalls since its start been taken, and the
//! clock may jump only to where an order changes and a horizon reaches.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use minode_loop::Reading;
use minode_loop::trace::TaskId;

use super::calendar::{Calendar, START};
use super::overtaking::Arrival;
use super::{Choice, Fact, Format, Kind, Step, World, digest};
use crate::explore::Shift;

/// What it costs the program to read the clock or to touch a file, so that a spinning program gets somewhere.
pub(super) const CALL_COST: Duration = Duration::from_micros(10);

/// In milliseconds: the longest jump that is offered with no timer in sight that it would matter to.
const LONGEST_BLIND_JUMP: u64 = 100;

/// In milliseconds: a test runner's limit of this length or more is there to catch hangs, and takes part in no race.
const SHORTEST_DEADLINE: u64 = 1000;
/// One operation's lateness may use up this part of what is left before such a limit.
const DEADLINE_SHARE: u32 = 4;

struct Timer {
    name: u64,
    start: u64,
    due: u64,
    /// The horizon, less [`Clock::allowance`].
    reach: i128,
    /// Orders timers by when they were last started.
    serial: u64,
    /// The program read `Date` in the millisecond in which this was started, so it can tell how long this takes.
    is_timed: bool,
}

/// A time that the clock could jump to.
#[derive(Clone, Copy)]
struct Jump {
    time: u64,
    step: Step,
    /// The timer that it is about.
    timer: TaskId,
}

/// `Date` and the loop count milliseconds from different origins, so a timer can fire before `Date` has counted its
/// last one. All the numbers are milliseconds of the loop's.
#[derive(Default)]
struct DatePhase {
    last_read: Option<u64>,
    /// When a timer that was being timed last fired on the dot, and which.
    punctual: Option<(u64, TaskId)>,
    /// When `Date` was last a millisecond behind.
    behind: Option<u64>,
}

/// The clock when the loop last looked for timers that are due.
#[derive(Default)]
struct Pass {
    time: u64,
    allowance: i128,
}

pub(super) struct Clock {
    now: Duration,
    pub(super) calendar: Calendar,
    timers: BTreeMap<TaskId, Timer>,
    /// In nanoseconds: what has been added to every horizon.
    allowance: i128,
    last_pass: Pass,
    starts: u64,
    date: DatePhase,
    /// When the test runner's limits are due. They are not among `timers`.
    deadlines: BTreeMap<TaskId, u64>,
    expects_deadline: bool,
}

impl Default for Clock {
    fn default() -> Self {
        let (calendar, timers, date, deadlines, last_pass) = Default::default();
        Self {
            now: START,
            calendar,
            timers,
            allowance: 0,
            last_pass,
            starts: 0,
            date,
            deadlines,
            expects_deadline: false,
        }
    }
}

fn nanos(time: Duration) -> i128 {
    time.as_nanos() as i128
}

pub(super) fn millis(time: Duration) -> u64 {
    time.as_millis() as u64
}

impl Clock {
    pub(super) fn now(&self) -> Duration {
        self.now
    }

    fn horizon(&self, timer: &Timer) -> u64 {
        ((timer.reach + self.allowance) / 1_000_000) as u64
    }

    /// Records that the program could have stalled for this long.
    pub(super) fn allow(&mut self, stall: Duration) {
        self.allowance += nanos(stall);
    }

    /// Records that the loop could have waited until `time`.
    pub(super) fn allow_until(&mut self, time: Duration) {
        let reach = nanos(time) - self.allowance;
        self.timers.values_mut().for_each(|timer| timer.reach = timer.reach.max(reach));
    }

    /// Lets time pass in work, which comes on top of any stall.
    pub(super) fn spend(&mut self, cost: Duration) {
        self.set(self.now + cost);
        self.allow(cost);
    }

    /// Moves the clock forward, using up stalls.
    pub(super) fn jump(&mut self, time: Duration) {
        self.set(self.now.max(time));
        self.allow_until(self.now);
    }

    /// Sleeps until the next timer. That absorbs the stalls before it, except for timers older than the one waited
    /// for: against those it could have been started late.
    pub(super) fn sleep_until(&mut self, time: Duration) {
        let slept = nanos(time.saturating_sub(self.now));
        let woken = self.timers.values().filter(|timer| timer.due <= millis(time)).map(|timer| timer.serial).min();
        for timer in self.timers.values_mut().filter(|timer| Some(timer.serial) < woken) {
            timer.reach += slept;
        }
        self.jump(time);
    }

    /// Puts the clock at `time`.
    pub(super) fn set(&mut self, time: Duration) {
        self.now = time;
        self.calendar.set(time);
    }

    pub(super) fn forget(&mut self, task: TaskId) {
        self.timers.remove(&task);
        self.deadlines.remove(&task);
    }

    /// Brings every horizon back to the present.
    pub(super) fn forget_stalls(&mut self) {
        let reach = nanos(self.now) - self.allowance;
        self.timers.values_mut().for_each(|timer| timer.reach = reach);
    }

    pub(super) fn expect_deadline(&mut self) {
        self.expects_deadline = true;
    }

    /// As much of `lateness` as an operation may have without running a test into its limit.
    pub(super) fn affordable(&self, lateness: Duration) -> Duration {
        let left = |&due: &u64| Duration::from_millis(due).saturating_sub(self.now) / DEADLINE_SHARE;
        self.deadlines.values().map(left).fold(lateness, Duration::min)
    }

    pub(super) fn timer_count(&self) -> usize {
        self.timers.len()
    }

    pub(super) fn has_timer(&self, task: TaskId) -> bool {
        self.timers.contains_key(&task)
    }

    pub(super) fn has_timers(&self) -> bool {
        !self.timers.is_empty()
    }

    pub(super) fn has_other_timer_within(&self, time: Duration, own: TaskId) -> bool {
        self.timers.iter().any(|(&task, timer)| task != own && timer.due <= millis(self.now + time))
    }

    pub(super) fn note_callback(&mut self, task: TaskId) {
        let now = millis(self.now);
        if self.timers.get(&task).is_some_and(|timer| timer.is_timed && timer.due == now) {
            self.date.punctual = Some((now, task));
        }
    }

    /// Leaves out the absolute time, and whatever part of a horizon can no longer matter.
    pub(super) fn digest(&self) -> u64 {
        let now = millis(self.now);
        let timers = self.timers.values().map(|timer| {
            digest((timer.name, timer.due.wrapping_sub(now), self.horizon(timer).min(timer.due).saturating_sub(now)))
        });
        // Once the program has read `Date`, the absolute time can be seen too.
        timers.fold(self.date.last_read.map_or(0, |read| now - read), u64::wrapping_add)
    }

    /// Whether each timer that a jump to `time` makes due could have become due by stalls since its own start.
    fn can_reach(&self, time: u64) -> bool {
        let crossed = |timer: &&Timer| timer.due > millis(self.now) && timer.due <= time;
        let stall = Duration::from_millis(time).saturating_sub(self.now);
        self.affordable(stall) == stall
            && self.timers.values().filter(crossed).all(|timer| self.horizon(timer) >= timer.due)
    }

    /// The times at which a timer of this delay, started then, would tie with another or fall behind it.
    ///
    /// Also any time before an older timer fires, since that one may start a third at the same moment either way. Such
    /// a jump is named by the new timer and its length, and is worth trying only if a run finds it contended.
    fn jumps_before_start(&self, own: TaskId, name: u64, delay: u64) -> Vec<Jump> {
        let (now, mut jumps) = (millis(self.now), BTreeMap::new());
        let absorbed = self.timers.values().map(|timer| timer.due.min(self.horizon(timer))).max().unwrap_or(now);
        for time in now + 1..=absorbed.min(now + LONGEST_BLIND_JUMP) {
            jumps.insert(time, Jump { time, step: Step { owner: name, number: (time - now) as u32 }, timer: own });
        }
        for (&task, timer) in &self.timers {
            for (time, is_tie) in [(timer.due, true), (timer.due + 1, false)] {
                let time = time.saturating_sub(delay);
                if time > now && time <= self.horizon(timer) {
                    let step = Step::first_of(digest((name, timer.name, is_tie)));
                    jumps.insert(time, Jump { time, step, timer: task });
                }
            }
        }
        jumps.into_values().take_while(|jump| self.can_reach(jump.time)).collect()
    }

    /// The late starts of waiting timers that would tie with, or fall behind, a timer that is due at `due`.
    fn late_starts_against(&self, due: u64) -> impl Iterator<Item = Step> {
        self.timers.values().flat_map(move |timer| {
            let absorbed = 1..=(millis(self.now) - timer.start).min(LONGEST_BLIND_JUMP);
            let lengths = [due, due + 1].map(|due| due.saturating_sub(timer.due)).into_iter();
            lengths
                .filter(move |length| absorbed.contains(length))
                .map(|length| Step { owner: timer.name, number: length as u32 })
        })
    }

    /// The times at which one more timer would be due. None runs before `next`, when the loop's own timer fires.
    fn jumps_before_pass(&self, next: u64) -> Vec<Jump> {
        let now = millis(self.now);
        let due = self.timers.iter().map(|(&task, timer)| Jump {
            time: timer.due.max(next),
            step: Step::first_of(timer.name),
            timer: task,
        });
        let mut times = BTreeSet::new();
        let mut jumps: Vec<_> = due.filter(|jump| jump.time > now && times.insert(jump.time)).collect();
        jumps.sort_unstable_by_key(|jump| jump.time);
        let farthest = self.timers.values().map(|timer| self.horizon(timer)).max().unwrap_or(now);
        jumps.into_iter().take_while(|jump| jump.time <= farthest && self.can_reach(jump.time)).collect()
    }

    /// Whether the timers that come before that of `jump` could all fire in the same pass as it. None was due at the
    /// last pass, so only the stalls since then can have brought them together, or a late start of their own.
    fn fits_in_one_turn(&self, jump: &Jump, next: u64) -> bool {
        let stall = ((self.allowance - self.last_pass.allowance) as u128).div_ceil(1_000_000) as u64;
        let horizon = self.horizon(&self.timers[&jump.timer]);
        self.timers.values().filter(|timer| timer.due > self.last_pass.time).all(|timer| {
            let late_start = horizon.saturating_sub(self.horizon(timer));
            jump.time.saturating_sub(timer.due.max(next)) <= stall.saturating_add(late_start)
        })
    }
}

/// The option to stay, and then the jumps.
fn options_of(jumps: &[Jump]) -> Vec<Step> {
    [Step::NONE].into_iter().chain(jumps.iter().map(|jump| jump.step)).collect()
}

impl World {
    pub(super) fn read_clock(&mut self, reading: Reading) -> Duration {
        match reading {
            Reading::Timers { next } => self.read_for_timers(next),
            Reading::TimerStart { task, delay } => self.read_for_start(task, delay),
            Reading::Program => self.read_for_program(),
            Reading::Passive => {}
        }
        self.clock.now()
    }

    fn read_for_program(&mut self) {
        self.clock.spend(CALL_COST);
        self.remember(self.clock.now());
    }

    /// The library's own reading, as for an HTTP header, of which the program sees whole seconds at most.
    pub(super) fn read_wall_clock(&mut self) -> Duration {
        self.clock.spend(CALL_COST);
        self.remember(self.clock.now().as_secs());
        self.reveal_date()
    }

    pub(super) fn read_date(&mut self) -> Duration {
        self.clock.spend(CALL_COST);
        let now = millis(self.clock.now());
        if self.clock.date.last_read.replace(now) != Some(now) && self.format != Format::First {
            self.clock.timers.values_mut().for_each(|timer| timer.is_timed |= timer.start == now);
            if let Some((_, timer)) = self.clock.date.punctual.filter(|&(time, _)| time == now) {
                self.choose_date(now, timer);
            }
        }
        let lag = Duration::from_millis((self.clock.date.behind == Some(now)).into());
        let date = self.reveal_date() - lag;
        self.remember(millis(date));
        date
    }

    /// The date, for the program to see. The reading with which a runtime is set up comes before any run, and is not.
    fn reveal_date(&self) -> Duration {
        if self.choices.is_exploring() { minode_world::calendar::now() } else { self.clock.calendar.now() }
    }

    fn choose_date(&mut self, now: u64, timer: TaskId) {
        let name = digest((Kind::Date, self.lineage.of_next_callback(timer)));
        if self.choose(&Choice::about(Kind::Date, name, vec![Step::NONE, Step::first_of(name)]), ()) > 0 {
            self.clock.date.behind = Some(now);
            self.report_shift(name, Shift::AheadOfDate, |names| names.of(timer));
        }
    }

    /// Offers to stay, or to make one of `jumps`, which is returned.
    fn choose_jump(&mut self, choice: &Choice, detail: u64, jumps: &[Jump]) -> Option<Jump> {
        let jump = jumps[self.choose(choice, detail).checked_sub(1)?];
        self.clock.jump(Duration::from_millis(jump.time));
        Some(jump)
    }

    fn read_for_start(&mut self, task: TaskId, delay: u64) {
        if !self.choices.are_counted() {
            return;
        }
        let name = self.lineage.of_next_callback(task);
        self.remember((name, delay));
        self.clock.forget(task);
        if std::mem::take(&mut self.clock.expects_deadline)
            && delay >= SHORTEST_DEADLINE
            && self.format != Format::First
        {
            self.clock.deadlines.insert(task, millis(self.clock.now).saturating_add(delay));
            return;
        }
        self.clock.allow(self.slack.stall);
        let jumps = self.clock.jumps_before_start(task, name, delay);
        if self.choose_jump(&Choice::about(Kind::TimerStart, name, options_of(&jumps)), 0, &jumps).is_some() {
            self.make_late(name, Arrival::Callback(task), |names| names.of(task));
        }
        let start = millis(self.clock.now);
        let due = start.saturating_add(delay);
        self.clock.late_starts_against(due).for_each(|step| self.report(Fact::Contended(step)));

        let clock = &mut self.clock;
        clock.starts += 1;
        let reach = nanos(clock.now) - clock.allowance;
        let is_timed = clock.date.last_read == Some(start);
        clock.timers.insert(task, Timer { name, start, due, reach, serial: clock.starts, is_timed });
    }

    fn read_for_timers(&mut self, next: u64) {
        self.clock.allow(self.slack.stall);
        let wait = next.saturating_sub(millis(self.clock.now()));
        let mut jumps = self.clock.jumps_before_pass(next);
        // The stalls of a thousand turns add up to seconds, but a program that spins looks around after each of them.
        if self.sources.is_spinning() && self.format != Format::First {
            jumps.retain(|jump| self.clock.fits_in_one_turn(jump, next));
        }
        let choice = Choice::among(Kind::Timers, options_of(&jumps));
        if let Some(jump) = self.choose_jump(&choice, wait, &jumps) {
            let stall = choice.operation_of(jump.step);
            self.make_late(stall, Arrival::NextAfterTimers(self.lineage.next_task()), |names| names.of(jump.timer));
            // The timer may end the run before anything else arrives.
            if let Some(trip) = self.pool.running.first() {
                self.report_overtaking(stall, trip.describer(), |names| names.of(jump.timer));
            }
        }
        self.clock.last_pass = Pass { time: millis(self.clock.now), allowance: self.clock.allowance };
    }

    pub(super) fn delay_start(&mut self, time: Duration) {
        if time <= self.clock.now() {
            return;
        }
        let timer = self.clock.timers.iter().find(|(_, timer)| timer.due == millis(time));
        let (task, name) = timer.map(|(&task, timer)| (task, timer.name)).unwrap_or_default();
        match self.choose(&Choice::about(Kind::Start, name, vec![Step::first_of(name), Step::NONE]), ()) {
            0 => self.clock.jump(time),
            _ => self.make_late(name, Arrival::Callback(task), |names| names.of(task)),
        }
    }
}
