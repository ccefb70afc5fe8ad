//! What the iterator of `events.on` does for each event.

use std::cell::Cell;
use std::collections::VecDeque;

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::{JsArray, JsPromise};
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_engine::{Callable, Properties, fulfilled_promise, iterator_result};
use minode_host::{Closure, closure, new_object};

/// Hands values to readers in order, and pauses the source while too many wait.
#[derive(Trace, Finalize)]
struct Mailbox {
    source: JsObject,
    low: usize,
    high: usize,
    /// Turns an event's arguments into its value. Without it, that is the first argument.
    pick: Option<JsObject>,
    stop_listening: JsObject,
    values: GcRefCell<VecDeque<JsValue>>,
    readers: GcRefCell<VecDeque<ResolvingFunctions>>,
    /// An error that no reader has been given yet.
    error: GcRefCell<JsValue>,
    is_paused: Cell<bool>,
    is_closed: Cell<bool>,
}

const FUNCTIONS: [(&str, Closure<Mailbox>); 6] = [
    ("post", post),
    ("next", next),
    ("fail", fail),
    ("close", |mailbox, _, context| mailbox.close(context)),
    ("size", |mailbox, _, _| Ok(mailbox.values.borrow().len().into())),
    ("isPaused", |mailbox, _, _| Ok(mailbox.is_paused.get().into())),
];

/// Makes a mailbox, as an object of functions that need no `this`.
pub(super) fn create(
    source: JsObject,
    low: f64,
    high: f64,
    stop_listening: JsObject,
    pick: Option<JsObject>,
    context: &mut Context,
) -> JsResult<JsObject> {
    let mailbox = Gc::new(Mailbox {
        source,
        low: low as usize,
        high: high as usize,
        pick,
        stop_listening,
        values: GcRefCell::default(),
        readers: GcRefCell::default(),
        error: GcRefCell::default(),
        is_paused: Cell::default(),
        is_closed: Cell::default(),
    });
    let functions = new_object(context);
    for (name, body) in FUNCTIONS {
        functions.define(js_string!(name), closure(name, &mailbox, body, context), context)?;
    }
    Ok(functions)
}

fn post(mailbox: &Gc<Mailbox>, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = match &mailbox.pick {
        Some(pick) => pick.run(&JsValue::undefined(), &[JsArray::from_iter(args.to_vec(), context).into()], context)?,
        None => args.get_or_undefined(0).clone(),
    };
    if let Some(reader) = mailbox.first_reader() {
        return reader.resolve.run(&JsValue::undefined(), &[result(Some(value), context)], context);
    }
    if mailbox.values.borrow().len() >= mailbox.high && !mailbox.is_paused.replace(true) {
        mailbox.tell_source(js_string!("pause"), context)?;
    }
    mailbox.values.borrow_mut().push_back(value);
    Ok(JsValue::undefined())
}

fn next(mailbox: &Gc<Mailbox>, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = mailbox.values.borrow_mut().pop_front();
    if value.is_some() {
        if mailbox.values.borrow().len() < mailbox.low && mailbox.is_paused.take() && !mailbox.is_closed.get() {
            mailbox.tell_source(js_string!("resume"), context)?;
        }
        return Ok(fulfilled_promise(result(value, context), context).into());
    }
    let error = std::mem::take(&mut *mailbox.error.borrow_mut());
    if error.to_boolean() {
        return Ok(JsPromise::reject(JsError::from_opaque(error), context)?.into());
    }
    if mailbox.is_closed.get() {
        return mailbox.close(context);
    }
    let (promise, reader) = JsPromise::new_pending(context);
    mailbox.readers.borrow_mut().push_back(reader);
    Ok(promise.into())
}

fn fail(mailbox: &Gc<Mailbox>, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match mailbox.first_reader() {
        Some(reader) => drop(reader.reject.run(&JsValue::undefined(), args, context)?),
        None => *mailbox.error.borrow_mut() = args.get_or_undefined(0).clone(),
    }
    mailbox.close(context).map(|_| JsValue::undefined())
}

/// An iterator's result. The last has no value.
fn result(value: Option<JsValue>, context: &Context) -> JsValue {
    let is_done = value.is_none();
    iterator_result(&js_string!("value,done"), [value.unwrap_or_default(), is_done.into()], context).into()
}

impl Mailbox {
    fn first_reader(&self) -> Option<ResolvingFunctions> {
        self.readers.borrow_mut().pop_front()
    }

    /// Calls the source's `method`, if it has one.
    fn tell_source(&self, method: JsString, context: &mut Context) -> JsResult<()> {
        let Some(method) = self.source.read(method, context)?.as_callable() else { return Ok(()) };
        method.run(&self.source.clone().into(), &[], context).map(drop)
    }

    fn close(&self, context: &mut Context) -> JsResult<JsValue> {
        self.stop_listening.run(&JsValue::undefined(), &[], context)?;
        self.is_closed.set(true);
        while let Some(reader) = self.first_reader() {
            reader.resolve.run(&JsValue::undefined(), &[result(None, context)], context)?;
        }
        Ok(fulfilled_promise(result(None, context), context).into())
    }
}
