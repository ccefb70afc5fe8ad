//! What a context of `vm` can have of its own: its global object, its queue of microtasks, and a ban on `eval`.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use boa_engine::job::PromiseJob;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsData, JsNativeError, JsObject, JsResult};
use boa_gc::{Finalize, Trace};

use crate::host;

thread_local! {
    /// Spares the promise jobs of most programs a look at their realm.
    static HAS_OWN_QUEUES: Cell<bool> = const { Cell::new(false) };
}

/// The global object for the next realm that is made.
#[derive(Default)]
pub struct NextGlobal(pub RefCell<Option<JsObject>>);

#[derive(Trace, Finalize, JsData)]
struct RefusesStrings;

/// Not traced, so a realm stays alive while jobs wait in it.
#[derive(Default, Trace, Finalize, JsData)]
struct OwnQueue(#[unsafe_ignore_trace] RefCell<VecDeque<PromiseJob>>);

/// Makes `eval` and `new Function` throw in `realm`.
pub fn refuse_code_from_strings(realm: &Realm) {
    realm.host_defined_mut().insert(RefusesStrings);
}

pub(crate) fn check_code_from_strings(realm: &Realm) -> JsResult<()> {
    if realm.host_defined().has::<RefusesStrings>() {
        return Err(JsNativeError::eval()
            .with_message("Code generation from strings disallowed for this context")
            .into());
    }
    Ok(())
}

/// Makes the promise jobs of `realm` wait for [`run_own_microtasks`].
pub fn give_own_microtasks(realm: &Realm) {
    HAS_OWN_QUEUES.set(true);
    realm.host_defined_mut().insert(OwnQueue::default());
}

/// Keeps a job whose realm has its own queue, and gives any other back.
#[inline]
pub(crate) fn divert(job: PromiseJob) -> Option<PromiseJob> {
    if HAS_OWN_QUEUES.get()
        && let Some(realm) = job.realm().cloned()
        && let Some(queue) = realm.host_defined().get::<OwnQueue>()
    {
        queue.0.borrow_mut().push_back(job);
        return None;
    }
    Some(job)
}

/// Empties the queue of the current realm, if it has its own.
pub fn run_own_microtasks(context: &mut Context) -> JsResult<()> {
    let (host, realm) = (host(), context.realm().clone());
    let next = || realm.host_defined().get::<OwnQueue>()?.0.borrow_mut().pop_front();
    while let Some(job) = next() {
        let frame = host.frame.borrow().clone();
        let result = job.call(context);
        host.frame.replace(frame);
        result?;
    }
    Ok(())
}
