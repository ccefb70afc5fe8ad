//! Building one thread's runtime and running a program on it.

use std::rc::Rc;
use std::sync::Arc;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsError, JsResult, JsSymbol, js_string};
use minode_loop::examination::Examiner;
use minode_loop::trace::{Phase, Trace};
use minode_loop::{LiveSchedule, Schedule};

use crate::hooks::{Executor, Hooks, ScheduleClock};
use crate::host::replace_host;
use crate::{
    Exports, Host, Options, Services, Task, TaskKind, define_lazy, drain, examination, exit, host, modules, repeatable,
    timers, uncaught,
};

/// The exit code after a panic, which is `EX_SOFTWARE`.
const INTERNAL_ERROR: i32 = 70;

/// What a runtime is built from.
pub struct Setup {
    /// What the host needs from the crates above it.
    pub services: Services,
    /// Its options.
    pub options: Options,
    /// Its loop's schedule.
    pub schedule: Rc<dyn Schedule>,
    /// Where its events go.
    pub trace: Trace,
    /// Who samples it and takes its census.
    pub examiner: Option<Arc<dyn Examiner>>,
}

impl Setup {
    /// A main thread on the live schedule, with no trace.
    pub fn new(services: Services) -> Self {
        Self {
            services,
            options: Options::default(),
            schedule: Rc::new(LiveSchedule),
            trace: Trace::default(),
            examiner: None,
        }
    }
}

/// A Boa context with its host. A thread has one at a time, built and run inside
/// [`on_big_stack`](minode_engine::on_big_stack).
pub struct Runtime {
    context: Context,
    /// Until the context is where it will stay.
    examiner: Option<Arc<dyn Examiner>>,
}

impl Runtime {
    /// Builds this thread's runtime. It starts no thread and runs no JavaScript.
    pub fn new(mut setup: Setup) -> JsResult<Self> {
        let (services, examiner) = (setup.services, setup.examiner.take());
        if !setup.options.is_worker {
            minode_loop::survive_file_size_limit().map_err(JsError::from_rust)?;
        }
        replace_host(Some(Rc::new(Host::new(setup).map_err(JsError::from_rust)?)));
        let builder = Context::builder()
            .host_hooks(Rc::new(Hooks))
            .job_executor(Rc::new(Executor))
            .clock(Rc::new(ScheduleClock))
            .module_loader(Rc::new(modules::Loader::default()))
            .can_block(true);
        let mut runtime = Self { context: minode_engine::build_context(builder)?, examiner };
        host().main_realm.get_or_init(|| runtime.context.realm().clone());
        install_globals(&mut runtime.context)?;
        (services.install_globals)(&mut runtime.context)?;
        Ok(runtime)
    }

    /// The context, for what has to be set up before the program runs.
    pub fn context(&mut self) -> &mut Context {
        &mut self.context
    }

    /// Runs `main` as the entry script, and then the loop, to the end. On the main thread that ends the process;
    /// a worker gets its exit code.
    pub fn run(&mut self, main: impl FnOnce(&mut Context) -> JsResult<()>) -> i32 {
        self.drive(|context| {
            host().event_loop().enter(Phase::Main);
            // Unlike any other callback, the entry script gets its drain even if it threw.
            Task::new(TaskKind::Script, "main script", context).run_undrained(context, main);
            run_loop(context);
            exit::wind_down(&host(), context);
        })
    }

    /// Lets `driver` run scripts and the loop as it sees fit, and then ends the runtime with no further event.
    pub fn drive(&mut self, driver: impl FnOnce(&mut Context)) -> i32 {
        let host = host();
        if let Some(examiner) = self.examiner.take() {
            examination::begin(examiner, &mut self.context);
        }
        let outcome = minode_engine::catch_panic(&mut self.context, driver);
        if outcome.is_err() {
            examination::end(None);
        }
        // Boa also panics when a worker's termination unwinds an async generator, which is no news to anyone.
        if let Err(fault) = outcome.as_ref()
            && !host.is_stopped()
        {
            uncaught::report_fault(&host, fault, &self.context);
        }
        let code = if outcome.is_ok() { exit::code().unwrap_or(0) } else { INTERNAL_ERROR };
        exit::now(code, &mut self.context);
        host.ending.ended().unwrap_or(code)
    }
}

/// Goes on as after an entry script: drains, and runs the loop until it is dry or interrupted.
pub fn run_loop(context: &mut Context) {
    let host = host();
    drain::drain(context);
    host.timeouts.make_shortest_due(&host);
    host.event_loop().run(context);
    while !host.is_stopped() && crate::engine_jobs::run_woken(context) {
        host.event_loop().run(context);
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        drop(replace_host(None));
    }
}

fn install_globals(context: &mut Context) -> JsResult<()> {
    let global = context.global_object();
    Exports::on(&global, context)
        .value("global", global.clone())
        .part(timers::globals)
        .raw_with_length("queueMicrotask", 1, drain::js_queue_microtask)
        .finish()?;
    let tag = PropertyDescriptor::builder().value(js_string!("global")).configurable(true);
    global.define_property_or_throw(JsSymbol::to_string_tag(), tag, context)?;
    if host().event_loop().tracer().is_on() {
        crate::narration::install(host().options().narrates, context)?;
    }
    if let Some(seed) = host().options().seed {
        repeatable::install(seed, context)?;
    }
    crate::lazy::settle_when_described(context)?;
    define_lazy(&global, "process".into(), false, |_, context| host().process(context).map(Into::into), &[], context)
}
