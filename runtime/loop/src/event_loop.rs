//! The loop's state, its clock, and its requests.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use slotmap::SlotMap;

use crate::handle::{Handle, Kind};
use crate::signal::SignalPipe;
use crate::trace::{Event, Phase, TaskId, Trace};
use crate::{
    HandleId, IdleMeter, Interest, Job, JobId, LiveSchedule, Machine, Note, PoolJob, Reading, Ready, Schedule, Tag,
};

slotmap::new_key_type! {
    /// Names an unfinished request.
    pub struct RequestId;
}

pub(crate) type Once<C> = Box<dyn FnOnce(&mut C)>;
type Completion<C> = Box<dyn FnOnce(Box<dyn Any + Send>, &mut C)>;

/// Never borrowed while a callback runs, so any callback may use the whole loop.
pub(crate) struct Tables<C> {
    pub(crate) handles: SlotMap<HandleId, Handle<C>>,
    /// How many handles are both active and referenced.
    pub(crate) holding: usize,
    /// How many of those are timers.
    pub(crate) holding_timers: usize,
    pub(crate) timers: BTreeMap<(u64, u64), HandleId>,
    /// The started idle, prepare and check handles.
    pub(crate) hooks: [Vec<HandleId>; 3],
    pub(crate) wakes: Vec<HandleId>,
    pub(crate) signals: Vec<HandleId>,
    pub(crate) pending: Vec<Once<C>>,
    pub(crate) closing: Vec<Once<C>>,
    pub(crate) requests: SlotMap<RequestId, (u64, Tag)>,
    pub(crate) jobs: SlotMap<JobId, Completion<C>>,
    serial: u64,
}

impl<C> Tables<C> {
    pub(crate) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }
}

/// An event loop whose callbacks receive `&mut C`. It belongs to one thread.
pub struct Loop<C> {
    pub(crate) this: Weak<Self>,
    pub(crate) state: RefCell<Tables<C>>,
    pub(crate) machine: Machine,
    pub(crate) schedule: Rc<dyn Schedule>,
    pub(crate) signal_pipe: RefCell<Option<SignalPipe>>,
    /// Kept between polls for its capacity.
    pub(crate) batch: Cell<Vec<Ready>>,
    pub(crate) turn: Cell<u64>,
    pub(crate) halted: Cell<bool>,
    pub(crate) interrupted: Cell<bool>,
    phase: Cell<Phase>,
    trace: Trace,
    time: Cell<u64>,
    last_task: Cell<u64>,
    pub(crate) idle: Arc<IdleMeter>,
}

impl<C: 'static> Loop<C> {
    /// A loop on the live schedule, with no trace.
    pub fn new() -> io::Result<Rc<Self>> {
        Self::with(Rc::new(LiveSchedule), Trace::default())
    }

    /// A loop on the given schedule.
    pub fn with(schedule: Rc<dyn Schedule>, trace: Trace) -> io::Result<Rc<Self>> {
        let machine = Machine::new()?;
        let state = Tables {
            handles: SlotMap::default(),
            holding: 0,
            holding_timers: 0,
            timers: BTreeMap::new(),
            hooks: Default::default(),
            wakes: Vec::new(),
            signals: Vec::new(),
            pending: Vec::new(),
            closing: Vec::new(),
            requests: SlotMap::default(),
            jobs: SlotMap::default(),
            serial: 0,
        };
        Ok(Rc::new_cyclic(|this| Self {
            this: Weak::clone(this),
            state: RefCell::new(state),
            machine,
            time: Cell::new(whole_milliseconds(schedule.now(Reading::Passive))),
            schedule,
            signal_pipe: RefCell::default(),
            batch: Cell::default(),
            turn: Cell::new(0),
            halted: Cell::new(false),
            interrupted: Cell::new(false),
            phase: Cell::new(Phase::Main),
            trace,
            last_task: Cell::new(0),
            idle: Arc::default(),
        }))
    }

    /// Takes a new poller, as a forked process must. Descriptors that are ready now will be reported oldest first.
    pub fn renew_poller(&self) -> io::Result<()> {
        self.machine.reopen()?;
        let state = self.state.borrow();
        let mut handles: Vec<_> = state.handles.iter().collect();
        handles.sort_by_key(|(_, handle)| handle.serial);
        handles.into_iter().try_for_each(|(id, handle)| match handle.kind {
            Kind::Source { fd, interest, .. } => self.machine.change(fd, id, Interest::NONE, interest),
            _ => Ok(()),
        })
    }

    /// The schedule, which is the only clock.
    pub fn schedule(&self) -> &dyn Schedule {
        &*self.schedule
    }

    /// Reads the monotonic clock on behalf of the program.
    pub fn now(&self) -> Duration {
        self.schedule.now(Reading::Program)
    }

    /// The monotonic clock in whole milliseconds, as of its last [update](Self::update_time).
    pub fn time(&self) -> u64 {
        self.time.get()
    }

    /// Refreshes and returns [`time`](Self::time).
    pub fn update_time(&self, reading: Reading) -> u64 {
        self.time.set(whole_milliseconds(self.schedule.now(reading)));
        self.time.get()
    }

    /// How long the poll phase has slept in all.
    pub fn idle_time(&self) -> Duration {
        self.idle.read(Duration::ZERO)
    }

    /// Lets another thread read the [idle time](Self::idle_time).
    pub fn idle_meter(&self) -> Arc<IdleMeter> {
        self.idle.clone()
    }

    /// The number of the current turn, and its phase.
    pub fn position(&self) -> (u64, Phase) {
        (self.turn.get(), self.phase.get())
    }

    /// Tells the schedule that something it cannot control takes part, such as "a child process".
    pub fn note_outside(&self, what: &'static str) {
        self.schedule.note(Note::Outside(what));
    }

    /// Tells the schedule that the program was refused something, such as a child program.
    pub fn note_refused(&self, what: &str) {
        self.schedule.note(Note::Refused(what));
    }

    /// Tells the schedule that the handle's descriptor is being read or written.
    #[inline]
    pub fn note_use(&self, handle: HandleId) {
        self.note_if_traced(Note::Used(handle));
    }

    /// For the notes that only a search needs, so that they cost a plain run a branch.
    #[inline]
    pub(crate) fn note_if_traced(&self, note: Note<'_>) {
        if self.trace.is_on() {
            self.schedule.note(note);
        }
    }

    /// Where the events go.
    pub fn tracer(&self) -> &Trace {
        &self.trace
    }

    /// Adds an event to the trace, if it is on.
    #[inline]
    pub fn emit(&self, event: impl FnOnce() -> Event) {
        self.trace.emit(|| self.schedule.now(Reading::Passive), event);
    }

    /// Marks the start of a phase.
    #[inline]
    pub fn enter(&self, phase: Phase) {
        self.phase.set(phase);
        self.note_if_traced(Note::Phase(phase));
        self.emit(|| Event::Phase { turn: self.turn.get(), phase });
    }

    /// An id that no other task of this loop has.
    pub fn new_task_id(&self) -> TaskId {
        let task = TaskId(self.last_task.get() + 1);
        self.last_task.set(task.0);
        self.note_if_traced(Note::Created(task));
        task
    }

    /// Runs `callback` in the next pending round: after this poll batch, or else at the start of the next turn.
    pub fn defer(&self, callback: impl FnOnce(&mut C) + 'static) {
        self.state.borrow_mut().pending.push(Box::new(callback));
    }

    /// Holds the loop open until [`finish_request`](Self::finish_request), whatever its handles say.
    pub fn start_request(&self, tag: Tag) -> RequestId {
        self.emit(|| Event::Holding { task: tag.task, holds: true });
        let mut state = self.state.borrow_mut();
        let serial = state.next_serial();
        state.requests.insert((serial, tag))
    }

    /// Ends a request.
    pub fn finish_request(&self, id: RequestId) {
        let request = self.state.borrow_mut().requests.remove(id);
        if let Some((_, tag)) = request {
            self.emit(|| Event::Holding { task: tag.task, holds: false });
        }
    }

    /// The tags of the unfinished requests, oldest first.
    pub fn requests(&self) -> Vec<Tag> {
        let mut requests: Vec<_> = self.state.borrow().requests.values().cloned().collect();
        requests.sort_by_key(|(serial, _)| *serial);
        requests.into_iter().map(|(_, tag)| tag).collect()
    }

    /// The one way onto the pool. `done` gets the job's result in a later poll phase; until then the loop is held.
    pub fn submit<W, T>(&self, job: Job<W>, done: impl FnOnce(T, &mut C) + 'static) -> JobId
    where
        W: FnOnce() -> T + Send + 'static,
        T: Send + 'static,
    {
        let Job { info, work } = job;
        let id = self.state.borrow_mut().jobs.insert(Box::new(move |output, context| {
            done(*output.downcast().expect("a job's output has the type of its work"), context);
        }));
        self.emit(|| Event::JobQueued {
            job: id,
            task: info.task,
            label: info.label,
            class: info.class,
            cost: info.cost,
        });
        let job = PoolJob { id, info, work: Box::new(move || Box::new(work())) };
        self.schedule.submit(job, &self.machine, &self.trace);
        id
    }
}

fn whole_milliseconds(time: Duration) -> u64 {
    time.as_secs() * 1000 + u64::from(time.subsec_millis())
}
