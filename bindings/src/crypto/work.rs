//! Running a computation in the background when there is a callback, and inline when there is none.

use std::time::Duration;

use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_host::errors::{OrThrow, Outcome};
use minode_host::pool::{self, Job, Trips};

/// One computation, which is one trip to the pool.
pub(super) struct Work {
    /// What the user called, such as `crypto.scrypt`.
    pub(super) label: &'static str,
    /// Roughly how long it takes on one core, so that a long job is not mistaken for a stuck one.
    pub(super) nanoseconds: u64,
    pub(super) callback: Option<JsObject>,
}

impl Work {
    /// Returns what `present` makes of the result, or with a callback passes it on later and returns `undefined`.
    pub(super) fn run<T: Send + 'static>(
        self,
        compute: impl FnOnce() -> Outcome<T> + Send + 'static,
        present: impl FnOnce(T, &mut Context) -> JsResult<JsValue> + 'static,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let step = self.label.trim_start_matches("crypto.").trim_end_matches("Sync");
        let job = Job::new(step, minode_world::random::with_own_stream(compute))
            .cost(Duration::from_nanos(self.nanoseconds.max(1000)));
        let steps = |trips: Trips| async move { trips.run(job).await };
        let Some(callback) = self.callback else {
            let result = pool::call_sync(self.label, context, steps).or_throw(context)?;
            return present(result, context);
        };
        pool::call(self.label, "", context, steps, move |outcome, context| {
            let args = match outcome.or_throw(context).and_then(|result| present(result, context)) {
                Ok(value) => vec![JsValue::null(), value],
                Err(error) => vec![minode_engine::error_value(error, context)?],
            };
            callback.call(&JsValue::undefined(), &args, context).map(drop)
        });
        Ok(JsValue::undefined())
    }
}
