//! Reading a stream with `for await`. This is no async generator, because a chunk that is ready must take one microtask.

use std::cell::Cell;
use std::collections::VecDeque;

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsValue, js_string};
use boa_gc::{Finalize, Gc, Trace};
use minode_engine::{Properties, error_value, fulfilled_promise, iterator_result};
use minode_host::{Closure, call_method, closure, library, queue_microtask};

use super::state::Held;
use super::{is_thenable, notify};

/// What a call to the iterator asks for.
#[derive(Clone, Trace, Finalize)]
enum Step {
    Next,
    /// The value of a chunk that was a promise.
    Give(JsValue),
    Return(JsValue),
    Throw(JsValue),
}

/// A call that could not be answered at once.
#[derive(Trace, Finalize)]
struct Call {
    step: Step,
    settle: ResolvingFunctions,
}

/// Answers an iterator's calls in the order in which they were made.
#[derive(Trace, Finalize)]
struct Reader {
    stream: JsObject,
    /// Starts listening to the stream, and gives the function that lets go of it.
    watch: JsObject,
    /// That function, from the first read on.
    release: Held<Option<JsObject>>,
    calls: Held<VecDeque<Call>>,
    /// Whether the first call waits for the stream.
    is_asleep: Cell<bool>,
    /// The stream will give nothing more.
    is_over: Cell<bool>,
    /// The iterator will give nothing more.
    is_closed: Cell<bool>,
    error: Held,
}

/// Gives `iterator` its `next`, `return` and `throw`.
pub(super) fn define_reader(
    iterator: JsObject,
    stream: JsObject,
    watch: JsObject,
    context: &mut Context,
) -> JsResult<()> {
    let reader = Gc::new(Reader {
        stream,
        watch,
        release: Held::default(),
        calls: Held::default(),
        is_asleep: Cell::default(),
        is_over: Cell::default(),
        is_closed: Cell::default(),
        error: Held::default(),
    });
    let methods: [(_, Closure<Reader>); 3] = [
        ("next", |reader, _, context| call(reader, Step::Next, context)),
        ("return", |reader, args, context| call(reader, Step::Return(first(args)), context)),
        ("throw", |reader, args, context| call(reader, Step::Throw(first(args)), context)),
    ];
    for (name, body) in methods {
        iterator.define(js_string!(name), closure(name, &reader, body, context), context)?;
    }
    Ok(())
}

fn first(args: &[JsValue]) -> JsValue {
    args.get_or_undefined(0).clone()
}

fn call(reader: &Gc<Reader>, step: Step, context: &mut Context) -> JsResult<JsValue> {
    if reader.calls.update(|calls| calls.is_empty()) {
        match take(reader, &step, context) {
            Ok(Some(answer)) => return Ok(fulfilled_promise(answer, context).into()),
            Ok(None) => {}
            Err(error) => {
                return Ok(JsPromise::reject(JsError::from_opaque(error_value(error, context)?), context)?.into());
            }
        }
    }
    let (promise, settle) = JsPromise::new_pending(context);
    reader.calls.update(|calls| calls.push_back(Call { step, settle }));
    Ok(promise.into())
}

fn answer_calls(reader: &Gc<Reader>, context: &mut Context) -> JsResult<JsValue> {
    while let Some(step) = reader.calls.update(|calls| Some(calls.front()?.step.clone())) {
        let Some(outcome) = take(reader, &step, context).transpose() else { break };
        let Some(call) = reader.calls.update(VecDeque::pop_front) else { break };
        match outcome {
            Ok(answer) => notify(&call.settle.resolve, &[answer], context)?,
            Err(error) => notify(&call.settle.reject, &[error_value(error, context)?], context)?,
        }
    }
    Ok(JsValue::undefined())
}

/// The result of `step`, or `None` while it has to wait.
fn take(reader: &Gc<Reader>, step: &Step, context: &mut Context) -> JsResult<Option<JsValue>> {
    match step {
        Step::Next if reader.is_closed.get() => Ok(Some(result(JsValue::undefined(), true, context))),
        Step::Next => read(reader, context),
        Step::Give(chunk) => Ok(Some(result(chunk.clone(), false, context))),
        Step::Return(value) => {
            reader.close(false, context)?;
            Ok(Some(result(value.clone(), true, context)))
        }
        Step::Throw(error) => {
            let mut error = error.clone();
            if !reader.is_closed.get() {
                error = library::stream_errors::combine(reader.error.get(), error, context)?;
            }
            reader.close(true, context)?;
            Err(JsError::from_opaque(error))
        }
    }
}

/// An iterator's result, with its keys in Node's order.
fn result(value: JsValue, is_done: bool, context: &Context) -> JsValue {
    iterator_result(&js_string!("done,value"), [is_done.into(), value], context).into()
}

fn read(reader: &Gc<Reader>, context: &mut Context) -> JsResult<Option<JsValue>> {
    if reader.release.update(|release| release.is_none()) {
        watch(reader, context)?;
    }
    let chunk = if reader.stream.read(js_string!("destroyed"), context)?.to_boolean() {
        Ok(JsValue::null())
    } else {
        call_method(&reader.stream, js_string!("read"), &[], context)
    };
    let step = match chunk {
        Err(error) => Step::Throw(error_value(error, context)?),
        Ok(chunk) if is_thenable(&chunk, context)? => return wait_for(reader, chunk, context).map(|()| None),
        Ok(chunk) if !chunk.is_null() => Step::Give(chunk),
        Ok(_) if reader.error.is_truthy() => Step::Throw(reader.error.get()),
        Ok(_) if reader.is_over.get() => Step::Return(JsValue::undefined()),
        Ok(_) => {
            reader.is_asleep.set(true);
            return Ok(None);
        }
    };
    take(reader, &step, context)
}

fn watch(reader: &Gc<Reader>, context: &mut Context) -> JsResult<()> {
    let on_over: Closure<Reader> = |reader, args, context| {
        reader.is_over.set(true);
        reader.error.set(first(args));
        wake(reader, &[], context)
    };
    let listeners = [closure("wake", reader, wake, context).into(), closure("", reader, on_over, context).into()];
    let release = minode_engine::call(&reader.watch, &JsValue::undefined(), &listeners, context)?;
    reader.release.set(release.as_object());
    Ok(())
}

fn wake(reader: &Gc<Reader>, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if reader.is_asleep.take() {
        let answer = closure("", reader, |reader, _, context| answer_calls(reader, context), context);
        queue_microtask(answer.into(), context);
    }
    Ok(JsValue::undefined())
}

/// A chunk that is a promise stands for its value.
fn wait_for(reader: &Gc<Reader>, chunk: JsValue, context: &mut Context) -> JsResult<()> {
    let give = closure("", reader, |reader, args, context| resume(reader, Step::Give(first(args)), context), context);
    let throw = closure("", reader, |reader, args, context| resume(reader, Step::Throw(first(args)), context), context);
    JsPromise::resolve(chunk, context)?.then(Some(give), Some(throw), context).map(drop)
}

fn resume(reader: &Gc<Reader>, step: Step, context: &mut Context) -> JsResult<JsValue> {
    reader.calls.update(|calls| calls.front_mut().map(|call| call.step = step));
    answer_calls(reader, context)
}

impl Reader {
    fn close(&self, has_failed: bool, context: &mut Context) -> JsResult<()> {
        let (false, Some(release)) = (self.is_closed.replace(true), self.release.get()) else { return Ok(()) };
        let left_early = !self.is_over.get() && !has_failed;
        let args = [left_early.into(), (has_failed || self.error.is_truthy()).into()];
        minode_engine::call(&release, &JsValue::undefined(), &args, context).map(drop)
    }
}
