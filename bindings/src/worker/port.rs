//! An endpoint on this thread's loop. JavaScript knows it by a number, which means nothing once it is closed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_host::{Exports, Task, TaskKind, emit_warning, host, new_object};
use minode_loop::{HandleId, Note};
use rustc_hash::FxHashMap;

use super::channel::{Endpoint, Item, Mailbox};
use super::clone::Message;

/// One poll phase delivers what was queued when it began, or this many if that is more. A port that keeps being
/// answered so leaves the loop its turns.
const LEAST_BATCH: usize = 1000;

/// Who hears of a port's events: `dispatch.call(owner, type, value, ports)`.
#[derive(Clone)]
struct Listener {
    task: Task,
    owner: JsObject,
    dispatch: JsObject,
    /// For a port in a `vm` context: its realm, and the function that makes ports there.
    abroad: Option<(JsObject, JsObject)>,
}

struct Port {
    endpoint: Endpoint,
    handle: HandleId,
    started: bool,
    /// `close` has been called. The port sends nothing more, but gives up what it holds until the close phase.
    closing: bool,
    listener: Option<Listener>,
}

#[derive(Default)]
struct Ports {
    open: RefCell<FxHashMap<u32, Port>>,
    last_id: Cell<u32>,
}

fn ports() -> Rc<Ports> {
    host().state::<Ports>()
}

/// Uses a port if it is open. `work` must not run JavaScript.
fn with<T>(id: u32, work: impl FnOnce(&mut Port) -> T) -> Option<T> {
    with_receiving(id, |port| (!port.closing).then(|| work(port))).flatten()
}

/// Like [`with`], also for a port that is closing.
fn with_receiving<T>(id: u32, work: impl FnOnce(&mut Port) -> T) -> Option<T> {
    ports().open.borrow_mut().get_mut(&id).map(work)
}

pub(super) fn functions(exports: &mut Exports<'_>) {
    exports
        .function("openChannel", |context: &mut Context| {
            JsArray::from_iter(Endpoint::pair().map(|endpoint| open(endpoint).into()), context)
        })
        .function("join", |name: JsString| open(Endpoint::join(name.to_std_string_escaped())))
        .function("listen", listen)
        .function("post", post)
        .function("setStarted", follow)
        .function("receive", receive)
        .function("flush", flush)
        .function("close", close)
        .function("reopen", |id: u32| detach(id).map(open))
        .function("isOpen", is_open)
        .function("setRef", |id: u32, on: bool| {
            with(id, |port| host().event_loop().set_referenced(port.handle, on));
        })
        .function("hasRef", |id: u32| {
            with_receiving(id, |port| host().event_loop().is_referenced(port.handle)).unwrap_or(false)
        });
}

/// Puts an endpoint on the loop, stopped and unreferenced.
pub(super) fn open(endpoint: Endpoint) -> u32 {
    let (ports, event_loop) = (ports(), host().event_loop().clone());
    let id = ports.last_id.get().wrapping_add(1);
    ports.last_id.set(id);
    let (handle, waker) = event_loop.waker(move |context| deliver_batch(id, context));
    event_loop.set_referenced(handle, false);
    endpoint.inbox.set_waker(Some(waker));
    ports.open.borrow_mut().insert(id, Port { endpoint, handle, started: false, closing: false, listener: None });
    id
}

pub(super) fn is_open(id: u32) -> bool {
    with(id, |_| ()).is_some()
}

/// The other end learns of it only in the close phase.
fn close(id: u32) {
    let Some((handle, listener)) = with(id, |port| {
        port.closing = true;
        port.endpoint.inbox.set_waker(None);
        (port.handle, port.listener.clone())
    }) else {
        return;
    };
    host().event_loop().close(handle, move |context| {
        let port = ports().open.borrow_mut().remove(&id);
        drop(port);
        if let Some(Listener { task, owner, dispatch, .. }) = listener {
            task.call(&dispatch, &owner.into(), &[js_string!("close").into()], context);
        }
    });
}

/// Closes the port here and keeps its channel open, for the endpoint to go elsewhere.
pub(super) fn detach(id: u32) -> Option<Endpoint> {
    is_open(id).then(|| close(id))?;
    ports().open.borrow_mut().remove(&id).map(|port| port.endpoint)
}

fn listen(id: u32, owner: JsObject, dispatch: JsObject, abroad: Option<(JsObject, JsObject)>, context: &mut Context) {
    let task = Task::new(TaskKind::Io, "port.on('message')", context);
    with(id, |port| {
        host().event_loop().set_tag(port.handle, task.tag("MessagePort", Some(owner.clone())));
        port.listener = Some(Listener { task, owner, dispatch, abroad });
    });
}

/// Starts or stops a port for the program.
fn follow(id: u32, started: bool, context: &mut Context) {
    if let Some(task) = with(id, |port| port.listener.as_ref().map(|it| it.task.id())).flatten().filter(|_| started) {
        minode_host::examination::note_adoption(task, context);
    }
    set_started(id, started);
}

fn set_started(id: u32, started: bool) {
    with(id, |port| {
        port.started = started;
        port.endpoint.inbox.wake_if_waiting();
    });
}

/// Tells whether the port was open. A closed one still clones and detaches, so that the caller sees the same errors.
fn post(id: u32, value: JsValue, transfer: Option<JsObject>, context: &mut Context) -> JsResult<bool> {
    host().event_loop().schedule().note(Note::Posting);
    if host().options().stop.load(Ordering::SeqCst) {
        return Err(minode_engine::termination());
    }
    // A getter may close the port while the value is cloned.
    let was_open = is_open(id);
    let message = Message::through(Some(id), &value, transfer.as_ref(), context)?;
    if with(id, |port| port.endpoint.would_swallow_peer(&message)) == Some(true) {
        let warning = "The target port was posted to itself, and the communication channel was lost";
        return emit_warning(warning, "Warning", None, context).map(|()| true);
    }
    minode_host::examination::note_transfer();
    Ok(was_open && with_receiving(id, |port| port.endpoint.send(message)).is_some())
}

/// `{ message }` for the next message, whether or not the port is started.
fn receive(id: u32, context: &mut Context) -> JsResult<JsValue> {
    host().event_loop().schedule().note(Note::SeesThreads("receiveMessageOnPort beside a worker"));
    match inbox(id).and_then(|inbox| inbox.pop_if(|item| matches!(item, Item::Message(_)))) {
        Some(Item::Message(message)) => {
            let (value, _) = message.open(context)?;
            Exports::on(&new_object(context), context).value("message", value).finish().map(Into::into)
        }
        _ => Ok(JsValue::undefined()),
    }
}

fn inbox(id: u32) -> Option<Arc<Mailbox>> {
    with_receiving(id, |port| port.endpoint.inbox.clone())
}

/// Delivers at once all that waits, as when a worker has ended.
pub(super) fn flush(id: u32, context: &mut Context) {
    set_started(id, true);
    for _ in 0..inbox(id).map_or(0, |inbox| inbox.len()) {
        deliver_next(id, context);
    }
}

fn deliver_batch(id: u32, context: &mut Context) {
    let Some(inbox) = inbox(id) else { return };
    if (0..inbox.len().max(LEAST_BATCH)).all(|_| deliver_next(id, context)) {
        inbox.wake_if_waiting();
    }
}

/// Returns whether there may be more. A stopped port hears only of the channel's end.
fn deliver_next(id: u32, context: &mut Context) -> bool {
    let next = with_receiving(id, |port| {
        let item = port.endpoint.inbox.pop_if(|item| port.started || matches!(item, Item::Close));
        item.zip(port.listener.clone())
    });
    match next.flatten() {
        None => return false,
        Some((Item::Close, _)) => close(id),
        Some((Item::Message(message), Listener { task, owner, dispatch, abroad })) => {
            task.run(context, |context| {
                let opened = match abroad {
                    Some((realm, wrap_port)) => message.open_abroad(&realm, wrap_port, context),
                    None => message.open(context),
                };
                let args = match opened {
                    Ok((value, ports)) if ports.is_empty() => vec![js_string!("message").into(), value],
                    Ok((value, ports)) => {
                        vec![js_string!("message").into(), value, JsArray::from_iter(ports, context).into()]
                    }
                    Err(error) => vec![js_string!("messageerror").into(), minode_engine::error_value(error, context)?],
                };
                minode_engine::call(&dispatch, &owner.into(), &args, context)
            });
        }
    }
    true
}
