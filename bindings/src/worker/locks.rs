//! The table behind `navigator.locks`, which all threads share.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use boa_engine::{Context, JsResult, JsString, JsValue};
use minode_host::{Exports, Text, exit, host};
use minode_loop::Note;
use serde_json::{Value, json};

use super::channel::{self, Item, lock};
use super::clone::Message;
use super::thread::ThreadId;

/// Threads that use locks join this group, and hear of every change.
const GROUP: &str = "\0locks";

/// In the order of asking.
static REQUESTS: Mutex<Vec<Request>> = Mutex::new(Vec::new());
static LAST_ID: AtomicU32 = AtomicU32::new(0);

struct Request {
    id: u32,
    thread: u32,
    name: String,
    is_shared: bool,
    is_held: bool,
}

impl Request {
    fn can_follow(&self, earlier: &[Self]) -> bool {
        earlier.iter().all(|other| other.name != self.name || (other.is_shared && self.is_shared))
    }
}

/// Changes the table, grants what can now be granted, and tells every thread.
fn change(edit: impl FnOnce(&mut Vec<Request>), context: &mut Context) -> JsResult<()> {
    host().event_loop().schedule().note(Note::Posting);
    let mut requests = lock(&REQUESTS);
    edit(&mut requests);
    for index in 0..requests.len() {
        requests[index].is_held = requests[index].is_held || requests[index].can_follow(&requests[..index]);
    }
    drop(requests);
    let news = Message::new(&JsValue::undefined(), None, context)?;
    for inbox in channel::members(GROUP) {
        inbox.push(Item::Message(news.copy()));
    }
    Ok(())
}

/// Gives the id of the request. One that is only `if_available` and is not, is never in the table.
fn request(
    Text(name): Text,
    is_shared: bool,
    if_available: bool,
    steals: bool,
    context: &mut Context,
) -> JsResult<u32> {
    let (id, thread) = (LAST_ID.fetch_add(1, Ordering::Relaxed), host().state::<ThreadId>().0.get());
    let request = Request { id, thread, name, is_shared, is_held: false };
    let add = |requests: &mut Vec<Request>| {
        if steals {
            requests.retain(|other| other.name != request.name || !other.is_held);
            requests.insert(0, request);
        } else if !if_available || request.can_follow(requests) {
            requests.push(request);
        }
    };
    change(add, context).map(|()| id)
}

fn list(context: &mut Context) -> JsResult<JsValue> {
    let describe = |it: &Request| json!({ "id": it.id, "thread": it.thread, "name": it.name, "isShared": it.is_shared, "isHeld": it.is_held });
    let all: Value = lock(&REQUESTS).iter().map(describe).collect();
    JsValue::from_json(&all, context)
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .value("group", JsString::from(GROUP))
        .function("request", request)
        .function("release", |id: u32, context: &mut Context| change(|all| all.retain(|it| it.id != id), context))
        .function("list", list)
        .function("releaseAtExit", || {
            let thread = host().state::<ThreadId>().0.get();
            // The thread is ending, so a failure has nowhere to go.
            exit::at_exit(move |context| drop(change(|all| all.retain(|it| it.thread != thread), context)));
        });
}
