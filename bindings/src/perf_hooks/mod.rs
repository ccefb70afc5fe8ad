//! The clock readings behind `performance`, in milliseconds.

use std::time::Duration;

use boa_engine::{Context, JsObject, JsResult};
use minode_host::{Exports, host, library, new_object};

use crate::process::origin;

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .value("timeOrigin", milliseconds(origin().1))
        .function("now", || since_origin(host().event_loop().now()))
        .function("loopClock", loop_clock);
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

fn since_origin(time: Duration) -> f64 {
    milliseconds(time.saturating_sub(origin().0))
}

/// When the loop started and ended, each -1 until then, and how long it has slept.
fn loop_clock(context: &mut Context) -> JsResult<JsObject> {
    let event_loop = host().event_loop().clone();
    let meter = event_loop.idle_meter();
    Exports::on(&new_object(context), context)
        .value("start", meter.started().map_or(-1.0, since_origin))
        .value("exit", meter.stopped().map_or(-1.0, since_origin))
        .value("idle", milliseconds(event_loop.idle_time()))
        .finish()
}

/// The `gc()` of `--expose-gc`. It is the only collection whose time is known, and so the only one that observers hear of.
pub(crate) fn collect_garbage(context: &mut Context) -> JsResult<()> {
    if !library::perf_observer::FILE.is_loaded() {
        boa_gc::force_collect();
        return Ok(());
    }
    let start = since_origin(host().event_loop().now());
    boa_gc::force_collect();
    library::perf_observer::noteCollection(start, since_origin(host().event_loop().now()), context).map(drop)
}
