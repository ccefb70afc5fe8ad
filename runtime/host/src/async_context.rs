//! The native half of `AsyncLocalStorage`: one opaque frame, which every task captures and restores.

use boa_engine::{Context, JsValue};

use crate::{Exports, host, promise_hooks, resources};

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("currentFrame", || host().frame.borrow().clone())
        .function("swapFrame", |frame: JsValue| host().frame.replace(frame))
        .function("track", resources::track)
        .function("adopt", resources::adopt)
        .function("watchPromises", promise_hooks::watch)
        .function("announce", |context: &mut Context| resources::announce(JsValue::undefined, context))
        .function("runningTask", || host().running_task().0 as f64)
        .function("newTaskId", || host().event_loop().new_task_id().0 as f64);
}
