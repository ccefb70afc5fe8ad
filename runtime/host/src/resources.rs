//! Tasks as `async_hooks` sees them. Nothing here runs until a program asks for it.
//!
//! While tracking is on, each new task gets a record, which js-lib fills in. A task can be made where no JavaScript may
//! run, so js-lib hears of it at the next safe point: the end of a call that schedules something, or of the callback.

use std::cell::{Cell, RefCell};

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use minode_loop::trace::{TaskId, TaskKind};

use crate::{host, new_object};

thread_local! {
    static IS_TRACKING: Cell<bool> = const { Cell::new(false) };
}

/// The functions of `internal/async-hooks/resources.js`. Each takes a record first.
#[derive(Clone, TryFromJs)]
pub(crate) struct Observer {
    created: JsObject,
    entered: JsObject,
    left: JsObject,
    cancelled: JsObject,
}

struct Unannounced {
    record: JsObject,
    id: TaskId,
    label: &'static str,
}

#[derive(Default)]
struct Tracking {
    observer: RefCell<Option<Observer>>,
    unannounced: RefCell<Vec<Unannounced>>,
    adopted: RefCell<Option<(TaskId, JsObject)>>,
}

/// Starts or pauses the giving of records to new tasks.
pub(crate) fn track(observer: Observer, is_on: bool) {
    host().state::<Tracking>().observer.replace(Some(observer));
    IS_TRACKING.set(is_on);
}

/// Whether new tasks get records.
#[inline]
pub(crate) fn is_tracking() -> bool {
    IS_TRACKING.get()
}

/// The record for a new task. The script itself and the process's own events have none, as in Node.
#[cold]
pub(crate) fn record(id: TaskId, kind: TaskKind, label: &'static str, context: &Context) -> Option<JsObject> {
    if kind == TaskKind::Script || kind.is_process_event() {
        return None;
    }
    let record = new_object(context);
    host().state::<Tracking>().unannounced.borrow_mut().push(Unannounced { record: record.clone(), id, label });
    Some(record)
}

/// Gives the running task, which began before any hook was enabled, a record that js-lib has entered. Returns whether it
/// did: as in Node, the top level of a program is no resource.
pub(crate) fn adopt(record: JsObject) -> bool {
    let (host, entry) = (host(), TaskId(1));
    let is_resource = ![TaskId::NONE, entry].contains(&host.running_task()) && !crate::modules::is_evaluating();
    if is_resource {
        host.state::<Tracking>().adopted.replace(Some((host.running_task(), record)));
    }
    is_resource
}

/// Tells js-lib that the task `id` is over, if it was [adopted](adopt).
#[cold]
pub(crate) fn release(id: TaskId, context: &mut Context) {
    let adopted = host().state::<Tracking>().adopted.borrow_mut().take_if(|(task, _)| *task == id);
    if let Some((_, record)) = adopted {
        tell(|observer| &observer.left, &[record.into()], context);
    }
}

/// Tells js-lib of the tasks that it has not heard of. `about_last` gives the object that the program holds for the
/// newest, or Node's name for its kind of request.
#[inline]
pub(crate) fn announce(about_last: impl FnOnce() -> JsValue, context: &mut Context) {
    if is_tracking() {
        announce_all(about_last(), context);
    }
}

#[cold]
fn announce_all(about_last: JsValue, context: &mut Context) {
    let tasks = host().state::<Tracking>().unannounced.take();
    let count = tasks.len();
    for (index, Unannounced { record, id, label }) in tasks.into_iter().enumerate() {
        let about = if index + 1 == count { about_last.clone() } else { JsValue::undefined() };
        let args = [record.into(), (id.0 as f64).into(), JsString::from(label).into(), about];
        tell(|observer| &observer.created, &args, context);
    }
}

/// Runs a callback of the task that `record` stands for.
#[cold]
pub(crate) fn within<T>(record: &JsObject, context: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    announce(JsValue::undefined, context);
    tell(|observer| &observer.entered, &[record.clone().into()], context);
    let result = work(context);
    announce(JsValue::undefined, context);
    tell(|observer| &observer.left, &[record.clone().into()], context);
    result
}

/// Reports that a task will not run again.
pub(crate) fn cancel(record: Option<JsObject>, context: &mut Context) {
    if let Some(record) = record {
        tell(|observer| &observer.cancelled, &[record.into()], context);
    }
}

fn tell(pick: fn(&Observer) -> &JsObject, args: &[JsValue], context: &mut Context) {
    let observer = host().state::<Tracking>().observer.borrow().clone();
    if let Some(observer) = observer.filter(|_| !host().is_stopped()) {
        // js-lib ends the process if a hook throws, so only a stopped runtime fails here.
        let _: JsResult<_> = minode_engine::call(pick(&observer), &JsValue::undefined(), args, context);
    }
}
