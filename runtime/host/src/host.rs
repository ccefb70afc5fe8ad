//! One thread's runtime state.

use std::any::{Any, TypeId};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use boa_engine::realm::Realm;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_loop::trace::{Event, TaskId};
use minode_loop::{Loop, Note};
use rustc_hash::FxHashMap;

use crate::drain::Queues;
use crate::exit::Ending;
use crate::rejections::Rejections;
use crate::timers::{Immediates, Timeouts};
use crate::{Binding, RejectionMode, Setup, Task, narration};

thread_local! {
    static HOST: RefCell<Option<Rc<Host>>> = const { RefCell::new(None) };
}

/// This thread's host.
///
/// # Panics
/// If the thread has no [`Runtime`](crate::Runtime). A `Drop` that may run after it uses [`try_host`].
#[inline]
pub fn host() -> Rc<Host> {
    try_host().expect("this thread has a runtime")
}

/// This thread's host, unless its runtime has not begun or is over.
#[inline]
pub fn try_host() -> Option<Rc<Host>> {
    HOST.try_with(|host| host.borrow().clone()).ok().flatten()
}

pub(crate) fn replace_host(host: Option<Rc<Host>>) -> Option<Rc<Host>> {
    HOST.replace(host)
}

/// What the host needs from the crates above it.
#[derive(Clone, Copy)]
pub struct Services {
    /// Finds the binding that `internalBinding(name)` asks for.
    pub binding: fn(&str) -> Option<Binding>,
    /// Formats a value as `util.inspect` does.
    pub inspect: fn(&JsValue, &mut Context) -> JsResult<String>,
    /// Defines the globals that the host does not own.
    pub install_globals: fn(&mut Context) -> JsResult<()>,
    /// Completes the `process` object, when it is first needed.
    pub install_process: fn(&JsObject, &mut Context) -> JsResult<()>,
    /// Writes to standard output (1) or standard error (2).
    pub print: fn(i32, &[u8], &mut Context) -> JsResult<()>,
}

/// Choices that hold for a runtime's whole life.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What an unhandled rejection leads to.
    pub rejections: RejectionMode,
    /// Set when the run has to be repeatable: `Math.random` follows it, and test reports leave out durations.
    pub seed: Option<u64>,
    /// Whether the trace also has what only an explanation needs: see [`narration`].
    pub narrates: bool,
    /// This is a worker: exiting ends the thread's runtime, not the process.
    pub is_worker: bool,
    /// Once set, from any thread, no more JavaScript is entered.
    pub stop: Arc<AtomicBool>,
}

/// Which side of a callback a [`Gate`] is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The callback is about to run.
    Before,
    /// It has returned, and its drain has not begun.
    After,
}

/// Runs on each side of each outermost callback, and may hold the runtime there for as long as it likes.
pub type Gate = Rc<dyn Fn(Side, &Task, &mut Context)>;

/// Everything that one thread's runtime keeps besides the JavaScript heap.
pub struct Host {
    event_loop: Rc<Loop<Context>>,
    options: Options,
    pub(crate) services: Services,
    pub(crate) queues: Queues,
    pub(crate) rejections: RefCell<Rejections>,
    pub(crate) timeouts: Timeouts,
    pub(crate) immediates: Immediates,
    pub(crate) ending: Ending,
    /// The `AsyncLocalStorage` stores of the running code; undefined when there are none.
    pub(crate) frame: RefCell<JsValue>,
    pub(crate) running: Cell<TaskId>,
    pub(crate) gate: RefCell<Option<Gate>>,
    pub(crate) process: OnceCell<JsObject>,
    pub(crate) main_realm: OnceCell<Realm>,
    has_printed: Cell<bool>,
    files: RefCell<FxHashMap<Rc<str>, u32>>,
    states: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
}

impl Host {
    pub(crate) fn new(setup: Setup) -> std::io::Result<Self> {
        if setup.trace.is_on() {
            minode_engine::mark_positions();
        }
        let event_loop = Loop::with(setup.schedule, setup.trace)?;
        Ok(Self {
            timeouts: Timeouts::new(&event_loop),
            immediates: Immediates::new(&event_loop),
            event_loop,
            options: setup.options,
            services: setup.services,
            queues: Queues::default(),
            rejections: RefCell::default(),
            ending: Ending::default(),
            frame: RefCell::default(),
            running: Cell::default(),
            gate: RefCell::default(),
            process: OnceCell::new(),
            main_realm: OnceCell::new(),
            has_printed: Cell::new(false),
            files: RefCell::default(),
            states: RefCell::default(),
        })
    }

    /// The event loop.
    #[inline]
    pub fn event_loop(&self) -> &Rc<Loop<Context>> {
        &self.event_loop
    }

    /// The runtime's options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The realm of the program and of js-lib.
    pub fn main_realm(&self) -> Realm {
        self.main_realm.get().expect("a runtime notes its realm first").clone()
    }

    /// What the crates above have handed down.
    pub fn services(&self) -> Services {
        self.services
    }

    /// This runtime's one value of type `T`, made on first use. Bindings keep their state here.
    #[inline]
    pub fn state<T: Default + 'static>(&self) -> Rc<T> {
        let known = self.states.borrow().get(&TypeId::of::<T>()).cloned();
        known.and_then(|state| state.downcast().ok()).unwrap_or_else(|| self.new_state())
    }

    #[cold]
    fn new_state<T: Default + 'static>(&self) -> Rc<T> {
        let state = Rc::new(T::default());
        self.states.borrow_mut().insert(TypeId::of::<T>(), state.clone());
        state
    }

    /// Whether the runtime has been told to run no more JavaScript.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.options.stop.load(Ordering::Relaxed)
    }

    /// The task whose callback is running, or [`TaskId::NONE`].
    pub fn running_task(&self) -> TaskId {
        self.running.get()
    }

    /// Sets or removes the function that runs around each outermost callback.
    pub fn set_gate(&self, gate: Option<Gate>) {
        self.gate.replace(gate);
    }

    /// Reports a write to standard output (1) or standard error (2).
    pub fn note_output(&self, fd: i32, bytes: &[u8], context: &Context) {
        if !self.has_printed.replace(true) {
            self.note_slow_step();
        }
        self.event_loop.schedule().note(Note::Output);
        narration::name_event();
        self.event_loop.emit(|| Event::Output { fd, bytes: bytes.into(), at: self.position(context) });
    }

    /// Reports a step that takes Node milliseconds, such as loading a module file.
    pub fn note_slow_step(&self) {
        self.event_loop.schedule().note(Note::SlowStep);
    }

    /// Runs `compile` on the text of one of the program's modules. The time that it takes is no sign of a hang.
    pub(crate) fn compile_module<T>(&self, text: &str, compile: impl FnOnce() -> JsResult<T>) -> JsResult<T> {
        self.event_loop.schedule().note(Note::Compiling(text));
        let compiled = compile();
        self.event_loop.schedule().note(Note::Compiled { failed: compiled.is_err() });
        compiled
    }

    pub(crate) fn file_number(&self, name: Rc<str>) -> u32 {
        let mut files = self.files.borrow_mut();
        let next = files.len() as u32;
        *files.entry(name).or_insert_with_key(|name| {
            self.event_loop.emit(|| Event::File { file: next, name: Arc::from(&**name) });
            next
        })
    }
}
