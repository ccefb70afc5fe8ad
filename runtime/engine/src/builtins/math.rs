//! `Math`'s functions that the C library rounds differently from V8, whose own descend from fdlibm as these do.

use boa_engine::{Context, JsArgs, JsResult, JsValue, NativeFunction};

use crate::patch::Patch;

type Function = fn(f64) -> f64;

const FUNCTIONS: [(&str, Function); 15] = [
    ("acos", libm::acos),
    ("acosh", libm::acosh),
    ("asin", libm::asin),
    ("asinh", libm::asinh),
    ("atan", libm::atan),
    ("atanh", libm::atanh),
    ("cos", libm::cos),
    ("cosh", libm::cosh),
    ("exp", exp),
    ("expm1", libm::expm1),
    ("log", libm::log),
    ("log2", libm::log2),
    ("sin", libm::sin),
    ("sinh", libm::sinh),
    ("tan", libm::tan),
];

pub(super) fn install(context: &Context) {
    let math = Patch::new(context.intrinsics().objects().math(), context);
    for (name, function) in FUNCTIONS {
        let body = move |_: &JsValue, args: &[JsValue], context: &mut Context| {
            Ok(function(args.get_or_undefined(0).to_number(context)?).into())
        };
        math.replace_closure(name, NativeFunction::from_copy_closure(body));
    }
    math.replace("atan2", atan2);
}

/// fdlibm is one digit off at 1, where V8 gives `Math.E`.
fn exp(power: f64) -> f64 {
    if power == 1.0 { std::f64::consts::E } else { libm::exp(power) }
}

fn atan2(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let y = args.get_or_undefined(0).to_number(context)?;
    Ok(libm::atan2(y, args.get_or_undefined(1).to_number(context)?).into())
}
