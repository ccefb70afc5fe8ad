//! The one door into JavaScript.

use boa_engine::{Context, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use minode_loop::trace::{Event, Position, TaskId, TaskKind};
use minode_loop::{Note, Tag};

use crate::{Host, Side, drain, host, narration, resources, uncaught};

/// A callback threw, and the error has been dealt with as uncaught; or the runtime is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thrown;

/// A reason to call JavaScript later, which remembers the async context in which it arose.
///
/// A task may be entered any number of times: a socket has one for all of its reads.
#[derive(Clone, Trace, Finalize)]
pub struct Task {
    #[unsafe_ignore_trace]
    id: TaskId,
    frame: JsValue,
    /// Only while a program uses `async_hooks`.
    pub(crate) record: Option<JsObject>,
}

impl Task {
    /// Makes a task for the running code. `label` is the user's name for the call, such as `fs.readFile`.
    pub fn new(kind: TaskKind, label: &'static str, context: &Context) -> Self {
        host().new_task(kind, label, context)
    }

    /// The same task with no `AsyncLocalStorage` stores, as an accepted connection has.
    pub fn without_context(mut self) -> Self {
        self.frame = JsValue::undefined();
        self
    }

    /// Its id in the trace.
    pub fn id(&self) -> TaskId {
        self.id
    }

    /// Marks a handle or a request as this task's. `name` is what `process.getActiveResourcesInfo()` calls it (empty
    /// to leave it out), and `owner` is the object that `process._getActiveHandles()` gives.
    pub fn tag(&self, name: &'static str, owner: Option<JsObject>) -> Tag {
        Tag { task: self.id, name, owner: owner.map(|owner| std::rc::Rc::new(owner) as _) }
    }

    /// Calls `function` through [the door](Self::run).
    pub fn call(
        &self,
        function: &JsObject,
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> Option<JsValue> {
        self.run(context, |context| minode_engine::call(function, this, args, context))
    }

    /// Runs `work`, which may call JavaScript, in the task's async context, and then drains ticks and microtasks
    /// unless another callback is running. An error is dealt with as uncaught, skips the drain and gives `None`.
    ///
    /// Any JavaScript can run in here: hold no borrow across it, and check afterwards what may have been closed.
    pub fn run<T>(&self, context: &mut Context, work: impl FnOnce(&mut Context) -> JsResult<T>) -> Option<T> {
        let host = host();
        let value = host.enter(self, context, work).ok()?;
        // An error in the drain is not this callback's.
        let _ = drain::drain_on(&host, context);
        Some(value)
    }

    /// Like [`run`](Self::run), but leaves ticks and microtasks queued, as a paused REPL must.
    pub fn run_undrained<T>(&self, context: &mut Context, work: impl FnOnce(&mut Context) -> JsResult<T>) -> Option<T> {
        host().enter(self, context, work).ok()
    }

    pub(crate) fn with_frame(id: TaskId, frame: JsValue) -> Self {
        Self { id, frame, record: None }
    }
}

/// What the door puts back when a callback is over.
struct Outer {
    task: TaskId,
    frame: JsValue,
}

impl Host {
    #[inline]
    pub(crate) fn new_task(&self, kind: TaskKind, label: &'static str, context: &Context) -> Task {
        let task = self.event_loop().new_task_id();
        self.event_loop().emit(|| Event::Queued { task, kind, label, at: self.position(context) });
        self.task_in_context(task, kind, label, context)
    }

    /// The same for native code of the library, so that the user's innermost frame is not taken for the caller.
    #[inline]
    pub(crate) fn new_library_task(&self, kind: TaskKind, label: &'static str, context: &Context) -> Task {
        let task = self.event_loop().new_task_id();
        let at = || self.position(context).map(|at| Position { direct: false, ..at });
        self.event_loop().emit(|| Event::Queued { task, kind, label, at: at() });
        self.task_in_context(task, kind, label, context)
    }

    /// The task `id` in the async context of the running code.
    #[inline]
    pub(crate) fn task_in_context(&self, id: TaskId, kind: TaskKind, label: &'static str, context: &Context) -> Task {
        crate::examination::note_task(kind, label);
        let record = if resources::is_tracking() { resources::record(id, kind, label, context) } else { None };
        Task { id, frame: self.frame.borrow().clone(), record }
    }

    /// The door without the drain, for the callers that place their own: timers, immediates and the drain itself.
    pub(crate) fn enter<T>(
        &self,
        task: &Task,
        context: &mut Context,
        work: impl FnOnce(&mut Context) -> JsResult<T>,
    ) -> Result<T, Thrown> {
        let outer = self.begin(task, context)?;
        let run = |context: &mut Context| work(context).map_err(|error| uncaught::raise(error, context));
        let result = match &task.record {
            None => run(context),
            Some(record) => resources::within(record, context, run),
        };
        if resources::is_tracking() {
            resources::release(task.id, context);
        }
        self.end(task, outer, result.is_err());
        self.pass_gate(Side::After, task, context);
        result
    }

    #[inline]
    fn pass_gate(&self, side: Side, task: &Task, context: &mut Context) {
        if self.gate.borrow().is_some() {
            self.wait_at_gate(side, task, context);
        }
    }

    #[cold]
    fn wait_at_gate(&self, side: Side, task: &Task, context: &mut Context) {
        let gate = self.gate.borrow().clone();
        if let Some(gate) = gate.filter(|_| self.running.get() == TaskId::NONE) {
            gate(side, task, context);
        }
    }

    #[inline]
    fn begin(&self, task: &Task, context: &mut Context) -> Result<Outer, Thrown> {
        self.pass_gate(Side::Before, task, context);
        if self.is_stopped() {
            self.event_loop().halt();
            return Err(Thrown);
        }
        self.event_loop().schedule().note(Note::Callback(task.id));
        if self.event_loop().tracer().is_on() {
            narration::begin_callback(self, task.id);
        }
        Ok(Outer { task: self.running.replace(task.id), frame: self.frame.replace(task.frame.clone()) })
    }

    #[inline]
    fn end(&self, task: &Task, outer: Outer, threw: bool) {
        self.event_loop().emit(|| Event::Finished { task: task.id, threw });
        self.running.set(outer.task);
        self.frame.replace(outer.frame);
    }
}

/// Marks, for as long as it lives, a call that blocks the loop, such as `spawnSync`.
pub struct SyncCall(());

impl SyncCall {
    /// `label` is the user's name for the call.
    pub fn begin(label: &'static str, context: &Context) -> Self {
        let host = host();
        host.event_loop().emit(|| Event::SyncStarted { label, at: host.position(context) });
        Self(())
    }
}

impl Drop for SyncCall {
    fn drop(&mut self) {
        host().event_loop().emit(|| Event::SyncFinished);
    }
}
