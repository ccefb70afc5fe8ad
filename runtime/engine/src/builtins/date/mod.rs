//! Dates: local times next to a clock change, the spellings that V8 reads, and zone names.
//!
//! Boa asks for the zone's offset in the same way whether it holds an instant or a local time. So local times are
//! worked out here with the UTC methods, and converted afterwards.

mod parse;

use boa_engine::builtins::date::Date;
use boa_engine::object::builtins::JsDate;
use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction};

use super::intl::date::local_zone_name;
use crate::calls::Callable;
use crate::patch::{Patch, forward_constructor, type_error};
use crate::zone::{from_local, to_local};

const SETTERS: [(&str, &str); 7] = [
    ("setFullYear", "setUTCFullYear"),
    ("setMonth", "setUTCMonth"),
    ("setDate", "setUTCDate"),
    ("setHours", "setUTCHours"),
    ("setMinutes", "setUTCMinutes"),
    ("setSeconds", "setUTCSeconds"),
    ("setMilliseconds", "setUTCMilliseconds"),
];

pub(super) fn install(context: &Context) {
    let date = context.intrinsics().constructors().date();

    Patch::new(date.constructor(), context)
        .replace("parse", |_, args, context| Ok(parse::parse(&args.get_or_undefined(0).to_string(context)?).into()));
    let prototype = Patch::new(date.prototype(), context);
    prototype.wrap("constructor", construct).wrap("toString", with_zone_name).wrap("toTimeString", with_zone_name);
    for (local, utc) in SETTERS {
        prototype.replace_closure(
            local,
            NativeFunction::from_copy_closure_with_captures(set_local, prototype.function(utc)),
        );
    }
}

fn construct(new_target: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    if new_target.is_undefined() {
        let now = JsDate::new(context);
        return append_zone_name(&now.to_string(context)?, &now, context);
    }
    let time = match args {
        [] => return forward_constructor(new_target, args, original, context),
        [date] if date.as_object().is_some_and(|date| date.is::<Date>()) => date.clone(),
        [value] => {
            let value = value.to_primitive(context, PreferredType::Default)?;
            value.as_string().map_or(value, |text| parse::parse(&text).into())
        }
        fields => from_local(JsDate::utc(fields, context)?.to_number(context)?).into(),
    };
    forward_constructor(new_target, &[time], original, context)
}

fn receiver(this: &JsValue) -> JsResult<JsDate> {
    this.as_object()
        .and_then(|date| JsDate::from_object(date).ok())
        .ok_or_else(|| type_error("this is not a Date object."))
}

fn time_of(date: &JsDate, context: &mut Context) -> JsResult<f64> {
    date.get_time(context)?.to_number(context)
}

fn set_local(this: &JsValue, args: &[JsValue], set_utc: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let date = receiver(this)?;
    let local = JsDate::new(context);
    let time = time_of(&date, context)?;
    local.set_time(to_local(time), context)?;
    let changed = set_utc.call(&local.into(), args, context)?.to_number(context)?;
    // An invalid date that stays invalid is not written to, in case converting an argument has set it.
    if time.is_nan() && changed.is_nan() { Ok(JsValue::nan()) } else { date.set_time(from_local(changed), context) }
}

fn with_zone_name(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let date = receiver(this)?;
    append_zone_name(&original.run(this, args, context)?, &date, context)
}

fn append_zone_name(text: &JsValue, date: &JsDate, context: &mut Context) -> JsResult<JsValue> {
    let time = time_of(date, context)?;
    if time.is_nan() {
        return Ok(text.clone());
    }
    let text = text.to_string(context)?.to_std_string_lossy();
    Ok(JsString::from(format!("{text} ({})", local_zone_name(time)?)).into())
}
