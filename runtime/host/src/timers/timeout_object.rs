//! `setTimeout`, `setInterval`, and the `Timeout` objects that they return.

use std::cell::Cell;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue, NativeFunction};

use super::timeouts::{Timeout, Timer};
use crate::{Exports, TaskKind, host, native_function, resources, validate};

const LONGEST_DELAY: f64 = i32::MAX as f64;

/// Negative and NaN delays are each warned about once.
#[derive(Default)]
struct Warned {
    negative: Cell<bool>,
    not_a_number: Cell<bool>,
}

pub(super) fn set_timeout(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    start(TaskKind::Timeout, "setTimeout", args, context)
}

pub(super) fn set_interval(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    start(TaskKind::Interval, "setInterval", args, context)
}

fn start(kind: TaskKind, label: &'static str, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let callback = validate::function(args.get_or_undefined(0), "callback", context)?;
    let delay = read_delay(args.get_or_undefined(1), context)?;
    let host = host();
    let timeout = Timeout {
        task: host.new_task(kind, label, context),
        callback: Some(callback),
        args: args.get(2..).unwrap_or_default().into(),
        delay,
        repeat: (kind == TaskKind::Interval).then_some(delay),
        start: 0,
        referenced: true,
        destroyed: true,
        entry: None,
    };
    let prototype = host.timeouts.prototype.get_or_init(|| make_prototype(context)).clone();
    let timer = JsObject::new(context.root_shape(), prototype, timeout);
    host.timeouts.start(&host, &timer);
    let timer = JsValue::from(timer.upcast());
    resources::announce(|| timer.clone(), context);
    Ok(timer)
}

fn read_delay(given: &JsValue, context: &mut Context) -> JsResult<f64> {
    let delay = if given.is_undefined() { 1.0 } else { given.to_number(context)? };
    if (0.0..=LONGEST_DELAY).contains(&delay) {
        return Ok(delay.max(1.0));
    }
    let warned = host().state::<Warned>();
    let (kind, complaint) = if delay > LONGEST_DELAY {
        ("TimeoutOverflowWarning", "does not fit into a 32-bit signed integer")
    } else if delay < 0.0 && !warned.negative.replace(true) {
        ("TimeoutNegativeWarning", "is a negative number")
    } else if delay.is_nan() && !warned.not_a_number.replace(true) {
        ("TimeoutNaNWarning", "is not a number")
    } else {
        return Ok(1.0);
    };
    let shown = JsValue::from(delay).to_string(context)?.to_std_string_lossy();
    host().warn(&format!("{shown} {complaint}.\nTimeout duration was set to 1."), kind, context)?;
    Ok(1.0)
}

pub(super) fn clear_timeout(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = args.get_or_undefined(0);
    let timer = if given.is_number() || given.is_string() {
        let number = given.to_number(context)?;
        host().timeouts.by_number.borrow().get(&(number as u64)).filter(|_| number.fract() == 0.0).cloned()
    } else {
        as_timer(given, context)
    };
    if let Some(timer) = timer {
        let host = host();
        host.timeouts.clear(&host, &timer);
        let record = timer.borrow().data().task.record.clone();
        resources::cancel(record, context);
    }
    Ok(JsValue::undefined())
}

fn as_timer(value: &JsValue, context: &mut Context) -> Option<Timer> {
    super::unwrapped(value, context)?.downcast().ok()
}

fn read(this: &JsValue, context: &mut Context, field: impl FnOnce(&Timeout) -> JsValue) -> JsResult<JsValue> {
    Ok(as_timer(this, context).map(|timer| field(timer.borrow().data())).unwrap_or_default())
}

fn write(this: &JsValue, context: &mut Context, change: impl FnOnce(&mut Timeout)) -> JsResult<JsValue> {
    if let Some(timer) = as_timer(this, context) {
        let host = host();
        host.timeouts.update(&host, &timer, change);
    }
    Ok(this.clone())
}

fn refresh(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(timer) = as_timer(this, context) else { return Ok(this.clone()) };
    let host = host();
    // A timer that has fired starts anew, in the async context of whoever revives it.
    host.timeouts.update(&host, &timer, |timeout| {
        if timeout.destroyed && timeout.callback.is_some() {
            timeout.task = host.task_in_context(timeout.task.id(), TaskKind::Timeout, "setTimeout", context);
        }
    });
    host.timeouts.start(&host, &timer);
    resources::announce(|| this.clone(), context);
    Ok(this.clone())
}

fn close(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    dispose(this, &[], context).map(|_| this.clone())
}

fn dispose(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    clear_timeout(this, std::slice::from_ref(this), context)
}

fn to_number(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(timer) = as_timer(this, context) else { return Ok(JsValue::undefined()) };
    let number = timer.borrow().data().task.id().0;
    if !timer.borrow().data().destroyed {
        host().timeouts.by_number.borrow_mut().insert(number, timer.clone());
    }
    Ok((number as f64).into())
}

fn timer_args(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let args = as_timer(this, context).map(|timer| timer.borrow().data().args.clone()).filter(|args| !args.is_empty());
    Ok(args.map(|args| JsArray::from_iter(args, context).into()).unwrap_or_default())
}

/// The underscored fields are not documented, but packages read and write them.
fn make_prototype(context: &mut Context) -> JsObject {
    let prototype =
        super::class_prototype("Timeout", &["_idleTimeout", "_idleStart", "_repeat", "_destroyed"], dispose, context);
    let to_number = native_function("[Symbol.toPrimitive]", 0, NativeFunction::from_fn_ptr(to_number), context);
    Exports::on(&prototype, context)
        .enumerable(false)
        .raw("refresh", refresh)
        .raw("unref", |this, _, context| write(this, context, |timeout| timeout.referenced = false))
        .raw("ref", |this, _, context| write(this, context, |timeout| timeout.referenced = true))
        .raw("hasRef", |this, _, context| read(this, context, |timeout| timeout.referenced.into()))
        .raw("close", close)
        .keyed(JsSymbol::to_primitive(), to_number)
        .accessor(
            "_idleTimeout",
            |this, _, context| read(this, context, |timeout| timeout.delay.into()),
            Some(|this, args, context| {
                write(this, context, |timeout| timeout.delay = args.get_or_undefined(0).as_number().unwrap_or(-1.0))
            }),
        )
        .accessor("_idleStart", |this, _, context| read(this, context, |timeout| (timeout.start as f64).into()), None)
        .accessor(
            "_onTimeout",
            |this, _, context| {
                read(this, context, |timeout| timeout.callback.clone().map_or(JsValue::null(), Into::into))
            },
            Some(|this, args, context| {
                write(this, context, |timeout| timeout.callback = args.get_or_undefined(0).as_callable())
            }),
        )
        .accessor("_timerArgs", timer_args, None)
        .accessor(
            "_repeat",
            |this, _, context| read(this, context, |timeout| timeout.repeat.map_or(JsValue::null(), Into::into)),
            Some(|this, args, context| {
                write(this, context, |timeout| {
                    timeout.repeat = args.get_or_undefined(0).as_number().filter(|&delay| delay > 0.0)
                })
            }),
        )
        .accessor("_destroyed", |this, _, context| read(this, context, |timeout| timeout.destroyed.into()), None);
    prototype
}
