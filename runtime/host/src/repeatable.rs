//! The built-ins that a repeatable run takes from its schedule: `Math.random`, and the time of `Atomics.wait`.

use std::cell::RefCell;
use std::time::Duration;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_str, js_string};

use crate::{Exports, host};

/// For a worker that no schedule controls.
type OwnRandom = RefCell<fastrand::Rng>;

pub(crate) fn install(seed: u64, context: &mut Context) -> JsResult<()> {
    host().state::<OwnRandom>().replace(fastrand::Rng::with_seed(seed));
    Exports::on(&context.intrinsics().objects().math(), context)
        .enumerable(false)
        .function("random", random)
        .finish()?;

    let atomics = context.intrinsics().objects().atomics();
    let original = atomics.get(js_string!("wait"), context)?.to_object(context)?;
    let wait = NativeFunction::from_copy_closure_with_captures(wait, original);
    Exports::on(&atomics, context).enumerable(false).native("wait", 4, wait).finish().map(drop)
}

fn random() -> f64 {
    let host = host();
    host.event_loop().schedule().random().unwrap_or_else(|| host.state::<OwnRandom>().borrow_mut().f64())
}

/// A wait that nothing could end takes its time from the virtual clock.
fn wait(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let [array, index, value, timeout] = [0, 1, 2, 3].map(|at| args.get_or_undefined(at).clone());
    let timeout = timeout.to_number(context)?;
    let wait_for = |milliseconds: f64, context: &mut Context| {
        original.call(this, &[array.clone(), index.clone(), value.clone(), milliseconds.into()], context)
    };
    let at_once = wait_for(0.0, context)?;
    if timeout <= 0.0 || at_once.as_string().is_none_or(|result| result != js_str!("timed-out")) {
        return Ok(at_once);
    }
    let time = Duration::try_from_secs_f64(timeout / 1000.0).ok().filter(|time| time.as_secs() < u32::MAX.into());
    if host().event_loop().schedule().skip_wait(time) { Ok(at_once) } else { wait_for(timeout, context) }
}
