//! The virtual clock.
//!
//! Time stands nearly still unless a choice moves it. Stalls that could have happened are not tried one by one:
//! each timer keeps a horizon, the latest that the clock could read had all stalls since its start been taken, and the
//! clock may jump only to where an order changes and a horizon reaches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use minode_loop::trace::TaskId;

use super::{Kind, Record, Step, World, digest};

/// What the monotonic clock reads at first.
pub(super) const START: Duration = Duration::from_secs(1000);
/// What it costs the program to read the clock or to touch a file, so that a spinning program gets somewhere.
pub(super) const CALL_COST: Duration = Duration::from_micros(10);

/// In milliseconds: the longest jump that is offered with no timer in sight that it would matter to.
const LONGEST_BLIND_JUMP: u64 = 100;

/// What `Date` says when a controlled run starts: 2025-01-01T00:00:00Z.
const EPOCH: Duration = Duration::from_secs(1_735_689_600);

/// The date on a virtual clock. Any thread may read it, inside a pool job too, and that takes no time.
#[derive(Clone, Debug, Default)]
pub struct Calendar {
    elapsed_micros: Arc<AtomicU64>,
}

impl Calendar {
    /// The time since the Unix epoch.
    pub fn now(&self) -> Duration {
        EPOCH + Duration::from_micros(self.elapsed_micros.load(Ordering::Relaxed))
    }
}

struct Timer {
    start: u64,
    due: u64,
    /// The horizon, less [`Clock::allowance`].
    reach: i128,
    /// Orders timers by when they were last started.
    serial: u64,
}

pub(super) struct Clock {
    now: Duration,
    pub(super) calendar: Calendar,
    timers: BTreeMap<TaskId, Timer>,
    /// In nanoseconds: what has been added to every horizon.
    allowance: i128,
    starts: u64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { now: START, calendar: Calendar::default(), timers: BTreeMap::new(), allowance: 0, starts: 0 }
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
        self.calendar.elapsed_micros.store(time.saturating_sub(START).as_micros() as u64, Ordering::Relaxed);
    }

    pub(super) fn forget(&mut self, task: TaskId) {
        self.timers.remove(&task);
    }

    /// Leaves out the absolute time, and whatever part of a horizon can no longer matter.
    pub(super) fn digest(&self) -> u64 {
        let now = millis(self.now);
        let timers = self.timers.iter().map(|(task, timer)| {
            (task, timer.due.wrapping_sub(now), self.horizon(timer).min(timer.due).saturating_sub(now))
        });
        timers.fold(0, |all, timer| digest((all, timer)))
    }

    /// Whether each timer that a jump to `time` makes due could have become due by stalls since its own start.
    fn can_reach(&self, time: u64) -> bool {
        let crossed = |timer: &&Timer| timer.due > millis(self.now) && timer.due <= time;
        self.timers.values().filter(crossed).all(|timer| self.horizon(timer) >= timer.due)
    }

    /// The times at which a timer of this delay, started then, would tie with another or fall behind it.
    ///
    /// Also any time before an older timer fires, since that one may start a third at the same moment either way. Such
    /// a jump is named by the new timer and its length, and is worth trying only if a run finds it contended.
    fn jumps_before_start(&self, own: TaskId, delay: u64) -> Vec<(u64, Step)> {
        let (now, mut jumps) = (millis(self.now), BTreeMap::new());
        let absorbed = self.timers.values().map(|timer| timer.due.min(self.horizon(timer))).max().unwrap_or(now);
        jumps.extend(
            (now + 1..=absorbed.min(now + LONGEST_BLIND_JUMP))
                .map(|time| (time, Step { task: own.0, trip: (time - now) as u32 })),
        );
        for (&task, timer) in &self.timers {
            for time in [timer.due, timer.due + 1].map(|due| due.saturating_sub(delay)) {
                if time > now && time <= self.horizon(timer) {
                    jumps.insert(time, task.into());
                }
            }
        }
        jumps.into_iter().take_while(|&(time, _)| self.can_reach(time)).collect()
    }

    /// The late starts of waiting timers that would tie with, or fall behind, a timer that is due at `due`.
    fn late_starts_against(&self, due: u64) -> Vec<Step> {
        let late_starts = self.timers.iter().flat_map(|(task, timer)| {
            let absorbed = 1..=(millis(self.now) - timer.start).min(LONGEST_BLIND_JUMP);
            let lengths = [due, due + 1].map(|due| due.saturating_sub(timer.due)).into_iter();
            lengths
                .filter(move |length| absorbed.contains(length))
                .map(|length| Step { task: task.0, trip: length as u32 })
        });
        late_starts.collect()
    }

    /// The times at which one more timer would be due. None runs before `next`, when the loop's own timer fires.
    fn jumps_before_pass(&self, next: u64) -> Vec<(u64, Step)> {
        let now = millis(self.now);
        let due = self.timers.iter().map(|(&task, timer)| (timer.due.max(next), Step::from(task)));
        let mut times = BTreeSet::new();
        let mut jumps: Vec<_> = due.filter(|&(time, _)| time > now && times.insert(time)).collect();
        jumps.sort_unstable();
        let farthest = self.timers.values().map(|timer| self.horizon(timer)).max().unwrap_or(now);
        jumps.into_iter().take_while(|&(time, _)| time <= farthest && self.can_reach(time)).collect()
    }
}

impl World {
    pub(super) fn read_for_program(&mut self) {
        self.clock.spend(CALL_COST);
        self.remember(self.clock.now());
    }

    /// Offers to stay, or to jump. Returns the length of a jump, and the timer that it is about.
    fn choose_jump(&mut self, kind: Kind, situation: u64, jumps: &[(u64, Step)]) -> Option<(u64, TaskId)> {
        let options: Vec<_> = [Step::default()].into_iter().chain(jumps.iter().map(|&(_, step)| step)).collect();
        let (time, timer) = jumps[self.choose(kind, situation, &options).checked_sub(1)?];
        let length = time - millis(self.clock.now());
        self.clock.jump(Duration::from_millis(time));
        Some((length, TaskId(timer.task)))
    }

    pub(super) fn read_for_start(&mut self, task: TaskId, delay: u64) {
        if !self.choices.are_counted() {
            return;
        }
        self.remember((task, delay));
        self.clock.forget(task);
        self.clock.allow(self.slack.stall);
        if let Some((length, _)) = self.choose_jump(Kind::TimerStart, 0, &self.clock.jumps_before_start(task, delay)) {
            self.choices.describe(|names| format!("the clock gains {length} ms before {} starts", names.of(task)));
        }
        let clock = &mut self.clock;
        let (start, reach) = (millis(clock.now), nanos(clock.now) - clock.allowance);
        let due = start.saturating_add(delay);
        clock.late_starts_against(due).into_iter().for_each(|step| self.choices.record(|| Record::Contended(step)));
        clock.starts += 1;
        clock.timers.insert(task, Timer { start, due, reach, serial: clock.starts });
    }

    pub(super) fn read_for_timers(&mut self, next: u64) {
        self.clock.allow(self.slack.stall);
        let wait = next.saturating_sub(millis(self.clock.now()));
        if let Some((length, timer)) = self.choose_jump(Kind::Timers, wait, &self.clock.jumps_before_pass(next)) {
            self.choices.describe(|names| {
                format!("the clock gains {length} ms, so {} is due {}", names.of(timer), names.pass())
            });
        }
    }

    pub(super) fn delay_start(&mut self, time: Duration) {
        if time <= self.clock.now() {
            return;
        }
        let timer = self.clock.timers.iter().find(|(_, timer)| timer.due == millis(time)).map(|(&task, _)| task);
        let timer = timer.unwrap_or_default();
        match self.choose(Kind::Start, (), &[timer.into(), Step::default()]) {
            0 => self.clock.jump(time),
            _ => self.choices.describe(|names| format!("the loop starts before {} is due", names.of(timer))),
        }
    }
}
