//! The clock readings behind `performance`, in milliseconds.

use std::time::Duration;

use boa_engine::JsValue;
use minode_host::{Exports, host};

use crate::process::origin;

pub(crate) fn exports(exports: &mut Exports<'_>) {
    // `timeOrigin` gives the date away, so a replay has to have the same one.
    minode_world::calendar::now();
    exports
        .value("timeOrigin", milliseconds(origin().1))
        .raw("now", |_, _, _| Ok(milliseconds(host().event_loop().now().saturating_sub(origin().0)).into()))
        .raw("loopIdleTime", |_, _, _| Ok(idle_time().map(JsValue::from).unwrap_or_default()));
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// How long the loop has slept, once it has started.
fn idle_time() -> Option<f64> {
    let event_loop = host().event_loop().clone();
    let has_started = event_loop.position() != (0, minode_loop::trace::Phase::Main);
    has_started.then(|| milliseconds(event_loop.idle_time()))
}
