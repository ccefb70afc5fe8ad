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
    immediates: VecDeque<Immediate>,
    /// The last phase in which an immediate ran.
    immediates_ran_in: PhaseNumber,
    timers: Timers,
    pool: Pool,
    /// An error was thrown in this phase, which lets a drain be skipped and a check phase go on.
    threw: bool,
}

/// An immediate that has yet to run.
#[derive(Clone, Copy, Default)]
struct Immediate {
    task: TaskId,
    /// The turn in whose check phase it is due.
    turn: u64,
}

/// The parts of a turn, in their order. The pending phase has two.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    #[default]
    Main,
    PendingBeforePoll,
    Idle,
    Prepare,
    Poll,
    PendingAfterPoll,
    Check,
    Close,
    Timers,
    Exit,
}

/// Counts every phase that has begun, so that two passes through one kind of phase can be told apart.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct PhaseNumber(u64);

/// Where the loop stands.
#[derive(Default)]
struct Place {
    turn: u64,
    part: Part,
    phase: PhaseNumber,
}

#[derive(Default)]
struct Drain {
    ticks: VecDeque<TaskId>,
    microtasks: VecDeque<TaskId>,
    last: Option<TaskKind>,
    /// A drain was skipped or abandoned and has not been made up for.
    owed: bool,
}

/// A timer's place: Node keeps one list for each delay, in order of starting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    delay: u64,
    start_number: u64,
}

#[derive(Clone, Copy)]
struct Timer {
    slot: Slot,
    due: Duration,
    set_in: PhaseNumber,
}

#[derive(Default)]
struct Timers {
    set: FxHashMap<TaskId, Timer>,
    lists: BTreeSet<Slot>,
    starts: u64,
    /// The head that a pass had chosen when a tick refreshed it; it fires all the same.
    refreshed: Option<TaskId>,
}

#[derive(Clone, Copy)]
struct Job {
    id: JobId,
    class: JobClass,
}

#[derive(Default)]
struct Pool {
    threads: usize,
    waiting: VecDeque<Job>,
    running: Vec<Job>,
    finished: VecDeque<JobId>,
    queued_in: FxHashMap<JobId, PhaseNumber>,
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
                self.timers.start(task, delay, Duration::from_millis(due), self.place.phase);
                Ok(())
            }
            Event::Cancelled { task } => {
                self.timers.remove(task);
                self.immediates.retain(|immediate| immediate.task != task);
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
                let Place { turn, part, phase } = self.place;
                // What runs at the start of the check phase, before the queue is detached, is still in time.
                let is_just_in_time = part == Part::Check && self.immediates_ran_in != phase;
                let is_in_time = turn > 0 && (part < Part::Check || is_just_in_time);
                self.immediates.push_back(Immediate { task, turn: if is_in_time { turn } else { turn + 1 } });
            }
            _ => {}
        }
    }

    fn start(&mut self, task: TaskId, time: Duration) -> Verdict {
        let kind = self.kinds.get(&task).copied().unwrap_or(TaskKind::Io);
        self.drain.start(task, kind, &self.place)?;
        match kind {
            TaskKind::Immediate => {
                self.immediates_ran_in = self.place.phase;
                let first = self.immediates.pop_front().unwrap_or_default();
                require(self.place.part == Part::Check, "an immediate ran outside the check phase")?;
                require(first.task == task, "immediates ran out of order")?;
                require(first.turn == self.place.turn || self.threw, "an immediate ran in the wrong turn")
            }
            TaskKind::Timeout | TaskKind::Interval => {
                require(self.place.part == Part::Timers, "a timer ran outside the timers phase")?;
                self.timers.fire(task, time, self.place.phase)
            }
            _ => Ok(()),
        }
    }
}

impl Place {
    fn advance(&mut self, turn: u64, phase: Phase) -> Verdict {
        let is_same_turn = turn == self.turn;
        let has_polled = is_same_turn && self.part >= Part::Poll;
        let next = match phase {
            Phase::Main => Part::Main,
            Phase::Pending if has_polled => Part::PendingAfterPoll,
            Phase::Pending => Part::PendingBeforePoll,
            Phase::Idle => Part::Idle,
            Phase::Prepare => Part::Prepare,
            Phase::Poll => Part::Poll,
            Phase::Check => Part::Check,
            Phase::Close => Part::Close,
            Phase::Timers => Part::Timers,
            Phase::Exit => Part::Exit,
        };
        let fits = match self.part {
            // Outside the loop, which begins with a timers pass.
            Part::Main | Part::Exit => is_same_turn && matches!(next, Part::Main | Part::Timers | Part::Exit),
            Part::Timers if next != Part::Exit => turn == self.turn + 1 && next <= Part::Poll,
            // The pending queue may be emptied several times after one poll.
            Part::PendingAfterPoll if next == Part::PendingAfterPoll => true,
            last => is_same_turn && next > last && (has_polled || next <= Part::Poll),
        };
        *self = Self { turn, part: next, phase: PhaseNumber(self.phase.0 + 1) };
        require(fits, "the phases ran out of order")
    }
}

impl Drain {
    fn start(&mut self, task: TaskId, kind: TaskKind, place: &Place) -> Verdict {
        let last = self.last.replace(kind);
        let exiting = place.part == Part::Exit;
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
            TaskKind::BeforeExit | TaskKind::Exit | TaskKind::Rejection => Ok(()),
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
    fn start(&mut self, task: TaskId, delay: u64, due: Duration, phase: PhaseNumber) {
        if self.remove(task) {
            self.refreshed = Some(task);
        }
        self.starts += 1;
        let slot = Slot { delay, start_number: self.starts };
        self.set.insert(task, Timer { slot, due, set_in: phase });
        self.lists.insert(slot);
    }

    /// Returns whether the timer was set.
    fn remove(&mut self, task: TaskId) -> bool {
        self.set.remove(&task).is_some_and(|timer| self.lists.remove(&timer.slot))
    }

    fn fire(&mut self, task: TaskId, time: Duration, phase: PhaseNumber) -> Verdict {
        let Some(&timer) = self.set.get(&task) else { return Ok(()) };
        let head = self.lists.range(Slot { start_number: 0, ..timer.slot }..).next().copied();
        self.remove(task);
        if self.refreshed.take() == Some(task) && timer.set_in == phase {
            return Ok(());
        }
        require(time >= timer.due, "a timer fired early")?;
        require(timer.set_in != phase, "a timer fired in the pass that set it")?;
        require(head == Some(timer.slot), "timers of one delay fired out of order")
    }
}

impl Pool {
    fn check(&mut self, event: &Event, place: &Place) -> Verdict {
        match *event {
            Event::PoolStarted { threads } => self.threads = threads,
            Event::JobQueued { job, class, .. } => {
                self.waiting.push_back(Job { id: job, class });
                self.queued_in.insert(job, place.phase);
            }
            Event::JobStarted { job, .. } => return self.start(job),
            Event::JobFinished { job } => {
                require(self.running.iter().any(|running| running.id == job), "a job finished without a thread")?;
                self.running.retain(|running| running.id != job);
                self.finished.push_back(job);
            }
            Event::JobDelivered { job } => {
                require(self.finished.pop_front() == Some(job), "jobs were not delivered in finishing order")?;
                require(place.part == Part::Poll, "a job was delivered outside the poll phase")?;
                require(self.queued_in.remove(&job) != Some(place.phase), "a pool trip took no turn")?;
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, job: JobId) -> Verdict {
        let at = self.waiting.iter().position(|waiting| waiting.id == job).ok_or("a job started twice")?;
        let class = self.waiting[at].class;
        // Fast jobs may overtake slow ones. A slow one may take the place that the slow queue has kept.
        let in_order = self.waiting.range(..at).all(|earlier| earlier.class != class);
        self.waiting.remove(at);
        self.running.push(Job { id: job, class });
        let slow = self.running.iter().filter(|running| running.class == JobClass::Slow).count();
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
