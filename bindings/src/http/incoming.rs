//! `IncomingMessage`: a decoded head, from which each property is built when it is first read.

use std::cell::OnceCell;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsData, JsObject, JsResult, JsStr, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::{Callable, Properties};
use minode_host::{Exports, Hidden, HiddenState, Text, This, host, invoke, library, lossy_ref, new_object, validate};
use smallvec::SmallVec;

use super::framing::{Fields, Head};
use super::members::Members;
use super::parser::Parser;
use crate::bytes::new_buffer;
use crate::{events, stream};

/// Headers of which only the first is kept.
#[rustfmt::skip]
const SINGLE_VALUED: [&str; 18] = [
    "age", "authorization", "content-length", "content-type", "etag", "expires", "from", "host", "if-modified-since",
    "if-unmodified-since", "last-modified", "location", "max-forwards", "proxy-authorization", "referer", "retry-after",
    "server", "user-agent",
];

minode_host::hidden_instance! {
    /// A request on a server, or a response on a client.
    pub(super) struct Incoming(Receiving);
}

/// How fields become the `headers` and `trailers` objects.
#[derive(Clone, Copy, Default)]
pub(super) struct Merging {
    /// How many fields count; 0 for all.
    pub(super) limit: usize,
    /// Whether even single-valued headers are joined.
    pub(super) joins_all: bool,
}

#[derive(Default, Trace, Finalize, JsData)]
pub(super) struct Receiving {
    /// The values of those of [`LAZY`] that have been built or assigned, in its order.
    known: [Option<JsValue>; LAZY.len()],
    /// The parser that is still delivering the body.
    source: Option<Parser>,
    #[unsafe_ignore_trace]
    pub(super) head: Option<Head>,
    #[unsafe_ignore_trace]
    trailers: Fields,
    #[unsafe_ignore_trace]
    merging: Merging,
    complete: bool,
    pub(super) upgrade: bool,
    /// Nobody wants the body.
    dumped: bool,
    /// The Readable state exists.
    is_stream: bool,
    /// The message is over, and was never a stream: one built now starts out ended and closed.
    pub(super) discarded: bool,
}

impl HiddenState for Receiving {
    const CLASS: &'static str = "IncomingMessage";
}

/// What the library file hands over when it loads.
#[derive(Clone)]
struct IncomingClass {
    prototype: JsObject,
    /// Gives an object a Readable state.
    init_readable: JsObject,
    /// Finishes the `destroy` of a message that was aborted or has an error.
    wind_up: JsObject,
}

#[derive(Default)]
struct Loaded(OnceCell<IncomingClass>);

type Build = fn(&Incoming, &mut Context) -> JsResult<JsValue>;

/// The part of a message that a property shows.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Head,
    Trailers,
}

/// Properties that are built once, and may be replaced.
const LAZY: [(&str, Part, Build); 9] = [
    ("headers", Part::Head, |message, context| merged(&message.headers(), message.merging(), context)),
    ("headersDistinct", Part::Head, |message, context| distinct(&message.headers(), message.merging(), context)),
    ("rawHeaders", Part::Head, |message, context| Ok(raw(&message.headers(), context))),
    ("trailers", Part::Trailers, |message, context| merged(&message.trailers(), message.merging(), context)),
    ("trailersDistinct", Part::Trailers, |message, context| distinct(&message.trailers(), message.merging(), context)),
    ("rawTrailers", Part::Trailers, |message, context| Ok(raw(&message.trailers(), context))),
    ("httpVersion", Part::Head, |message, _| {
        Ok(message.version(|major, minor| JsString::from(format!("{major}.{minor}")).into()))
    }),
    ("httpVersionMajor", Part::Head, |message, _| Ok(message.version(|major, _| major.into()))),
    ("httpVersionMinor", Part::Head, |message, _| Ok(message.version(|_, minor| minor.into()))),
];

/// The place of `headers` in [`LAZY`].
const HEADERS: usize = 0;

type Flag = fn(&mut Receiving) -> &mut bool;

const FLAGS: [(&str, Flag); 4] = [
    ("joinDuplicateHeaders", |state| &mut state.merging.joins_all),
    ("complete", |state| &mut state.complete),
    ("upgrade", |state| &mut state.upgrade),
    ("_dumped", |state| &mut state.dumped),
];

pub(super) fn exports(exports: &mut Exports) {
    exports.function("defineIncoming", define).function("initIncoming", |message: JsObject, context: &mut Context| {
        Hidden::attach(message, Receiving::default(), context).map(Incoming)?.build_stream(context).map(drop)
    });
}

fn define(prototype: JsObject, init_readable: JsObject, wind_up: JsObject, context: &mut Context) {
    for (slot, (name, _, build)) in LAZY.into_iter().enumerate() {
        let get = move |message: &Incoming, context: &mut Context| {
            let known = message.state().known[slot].clone();
            let value = known.map_or_else(|| build(message, context), Ok)?;
            Ok(message.state().known[slot].insert(value).clone())
        };
        let set = move |message: &Incoming, value: &JsValue, _: &mut Context| {
            message.state().known[slot] = Some(value.clone());
            Ok(())
        };
        Hidden::<Receiving>::reveal(&prototype, name, get, set, context);
    }
    for (name, flag) in FLAGS {
        let get = move |message: &Incoming, _: &mut Context| Ok((*flag(&mut message.state())).into());
        let set = move |message: &Incoming, value: &JsValue, _: &mut Context| {
            *flag(&mut message.state()) = value.to_boolean();
            Ok(())
        };
        Hidden::<Receiving>::reveal(&prototype, name, get, set, context);
    }
    let adopt_state = |message: &Incoming, value: &JsValue, context: &mut Context| {
        message.state().is_stream = true;
        message.object.define(js_string!("_readableState"), value.clone(), context)
    };
    Hidden::<Receiving>::reveal(&prototype, "_readableState", Incoming::build_stream, adopt_state, context);
    Exports::on(&prototype, context).raw("_read", want_body).raw_with_length("_destroy", 2, destroy);
    Exports::on(&prototype, context).method("_addHeaderLine", 3, add_header_line).function(
        "_dump",
        |This(this): This<JsValue>, context: &mut Context| {
            Incoming::find(&this, context)?.map_or(Ok(()), |message| message.dump(context))
        },
    );
    host().state::<Loaded>().0.get_or_init(|| IncomingClass { prototype, init_readable, wind_up });
}

/// Resumes the socket if it was paused because the message's buffer was full.
fn want_body(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = this.to_object(context)?;
    if !object.is_set(js_string!("_consuming"), context)? {
        object.assign(js_string!("_consuming"), true, context)?;
        stream::Stream::of(this, context)?.reader.reading_more.set(false);
    }
    let source = Incoming::find(this, context)?.and_then(|found| found.state().source.clone());
    source.map_or(Ok(()), |parser| parser.set_body_waiting(false, context)).map(JsValue::from)
}

/// `_destroy(error, callback)`.
fn destroy(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (object, error, callback) = (this.to_object(context)?, args.get_or_undefined(0), args.get_or_undefined(1));
    if !object.is_set(js_string!("complete"), context)? || !object.is_set(js_string!("readableEnded"), context)? {
        object.assign(js_string!("aborted"), true, context)?;
        events::emit(&object, js_string!("aborted"), &[], context)?;
    }
    if error.to_boolean() || object.is_set(js_string!("aborted"), context)? {
        return class(context)?.wind_up.run(
            &JsValue::undefined(),
            &[this, error, callback].map(JsValue::clone),
            context,
        );
    }
    validate::function(callback, "callback", context)?.run(&JsValue::undefined(), &[], context)
}

fn add_header_line(
    This(this): This<JsValue>,
    Text(name): Text,
    value: JsValue,
    target: JsObject,
    context: &mut Context,
) -> JsResult<()> {
    let joins_all = Incoming::find(&this, context)?.is_some_and(|message| message.merging().joins_all);
    merge(&target, name.to_ascii_lowercase().as_bytes(), value, joins_all, context)
}

fn class(context: &mut Context) -> JsResult<IncomingClass> {
    let class = host().state::<Loaded>();
    if class.0.get().is_none() {
        library::http_incoming::FILE.load(context)?;
    }
    class.0.get().cloned().ok_or_else(|| boa_engine::js_error!(Error: "IncomingMessage is still being defined"))
}

impl Incoming {
    /// Makes the message for a head that `source` has read, as an instance of `custom_class` if there is one.
    pub(super) fn from_head(
        head: Head,
        source: &Parser,
        merging: Merging,
        custom_class: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<Self> {
        let socket = source.socket();
        let message = match custom_class {
            Some(class) => {
                let object = class.construct(&[socket.into()], None, context)?;
                let found = Self::find(&object.clone().into(), context)?;
                found.map_or_else(|| Hidden::attach(object, Receiving::default(), context).map(Self), Ok)?
            }
            None => {
                let message = Hidden::create(class(context)?.prototype, Receiving::default(), context).map(Self)?;
                message.object.define(js_string!("socket"), socket, context)?;
                message
            }
        };
        if head.method.is_empty() {
            message.object.define(js_string!("statusCode"), head.status, context)?;
            message.object.define(js_string!("statusMessage"), latin1(&head.text), context)?;
        } else {
            message.object.define(js_string!("method"), JsString::from(head.method), context)?;
            message.object.define(js_string!("url"), latin1(&head.text), context)?;
        }
        let mut state = message.state();
        state.forget(Part::Head);
        state.upgrade = head.upgrade;
        state.merging = merging;
        state.source = Some(source.clone());
        state.head = Some(head);
        drop(state);
        Ok(message)
    }

    /// Delivers some of the body, and tells whether more is welcome.
    pub(super) fn push(&self, body: &[u8], context: &mut Context) -> JsResult<bool> {
        if self.state().dumped {
            return Ok(true);
        }
        let chunk = new_buffer(body, context)?;
        Ok(invoke(&self.object, js_string!("push"), &[chunk], context)?.to_boolean())
    }

    /// Delivers the end of the message.
    pub(super) fn finish(&self, trailers: Fields, context: &mut Context) -> JsResult<()> {
        let needs_end = {
            let mut state = self.state();
            state.complete = true;
            state.source = None;
            if trailers != state.trailers {
                state.trailers = trailers;
                state.forget(Part::Trailers);
            }
            state.is_stream && !state.discarded
        };
        if needs_end {
            invoke(&self.object, js_string!("push"), &[JsValue::null()], context)?;
        }
        self.settle(context).map(drop)
    }

    /// Throws the body away, unless something has begun to read it.
    pub(super) fn dump_if_unread(&self, context: &mut Context) -> JsResult<()> {
        let is_stream = self.state().is_stream;
        if !is_stream && !events::has_any_listener(&self.object, context)? {
            self.state().dumped = true;
        } else if !self.object.read(js_string!("_consuming"), context)?.to_boolean() {
            invoke(&self.object, js_string!("_dump"), &[], context)?;
        }
        Ok(())
    }

    /// Declares that nobody will read the message, which is known to have no body.
    pub(super) fn discard(&self) {
        let mut state = self.state();
        state.dumped = true;
        state.discarded = !state.is_stream;
    }

    /// Lets a dumped message that has ended skip its closing events, unless someone has come to listen for them.
    /// Tells whether it did.
    pub(super) fn settle(&self, context: &mut Context) -> JsResult<bool> {
        let is_due = {
            let state = self.state();
            state.dumped && state.complete && !state.is_stream && !state.discarded
        };
        if is_due && events::has_any_listener(&self.object, context)? {
            return self.build_stream(context).map(|_| false);
        }
        self.state().discarded |= is_due;
        Ok(is_due)
    }

    fn build_stream(&self, context: &mut Context) -> JsResult<JsValue> {
        if !std::mem::replace(&mut self.state().is_stream, true) {
            class(context)?.init_readable.run(&JsValue::undefined(), &[self.value()], context)?;
            self.catch_up(&stream::Stream::of(&self.value(), context)?, context)?;
        }
        let own = self.object.borrow().properties().get(&js_string!("_readableState").into());
        Ok(own.and_then(|own| own.value().cloned()).unwrap_or_default())
    }

    /// Brings a new Readable state up to date with what has happened to the message so far.
    fn catch_up(&self, stream: &stream::Stream, context: &mut Context) -> JsResult<()> {
        let (reader, life) = (&stream.reader, &stream.life);
        if let Some(socket) = self.object.read(js_string!("socket"), context)?.as_object()
            && let Some(mark) = socket.read(js_string!("readableHighWaterMark"), context)?.as_number()
        {
            reader.gauge.high_water_mark.set(mark as usize);
        }
        // Reading ahead would make an ignored body look wanted, and it would then never be skipped.
        reader.reading_more.set(true);
        let Receiving { complete, discarded, dumped, .. } = *self.state();
        reader.ended.set(complete || discarded);
        for flag in [&reader.end_emitted, &life.destroyed, &life.closed, &life.close_emitted] {
            flag.set(discarded);
        }
        if dumped && !discarded { self.skip_body(context) } else { Ok(()) }
    }

    /// Throws the rest of the body away.
    fn dump(&self, context: &mut Context) -> JsResult<()> {
        if self.state().dumped {
            return Ok(());
        }
        invoke(&self.object, js_string!("removeAllListeners"), &[js_string!("data").into()], context)?;
        self.state().dumped = true;
        self.skip_body(context)
    }

    /// Lets the message run to its 'end' with nobody reading.
    fn skip_body(&self, context: &mut Context) -> JsResult<()> {
        let stream = stream::Stream::of(&self.value(), context)?;
        if stream.reader.ended.get() && stream.reader.gauge.is_empty() {
            invoke(&self.object, js_string!("read"), &[0.into()], context).map(drop)
        } else {
            invoke(&self.object, js_string!("resume"), &[], context).map(drop)
        }
    }

    /// `headers[name]`, without building `headers` for its sake. Of repeated fields this may give only the first.
    pub(super) fn header(&self, name: JsString, context: &mut Context) -> JsResult<JsValue> {
        let state = self.state();
        let (None, Some(head)) = (&state.known[HEADERS], &state.head) else {
            drop(state);
            return self.object.required(js_string!("headers"), context)?.read(name, context);
        };
        Ok(head.fields.named(&lossy_ref(&name)).next().map(|value| latin1(value).into()).unwrap_or_default())
    }

    fn headers(&self) -> Fields {
        self.state().head.as_ref().map(|head| head.fields.clone()).unwrap_or_default()
    }

    fn trailers(&self) -> Fields {
        self.state().trailers.clone()
    }

    fn merging(&self) -> Merging {
        self.state().merging
    }

    fn version(&self, show: fn(u8, u8) -> JsValue) -> JsValue {
        self.state().head.as_ref().map_or(JsValue::null(), |head| show(head.version.0, head.version.1))
    }
}

impl Receiving {
    fn forget(&mut self, part: Part) {
        self.known
            .iter_mut()
            .zip(LAZY)
            .filter(|(_, (_, shown, _))| *shown == part)
            .for_each(|(value, _)| *value = None);
    }
}

pub(super) fn latin1(bytes: &[u8]) -> JsString {
    JsStr::latin1(bytes).into()
}

fn limited(fields: &Fields, merging: Merging) -> impl Iterator<Item = (SmallVec<[u8; 32]>, JsValue)> {
    let count = if merging.limit == 0 { usize::MAX } else { merging.limit };
    fields
        .iter()
        .take(count)
        .map(|(name, value)| (name.iter().map(u8::to_ascii_lowercase).collect(), latin1(value).into()))
}

fn raw(fields: &Fields, context: &mut Context) -> JsValue {
    JsArray::from_iter(fields.iter().flat_map(|(name, value)| [latin1(name).into(), latin1(value).into()]), context)
        .into()
}

fn merged(fields: &Fields, merging: Merging, context: &mut Context) -> JsResult<JsValue> {
    let target = new_object(context);
    for (name, value) in limited(fields, merging) {
        merge(&target, &name, value, merging.joins_all, context)?;
    }
    Ok(target.into())
}

fn distinct(fields: &Fields, merging: Merging, context: &mut Context) -> JsResult<JsValue> {
    let target = JsObject::new(context.root_shape(), None, OrdinaryObject).upcast();
    for (name, value) in limited(fields, merging) {
        append(&target, latin1(&name).into(), value, context)?;
    }
    Ok(target.into())
}

fn own_value(target: &JsObject, key: &PropertyKey) -> Option<JsValue> {
    target.borrow().properties().get(key).and_then(|own| own.value().cloned()).filter(|value| !value.is_undefined())
}

fn append(target: &JsObject, key: PropertyKey, value: JsValue, context: &mut Context) -> JsResult<()> {
    match own_value(target, &key) {
        Some(list) => JsArray::from_object(list.to_object(context)?)?.push(value, context).map(drop),
        None => target.create_data_property(key, JsArray::from_iter([value], context), context).map(drop),
    }
}

/// Adds a field, whose name is in lower case, to a `headers` object.
fn merge(target: &JsObject, name: &[u8], value: JsValue, joins_all: bool, context: &mut Context) -> JsResult<()> {
    let key = PropertyKey::from(minode_engine::intern(JsStr::latin1(name)));
    let value = match own_value(target, &key) {
        _ if name == b"set-cookie" => return append(target, key, value, context),
        // Copying such a property with an assignment would change the copy's prototype.
        _ if name == b"__proto__" => return Ok(()),
        None => value,
        Some(_) if !joins_all && SINGLE_VALUED.iter().any(|single| single.as_bytes() == name) => return Ok(()),
        Some(earlier) => {
            let separator = if name == b"cookie" { js_string!("; ") } else { js_string!(", ") };
            js_string!(&earlier.to_string(context)?, &separator, &value.to_string(context)?).into()
        }
    };
    target.define(key, value, context)
}
