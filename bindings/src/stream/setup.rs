//! Constructors: from an options bag to a stream's state.

use std::cell::Cell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::Gc;
use minode_engine::Properties;
use minode_host::{errors, host, library, validate};

use super::state::{Gauge, Side, StreamState};
use super::{Stream, chunk, fields, notify};
use crate::events;

/// The default high-water marks.
struct Marks {
    bytes: Cell<usize>,
    objects: Cell<usize>,
}

impl Default for Marks {
    fn default() -> Self {
        Self { bytes: Cell::new(64 * 1024), objects: Cell::new(16) }
    }
}

pub(super) fn default_mark(object_mode: bool) -> usize {
    let marks = host().state::<Marks>();
    if object_mode { marks.objects.get() } else { marks.bytes.get() }
}

pub(super) fn set_default_mark(object_mode: JsValue, mark: JsValue, context: &mut Context) -> JsResult<()> {
    let mark = validate::integer(&mark, "value", 0..=*validate::SAFE_INTEGERS.end(), context)? as usize;
    let marks = host().state::<Marks>();
    if object_mode.to_boolean() { &marks.objects } else { &marks.bytes }.set(mark);
    Ok(())
}

/// An options bag that may be missing.
struct Options {
    bag: Option<JsObject>,
    /// Whether options such as `readableObjectMode` count.
    duplex: bool,
}

impl Options {
    fn read(&self, name: JsString, context: &mut Context) -> JsResult<JsValue> {
        self.bag.as_ref().map_or(Ok(JsValue::undefined()), |bag| bag.read(name, context))
    }

    fn for_one_side(&self, name: JsString, context: &mut Context) -> JsResult<JsValue> {
        if self.duplex { self.read(name, context) } else { Ok(JsValue::undefined()) }
    }

    fn is_not_false(&self, name: JsString, context: &mut Context) -> JsResult<bool> {
        Ok(self.read(name, context)?.as_boolean() != Some(false))
    }
}

/// The constructor for `sides`, called with the new object and its options.
pub(super) fn init(args: &[JsValue], sides: &[Side], context: &mut Context) -> JsResult<JsValue> {
    let object = args.get_or_undefined(0).to_object(context)?;
    Stream::new(&object, sides, args.get_or_undefined(1), context)?;
    Ok(JsValue::undefined())
}

/// The state of one side for `new ReadableState(options)`, which old packages assign themselves.
pub(super) fn detached_state(side: Side, options: &JsValue, context: &mut Context) -> JsResult<Gc<StreamState>> {
    let state = Gc::new(StreamState::default());
    configure(&state, &[side], &Options { bag: options.as_object(), duplex: false }, context)?;
    Ok(state)
}

impl Stream {
    fn new(object: &JsObject, sides: &[Side], bag: &JsValue, context: &mut Context) -> JsResult<Self> {
        let options = Options { bag: bag.as_object(), duplex: sides.len() == 2 };
        let state = state_to_join(object, sides, context)?.unwrap_or_else(|| Gc::new(StreamState::default()));
        configure(&state, sides, &options, context)?;
        events::init_with(object, bag, context)?;
        for &side in sides {
            object.define(side.key(), fields::view(side, &state, context), context)?;
        }
        if options.duplex {
            let half_open = options.is_not_false(js_string!("allowHalfOpen"), context)?;
            object.assign(js_string!("allowHalfOpen"), half_open, context)?;
        }

        let stream = Self { object: object.clone(), state };
        stream.note_making(context);
        stream.adopt_hooks(sides, &options, context)?;
        let encoding = options.read(js_string!("encoding"), context)?;
        if encoding.to_boolean() && sides.contains(&Side::Read) {
            stream.set_encoding(&encoding, context)?;
            stream.reader.encoding.set(encoding);
        }
        let signal = options.read(js_string!("signal"), context)?;
        if signal.to_boolean() {
            let add_abort_signal = library::add_abort_signal::FILE.load(context)?;
            notify(&add_abort_signal, &[signal, object.clone().into()], context)?;
        }
        if stream.has_hook(js_string!("_construct"), context)? {
            stream.construct(context);
        }
        Ok(stream)
    }

    fn adopt_hooks(&self, sides: &[Side], options: &Options, context: &mut Context) -> JsResult<()> {
        let hooks = [
            (Some(Side::Read), js_string!("read"), js_string!("_read")),
            (Some(Side::Write), js_string!("write"), js_string!("_write")),
            (Some(Side::Write), js_string!("writev"), js_string!("_writev")),
            (None, js_string!("destroy"), js_string!("_destroy")),
            (Some(Side::Write), js_string!("final"), js_string!("_final")),
            (None, js_string!("construct"), js_string!("_construct")),
        ];
        for (side, option, hook) in hooks {
            if side.is_none_or(|side| sides.contains(&side))
                && let Some(function) = options.read(option, context)?.as_callable()
            {
                self.object.assign(hook, function, context)?;
            }
        }
        Ok(())
    }
}

/// Old code calls `Readable` or `Writable` on an object that is already a duplex stream. The two sides stay joined.
fn state_to_join(object: &JsObject, sides: &[Side], context: &mut Context) -> JsResult<Option<Gc<StreamState>>> {
    let other = match sides {
        [Side::Read] => Side::Write,
        [Side::Write] => Side::Read,
        _ => return Ok(None),
    };
    if !object.owns(other.key(), context)? {
        return Ok(None);
    }
    Ok(fields::viewed_state(&object.read(other.key(), context)?))
}

fn configure(state: &StreamState, sides: &[Side], options: &Options, context: &mut Context) -> JsResult<()> {
    state.life.constructed.set(true);
    state.life.emit_close.set(options.is_not_false(js_string!("emitClose"), context)?);
    state.life.auto_destroy.set(options.is_not_false(js_string!("autoDestroy"), context)?);
    if sides.contains(&Side::Read) {
        let names = [js_string!("readable"), js_string!("readableObjectMode"), js_string!("readableHighWaterMark")];
        configure_gauge(&state.reader.gauge, names, options, context)?;
    }
    if sides.contains(&Side::Write) {
        let names = [js_string!("writable"), js_string!("writableObjectMode"), js_string!("writableHighWaterMark")];
        configure_gauge(&state.writer.gauge, names, options, context)?;
        state.writer.decode_strings.set(options.is_not_false(js_string!("decodeStrings"), context)?);
    }
    state.reset_ends();
    Ok(())
}

fn configure_gauge(gauge: &Gauge, names: [JsString; 3], options: &Options, context: &mut Context) -> JsResult<()> {
    let [enabled, object_mode, mark] = names;
    gauge.present.set(true);
    // Until the first hook has returned, whatever the constructor's caller does counts as synchronous.
    gauge.in_hook.set(true);
    if options.for_one_side(enabled, context)?.as_boolean() == Some(false) {
        gauge.enabled.set(false.into());
    }
    let object_mode = options.read(js_string!("objectMode"), context)?.to_boolean()
        || options.for_one_side(object_mode, context)?.to_boolean();
    gauge.object_mode.set(object_mode);
    gauge.high_water_mark.set(chosen_mark(mark, options, context)?.unwrap_or_else(|| default_mark(object_mode)));

    let mut encoding = options.read(js_string!("defaultEncoding"), context)?;
    if encoding.is_null_or_undefined() {
        encoding = js_string!("utf8").into();
    } else {
        chunk::check_encoding(&encoding, context)?;
    }
    gauge.default_encoding.set(encoding);
    Ok(())
}

fn chosen_mark(sided_name: JsString, options: &Options, context: &mut Context) -> JsResult<Option<usize>> {
    let mut mark = options.read(js_string!("highWaterMark"), context)?;
    if mark.is_null_or_undefined() {
        mark = options.for_one_side(sided_name.clone(), context)?;
    }
    match mark.as_number() {
        Some(mark) if mark >= 0.0 && mark.fract() == 0.0 => Ok(Some(mark as usize)),
        _ if mark.is_null_or_undefined() => Ok(None),
        _ => {
            let name = if options.duplex { sided_name } else { js_string!("highWaterMark") };
            Err(errors::invalid_arg_value(&format!("options.{}", name.display_lossy()), &mark, "is invalid", context))
        }
    }
}
