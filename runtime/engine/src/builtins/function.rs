//! Code made from strings, which must go through the source pass, and source text, which must not show it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::vm::SourcePath;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_str, js_string};
use oxc_span::Span;
use rustc_hash::FxHashMap;

use crate::calls::Callable;
use crate::calls::call;
use crate::compile::{evaluate_function_text, rewrite_for_eval};
use crate::patch::{Itself, Patch, accessor, own_property, prototype_for, type_error};
use crate::realm::engine;
use crate::source::{Source, registry};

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
        original.run(this, &[eval_source(args.get_or_undefined(0), false)?], context)
    });
    Patch::new(constructors.promise().constructor(), context).wrap("try", |this, args, original, context| {
        // It swallows its callback's error.
        call(original, this, args, context)
    });
    for name in ["arguments", "caller"] {
        let (get, set) = (NativeFunction::from_fn_ptr(withheld), NativeFunction::from_fn_ptr(withheld));
        constructors
            .function()
            .prototype()
            .insert_property(JsString::from(name), accessor(get, Some(set), context.realm()));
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

/// A sloppy function's `caller` and `arguments`, which Boa refuses. Only the listing of its code says if one is strict.
fn withheld(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let listing = this
        .as_constructor()
        .and_then(|function| Some(function.downcast_ref::<OrdinaryFunction>()?.codeblock().to_string()));
    match listing.as_deref().and_then(|listing| listing.lines().find(|line| line.starts_with("Register Count"))) {
        Some(flags) if !flags.contains("STRICT") => Ok(JsValue::null()),
        _ => context.intrinsics().objects().throw_type_error().call(this, &[], context),
    }
}

fn construct(keyword: &str, new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let to_text = |part: &JsValue| Ok(part.to_string(context)?.to_std_string_lossy());
    let mut parts = args.iter().map(to_text).collect::<JsResult<Vec<_>>>()?;
    let body = parts.pop().unwrap_or_default();
    let function =
        evaluate_function_text(&format!("{keyword} anonymous({}\n) {{\n{body}\n}}", parts.join(",")), context)?;
    if let Some((function, default)) =
        function.as_object().and_then(|function| Some((function.clone(), function.prototype()?)))
    {
        function.set_prototype(Some(prototype_for(new_target, default, context)?));
    }
    Ok(function)
}

fn eval_source(code: &JsValue, strict: bool) -> JsResult<JsValue> {
    let Some(text) = code.as_string().and_then(|text| text.to_std_string().ok()) else { return Ok(code.clone()) };
    Ok(rewrite_for_eval(&text, strict)?
        .map_or_else(|| code.clone(), |source| JsString::from(source.generated()).into()))
}

/// Takes the callee, whether the caller is strict, and the argument. Boa runs a direct `eval` without calling it.
pub(crate) fn direct_eval_source(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let is_eval = args.get_or_undefined(0).as_object() == Some(context.intrinsics().objects().eval().into());
    let code = args.get_or_undefined(2);
    if is_eval { eval_source(code, args.get_or_undefined(1).to_boolean()) } else { Ok(code.clone()) }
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
    let text = boa_source(function, context)?;
    let Some((address, path)) = code_of(function) else { return Ok(text) };
    if is_placeholder(&text) {
        return Ok(class_source(address, &path).unwrap_or_else(|| {
            let name = text.to_std_string_lossy().replacen("function", "class", 1);
            name.replace("() {", " {").into()
        }));
    }
    let generated = text.to_std_string_lossy();
    let original = source_of(&path, |source| source.generated().contains(&generated)).and_then(|source| {
        let start = memchr::memmem::find(source.generated().as_bytes(), generated.as_bytes())?;
        let written = source.original_of(Span::sized(start as u32, generated.len() as u32));
        Some(match &source.wrapper {
            Some(head) if start == 1 => format!("{head}\n{}\n}}", source.original()).into(),
            _ => JsString::from(written),
        })
    });
    Ok(original.unwrap_or(text))
}

fn class_source(address: usize, path: &SourcePath) -> Option<JsString> {
    let (source, span) = CLASSES.with_borrow(|classes| classes.get(&address).cloned())?;
    let source = source.upgrade()?;
    // The entry is that of an earlier class if this one belongs to minode's library, whose classes are not recorded.
    source_of(path, |candidate| candidate.id == source.id).filter(|found| found.id == source.id)?;
    source.original().get(span.start as usize..span.end as usize).map(JsString::from)
}
