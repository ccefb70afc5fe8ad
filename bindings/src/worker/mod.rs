//! The native half of `worker_threads`: cloning values, the channels that carry them, and the threads.

mod channel;
mod clone;
mod locks;
mod port;
mod spawn;
mod thread;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use channel::Item;
use clone::Message;
use minode_host::{Exports, host};
use minode_loop::Note;

use crate::bytes::{Bytes, new_buffer};

pub(crate) fn exports(exports: &mut Exports<'_>) {
    let id = host().state::<thread::ThreadId>().0.get();
    exports
        .value("threadId", id)
        .value("threadGroup", JsString::from(thread_group(id)))
        .part(port::functions)
        .part(spawn::functions)
        .nest("locks", locks::exports)
        .part(clone::stepwise::functions)
        .function("postToThread", post_to_thread)
        .function("print", |fd: i32, text: JsString, context: &mut Context| {
            crate::stdio::print(fd, text.to_std_string_lossy().as_bytes(), context)
        })
        .function("clone", |value: JsValue, transfer: JsObject, context: &mut Context| {
            Message::new(&value, Some(&transfer), context)?.open(context).map(|(value, _)| value)
        })
        .function("serialize", |value: JsValue, context: &mut Context| {
            new_buffer(clone::to_bytes(&value, context)?, context)
        })
        .function("deserialize", |bytes: Bytes, context: &mut Context| clone::from_bytes(bytes.to_vec(), context));
}

/// The name under which a thread alone hears `postMessageToThread`.
fn thread_group(id: u32) -> String {
    format!("\0thread {id}")
}

/// Returns whether there is such a thread.
fn post_to_thread(id: u32, value: JsValue, transfer: JsObject, context: &mut Context) -> JsResult<bool> {
    host().event_loop().schedule().note(Note::Posting);
    let message = Message::new(&value, Some(&transfer), context)?;
    Ok(channel::members(&thread_group(id)).first().is_some_and(|inbox| inbox.push(Item::Message(message))))
}
