//! The state machines behind `Readable`, `Writable`, `Duplex` and `Transform`.
//!
//! A stream is any JavaScript object whose `_readableState` or `_writableState` is a view of a [`StreamState`]. No borrow of
//! that state lasts across a call into JavaScript, so any listener or hook may call back in.

mod chunk;
mod fields;
mod finish;
mod flow;
mod iterate;
mod life;
mod methods;
mod pipe;
mod probe;
mod queue;
mod read;
mod setup;
mod source;
mod state;
mod transform;
mod write;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Deref;

use boa_engine::{Context, JsArgs, JsNativeError, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use boa_gc::{Finalize, Gc, Trace};
use minode_engine::{Callable, Properties};
use minode_host::{Exports, host, invoke, method_of, native_function, next_tick_native};

use crate::events;
use queue::End;
use state::{Side, StreamState, Timing};

pub(crate) fn exports(exports: &mut Exports) {
    exports
        .function("defineReadable", methods::define_readable)
        .function("defineWritable", methods::define_writable)
        .function("defineTransform", methods::define_transform)
        .function("definePassThrough", methods::define_pass_through)
        .function("forwarder", pipe::forwarder)
        .function("puller", source::puller)
        .function("defineReader", iterate::define_reader)
        .function("stateClass", |readable: bool, context: &mut Context| {
            fields::state_class(if readable { Side::Read } else { Side::Write }, context)
        })
        .raw("initReadable", |_, args, context| setup::init(args, &[Side::Read], context))
        .raw("initWritable", |_, args, context| setup::init(args, &[Side::Write], context))
        .raw("initDuplex", |_, args, context| setup::init(args, &[Side::Read, Side::Write], context))
        .raw("errorOrDestroy", |_, args, context| {
            let timing = Timing::deferred_if(args.get_or_undefined(2).to_boolean());
            Stream::of(args.get_or_undefined(0), context)?.report(args.get_or_undefined(1).clone(), timing, context)?;
            Ok(JsValue::undefined())
        })
        .function("getDefaultHighWaterMark", |object_mode: JsValue| setup::default_mark(object_mode.to_boolean()))
        .function("setDefaultHighWaterMark", setup::set_default_mark);
}

type Step = Box<dyn FnOnce(&mut Context) -> JsResult<()>>;

/// Steps that wait for a tick. Ticks run in the order they were queued, so each tick takes the oldest step.
#[derive(Default)]
struct Steps(RefCell<VecDeque<Step>>);

fn run_next_step(_: &[JsValue], context: &mut Context) -> JsResult<()> {
    let step = host().state::<Steps>().0.borrow_mut().pop_front();
    step.map_or(Ok(()), |step| step(context))
}

/// A stream object together with its state.
#[derive(Clone, Trace, Finalize)]
pub(crate) struct Stream {
    object: JsObject,
    state: Gc<StreamState>,
}

impl Deref for Stream {
    type Target = StreamState;

    fn deref(&self) -> &StreamState {
        &self.state
    }
}

impl Stream {
    /// The stream that `value` is, whichever sides it has.
    pub(crate) fn of(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        match Self::find(value, Side::Read, context)? {
            Some(stream) => Ok(stream),
            None => Self::with_side(value, Side::Write, context),
        }
    }

    fn with_side(value: &JsValue, side: Side, context: &mut Context) -> JsResult<Self> {
        Self::find(value, side, context)?.ok_or_else(|| {
            let message =
                format!("The object has no {}: call its stream constructor first", side.key().display_lossy());
            JsNativeError::typ().with_message(message).into()
        })
    }

    #[inline]
    fn find(value: &JsValue, side: Side, context: &mut Context) -> JsResult<Option<Self>> {
        let Some(object) = value.as_object() else { return Ok(None) };
        let state = fields::viewed_state(&object.read(side.key(), context)?);
        Ok(state.map(|state| Self { object, state }))
    }

    #[inline]
    fn emit(&self, event: JsString, args: &[JsValue], context: &mut Context) -> JsResult<()> {
        events::emit(&self.object, event, args, context).map(drop)
    }

    /// Calls one of the stream's methods, which a subclass may have replaced.
    #[inline]
    fn invoke(&self, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        invoke(&self.object, name, args, context)
    }

    /// `this.push(chunk)`.
    fn call_push(&self, chunk: &JsValue, context: &mut Context) -> JsResult<JsValue> {
        if self.object.has_native(js_string!("push"), methods::push) {
            return self.offer(chunk.clone(), &JsValue::undefined(), End::Back, context).map(JsValue::from);
        }
        self.invoke(js_string!("push"), std::slice::from_ref(chunk), context)
    }

    /// `this.read(size)`.
    fn call_read(&self, size: Option<i64>, context: &mut Context) -> JsResult<JsValue> {
        if self.object.has_native(js_string!("read"), methods::read) {
            return self.read(size, context);
        }
        self.invoke(js_string!("read"), size.map(JsValue::from).as_slice(), context)
    }

    /// Calls a hook such as `_read`, and returns what it threw.
    fn try_hook(&self, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<Option<JsValue>> {
        self.note_hook(&name);
        let this = self.object.clone().into();
        let outcome =
            method_of(&self.object, name, context).and_then(|hook| minode_engine::call(&hook, &this, args, context));
        outcome.err().map(|error| minode_engine::error_value(error, context)).transpose()
    }

    fn has_hook(&self, name: JsString, context: &mut Context) -> JsResult<bool> {
        Ok(self.object.read(name, context)?.is_callable())
    }

    /// Runs `step` on the tick queue.
    fn later(&self, context: &mut Context, step: impl FnOnce(&Self, &mut Context) -> JsResult<()> + 'static) {
        let stream = self.clone();
        host().state::<Steps>().0.borrow_mut().push_back(Box::new(move |context| step(&stream, context)));
        next_tick_native(run_next_step, &[], context);
    }

    /// Runs `step` now or on the tick queue.
    fn when(
        &self,
        timing: Timing,
        context: &mut Context,
        step: impl FnOnce(&Self, &mut Context) -> JsResult<()> + 'static,
    ) -> JsResult<()> {
        match timing {
            Timing::Now => return step(self, context),
            Timing::NextTick => self.later(context, step),
        }
        Ok(())
    }

    /// A function for a hook to call back, which runs `body` with `extra` and its own arguments.
    fn callback<T: Trace + 'static>(
        &self,
        extra: T,
        body: fn(&Self, &T, &[JsValue], &mut Context) -> JsResult<()>,
        context: &mut Context,
    ) -> JsValue {
        let function = NativeFunction::from_copy_closure_with_captures(
            move |_, args, (stream, extra), context| body(stream, extra, args, context).map(|()| JsValue::undefined()),
            (self.clone(), extra),
        );
        native_function(JsString::default(), 1, function, context).into()
    }
}

/// Calls a user's callback.
fn notify(callback: &JsObject, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    callback.run(&JsValue::undefined(), args, context).map(drop)
}

fn is_thenable(value: &JsValue, context: &mut Context) -> JsResult<bool> {
    value.as_object().map_or(Ok(false), |object| Ok(object.read(js_string!("then"), context)?.is_callable()))
}
