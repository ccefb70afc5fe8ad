//! The accessors through which scripts see the state: on streams, and on `_readableState` and `_writableState`.

use std::cell::{Cell, OnceCell};

use boa_engine::context::intrinsics::StandardConstructor;
use boa_engine::object::ConstructorBuilder;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction};
use boa_gc::{Finalize, Gc, Trace};
use minode_host::{Exports, Hidden, HiddenState, host, native_function};

use self::Field::{Computed, Count, Flag, Maybe, Switch, Test, Value};
use super::state::{Gauge, Held, Side, StreamState};
use super::{Stream, setup, write};

/// Where a property's value comes from.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Flag(fn(&StreamState) -> &Cell<bool>),
    /// `true`, `false` or `null`.
    Maybe(fn(&StreamState) -> &Cell<Option<bool>>),
    Count(fn(&StreamState) -> &Cell<usize>),
    /// Reads as `null` until it is set.
    Value(fn(&StreamState) -> &Held),
    /// Read-only.
    Test(fn(&StreamState) -> bool),
    /// Read-only.
    Computed(fn(&StreamState, &mut Context) -> JsResult<JsValue>),
    /// Assigning switches a side on or off, whatever is then read.
    Switch(fn(&StreamState) -> JsValue, fn(&StreamState) -> &Gauge),
}

/// Properties by name.
pub(super) type Fields = &'static [(&'static str, Field)];

const LIFE: Fields = &[
    ("destroyed", Flag(|s| &s.life.destroyed)),
    ("closed", Flag(|s| &s.life.closed)),
    ("errored", Value(|s| &s.life.error)),
];

const LIFE_DETAILS: Fields = &[
    ("constructed", Flag(|s| &s.life.constructed)),
    ("closeEmitted", Flag(|s| &s.life.close_emitted)),
    ("errorEmitted", Flag(|s| &s.life.error_emitted)),
    ("emitClose", Flag(|s| &s.life.emit_close)),
    ("autoDestroy", Flag(|s| &s.life.auto_destroy)),
];

const READABLE: Fields = &[
    ("readable", Switch(|s| (is_unread(s) && !s.life.destroyed.get() && !s.life.error_emitted.get()).into(), reader)),
    ("readableAborted", Test(|s| is_unread(s) && !s.life.is_sound())),
    ("readableBuffer", Computed(queued_chunks)),
    ("readableDidRead", Test(|s| s.reader.data_emitted.get())),
    ("readableEncoding", Value(|s| &s.reader.encoding)),
    ("readableEnded", Test(|s| s.reader.end_emitted.get())),
    ("readableFlowing", Maybe(|s| &s.reader.flowing)),
    ("readableHighWaterMark", Computed(|s, _| Ok(s.reader.gauge.high_water_mark.get().into()))),
    ("readableLength", Computed(|s, _| Ok(s.reader.gauge.length.get().into()))),
    ("readableObjectMode", Test(|s| s.reader.gauge.object_mode.get())),
];

const WRITABLE: Fields = &[
    ("writable", Switch(|s| (s.writer.gauge.is_in_use() && s.life.is_sound() && !is_ending(s)).into(), writer)),
    ("writableAborted", Test(|s| s.writer.gauge.is_in_use() && !s.life.is_sound() && !s.writer.finished.get())),
    ("writableBuffer", Computed(waiting_writes)),
    ("writableCorked", Computed(|s, _| Ok(s.writer.corked.get().into()))),
    ("writableEnded", Test(|s| s.writer.ending.get())),
    ("writableFinished", Test(|s| s.writer.finished.get())),
    ("writableHighWaterMark", Computed(|s, _| Ok(s.writer.gauge.high_water_mark.get().into()))),
    ("writableLength", Computed(|s, _| Ok(s.writer.gauge.length.get().into()))),
    ("writableNeedDrain", Test(|s| s.writer.need_drain.get() && !s.writer.ending.get() && !s.life.destroyed.get())),
    ("writableObjectMode", Test(|s| s.writer.gauge.object_mode.get())),
];

const READABLE_STATE: Fields = &[
    ("awaitDrainWriters", Value(|s| &s.reader.awaited)),
    ("buffer", Computed(queued_chunks)),
    ("dataEmitted", Flag(|s| &s.reader.data_emitted)),
    ("decoder", Value(|s| &s.reader.decoder)),
    ("defaultEncoding", Value(|s| &s.reader.gauge.default_encoding)),
    ("emittedReadable", Flag(|s| &s.reader.emitted_readable)),
    ("encoding", Value(|s| &s.reader.encoding)),
    ("ended", Flag(|s| &s.reader.ended)),
    ("endEmitted", Flag(|s| &s.reader.end_emitted)),
    ("flowing", Maybe(|s| &s.reader.flowing)),
    ("highWaterMark", Count(|s| &s.reader.gauge.high_water_mark)),
    ("length", Count(|s| &s.reader.gauge.length)),
    ("multiAwaitDrain", Flag(|s| &s.reader.awaits_many)),
    ("needReadable", Flag(|s| &s.reader.need_readable)),
    ("objectMode", Flag(|s| &s.reader.gauge.object_mode)),
    ("paused", Maybe(|s| &s.reader.paused)),
    ("pipes", Computed(|s, context| Ok(pipes(s, context)?.into()))),
    ("pipesCount", Computed(|s, context| Ok(pipes(s, context)?.length(context)?.into()))),
    ("readable", Switch(|s| s.reader.gauge.enabled.get(), reader)),
    ("readableListening", Flag(|s| &s.reader.readable_listening)),
    ("reading", Flag(|s| &s.reader.reading)),
    ("readingMore", Flag(|s| &s.reader.reading_more)),
    ("resumeScheduled", Flag(|s| &s.reader.resume_scheduled)),
    ("sync", Flag(|s| &s.reader.gauge.in_hook)),
];

const WRITABLE_STATE: Fields = &[
    ("buffered", Computed(waiting_writes)),
    ("bufferedRequestCount", Computed(|s, _| Ok(s.writer.backlog_len().into()))),
    ("bufferProcessing", Flag(|s| &s.writer.flushing)),
    ("corked", Count(|s| &s.writer.corked)),
    ("decodeStrings", Flag(|s| &s.writer.decode_strings)),
    ("defaultEncoding", Value(|s| &s.writer.gauge.default_encoding)),
    ("ended", Flag(|s| &s.writer.ended)),
    ("ending", Flag(|s| &s.writer.ending)),
    ("finalCalled", Flag(|s| &s.writer.final_called)),
    ("finished", Flag(|s| &s.writer.finished)),
    ("highWaterMark", Count(|s| &s.writer.gauge.high_water_mark)),
    ("length", Count(|s| &s.writer.gauge.length)),
    ("needDrain", Flag(|s| &s.writer.need_drain)),
    ("objectMode", Flag(|s| &s.writer.gauge.object_mode)),
    ("pendingcb", Count(|s| &s.writer.outstanding)),
    ("prefinished", Flag(|s| &s.writer.prefinished)),
    ("sync", Flag(|s| &s.writer.gauge.in_hook)),
    ("writable", Switch(|s| s.writer.gauge.enabled.get(), writer)),
    ("writelen", Count(|s| &s.writer.active_size)),
    ("writing", Flag(|s| &s.writer.writing)),
];

fn reader(state: &StreamState) -> &Gauge {
    &state.reader.gauge
}

fn writer(state: &StreamState) -> &Gauge {
    &state.writer.gauge
}

fn is_unread(state: &StreamState) -> bool {
    state.reader.gauge.is_in_use() && !state.reader.end_emitted.get()
}

fn is_ending(state: &StreamState) -> bool {
    state.writer.ending.get() || state.writer.ended.get()
}

fn queued_chunks(state: &StreamState, context: &mut Context) -> JsResult<JsValue> {
    Ok(JsArray::from_iter(state.reader.queue.chunks(), context).into())
}

fn waiting_writes(state: &StreamState, context: &mut Context) -> JsResult<JsValue> {
    Ok(write::describe(&Vec::from(state.writer.backlog.get()), context)?.into())
}

fn pipes(state: &StreamState, context: &mut Context) -> JsResult<JsArray> {
    if !state.reader.pipes.is_truthy() {
        state.reader.pipes.set(JsArray::new(context)?.into());
    }
    JsArray::from_object(state.reader.pipes.get().to_object(context)?)
}

impl Field {
    fn read(self, state: &StreamState, context: &mut Context) -> JsResult<JsValue> {
        Ok(match self {
            Flag(cell) => cell(state).get().into(),
            Maybe(cell) => cell(state).get().map_or(JsValue::null(), JsValue::from),
            Count(cell) => cell(state).get().into(),
            Value(cell) => Some(cell(state).get()).filter(|value| !value.is_undefined()).unwrap_or(JsValue::null()),
            Test(test) => test(state).into(),
            Computed(compute) => return compute(state, context),
            Switch(compute, _) => compute(state),
        })
    }

    fn write(self, state: &StreamState, value: &JsValue, context: &mut Context) -> JsResult<()> {
        match self {
            Flag(cell) => cell(state).set(value.to_boolean()),
            Maybe(cell) => cell(state).set((!value.is_null_or_undefined()).then(|| value.to_boolean())),
            Count(cell) => cell(state).set(value.to_number(context)? as usize),
            Value(cell) => cell(state).set(value.clone()),
            Switch(_, gauge) => gauge(state).enabled.set(value.to_boolean().into()),
            Test(_) | Computed(_) => {}
        }
        Ok(())
    }
}

/// Finds the state behind the `this` of an accessor.
type Locate = fn(&JsValue, &mut Context) -> JsResult<Option<Gc<StreamState>>>;

/// An object without state, such as a prototype, reads as a stream that has no sides and ignores assignments.
fn define(target: &JsObject, fields: Fields, locate: Locate, context: &mut Context) {
    for &(name, field) in fields {
        let getter = NativeFunction::from_copy_closure(move |this, _, context| match locate(this, context)? {
            Some(state) => field.read(&state, context),
            None => field.read(&StreamState::default(), context),
        });
        let mut property = PropertyDescriptor::builder().get(native_function(JsString::default(), 0, getter, context));
        if !matches!(field, Test(_) | Computed(_)) {
            let setter = NativeFunction::from_copy_closure(move |this, args, context| {
                if let Some(state) = locate(this, context)? {
                    field.write(&state, args.get_or_undefined(0), context)?;
                }
                Ok(JsValue::undefined())
            });
            property = property.set(native_function(JsString::default(), 0, setter, context));
        }
        target.insert_property(JsString::from(name), property.enumerable(false).configurable(true));
    }
}

/// Adds the public accessors of `side` to the prototype of a stream class.
pub(super) fn define_public(prototype: &JsObject, side: Side, context: &mut Context) {
    let (fields, locate): (Fields, Locate) = match side {
        Side::Read => (READABLE, |this, context| state_of(this, Side::Read, context)),
        Side::Write => (WRITABLE, |this, context| state_of(this, Side::Write, context)),
    };
    define(prototype, fields, locate, context);
    define(prototype, LIFE, locate, context);
}

fn state_of(stream: &JsValue, side: Side, context: &mut Context) -> JsResult<Option<Gc<StreamState>>> {
    Ok(Stream::find(stream, side, context)?.map(|stream| stream.state.clone()))
}

/// The data of a `_readableState` or `_writableState` object.
#[derive(Trace, Finalize, boa_engine::JsData)]
struct View(Gc<StreamState>);

impl HiddenState for View {
    const CLASS: &'static str = "ReadableState or WritableState";
}

#[derive(Default)]
struct Classes {
    readable: OnceCell<StandardConstructor>,
    writable: OnceCell<StandardConstructor>,
}

pub(super) fn view(side: Side, state: &Gc<StreamState>, context: &mut Context) -> JsObject {
    Hidden::private(class(side, context).prototype(), View(state.clone()), context).object.clone()
}

pub(super) fn viewed_state(view: &JsValue) -> Option<Gc<StreamState>> {
    Hidden::<View>::peek(&view.as_object()?, |view| view.0.clone())
}

/// `ReadableState` or `WritableState`.
pub(super) fn state_class(side: Side, context: &mut Context) -> JsObject {
    class(side, context).constructor()
}

fn class(side: Side, context: &mut Context) -> StandardConstructor {
    let classes = host().state::<Classes>();
    let cell = if side == Side::Read { &classes.readable } else { &classes.writable };
    cell.get_or_init(|| build_class(side, context)).clone()
}

fn build_class(side: Side, context: &mut Context) -> StandardConstructor {
    let (name, own_fields) = match side {
        Side::Read => ("ReadableState", READABLE_STATE),
        Side::Write => ("WritableState", WRITABLE_STATE),
    };
    let construct = NativeFunction::from_copy_closure(move |_, args, context| {
        let state = setup::detached_state(side, args.get_or_undefined(0), context)?;
        Ok(view(side, &state, context).into())
    });
    let mut builder = ConstructorBuilder::new(context, construct);
    builder.name(name);
    let class = builder.build();
    for fields in [LIFE, LIFE_DETAILS, own_fields] {
        define(&class.prototype(), fields, |this, _| Ok(viewed_state(this)), context);
    }
    if side == Side::Write {
        let get_buffer = |this: &JsValue, _: &[JsValue], context: &mut Context| {
            waiting_writes(&viewed_state(this).unwrap_or_default(), context)
        };
        Exports::on(&class.prototype(), context).table(&[(&["getBuffer"], 0, get_buffer)]);
    }
    class
}
