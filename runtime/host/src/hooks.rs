//! What Boa asks of its host: promise hooks, the job queue and the clock.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::builtins::promise::{OperationType, Promise};
use boa_engine::context::time::JsInstant;
use boa_engine::context::{Clock, HostHooks};
use boa_engine::job::{Job, JobCallback, JobExecutor};
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::builtins::JsFunction;
use boa_engine::{Context, JsData, JsError, JsObject, JsResult, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_loop::trace::Event;

use crate::{Host, drain, engine_jobs, host, modules};

/// What a promise handler remembers from the moment it was attached.
#[derive(Trace, Finalize, JsData)]
struct Reaction {
    frame: JsValue,
    id: u64,
}

#[derive(Default)]
pub(crate) struct Hooks {
    last_reaction: Cell<u64>,
    /// An `await` attaches two handlers, which are one reaction. This is set between the two.
    half_await: Cell<bool>,
}

impl Hooks {
    fn trace_subscription(&self, host: &Host, handler: &JsFunction, context: &mut Context) -> u64 {
        if !self.half_await.take() {
            let awaits = resumes_await(handler, context);
            self.half_await.set(awaits);
            self.last_reaction.set(self.last_reaction.get() + 1);
            let reaction = self.last_reaction.get();
            host.event_loop().emit(|| Event::Subscribed { reaction, awaits, at: host.position(context) });
        }
        self.last_reaction.get()
    }
}

/// An `await` has nameless native handlers. The `then` of a thenable that it is given comes this way too.
fn resumes_await(handler: &JsFunction, context: &mut Context) -> bool {
    handler.is::<NativeFunctionObject>()
        && minode_engine::is_awaiting(context)
        && handler
            .get(js_string!("name"), context)
            .is_ok_and(|name| name.as_string().is_some_and(|name| name.is_empty()))
}

impl HostHooks for Hooks {
    fn make_job_callback(&self, callback: JsFunction, context: &mut Context) -> JobCallback {
        let host = host();
        let frame = host.frame.borrow().clone();
        if host.event_loop().tracer().is_on() {
            let id = self.trace_subscription(&host, &callback, context);
            JobCallback::new(callback, Reaction { frame, id })
        } else if frame.is_undefined() {
            JobCallback::new(callback, ())
        } else {
            JobCallback::new(callback, Reaction { frame, id: 0 })
        }
    }

    fn call_job_callback(
        &self,
        job: &JobCallback,
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        // The door around this job puts the outer frame back.
        if let Some(reaction) = job.host_defined().downcast_ref::<Reaction>() {
            let host = host();
            host.frame.replace(reaction.frame.clone());
            host.event_loop().emit(|| Event::Reacted { reaction: reaction.id });
        }
        minode_engine::call(job.callback(), this, args, context)
            .map_err(|error| minode_engine::error_value(error, context).map_or_else(|stop| stop, JsError::from_opaque))
    }

    fn promise_rejection_tracker(&self, promise: &JsObject<Promise>, operation: OperationType, _: &mut Context) {
        let host = host();
        let promise = promise.clone().upcast();
        match operation {
            OperationType::Reject => host.rejections.borrow_mut().rejected(promise, host.frame.borrow().clone()),
            OperationType::Handle => host.rejections.borrow_mut().handled(promise),
        }
    }

    fn local_timezone_offset_seconds(&self, unix_time_seconds: i64) -> i32 {
        minode_engine::zone_offset_seconds(unix_time_seconds)
    }
}

pub(crate) struct Executor;

impl JobExecutor for Executor {
    fn enqueue_job(self: Rc<Self>, job: Job, context: &mut Context) {
        match job {
            Job::PromiseJob(job) => drain::queue_promise_job(job),
            Job::AsyncJob(job) => modules::enqueue_load(job, context),
            Job::FinalizationRegistryCleanupJob(job) => engine_jobs::run_engine_job(job, context),
            Job::TimeoutJob(job) => engine_jobs::start_timeout(job, context),
            // Boa 0.22 makes no job of another kind.
            _ => {}
        }
    }

    fn run_jobs(self: Rc<Self>, context: &mut Context) -> JsResult<()> {
        drain::drain(context);
        Ok(())
    }
}

/// Gives `Date` the schedule's clock.
pub(crate) struct ScheduleClock;

impl Clock for ScheduleClock {
    fn now(&self) -> JsInstant {
        let now = host().event_loop().now();
        JsInstant::new(now.as_secs(), now.subsec_nanos())
    }

    fn system_time_millis(&self) -> i64 {
        host().event_loop().schedule().wall_clock().as_millis() as i64
    }
}
