//! A worker's own thread: a runtime with its own heap and loop, sharing only the pool.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::JoinHandle;
use std::time::Duration;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, js_string};
use minode_engine::Properties;
use minode_host::modules::Entry;
use minode_host::{Exports, Options, Runtime, Services, Setup, Task, TaskKind, exit, host, library, uncaught};
use minode_loop::examination::Examiner;
use minode_loop::trace::Trace;
use minode_loop::{IdleMeter, Note, Reading, Schedule, ThreadSchedule, Waker};

use super::channel::{Endpoint, lock};
use super::clone::Message;
use super::port;
use crate::process::Startup;
use crate::process::env::Store;
use crate::program::run_program;

/// The exit code of a worker that did not end by itself.
const CUT_SHORT: i32 = 1;

/// What a worker and its parent share.
pub(super) struct Control {
    /// The host enters no more JavaScript once this is set, and running loops throw.
    pub stop: Arc<AtomicBool>,
    terminated: AtomicBool,
    /// The worker is inside `Atomics.wait`, which nothing interrupts.
    waiting: AtomicBool,
    worker: Mutex<Option<Waker>>,
    parent: Waker,
    /// The exit code, and why the worker could not run if it could not.
    outcome: OnceLock<(i32, Option<String>)>,
    /// When the worker's program began, and how long its loop has slept since.
    running: OnceLock<(Duration, Arc<IdleMeter>)>,
    /// Given up if the worker is left waiting.
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Control {
    pub fn new(parent: Waker) -> Self {
        let (stop, terminated, waiting) = Default::default();
        Self {
            stop,
            terminated,
            waiting,
            worker: Mutex::default(),
            parent,
            outcome: OnceLock::new(),
            running: OnceLock::new(),
            thread: Mutex::default(),
        }
    }

    pub fn terminate(&self) {
        self.terminated.store(true, SeqCst);
        self.stop.store(true, SeqCst);
        lock(&self.worker).iter().for_each(Waker::wake);
        // A waiting thread runs no more JavaScript even if it is woken, so it counts as ended.
        if self.waiting.load(SeqCst) {
            lock(&self.thread).take();
            self.finish(CUT_SHORT, None);
        }
    }

    /// Waits for a finished thread to free its heap, which closes the descriptors that objects own.
    pub fn outcome(&self) -> (i32, Option<String>) {
        let thread = lock(&self.thread).take();
        drop(thread.map(JoinHandle::join));
        self.outcome.get().cloned().unwrap_or((CUT_SHORT, None))
    }

    /// How long the worker has run when the clock reads `now`, and how much of that it has slept.
    pub fn loop_times(&self, now: Duration) -> Option<[Duration; 2]> {
        self.running.get().map(|(start, meter)| [now.saturating_sub(*start), meter.read(now)])
    }

    fn finish(&self, code: i32, failure: Option<String>) {
        if self.outcome.set((code, failure)).is_ok() {
            self.parent.wake();
        }
    }
}

/// All that a worker starts from.
pub(super) struct Plan {
    pub id: u32,
    /// Only under a tool that follows workers.
    pub watchers: Option<(Trace, Arc<dyn Examiner>)>,
    pub entry: Entry,
    pub startup: Startup,
    pub env: Store,
    pub options: Options,
    pub services: Services,
    pub tracks_descriptors: bool,
    pub data: Message,
    pub endpoints: Vec<Endpoint>,
}

/// This thread's id: 0 on the main thread.
#[derive(Default)]
pub(super) struct ThreadId(pub Cell<u32>);

impl Plan {
    /// Starts the thread. However it ends, the parent is told.
    pub fn start(self, control: Arc<Control>, schedule: ThreadSchedule) {
        let shared = control.clone();
        let spawned = std::thread::Builder::new().name(format!("worker {}", self.id)).spawn(move || {
            // Kept until the parent has been told, which is part of the thread's last step.
            let schedule = schedule();
            let work = || minode_engine::on_big_stack(|| self.run(&shared, Rc::clone(&schedule)));
            match std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) {
                Ok(Ok(code)) => shared.finish(code, None),
                Ok(Err(failure)) => shared.finish(CUT_SHORT, Some(failure)),
                Err(_) => shared.finish(CUT_SHORT, Some("the thread panicked".to_owned())),
            }
        });
        match spawned {
            Ok(thread) => *lock(&control.thread) = Some(thread),
            Err(error) => control.finish(CUT_SHORT, Some(error.to_string())),
        }
    }

    fn run(self, control: &Arc<Control>, schedule: Rc<dyn Schedule>) -> Result<i32, String> {
        minode_engine::set_interrupt_flag(Some(control.stop.clone()));
        let (trace, examiner) = self.watchers.unzip();
        let setup = Setup {
            trace: trace.unwrap_or_default(),
            examiner,
            options: self.options,
            schedule,
            ..Setup::new(self.services)
        };
        let mut runtime = Runtime::new(setup).map_err(|error| error.to_string())?;
        host().state::<ThreadId>().0.set(self.id);
        self.env.adopt();
        self.startup.apply();
        if self.tracks_descriptors {
            crate::fs::tracked::track();
        }
        let was_terminated = watch_for_termination(control);
        uncaught::set_reporter(Rc::new(|error, context| {
            // If even this fails, the exit code still tells the parent.
            let _ = library::worker_errors::report(error.clone(), context);
        }));

        // As in Node, a worker that is stopped before it has begun counts as ended by itself.
        if control.terminated.load(SeqCst) {
            return Ok(0);
        }

        let code = runtime.run(|context| {
            let event_loop = host().event_loop().clone();
            control.running.get_or_init(|| (event_loop.schedule().now(Reading::Passive), event_loop.idle_meter()));
            guard_atomics_wait(control, context)?;
            let ports = JsArray::from_iter(self.endpoints.into_iter().map(|end| port::open(end).into()), context);
            let (data, _) = self.data.open(context)?;
            library::worker_inside::start(data, ports.into(), context)?;
            run_program(self.entry, context)
        });
        host().event_loop().schedule().note(Note::Posting);
        Ok(if was_terminated.get() { CUT_SHORT } else { code })
    }
}

/// Lets the parent wake a sleeping loop. The result tells, at the end, whether that is why it ended.
fn watch_for_termination(control: &Arc<Control>) -> Rc<Cell<bool>> {
    let event_loop = host().event_loop().clone();
    // The door refuses a stopped runtime's task, and halts the loop.
    let (handle, waker) = event_loop.waker(|context| {
        Task::new(TaskKind::Io, "worker.terminate", context).run(context, |_| Ok(()));
    });
    event_loop.set_referenced(handle, false);
    *lock(&control.worker) = Some(waker);

    let was_terminated = Rc::new(Cell::new(false));
    let (control, noted) = (control.clone(), was_terminated.clone());
    exit::at_exit(move |_| noted.set(control.terminated.load(SeqCst)));
    was_terminated
}

/// This thread's control, for the native function that replaces `Atomics.wait`.
type Own = std::cell::OnceCell<Arc<Control>>;

fn guard_atomics_wait(control: &Arc<Control>, context: &mut Context) -> JsResult<()> {
    host().state::<Own>().get_or_init(|| control.clone());
    let atomics = context.intrinsics().objects().atomics();
    let original = atomics.read(js_string!("wait"), context)?.to_object(context)?;
    let guarded = NativeFunction::from_copy_closure_with_captures(wait, original);
    Exports::on(&atomics, context).enumerable(false).native("wait", 4, guarded).finish().map(drop)
}

fn wait(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some(control) = host().state::<Own>().get().cloned() else { return original.call(this, args, context) };
    control.waiting.store(true, SeqCst);
    let result = if control.stop.load(SeqCst) { Ok(JsValue::undefined()) } else { original.call(this, args, context) };
    control.waiting.store(false, SeqCst);
    if control.stop.load(SeqCst) { Err(minode_engine::termination()) } else { result }
}
