//! The run-time support of rewritten code.

use std::cell::{Cell, RefCell};

use boa_engine::ast::scope::Scope;
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, JsArgs, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, NativeFunction, Source, js_string,
};
use rustc_hash::FxHashMap;

use crate::builtins::{append, function, iterate, regexp, scripts};
use crate::calls::termination;
use crate::compile::is_interrupted;
use crate::errors::{polish_error, stand_in};
use crate::objects::{Leaf, compile_when_called, give_leaf};
use crate::patch::{Patch, accessor, hidden, new_object, stack_overflow, type_error};
use crate::private_fields::{map_mut, vm};
use crate::properties::{Literal, literal};
use crate::realm::engine;
use crate::rewrite::{APPEND, CHECK_DEPTH, COMPILE, HELPERS, LOAD, NULLISH, OBJECT, SMUGGLED, TEMPORARY};
use crate::{later_globals, on_demand, tables};

/// About as many frames as Node has room for.
pub(crate) const MAX_DEPTH: usize = 10_400;
/// Boa's own limit counts calls from native code too, of which there can be many for each frame.
const MAX_NATIVE_CALLS: usize = 3 * MAX_DEPTH / 2;

thread_local! {
    static STEPS: Cell<u64> = const { Cell::new(0) };
}

/// What rewritten code has put aside: the value that a script will complete with, by the number of its source, and the
/// key of a pattern, by its offset negated.
#[derive(Default)]
pub(crate) struct Kept(RefCell<FxHashMap<i32, JsValue>>);

/// The variables of rewritten code. They are the first that a realm declares, in this order.
const VARIABLES: [&str; 8] = [HELPERS, CHECK_DEPTH, NULLISH, APPEND, LOAD, COMPILE, TEMPORARY, OBJECT];

/// The global scope as it is before any script has declared a `let`, `const` or `class` in it.
pub(crate) fn untouched_scope() -> Scope {
    let scope = Scope::new_global();
    for name in VARIABLES {
        let _ = scope.create_mutable_binding(name.into(), false);
    }
    scope
}

/// Declares the variables that rewritten code uses in the current realm.
///
/// They are lexical, so they are not properties of the global object.
pub(crate) fn install(context: &mut Context) -> JsResult<()> {
    let helpers = new_object(None, context);
    let patch = Patch::new(helpers.clone(), context);
    patch
        .add("assignable", 2, later_globals::assignable)
        .add("caught", 1, caught)
        .add("constructed", 1, constructed)
        .add("define", 4, function::define_class)
        .add("dropAbove", 1, drop_above)
        .add("early", 1, |_, args, context| {
            Err(too_early(&args.get_or_undefined(0).to_string(context)?.to_std_string_lossy()))
        })
        .add("ended", 0, iterate::ended)
        .add("enter", 1, crate::probes::enter)
        .add("eval", 4, function::direct_eval_source)
        .add("float", 1, float)
        .add("floatIfNegative", 1, float_if_negative)
        .add("height", 0, |_, _, context| Ok(vm::stack_height(context).into()))
        .add("initialize", 3, tables::initialize)
        .add("keep", 2, keep)
        .add("kept", 1, kept)
        .add("key", 1, |_, args, context| args.get_or_undefined(0).to_property_key(context).map(JsValue::from))
        .add("poll", 1, poll)
        .add("power", 2, power)
        .add("regexp", 1, regexp::literal)
        .add("restoreName", 2, function::restore_name)
        .add("returning", 2, crate::probes::returning)
        .add("smuggle", 2, smuggle)
        .add("string", 1, |_, args, context| args.get_or_undefined(0).to_string(context).map(JsValue::from))
        .add("table", 3, tables::create)
        .add("take", 2, iterate::take)
        .add("unassignable", 1, unassignable);
    crate::builtins::add_helpers(&patch);
    scripts::install(&helpers, context)?;

    let function = |body| JsObject::from(NativeFunction::from_fn_ptr(body).to_js_function(context.realm()));
    let depth = function(|_, _, context| check_depth(context).map(|()| JsValue::undefined()));
    let (sum, object) = (function(append::append), function(literal));
    let compile = function(on_demand::unreachable_body);
    compile_when_called(&compile);
    give_leaf::<Depth>(&depth);
    give_leaf::<append::Sum>(&sum);
    give_leaf::<Literal>(&object);
    helpers.insert_property(js_string!("object"), hidden(object));
    let variables: [(&str, JsObject); 6] = [
        (HELPERS, helpers),
        (CHECK_DEPTH, depth),
        (NULLISH, function(stand_in)),
        (APPEND, sum),
        (LOAD, function(tables::load)),
        (COMPILE, compile),
    ];
    let holder = new_object(None, context);
    for (name, value) in variables {
        holder.insert_property(JsString::from(name), hidden(value));
    }
    // Boa's parser is slow on each expression, so at start-up it is given only one.
    offer(holder.into(), context);
    let script = format!("let{{{}}}=true.{SMUGGLED}", VARIABLES.join(","));
    context.eval(Source::from_bytes(&script)).map(drop)
}

/// Fails if the stack is too deep. Recursion can go on for ever without a loop, so it notices an interrupt too.
#[inline]
pub(crate) fn check_depth(context: &mut Context) -> JsResult<()> {
    match vm::depth(context) {
        (frames, native_calls) if frames > MAX_DEPTH || native_calls > MAX_NATIVE_CALLS => Err(stack_overflow()),
        _ if is_interrupted() => Err(termination()),
        _ => Ok(()),
    }
}

struct Depth;

impl Leaf for Depth {
    const NAME: &str = CHECK_DEPTH;

    #[inline]
    fn answer(_: usize, context: &mut Context) -> Option<JsValue> {
        check_depth(context).is_ok().then(JsValue::undefined)
    }
}

/// How many steps the code has made that was compiled after [`crate::count_steps`], on this thread.
pub fn steps() -> u64 {
    STEPS.get()
}

/// Counts a step, notices an interrupt, and returns its argument.
fn poll(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    STEPS.set(STEPS.get() + 1);
    if is_interrupted() { Err(termination()) } else { Ok(args.get_or_undefined(0).clone()) }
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

/// The error for a variable that is used before it is initialised.
pub(crate) fn too_early(name: &str) -> JsError {
    JsNativeError::reference().with_message(format!("Cannot access '{name}' before initialization")).into()
}

fn unassignable(_: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    Err(JsNativeError::reference().with_message("Invalid left-hand side in assignment").into())
}

fn drop_above(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    vm::drop_above(args.get_or_undefined(0).to_u32(context)? as usize, context);
    Ok(JsValue::undefined())
}

/// The same value, held as a float if it is a number.
fn float(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    Ok(value.as_number().map_or_else(|| value.clone(), JsValue::rational))
}

/// `base ** exponent`.
fn power(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let base = JsValue::from(args.get_or_undefined(0).to_numeric(context)?);
    let exponent = JsValue::from(args.get_or_undefined(1).to_numeric(context)?);
    match base.as_number().and(exponent.as_number()) {
        Some(number) if number.is_nan() => Ok(JsValue::nan()),
        Some(number) => base.pow(&JsValue::rational(number), context),
        None => base.pow(&exponent, context),
    }
}

fn float_if_negative(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    Ok(value.as_number().filter(|number| *number < 0.0).map_or_else(|| value.clone(), JsValue::rational))
}

/// Takes a number and the value to be [`Kept`] under it, which it returns.
fn keep(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (number, value) = (args.get_or_undefined(0).to_i32(context)?, args.get_or_undefined(1));
    engine(context).kept.0.borrow_mut().insert(number, value.clone());
    Ok(value.clone())
}

fn kept(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let number = args.get_or_undefined(0).to_i32(context)?;
    Ok(engine(context).kept.0.borrow_mut().remove(&number).unwrap_or_default())
}

/// Takes the object of a `with` and the helpers for its body, which reads them first of all. Returns the object.
fn smuggle(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = args.get_or_undefined(0).to_object(context)?;
    offer(args.get_or_undefined(1).clone(), context);
    Ok(object.into())
}

/// Lets code that can use no variable read `value` once, as a property of `true`.
fn offer(value: JsValue, context: &Context) {
    let key = || PropertyKey::from(JsString::from(SMUGGLED));
    let prototype = |context: &Context| context.intrinsics().constructors().boolean().prototype();
    let take = move |_: &JsValue, _: &[JsValue], value: &JsValue, context: &mut Context| {
        map_mut(&mut prototype(context).borrow_mut()).remove(&key());
        Ok(value.clone())
    };
    let take = NativeFunction::from_copy_closure_with_captures(take, value);
    prototype(context).insert_property(key(), accessor(take, None, context.realm()));
}
