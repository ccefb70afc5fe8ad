//! What Boa asks of its host: promise hooks, the job queue and the clock.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::builtins::promise::{OperationType, Promise};
use boa_engine::context::intrinsics::Intrinsics;
use boa_engine::context::time::JsInstant;
use boa_engine::context::{Clock, DefaultHooks, HostHooks};
use boa_engine::job::{Job, JobCallback, JobExecutor};
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::builtins::JsFunction;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsData, JsError, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_loop::trace::Event;

use crate::realms::{self, NextGlobal};
use crate::{Host, drain, engine_jobs, host, promise_hooks, resources};

/// What a promise handler remembers from the moment it was attached.
#[derive(Trace, Finalize, JsData)]
struct Reaction {
    frame: JsValue,
    id: u64,
    /// Only while a program uses `async_hooks`.
    record: Option<JsObject>,
}

#[derive(Default)]
pub(crate) struct Hooks {
    last_reaction: Cell<u64>,
}

/// An `await` attaches two handlers, which are one reaction. This is set between the two.
#[derive(Default)]
struct HalfAwait(Cell<bool>);

impl Hooks {
    fn trace_subscription(&self, host: &Host, handler: &JsFunction, context: &mut Context) -> u64 {
        let half_await = host.state::<HalfAwait>();
        if !half_await.0.take() {
            let awaits = resumes_await(handler, context);
            half_await.0.set(awaits);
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
        let record = if resources::is_tracking() { promise_hooks::record_for_handler(context) } else { None };
        if host.event_loop().tracer().is_on() {
            let id = self.trace_subscription(&host, &callback, context);
            JobCallback::new(callback, Reaction { frame, id, record })
        } else if frame.is_undefined() && record.is_none() {
            JobCallback::new(callback, ())
        } else {
            JobCallback::new(callback, Reaction { frame, id: 0, record })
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
        let reaction = job.host_defined().downcast_ref::<Reaction>();
        if let Some(reaction) = reaction {
            let host = host();
            host.frame.replace(reaction.frame.clone());
            host.event_loop().emit(|| Event::Reacted { reaction: reaction.id });
        }
        if let Some(outcome) = args.first() {
            minode_engine::polish_outcome(outcome, job.callback(), context);
        }
        let call = |context: &mut Context| minode_engine::call(job.callback(), this, args, context);
        let record = resources::is_tracking().then(|| {
            reaction.and_then(|it| it.record.clone()).or_else(|| promise_hooks::record_for_earlier_handler(context))
        });
        match record.flatten() {
            None => call(context),
            Some(record) => resources::within(&record, context, call),
        }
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

    fn ensure_can_compile_strings(
        &self,
        realm: Realm,
        _: &[JsString],
        _: &JsString,
        _: bool,
        _: &mut Context,
    ) -> JsResult<()> {
        realms::check_code_from_strings(&realm)
    }

    fn create_global_object(&self, intrinsics: &Intrinsics) -> JsObject {
        host().state::<NextGlobal>().0.take().unwrap_or_else(|| JsObject::with_object_proto(intrinsics))
    }

    /// The only hook that sees a buffer being made, and so the place to collect in a loop that makes many.
    fn max_buffer_size(&self, context: &mut Context) -> u64 {
        minode_engine::collect_if_due();
        DefaultHooks.max_buffer_size(context)
    }

    fn local_timezone_offset_seconds(&self, unix_time_seconds: i64) -> i32 {
        minode_engine::zone_offset_seconds(unix_time_seconds)
    }
}

pub(crate) struct Executor;

impl JobExecutor for Executor {
    fn enqueue_job(self: Rc<Self>, job: Job, context: &mut Context) {
        match job {
            Job::PromiseJob(job) => {
                let host = host();
                // The last round of a `for await` over a plain iterator attaches one handler alone, which is due at once.
                if host.event_loop().tracer().is_on() {
                    host.state::<HalfAwait>().0.set(false);
                }
                if let Some(job) = realms::divert(job) {
                    drain::queue_promise_job(job);
                }
            }
            Job::AsyncJob(job) | Job::FinalizationRegistryCleanupJob(job) => engine_jobs::run_engine_job(job, context),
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
        host().event_loop().schedule().date().as_millis() as i64
    }
}
