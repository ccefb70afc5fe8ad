//! The run-time support of rewritten code.

use boa_engine::{Context, JsArgs, JsResult, JsValue, NativeFunction, Source};

use crate::builtins::{append, function, iterate, regexp, scripts};
use crate::calls::{Frame, call, termination};
use crate::compile::is_interrupted;
use crate::errors::polish_error;
use crate::patch::{Patch, callable, new_object, stack_overflow, type_error};
use crate::rewrite::{CHECK_DEPTH, HELPERS, TEMPORARY};

/// About as many frames as Node has room for.
pub(crate) const MAX_DEPTH: usize = 10_400;

/// Declares the variables that rewritten code uses in the current realm, and returns the frame for `calls`.
///
/// They are lexical, so they are not properties of the global object.
pub(crate) fn install(context: &mut Context) -> JsResult<Frame> {
    let helpers = new_object(None, context);
    Patch::new(helpers.clone(), context)
        .add("append", 2, append::append)
        .add("caught", 1, caught)
        .add("construct", 2, construct)
        .add("constructed", 1, constructed)
        .add("define", 4, function::define_class)
        .add("eval", 3, function::direct_eval_source)
        .add("float", 1, float)
        .add("floatIfNegative", 1, float_if_negative)
        .add("fuse", 1, iterate::fuse)
        .add("object", 1, crate::properties::literal)
        .add("poll", 0, poll)
        .add("regexp", 1, regexp::literal)
        .add("take", 2, iterate::take);
    crate::builtins::add_helpers(&Patch::new(helpers.clone(), context));
    scripts::install(&helpers, context)?;

    // Each level of nesting costs Boa's parser 60 KB of stack, so one flat function both sets them and is the frame.
    let script = format!("let {HELPERS},{CHECK_DEPTH},{TEMPORARY};(f,m)=>m?({HELPERS}=m,{CHECK_DEPTH}=f):f()");
    let function = callable(&context.eval(Source::from_bytes(&script))?)?;
    let check_depth = NativeFunction::from_fn_ptr(check_depth).to_js_function(context.realm());
    function.call(&JsValue::undefined(), &[check_depth.into(), helpers.into()], context)?;
    Ok(Frame::new(function, context))
}

/// `new C(executor)`, beneath a frame that clears what the executor leaves on Boa's stack.
fn construct(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let body = NativeFunction::from_fn_ptr(|class, executor, context| {
        let class = class.as_constructor().ok_or_else(|| type_error("Promise is not a constructor"))?;
        class.construct(executor, None, context).map(JsValue::from)
    });
    call(&body.to_js_function(context.realm()), args.get_or_undefined(0), args.get(1..).unwrap_or_default(), context)
}

/// Recursion can go on for ever without a loop, so it is a place to notice an interrupt too.
fn check_depth(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (depth, _) = context.stack_trace().size_hint();
    if depth > MAX_DEPTH { Err(stack_overflow()) } else { poll(this, args, context) }
}

fn caught(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    polish_error(args.get_or_undefined(0), context);
    Ok(JsValue::undefined())
}

fn constructed(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    match args.get_or_undefined(0) {
        value if value.is_object() || value.is_undefined() => Ok(value.clone()),
        _ => Err(type_error("Derived constructors may only return object or undefined")),
    }
}

/// The same value, held as a float if it is a number.
fn float(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    Ok(value.as_number().map_or_else(|| value.clone(), JsValue::rational))
}

fn float_if_negative(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    Ok(value.as_number().filter(|number| *number < 0.0).map_or_else(|| value.clone(), JsValue::rational))
}

fn poll(_: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    if is_interrupted() { Err(termination()) } else { Ok(JsValue::undefined()) }
}
