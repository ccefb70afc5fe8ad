//! `Event`.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;
use minode_host::{Exports, Hidden, HiddenState, Receiver, This, errors, validate};

use super::keys;

const NO_PHASE: u8 = 0;
const AT_TARGET: u8 = 2;

pub(super) type Event = Hidden<EventState>;

#[derive(Default, Trace, Finalize, JsData)]
pub(super) struct EventState {
    pub kind: JsString,
    time_stamp: f64,
    bubbles: bool,
    cancelable: bool,
    composed: bool,
    pub target: Option<JsObject>,
    pub is_dispatching: bool,
    /// Whether the listener that is running may not cancel it.
    pub is_passive: bool,
    was_prevented: bool,
    is_stopped: bool,
    pub is_stopped_immediately: bool,
    is_trusted: bool,
}

impl HiddenState for EventState {
    const CLASS: &'static str = "Event";
}

impl EventState {
    pub fn is_prevented(&self) -> bool {
        self.cancelable && self.was_prevented
    }

    fn prevent(&mut self) {
        self.was_prevented |= self.cancelable && !self.is_passive;
    }

    fn current_target(&self) -> Option<JsObject> {
        self.target.clone().filter(|_| self.is_dispatching)
    }

    fn target_or_null(&self) -> JsValue {
        self.target.clone().map_or(JsValue::null(), JsValue::from)
    }
}

/// The body of the constructor.
pub(super) fn init(object: JsObject, kind: JsValue, options: JsValue, context: &mut Context) -> JsResult<()> {
    let options = match options.is_null_or_undefined() {
        true => None,
        false => Some(validate::object(&options, "options", context)?),
    };
    let mut state = EventState::default();
    let kind = kind.to_string(context)?;
    state.time_stamp = crate::process::uptime().as_secs_f64() * 1000.0;
    if let Some(options) = options {
        state.bubbles = options.read(js_string!("bubbles"), context)?.to_boolean();
        state.cancelable = options.read(js_string!("cancelable"), context)?.to_boolean();
        state.composed = options.read(js_string!("composed"), context)?.to_boolean();
    }
    set_type(&Event::attach(object, state, context)?, kind, context)
}

fn set_type(event: &Event, kind: JsString, context: &mut Context) -> JsResult<()> {
    event.state().kind = kind.clone();
    event.object.define(&keys().event_type, kind, context)
}

/// Marks an event as coming from the runtime.
pub(super) fn trust(event: JsValue, context: &mut Context) -> JsResult<JsValue> {
    Event::from_this(&event, context)?.state().is_trusted = true;
    Ok(event)
}

fn init_again(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let kind = args.first().ok_or_else(|| errors::missing_args(&[&["type"]], context))?;
    let event = Event::from_this(this, context)?;
    if !event.state().is_dispatching {
        set_type(&event, kind.to_string(context)?, context)?;
        let mut state = event.state();
        state.bubbles = args.get_or_undefined(1).to_boolean();
        state.cancelable = args.get_or_undefined(2).to_boolean();
    }
    Ok(JsValue::undefined())
}

fn composed_path(This(event): This<Event>, context: &mut Context) -> JsObject {
    let target = event.state().current_target();
    JsArray::from_iter(target.map(JsValue::from), context).into()
}

fn read<T: Into<JsValue>>(this: &JsValue, context: &mut Context, look: fn(&EventState) -> T) -> JsResult<JsValue> {
    Ok(look(&Event::from_this(this, context)?.state()).into())
}

fn change(this: &JsValue, context: &mut Context, edit: impl FnOnce(&mut EventState)) -> JsResult<JsValue> {
    edit(&mut Event::from_this(this, context)?.state());
    Ok(JsValue::undefined())
}

pub(super) fn methods(prototype: &mut Exports<'_>) {
    prototype
        .raw_with_length("initEvent", 1, init_again)
        .raw("stopImmediatePropagation", |this, _, context| {
            change(this, context, |event| {
                event.is_stopped = true;
                event.is_stopped_immediately = true;
            })
        })
        .raw("preventDefault", |this, _, context| change(this, context, EventState::prevent))
        .getter("target", |This(event): This<Event>| event.state().target_or_null())
        .getter("currentTarget", |This(event): This<Event>| {
            event.state().current_target().map_or(JsValue::null(), JsValue::from)
        })
        .getter("srcElement", |This(event): This<Event>| event.state().target_or_null())
        .getter("type", |This(event): This<Event>| event.state().kind.clone())
        .getter("cancelable", |This(event): This<Event>| event.state().cancelable)
        .getter("defaultPrevented", |This(event): This<Event>| event.state().is_prevented())
        .getter("timeStamp", |This(event): This<Event>| event.state().time_stamp)
        .function("composedPath", composed_path)
        .accessor(
            "returnValue",
            |this, _, context| read(this, context, |event| !event.is_prevented()),
            Some(|this, args, context| {
                change(this, context, |event| {
                    if !args.get_or_undefined(0).to_boolean() {
                        event.prevent();
                    }
                })
            }),
        )
        .getter("bubbles", |This(event): This<Event>| event.state().bubbles)
        .getter("composed", |This(event): This<Event>| event.state().composed)
        .getter(
            "eventPhase",
            |This(event): This<Event>| if event.state().is_dispatching { AT_TARGET } else { NO_PHASE },
        )
        .accessor(
            "cancelBubble",
            |this, _, context| read(this, context, |event| event.is_stopped),
            Some(|this, args, context| {
                change(this, context, |event| event.is_stopped |= args.get_or_undefined(0).to_boolean())
            }),
        )
        .raw("stopPropagation", |this, _, context| change(this, context, |event| event.is_stopped = true))
        .getter("isTrusted", |This(event): This<JsValue>, context: &mut Context| -> JsResult<bool> {
            Ok(Event::find(&event, context)?.is_some_and(|event| event.state().is_trusted))
        });
}
