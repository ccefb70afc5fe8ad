//! Code made from strings, which must go through the source pass, and source text, which must not show it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::property::PropertyDescriptor;
use boa_engine::vm::SourcePath;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_str, js_string};
use oxc_span::Span;
use rustc_hash::FxHashMap;

use crate::calls::{Callable, without_leftovers};
use crate::compile::{evaluate_function_text, rewrite_for_eval};
use crate::helpers::check_depth;
use crate::patch::{
    Itself, Patch, accessor, callable, own_property, own_value, prototype_for, stack_overflow, type_error,
};
use crate::private_fields::code::code;
use crate::private_fields::shadow::span_of;
use crate::private_fields::vm::activation_of;
use crate::realm::engine;
use crate::source::{Source, registry};

/// An `eval` directly inside another adds a scope, and Boa's time grows with the cube of their number.
const MOST_NESTED_EVALS: usize = 200;

thread_local! {
    /// The text of each class, by the address of its code. A class at a reused address overwrites the old entry.
    static CLASSES: RefCell<FxHashMap<usize, (Weak<Source>, Span)>> = RefCell::default();
}

/// Returns Boa's own `toString`.
pub(super) fn install(context: &Context) -> JsObject {
    let constructors = context.intrinsics().constructors();
    for (keyword, kind) in [
        ("function", constructors.function()),
        ("function*", constructors.generator_function()),
        ("async function", constructors.async_function()),
        ("async function*", constructors.async_generator_function()),
    ] {
        let body = move |new_target: &JsValue, args: &[JsValue], context: &mut Context| {
            construct(keyword, new_target, args, context)
        };
        Patch::new(kind.prototype(), context).replace_closure("constructor", NativeFunction::from_copy_closure(body));
    }
    Patch::new(context.intrinsics().objects().eval().into(), context).wrap(Itself, |this, args, original, context| {
        original.run(this, &[eval_source(args.get_or_undefined(0), false, "", context)?], context)
    });
    stop_leftovers(context);
    for (name, get) in [("arguments", arguments as NativeFunctionPointer), ("caller", caller)] {
        let set = NativeFunction::from_fn_ptr(|this, _, context| {
            sloppy_function(this, context).map(|_| JsValue::undefined())
        });
        let property = accessor(NativeFunction::from_fn_ptr(get), Some(set), context.realm());
        constructors.function().prototype().insert_property(JsString::from(name), property);
    }
    let to_string = |this: &JsValue, _: &[JsValue], context: &mut Context| {
        let function = this
            .as_callable()
            .ok_or_else(|| type_error("Function.prototype.toString requires that 'this' be a Function"))?;
        function_source(&function, context).map(JsValue::from)
    };
    Patch::new(constructors.function().prototype(), context)
        .exchange("toString", NativeFunction::from_fn_ptr(to_string))
}

/// Corrects the functions that turn an error from a script into a rejection.
fn stop_leftovers(context: &Context) {
    let constructors = context.intrinsics().constructors();
    let promise = Patch::new(constructors.promise().constructor(), context);
    let statics = ["all", "allSettled", "any", "race", "resolve", "try"].map(|name| promise.function(name));
    let from_async = Patch::new(constructors.array().constructor(), context).function("fromAsync");
    for function in statics.into_iter().chain([promise.function(Itself), from_async]) {
        crate::intercept(&function, |original, this, args, context| {
            without_leftovers(context, |it| original.call(this, args, it))
        });
    }
}

/// Whether `function` is of the only kind that shows its `caller` and `arguments`.
fn is_sloppy(function: &JsObject) -> bool {
    function.is_constructor()
        && function.downcast_ref::<OrdinaryFunction>().is_some_and(|it| !code(it.codeblock()).is_strict())
}

fn sloppy_function(this: &JsValue, context: &mut Context) -> JsResult<JsObject> {
    match this.as_object().filter(is_sloppy) {
        Some(function) => Ok(function),
        None => context.intrinsics().objects().throw_type_error().call(this, &[], context)?.to_object(context),
    }
}

fn caller(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let caller = activation_of(&sloppy_function(this, context)?, context).and_then(|activation| activation.caller);
    let is_shown = |caller: &JsObject| {
        caller.downcast_ref::<OrdinaryFunction>().is_some_and(|it| !code(it.codeblock()).is_strict())
    };
    Ok(caller.filter(is_shown).map_or_else(JsValue::null, JsValue::from))
}

fn arguments(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(activation) = activation_of(&sloppy_function(this, context)?, context) else { return Ok(JsValue::null()) };
    let collect = callable(&context.eval(boa_engine::Source::from_bytes("(function () { return arguments })"))?)?;
    let arguments = collect.call(this, &activation.arguments, context)?;
    arguments.to_object(context)?.set(js_string!("callee"), this.clone(), true, context)?;
    Ok(arguments)
}

fn construct(keyword: &str, new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let to_text = |part: &JsValue| Ok(part.to_string(context)?.to_std_string_lossy());
    let mut parts = args.iter().map(to_text).collect::<JsResult<Vec<_>>>()?;
    let body = parts.pop().unwrap_or_default();
    context.host_hooks().ensure_can_compile_strings(context.realm().clone(), &[], &js_string!(), false, context)?;
    let function =
        evaluate_function_text(&format!("{keyword} anonymous({}\n) {{\n{body}\n}}", parts.join(",")), context)?;
    if let Some((function, default)) =
        function.as_object().and_then(|function| Some((function.clone(), function.prototype()?)))
    {
        function.set_prototype(Some(prototype_for(new_target, default, context)?));
    }
    Ok(function)
}

fn eval_source(code: &JsValue, strict: bool, renamed: &str, context: &mut Context) -> JsResult<JsValue> {
    let Some(text) = code.as_string().and_then(|text| text.to_std_string().ok()) else { return Ok(code.clone()) };
    check_depth(context)?;
    let top_levels = context.stack_trace().take_while(|frame| *frame.code_block().name() == js_string!("<eval>"));
    if top_levels.count() > MOST_NESTED_EVALS {
        return Err(stack_overflow());
    }
    let source = rewrite_for_eval(&text, strict, renamed)?;
    Ok(source.map_or_else(|| code.clone(), |source| JsString::from(source.generated()).into()))
}

/// Takes the callee, whether the caller is strict, its renamed parameters, and the argument. Boa runs a direct `eval`
/// without calling it.
pub(crate) fn direct_eval_source(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let code = args.get_or_undefined(3);
    if args.get_or_undefined(0).as_object() != Some(context.intrinsics().objects().eval().into()) {
        return Ok(code.clone());
    }
    let renamed = args.get_or_undefined(2).to_string(context)?.to_std_string_lossy();
    eval_source(code, args.get_or_undefined(1).to_boolean(), &renamed, context)
}

/// Takes a name and a function that Boa has been shown under another, and returns the function.
pub(crate) fn restore_name(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = args.get_or_undefined(1).to_object(context)?;
    if own_value(&function, &js_string!("name").into()).is_some_and(|name| name.is_string()) {
        let name = PropertyDescriptor::builder().value(args.get_or_undefined(0).clone());
        function.define_property_or_throw(js_string!("name"), name, context)?;
    }
    Ok(function.into())
}

fn code_of(function: &JsObject) -> Option<(usize, SourcePath)> {
    let function = function.downcast_ref::<OrdinaryFunction>()?;
    Some((std::ptr::from_ref(function.codeblock()).addr(), function.codeblock().path().clone()))
}

fn source_of(path: &SourcePath, is_its_eval: impl Fn(&Source) -> bool) -> Option<Rc<Source>> {
    match path {
        SourcePath::Path(path) => registry::by_path(path.to_str()?),
        _ => registry::find_eval(is_its_eval),
    }
}

/// Takes a class, the number of its source, and its start and end there.
pub(crate) fn define_class(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut number = |index| args.get_or_undefined(index).to_u32(context);
    let (id, start, end) = (number(1)?, number(2)?, number(3)?);
    if let Some(class) = args.get_or_undefined(0).as_object() {
        let prototype = own_property(&class, &js_string!("prototype").into()).and_then(|own| own.value()?.as_object());
        prototype.iter().chain([&class]).for_each(crate::objects::watch_if_it_has_getters);
    }
    if let Some((address, path)) = args.get_or_undefined(0).as_object().as_ref().and_then(code_of) {
        let source = source_of(&path, |source| source.id == id).as_ref().map(Rc::downgrade).unwrap_or_default();
        CLASSES.with_borrow_mut(|classes| classes.insert(address, (source, Span::new(start, end.max(start)))));
    }
    Ok(JsValue::undefined())
}

fn boa_source(function: &JsObject, context: &mut Context) -> JsResult<JsString> {
    engine(context).originals.function_to_string.call(&function.clone().into(), &[], context)?.to_string(context)
}

/// Of the functions that scripts write, only classes have no text in Boa.
fn is_placeholder(text: &JsString) -> bool {
    text.ends_with(js_str!("() { [native code] }"))
}

/// Whether a function was written with `class`.
pub fn is_class(function: &JsObject, context: &mut Context) -> bool {
    function.is::<OrdinaryFunction>()
        && own_property(function, &js_string!("prototype").into())
            .is_some_and(|property| property.writable() == Some(false))
        && boa_source(function, context).is_ok_and(|text| is_placeholder(&text))
}

/// What `Function.prototype.toString` gives: the text as it was written.
///
/// # Errors
/// If `function` is not one.
pub fn function_source(function: &JsObject, context: &mut Context) -> JsResult<JsString> {
    let Some((address, path)) = code_of(function) else { return boa_source(function, context) };
    let span = function.downcast_ref::<OrdinaryFunction>().and_then(|function| span_of(function.codeblock()));
    if let (Some(span), Some(source)) = (span, source_of(&path, |_| false)) {
        return Ok(written(&source, source.generated_span(span)));
    }
    let text = boa_source(function, context)?;
    if is_placeholder(&text) {
        return Ok(class_source(address, &path).unwrap_or_else(|| {
            let name = text.to_std_string_lossy().replacen("function", "class", 1);
            name.replace("() {", " {").into()
        }));
    }
    let generated = text.to_std_string_lossy();
    let original = source_of(&path, |source| source.generated().contains(&generated)).and_then(|source| {
        let start = memchr::memmem::find(source.generated().as_bytes(), generated.as_bytes())?;
        Some(written(&source, Span::sized(start as u32, generated.len() as u32)))
    });
    Ok(original.unwrap_or(text))
}

/// What was written for the function at `generated`.
fn written(source: &Source, generated: Span) -> JsString {
    match &source.wrapper {
        Some(head) if generated.start == 1 => format!("{head}\n{}\n}}", source.original()).into(),
        _ => source.original_of(generated).into(),
    }
}

fn class_source(address: usize, path: &SourcePath) -> Option<JsString> {
    let (source, span) = CLASSES.with_borrow(|classes| classes.get(&address).cloned())?;
    let source = source.upgrade()?;
    // The entry is that of an earlier class if this one belongs to minode's library, whose classes are not recorded.
    source_of(path, |candidate| candidate.id == source.id).filter(|found| found.id == source.id)?;
    source.original().get(span.start as usize..span.end as usize).map(JsString::from)
}
