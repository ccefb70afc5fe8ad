//! The tick and microtask queues, and the drain that empties them.

use std::cell::RefCell;
use std::collections::VecDeque;

use boa_engine::job::PromiseJob;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};
use minode_loop::trace::{Event, TaskId, TaskKind};
use smallvec::SmallVec;

use crate::{Host, Task, Thrown, host, rejections, resources, validate};

type NativeTick = fn(&[JsValue], &mut Context) -> JsResult<()>;
type NativeMicrotask = Box<dyn FnOnce(&mut Context) -> JsResult<()>>;

enum TickBody {
    Function(JsObject),
    Native(NativeTick),
}

struct Tick {
    task: Task,
    body: TickBody,
    args: SmallVec<[JsValue; 3]>,
}

enum Microtask {
    Promise(TaskId, PromiseJob),
    Function(Task, JsObject),
    Native(Task, NativeMicrotask),
}

#[derive(Default)]
pub(crate) struct Queues {
    ticks: RefCell<VecDeque<Tick>>,
    microtasks: RefCell<VecDeque<Microtask>>,
}

/// Who queues a tick or a microtask, with its label in the trace.
#[derive(Clone, Copy)]
enum Caller {
    /// JavaScript, which has a frame on the stack to tell it by.
    Script(&'static str),
    /// The library's native half, which has none.
    Library(&'static str),
}

impl Caller {
    #[inline]
    fn new_task(self, host: &Host, kind: TaskKind, context: &Context) -> Task {
        match self {
            Self::Script(label) => host.new_task(kind, label, context),
            Self::Library(label) => host.new_library_task(kind, label, context),
        }
    }
}

/// Queues `function` as `process.nextTick` does.
pub fn next_tick(function: JsObject, args: &[JsValue], context: &Context) {
    queue_tick(Caller::Library("tick"), TickBody::Function(function), args, context);
}

/// Queues a tick whose body is Rust.
pub fn next_tick_native(body: NativeTick, args: &[JsValue], context: &Context) {
    queue_tick(Caller::Library("tick"), TickBody::Native(body), args, context);
}

#[inline]
fn queue_tick(caller: Caller, body: TickBody, args: &[JsValue], context: &Context) {
    let host = host();
    if !host.ending.is_exiting() {
        let task = caller.new_task(&host, TaskKind::Tick, context);
        let args = if args.is_empty() { SmallVec::new() } else { args.into() };
        host.queues.ticks.borrow_mut().push_back(Tick { task, body, args });
    }
}

/// Queues `function` as `queueMicrotask` does.
pub fn queue_microtask(function: JsObject, context: &Context) {
    queue_function(Caller::Library("microtask"), function, context);
}

/// Queues a microtask whose body is Rust.
pub fn queue_microtask_native(body: impl FnOnce(&mut Context) -> JsResult<()> + 'static, context: &Context) {
    let host = host();
    let task = host.new_library_task(TaskKind::Microtask, "microtask", context);
    host.queues.microtasks.borrow_mut().push_back(Microtask::Native(task, Box::new(body)));
}

fn queue_function(caller: Caller, function: JsObject, context: &Context) {
    let host = host();
    let task = caller.new_task(&host, TaskKind::Microtask, context);
    host.queues.microtasks.borrow_mut().push_back(Microtask::Function(task, function));
}

/// A promise job gets its position and async context from its reaction, when it runs.
pub(crate) fn queue_promise_job(job: PromiseJob) {
    let host = host();
    let task = host.event_loop().new_task_id();
    host.event_loop().emit(|| Event::Queued { task, kind: TaskKind::Microtask, label: "promise", at: None });
    host.queues.microtasks.borrow_mut().push_back(Microtask::Promise(task, job));
}

pub(crate) fn js_next_tick(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = validate::function(args.get_or_undefined(0), "callback", context)?;
    queue_tick(Caller::Script("process.nextTick"), TickBody::Function(function), &args[1..], context);
    resources::announce(JsValue::undefined, context);
    Ok(JsValue::undefined())
}

pub(crate) fn js_queue_microtask(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = validate::function(args.get_or_undefined(0), "callback", context)?;
    queue_function(Caller::Script("queueMicrotask"), function, context);
    resources::announce(JsValue::undefined, context);
    Ok(JsValue::undefined())
}

/// Drains now, unless a callback is running. Only a driver of the runtime, such as the REPL, has cause to.
pub fn drain(context: &mut Context) {
    let _ = drain_on(&host(), context);
}

/// Runs ticks, then microtasks, until neither is left, and then reports rejections. A tick that throws abandons it.
pub(crate) fn drain_on(host: &Host, context: &mut Context) -> Result<(), Thrown> {
    if host.running.get() != TaskId::NONE {
        return Ok(());
    }
    loop {
        run_ticks(host, context)?;
        run_microtasks(host, context);
        if host.queues.ticks.borrow().is_empty() && !rejections::report(host, context)? {
            break;
        }
    }
    context.clear_kept_objects();
    minode_engine::collect_if_due();
    Ok(())
}

fn run_ticks(host: &Host, context: &mut Context) -> Result<(), Thrown> {
    loop {
        let Some(Tick { task, body, args }) = host.queues.ticks.borrow_mut().pop_front() else { return Ok(()) };
        host.enter(&task, context, |context| match body {
            TickBody::Function(function) => {
                minode_engine::call(&function, &JsValue::undefined(), &args, context).map(drop)
            }
            TickBody::Native(body) => body(&args, context),
        })?;
    }
}

/// A microtask that throws does not stop the others.
pub(crate) fn run_microtasks(host: &Host, context: &mut Context) {
    loop {
        let Some(microtask) = host.queues.microtasks.borrow_mut().pop_front() else { return };
        minode_engine::notice_collection();
        let _ = match microtask {
            Microtask::Promise(id, job) => {
                host.enter(&Task::with_frame(id, JsValue::undefined()), context, |context| job.call(context))
            }
            Microtask::Function(task, function) => host
                .enter(&task, context, |context| minode_engine::call(&function, &JsValue::undefined(), &[], context)),
            Microtask::Native(task, body) => {
                host.enter(&task, context, |context| body(context).map(|()| JsValue::undefined()))
            }
        };
    }
}
