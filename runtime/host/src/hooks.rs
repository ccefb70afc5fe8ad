//! What Boa asks of its host: promise hooks, the job queue and the clock.

use std::rc::Rc;

use boa_engine::builtins::promise::{OperationType, Promise};
use boa_engine::context::intrinsics::Intrinsics;
use boa_engine::context::time::JsInstant;
use boa_engine::context::{Clock, DefaultHooks, HostHooks};
use boa_engine::job::{Job, JobCallback, JobExecutor};
use boa_engine::object::builtins::JsFunction;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsData, JsError, JsObject, JsResult, JsString, JsValue};
use boa_gc::{Finalize, Trace};

use crate::narration::promises::{self, Subscription};
use crate::realms::{self, NextGlobal};
use crate::{drain, engine_jobs, host, promise_hooks, resources};

/// What a promise handler remembers from the moment it was attached.
#[derive(Trace, Finalize, JsData)]
struct Reaction {
    frame: JsValue,
    /// Only while the trace is on.
    #[unsafe_ignore_trace]
    subscription: Option<Box<Subscription>>,
    /// Only while a program uses `async_hooks`.
    record: Option<JsObject>,
}

pub(crate) struct Hooks;

impl HostHooks for Hooks {
    fn make_job_callback(&self, callback: JsFunction, context: &mut Context) -> JobCallback {
        minode_engine::note_handler(&callback, context);
        let host = host();
        let frame = host.frame.borrow().clone();
        let is_traced = host.event_loop().tracer().is_on();
        let subscription = is_traced.then(|| Box::new(promises::subscribe(&host, &callback, context)));
        let is_tracked = resources::is_tracking() && !subscription.as_deref().is_some_and(Subscription::is_stand_in);
        let record = if is_tracked { promise_hooks::record_for_handler(context) } else { None };
        if frame.is_undefined() && record.is_none() && !is_traced {
            JobCallback::new(callback, ())
        } else {
            JobCallback::new(callback, Reaction { frame, subscription, record })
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
            if let Some(subscription) = &reaction.subscription {
                promises::react(&host, subscription, job.callback(), args);
            }
        }
        if let Some(outcome) = args.first() {
            minode_engine::polish_outcome(outcome, job.callback(), context);
        }
        let call = |context: &mut Context| {
            let result = minode_engine::call(job.callback(), this, args, context)?;
            crate::modules::after_job(context).map(|()| result)
        };
        let is_stand_in = || reaction.and_then(|it| it.subscription.as_deref()).is_some_and(Subscription::is_stand_in);
        let record = (resources::is_tracking() && !is_stand_in()).then(|| {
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
                if host.event_loop().tracer().is_on() {
                    promises::note_job(&host, context);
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
