//! Serves an [`Examiner`]: samples the stack, and takes a census of what is waiting. A plain run has none.
//!
//! Nothing here makes a task or runs the program's code, so an examined run has the order of a traced one.

mod sampler;
mod subjects;
mod waits;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use boa_engine::Context;
use minode_loop::examination::{Examiner, Observation, WaitKind};
use minode_loop::trace::{Event, TaskId, TaskKind};
use minode_loop::{HandleId, Reading};

use self::sampler::Sampler;
pub(crate) use self::sampler::note_source_map;
use self::subjects::Subjects;
pub(crate) use self::subjects::exports;
pub use self::subjects::{Health, Symptom, note_listener, watch};
use self::waits::Waits;
pub(crate) use self::waits::note_await;
use crate::host;

/// The least time between two censuses.
const CENSUS_INTERVAL: Duration = Duration::from_millis(200);
/// The time between two of them is also this many times what the last one took.
const CENSUS_PATIENCE: u32 = 20;

thread_local! {
    static IS_OBSERVING: Cell<bool> = const { Cell::new(false) };
}

#[derive(Default)]
struct Examination {
    examiner: RefCell<Option<Arc<dyn Examiner>>>,
    sampler: RefCell<Option<Sampler>>,
    timer: Cell<Option<HandleId>>,
    subjects: Subjects,
    waits: Waits,
}

fn current() -> Rc<Examination> {
    host().state()
}

/// This thread's examiner.
pub fn examiner() -> Option<Arc<dyn Examiner>> {
    current().examiner.borrow().clone()
}

/// Whether an examiner wants to hear of the program's objects.
#[inline]
pub fn is_observing() -> bool {
    IS_OBSERVING.get()
}

/// The time on the loop's clock, read without the program's noticing.
pub fn now() -> Duration {
    host().event_loop().schedule().now(Reading::Passive)
}

/// Begins, before any of the program is compiled. The context must not move until [`end`].
pub(crate) fn begin(examiner: Arc<dyn Examiner>, context: &mut Context) {
    let (examination, is_live) = (current(), host().options().seed.is_none());
    examination.examiner.replace(Some(examiner.clone()));
    if examiner.observes() {
        IS_OBSERVING.set(true);
        waits::observe_promises(context);
    }
    if examiner.observes() && is_live {
        let timer = host().event_loop().timer(take_census_and_go_on);
        host().event_loop().set_referenced(timer, false);
        examination.timer.set(Some(timer));
        examination.plan_census(Duration::ZERO);
    }
    if let Some(interval) = examiner.interval().filter(|_| is_live) {
        examination.sampler.replace(Sampler::start(examiner, interval, context));
    }
}

/// Ends with a last census, if the context is given.
pub(crate) fn end(context: Option<&mut Context>) {
    let examination = current();
    examination.sampler.take();
    if IS_OBSERVING.replace(false)
        && let Some(context) = context
    {
        examination.take_census(true, context);
    }
}

/// Tells that data has been written or read, which shows that the program is not idle.
#[inline]
pub fn note_transfer() {
    if is_observing() {
        host().event_loop().emit(|| Event::Transferred);
    }
}

/// Tells that the running code has begun to use a task, which may have been made elsewhere.
pub fn note_adoption(task: TaskId, context: &Context) {
    if is_observing() {
        current().observe(Observation::Adopted { task, at: host().position(context) });
    }
}

/// Tells that the program has opened a file, which it is to close itself.
pub fn note_opening(fd: i32, context: &Context) {
    if is_observing() {
        current().observe(Observation::FileOpened { fd, at: host().position(context) });
    }
}

/// Tells that it is closing one.
pub fn note_closing(fd: i32) {
    if is_observing() {
        current().observe(Observation::FileClosed { fd });
    }
}

/// Tells of a task, which may be what a promise that is being made will wait for.
#[inline]
pub(crate) fn note_task(kind: TaskKind, label: &'static str) {
    if is_observing() && !matches!(kind, TaskKind::Tick | TaskKind::Microtask) {
        current().waits.note_source(|| WaitKind::Call { label });
    }
}

fn take_census_and_go_on(context: &mut Context) {
    let (examination, started) = (current(), Instant::now());
    examination.take_census(false, context);
    examination.plan_census(started.elapsed());
}

impl Examination {
    fn observe(&self, observation: Observation) {
        if let Some(examiner) = &*self.examiner.borrow() {
            examiner.observe(observation);
        }
    }

    fn plan_census(&self, last_cost: Duration) {
        if let Some(timer) = self.timer.get() {
            host().event_loop().start_timer(timer, CENSUS_INTERVAL.max(last_cost * CENSUS_PATIENCE).as_millis() as u64);
        }
    }

    fn take_census(&self, is_last: bool, context: &mut Context) {
        let (ailments, forgotten) = self.subjects.examine(context);
        self.observe(Observation::Census { ailments, forgotten, waits: self.waits.survey(is_last) });
    }
}
