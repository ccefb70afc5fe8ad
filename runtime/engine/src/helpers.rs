//! The run-time support of rewritten code.

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, Source};

use crate::builtins::{append, function, iterate, regexp, scripts, shapes};
use crate::calls::{run_pending_call, termination};
use crate::compile::is_interrupted;
use crate::errors::polish_error;
use crate::patch::{Patch, callable, new_object, stack_overflow, type_error};
use crate::rewrite::{CHECK_DEPTH, HELPERS, TEMPORARY};

/// About as many frames as Node has room for.
pub(crate) const MAX_DEPTH: usize = 10_400;

/// Declares the variables that rewritten code uses in the current realm, and returns the frame function of `calls`.
///
/// They are lexical, so they are not properties of the global object.
pub(crate) fn install(context: &mut Context) -> JsResult<JsObject> {
    let helpers = new_object(None, context);
    Patch::new(helpers.clone(), context)
        .add("append", 2, append::append)
        .add("asPrototype", 1, shapes::as_prototype)
        .add("caught", 1, caught)
        .add("constructed", 1, constructed)
        .add("define", 4, function::define_class)
        .add("eval", 3, function::direct_eval_source)
        .add("float", 1, float)
        .add("floatIfNegative", 1, float_if_negative)
        .add("fuse", 1, iterate::fuse)
        .add("object", 1, crate::properties::literal)
        .add("poll", 0, poll)
        .add("regexp", 1, regexp::literal)
        .add("remove", 3, shapes::delete_operator)
        .add("reshape", 1, shapes::reshape)
        .add("take", 2, iterate::take);
    scripts::install(&helpers, context)?;

    let script = format!(
        "let {HELPERS},{CHECK_DEPTH},{TEMPORARY};\
         (m,d,run)=>{{{HELPERS}=m;{CHECK_DEPTH}=d;m.construct=(C,f)=>new C(f);return()=>run()}}"
    );
    let declare = callable(&context.eval(Source::from_bytes(&script))?)?;
    let native = |body| {
        let builder = FunctionObjectBuilder::new(context.realm(), NativeFunction::from_fn_ptr(body));
        JsValue::from(builder.name(JsString::default()).build())
    };
    let arguments = [helpers.into(), native(check_depth), native(run_pending_call)];
    callable(&declare.call(&JsValue::undefined(), &arguments, context)?)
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
