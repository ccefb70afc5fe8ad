//! Holds a trace to what Node guarantees. It reads events alone, and shares no code with the loop or the schedule.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use minode_loop::trace::{Event, Phase, TaskId, TaskKind};
use minode_loop::{JobClass, JobId};
use rustc_hash::FxHashMap;

type Verdict = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise) }
}

#[derive(Default)]
pub(super) struct Checker {
    place: Place,
    kinds: FxHashMap<TaskId, TaskKind>,
    depth: usize,
    drain: Drain,
    /// Each with the turn in whose check phase it is due.
    immediates: VecDeque<(TaskId, u64)>,
    /// The last phase in which an immediate ran.
    immediates_ran_in: u64,
    timers: Timers,
    pool: Pool,
    /// An error was thrown in this phase, which lets a drain be skipped and a check phase go on.
    threw: bool,
}

#[derive(Default)]
struct Place {
    turn: u64,
    phase: Option<Phase>,
    /// How far into the turn the phase is.
    rank: u8,
    /// Counts phases.
    serial: u64,
}

#[derive(Default)]
struct Drain {
    ticks: VecDeque<TaskId>,
    microtasks: VecDeque<TaskId>,
    last: Option<TaskKind>,
    /// A drain was skipped or abandoned and has not been made up for.
    owed: bool,
}

#[derive(Default)]
struct Timers {
    /// Delay, place in that delay's list, due time, and the phase in which it was set.
    set: FxHashMap<TaskId, (u64, u64, u64, u64)>,
    lists: BTreeSet<(u64, u64)>,
    serial: u64,
    /// The head that a pass had chosen when a tick refreshed it; it fires all the same.
    refreshed: Option<TaskId>,
}

#[derive(Default)]
struct Pool {
    threads: usize,
    waiting: VecDeque<(JobId, JobClass)>,
    running: Vec<(JobId, JobClass)>,
    finished: VecDeque<JobId>,
    queued_in: FxHashMap<JobId, u64>,
}

impl Checker {
    pub(super) fn check(&mut self, time: Duration, event: &Event) -> Verdict {
        match *event {
            Event::Phase { turn, phase } => {
                self.threw = false;
                self.place.advance(turn, phase)
            }
            Event::Queued { task, kind, .. } => {
                self.queue(task, kind);
                Ok(())
            }
            Event::TimerSet { task, delay, due } => {
                self.timers.start(task, delay, due, self.place.serial);
                Ok(())
            }
            Event::Cancelled { task } => {
                self.timers.remove(task);
                self.immediates.retain(|&(other, _)| other != task);
                Ok(())
            }
            Event::Started { task } => {
                self.depth += 1;
                if self.depth == 1 { self.start(task, time) } else { Ok(()) }
            }
            Event::Finished { threw, .. } => {
                self.depth -= 1;
                self.threw |= threw;
                self.drain.owed |= threw;
                Ok(())
            }
            _ => self.pool.check(event, &self.place),
        }
    }

    fn queue(&mut self, task: TaskId, kind: TaskKind) {
        self.kinds.insert(task, kind);
        match kind {
            TaskKind::Tick => self.drain.ticks.push_back(task),
            TaskKind::Microtask => self.drain.microtasks.push_back(task),
            TaskKind::Immediate => {
                let missed = self.place.turn == 0 || self.place.rank >= Place::CHECK;
                // What runs at the start of the check phase, before the queue is detached, is still in time.
                let in_time = self.place.phase == Some(Phase::Check) && self.immediates_ran_in != self.place.serial;
                self.immediates.push_back((task, self.place.turn + u64::from(missed && !in_time)));
            }
            _ => {}
        }
    }

    fn start(&mut self, task: TaskId, time: Duration) -> Verdict {
        let kind = self.kinds.get(&task).copied().unwrap_or(TaskKind::Io);
        self.drain.start(task, kind, &self.place)?;
        match kind {
            TaskKind::Immediate => {
                self.immediates_ran_in = self.place.serial;
                let (first, turn) = self.immediates.pop_front().unwrap_or_default();
                require(self.place.phase == Some(Phase::Check), "an immediate ran outside the check phase")?;
                require(first == task, "immediates ran out of order")?;
                require(turn == self.place.turn || self.threw, "an immediate ran in the wrong turn")
            }
            TaskKind::Timeout | TaskKind::Interval => {
                require(self.place.phase == Some(Phase::Timers), "a timer ran outside the timers phase")?;
                self.timers.fire(task, time, self.place.serial)
            }
            _ => Ok(()),
        }
    }
}

impl Place {
    const CHECK: u8 = 6;

    fn advance(&mut self, turn: u64, phase: Phase) -> Verdict {
        let after_poll = turn == self.turn && self.rank >= 4;
        let rank = match phase {
            Phase::Main => 0,
            Phase::Pending if after_poll => 5,
            Phase::Pending => 1,
            Phase::Idle => 2,
            Phase::Prepare => 3,
            Phase::Poll => 4,
            Phase::Check => Self::CHECK,
            Phase::Close => 7,
            Phase::Timers => 8,
            Phase::Exit => 9,
        };
        let fits = match self.phase {
            None | Some(Phase::Main | Phase::Exit) => {
                turn == self.turn && matches!(phase, Phase::Main | Phase::Timers | Phase::Exit)
            }
            Some(Phase::Timers) if phase != Phase::Exit => turn == self.turn + 1 && rank <= 4,
            _ => turn == self.turn && (rank > self.rank || rank == 5) && (rank <= 4 || after_poll),
        };
        *self = Self { turn, phase: Some(phase), rank, serial: self.serial + 1 };
        require(fits, "the phases ran out of order")
    }
}

impl Drain {
    fn start(&mut self, task: TaskId, kind: TaskKind, place: &Place) -> Verdict {
        let last = self.last.replace(kind);
        let exiting = place.phase == Some(Phase::Exit);
        match kind {
            TaskKind::Tick => {
                require(self.ticks.pop_front() == Some(task), "ticks ran out of order")?;
                require(
                    last != Some(TaskKind::Microtask) || self.microtasks.is_empty(),
                    "a tick cut into the microtasks",
                )
            }
            TaskKind::Microtask => {
                require(self.microtasks.pop_front() == Some(task), "microtasks ran out of order")?;
                require(
                    last != Some(TaskKind::Tick) || self.ticks.is_empty() || self.owed,
                    "a microtask cut into the ticks",
                )
            }
            // Rejections are reported one after another, with no drain between them.
            TaskKind::Process => Ok(()),
            _ => {
                let drained = self.ticks.is_empty() && self.microtasks.is_empty();
                let verdict = require(drained || self.owed || exiting, "a callback ran before the drain");
                self.owed &= !drained;
                verdict
            }
        }
    }
}

impl Timers {
    fn start(&mut self, task: TaskId, delay: u64, due: u64, phase: u64) {
        if self.remove(task) {
            self.refreshed = Some(task);
        }
        self.serial += 1;
        self.set.insert(task, (delay, self.serial, due, phase));
        self.lists.insert((delay, self.serial));
    }

    fn remove(&mut self, task: TaskId) -> bool {
        self.set.remove(&task).is_some_and(|(delay, place, ..)| self.lists.remove(&(delay, place)))
    }

    fn fire(&mut self, task: TaskId, time: Duration, phase: u64) -> Verdict {
        let Some(&(delay, place, due, set_in)) = self.set.get(&task) else { return Ok(()) };
        let is_head = self.lists.range((delay, 0)..).next() == Some(&(delay, place));
        self.remove(task);
        if self.refreshed.take() == Some(task) && set_in == phase {
            return Ok(());
        }
        require(time >= Duration::from_millis(due), "a timer fired early")?;
        require(set_in != phase, "a timer fired in the pass that set it")?;
        require(is_head, "timers of one delay fired out of order")
    }
}

impl Pool {
    fn check(&mut self, event: &Event, place: &Place) -> Verdict {
        match *event {
            Event::PoolStarted { threads } => self.threads = threads,
            Event::JobQueued { job, class, .. } => {
                self.waiting.push_back((job, class));
                self.queued_in.insert(job, place.serial);
            }
            Event::JobStarted { job, .. } => return self.start(job),
            Event::JobFinished { job } => {
                require(self.running.iter().any(|&(other, _)| other == job), "a job finished without a thread")?;
                self.running.retain(|&(other, _)| other != job);
                self.finished.push_back(job);
            }
            Event::JobDelivered { job } => {
                require(self.finished.pop_front() == Some(job), "jobs were not delivered in finishing order")?;
                require(place.phase == Some(Phase::Poll), "a job was delivered outside the poll phase")?;
                require(self.queued_in.remove(&job) != Some(place.serial), "a pool trip took no turn")?;
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, job: JobId) -> Verdict {
        let at = self.waiting.iter().position(|&(other, _)| other == job).ok_or("a job started twice")?;
        let class = self.waiting[at].1;
        // Fast jobs may overtake slow ones. A slow one may take the place that the slow queue has kept.
        let in_order = self.waiting.range(..at).all(|&(_, earlier)| earlier != class);
        self.waiting.remove(at);
        self.running.push((job, class));
        let slow = self.running.iter().filter(|&&(_, class)| class == JobClass::Slow).count();
        require(in_order, "a job overtook another in the pool's queue")?;
        require(self.running.len() <= self.threads, "more jobs ran than there are threads")?;
        require(slow * 2 <= self.threads + 1, "lookups held more than half of the threads")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(events: impl IntoIterator<Item = Event>) -> Verdict {
        let mut checker = Checker::default();
        events.into_iter().try_for_each(|event| checker.check(Duration::from_millis(10), &event))
    }

    fn queued(task: u64, kind: TaskKind) -> Event {
        Event::Queued { task: TaskId(task), kind, label: "", at: None }
    }

    fn phases(list: &[(u64, Phase)]) -> Vec<Event> {
        list.iter().map(|&(turn, phase)| Event::Phase { turn, phase }).collect()
    }

    fn started(task: u64) -> Event {
        Event::Started { task: TaskId(task) }
    }

    #[test]
    fn impossible_traces_are_refused() {
        use {Phase::*, TaskKind::*};
        let first_check = phases(&[(0, Timers), (1, Poll), (1, Check)]);
        let timer = |task, due| [queued(task, Timeout), Event::TimerSet { task: TaskId(task), delay: 5, due }];
        let pass = phases(&[(0, Timers)]);
        let traces = [
            (phases(&[(0, Timers), (1, Check)]), "the phases ran out of order"),
            (vec![queued(1, Tick), queued(2, Tick), started(2)], "ticks ran out of order"),
            (vec![queued(1, Tick), queued(2, Io), started(2)], "a callback ran before the drain"),
            (
                [&[queued(1, Immediate), queued(2, Immediate)], &first_check[..], &[started(2)]].concat(),
                "immediates ran out of order",
            ),
            ([&timer(1, 11), &pass[..], &[started(1)]].concat(), "a timer fired early"),
            ([&timer(1, 5), &timer(2, 5), &pass[..], &[started(2)]].concat(), "timers of one delay fired out of order"),
        ];
        for (events, complaint) in traces {
            assert_eq!(verdict(events), Err(complaint));
        }
        assert_eq!(verdict([&[queued(1, Immediate)], &first_check[..], &[started(1)]].concat()), Ok(()));
    }

    #[test]
    fn the_pool_is_held_to_its_size_and_order() {
        let mut ids = slotmap::SlotMap::<JobId, ()>::with_key();
        let (a, b) = (ids.insert(()), ids.insert(()));
        let queue =
            |job| Event::JobQueued { job, task: TaskId(1), label: "", class: JobClass::Fast, cost: Duration::ZERO };
        let start = |job| Event::JobStarted { job, thread: 0 };
        let queued = [Event::PoolStarted { threads: 1 }, queue(a), queue(b)];
        assert_eq!(verdict([&queued[..], &[start(b)]].concat()), Err("a job overtook another in the pool's queue"));
        assert_eq!(verdict([&queued[..], &[start(a), start(b)]].concat()), Err("more jobs ran than there are threads"));
    }
}
