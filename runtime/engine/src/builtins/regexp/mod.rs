//! Regular expressions that are compiled once.
//!
//! Boa compiles a literal each time it is evaluated, and copies the program and the input for each match. Here a
//! `RegExp` object keeps Boa's data only for its flags and its brand; the pattern is a shared program found through
//! a weak map.

mod matching;
mod program;
mod replacement;
mod spelling;

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::builtins::regexp::RegExp;
use boa_engine::object::builtins::JsWeakMap;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsNativeError, JsObject, JsResult, JsStr, JsString, JsSymbol, JsValue,
    NativeFunction, Trace, js_str, js_string,
};
use rustc_hash::FxHashMap;

use crate::calls::Callable;
use crate::patch::{Patch, describe, prototype_for, type_error};
use crate::private_fields::header;
use crate::realm::engine;
use crate::text::{TextBuilder, part};
pub(crate) use program::Captures;
use program::Program;
pub(crate) use replacement::Replacement;

const CACHED_PROGRAMS: usize = 4096;

pub(crate) struct Originals {
    constructor: JsObject,
    source: JsObject,
    /// Replaced, and kept to tell whether a script has replaced it again.
    exec: JsObject,
    /// The values and accessors of `RegExp.prototype`, for the same purpose.
    prototype_slots: Vec<JsValue>,
}

pub(crate) struct Programs {
    /// From each `RegExp` to its `Compiled`.
    programs: JsWeakMap,
    /// By `/source/flags`.
    cache: RefCell<FxHashMap<JsString, JsObject<Compiled>>>,
    last_match: RefCell<Option<(JsString, Captures)>>,
    /// `RegExp.input`, which can be assigned.
    last_input: RefCell<JsString>,
}

impl Programs {
    pub(crate) fn new(context: &mut Context) -> Self {
        Self {
            programs: JsWeakMap::new(context),
            cache: RefCell::default(),
            last_match: RefCell::default(),
            last_input: RefCell::default(),
        }
    }

    fn remember(&self, input: &JsString, found: Captures) {
        self.last_input.replace(input.clone());
        self.last_match.replace(Some((input.clone(), found)));
    }
}

#[derive(Trace, Finalize, JsData)]
struct Compiled {
    #[unsafe_ignore_trace]
    program: Rc<Program>,
    /// Boa's data for an empty pattern with the same flags.
    brand: RegExp,
}

pub(super) fn install(context: &Context) -> Originals {
    matching::install(context);
    let prototype = Patch::new(context.intrinsics().constructors().regexp().prototype(), context);
    prototype.replace("compile", recompile);
    Originals {
        constructor: prototype.exchange("constructor", NativeFunction::from_fn_ptr(construct)),
        source: prototype.wrap_with("source", |this, args, original, context| {
            let parts = this.as_object().and_then(|regexp| regexp_parts(&regexp, context));
            parts.map_or_else(|| original.run(this, args, context), |(source, _)| Ok(source.into()))
        }),
        exec: prototype.function("exec"),
        prototype_slots: header(&context.intrinsics().constructors().regexp().prototype().borrow())
            .storage
            .slots
            .clone(),
    }
}

/// `literal` is `/source/flags`, with nothing in the source escaped for the sake of the slashes.
fn compile(literal: &JsString, context: &mut Context) -> JsResult<JsObject<Compiled>> {
    let engine = engine(context);
    if let Some(compiled) = engine.regexps.cache.borrow().get(literal) {
        return Ok(compiled.clone());
    }
    let close = (1..literal.len()).rev().find(|&index| literal.code_unit_at(index) == Some(b'/'.into())).unwrap_or(1);
    let (source, flags) = (literal.slice(1, close), literal.slice(close + 1, literal.len()));
    let empty =
        engine.originals.regexp.constructor.construct(&[js_string!().into(), flags.clone().into()], None, context);
    let brand = empty.ok().and_then(|empty| empty.downcast_ref::<RegExp>().map(|brand| brand.clone()));
    let brand = brand.ok_or_else(|| invalid_flags(&flags))?;
    let compiled = JsObject::new(context.root_shape(), None, Compiled { program: Program::new(source, flags)?, brand });
    let mut cache = engine.regexps.cache.borrow_mut();
    if cache.len() >= CACHED_PROGRAMS {
        cache.clear();
    }
    cache.insert(literal.clone(), compiled.clone());
    Ok(compiled)
}

fn invalid_flags(flags: &JsString) -> boa_engine::JsError {
    let message = format!("Invalid flags supplied to RegExp constructor '{}'", flags.to_std_string_lossy());
    JsNativeError::syntax().with_message(message).into()
}

fn compile_parts(source: &JsValue, flags: &JsValue, context: &mut Context) -> JsResult<JsObject<Compiled>> {
    let mut text = |part: &JsValue| if part.is_undefined() { Ok(js_string!()) } else { part.to_string(context) };
    let (source, flags) = (text(source)?, text(flags)?);
    if flags.contains(b'/') {
        return Err(invalid_flags(&flags));
    }
    compile(&JsString::concat_array(&[js_str!("/"), source.as_str(), js_str!("/"), flags.as_str()]), context)
}

fn instantiate(compiled: JsObject<Compiled>, prototype: JsObject, context: &mut Context) -> JsResult<JsValue> {
    let brand = compiled.borrow().data().brand.clone();
    let regexp = JsObject::new(context.root_shape(), prototype, brand).upcast();
    let last_index = PropertyDescriptor::builder().value(0).writable(true).enumerable(false).configurable(false);
    regexp.insert_property(js_string!("lastIndex"), last_index);
    engine(context).regexps.programs.set(&regexp, compiled.upcast().into(), context)?;
    Ok(regexp.into())
}

/// Evaluates a literal, given as text.
pub(crate) fn literal(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let compiled = compile(&args.get_or_undefined(0).to_string(context)?, context)?;
    instantiate(compiled, context.intrinsics().constructors().regexp().prototype(), context)
}

fn program_of(regexp: &JsObject, context: &mut Context) -> JsResult<Option<Rc<Program>>> {
    if !regexp.is::<RegExp>() {
        return Ok(None);
    }
    let engine = engine(context);
    let known =
        engine.regexps.programs.get(regexp, context)?.as_object().and_then(|known| known.downcast::<Compiled>().ok());
    let compiled = match known {
        Some(compiled) => compiled,
        // Boa made this one, as for `text.match(string)`. It shows every slash with a backslash added.
        None => {
            let shown =
                engine.originals.regexp.source.call(&regexp.clone().into(), &[], context)?.to_string(context)?;
            let source = shown.map_valid_segments(|segment| segment.replace(r"\/", "/"));
            let flags =
                JsString::from(boa_engine::object::builtins::JsRegExp::from_object(regexp.clone())?.flags(context)?);
            let compiled = compile_parts(&source.into(), &flags.into(), context)?;
            engine.regexps.programs.set(regexp, compiled.clone().upcast().into(), context)?;
            compiled
        }
    };
    let program = compiled.borrow().data().program.clone();
    Ok(Some(program))
}

fn receiver(this: &JsValue, method: &str, context: &mut Context) -> JsResult<(JsObject, Rc<Program>)> {
    let regexp = this.as_object();
    let program = regexp.as_ref().map_or(Ok(None), |regexp| program_of(regexp, context))?;
    regexp.zip(program).ok_or_else(|| {
        type_error(format!("Method RegExp.prototype.{method} called on incompatible receiver {}", describe(this)))
    })
}

/// The source and flags that a constructor's arguments stand for.
fn parts_of(
    pattern: &JsValue,
    flags: &JsValue,
    is_regexp: bool,
    context: &mut Context,
) -> JsResult<(JsValue, JsValue)> {
    let Some(object) = pattern.as_object() else { return Ok((pattern.clone(), flags.clone())) };
    let (source, own_flags) = match program_of(&object, context)? {
        Some(program) => (program.source.clone().into(), program.flags.clone().into()),
        None if is_regexp && !flags.is_undefined() => (object.get(js_string!("source"), context)?, flags.clone()),
        None if is_regexp => (object.get(js_string!("source"), context)?, object.get(js_string!("flags"), context)?),
        None => (pattern.clone(), JsValue::undefined()),
    };
    Ok((source, if flags.is_undefined() { own_flags } else { flags.clone() }))
}

/// Whether `value` claims to be a regular expression, or is one and does not deny it.
pub(crate) fn is_regexp(value: &JsValue, context: &mut Context) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    let claim = object.get(JsSymbol::r#match(), context)?;
    Ok(if claim.is_undefined() { object.is::<RegExp>() } else { claim.to_boolean() })
}

fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (pattern, flags) = (args.get_or_undefined(0), args.get_or_undefined(1));
    let intrinsic = context.intrinsics().constructors().regexp().clone();
    let is_regexp = is_regexp(pattern, context)?;
    let is_plain_call = is_regexp && new_target.is_undefined() && flags.is_undefined();
    if is_plain_call
        && pattern.to_object(context)?.get(js_string!("constructor"), context)? == intrinsic.constructor().into()
    {
        return Ok(pattern.clone());
    }
    let (source, flags) = parts_of(pattern, flags, is_regexp, context)?;
    let prototype = prototype_for(new_target, intrinsic.prototype(), context)?;
    instantiate(compile_parts(&source, &flags, context)?, prototype, context)
}

fn recompile(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (regexp, _) = receiver(this, "compile", context)?;
    if args.get_or_undefined(0).as_object().is_some_and(|pattern| pattern.is::<RegExp>())
        && !args.get_or_undefined(1).is_undefined()
    {
        return Err(type_error("'flags' must be undefined"));
    }
    let (source, flags) = parts_of(args.get_or_undefined(0), args.get_or_undefined(1), false, context)?;
    let compiled = compile_parts(&source, &flags, context)?;
    if let Some(mut brand) = regexp.downcast_mut::<RegExp>() {
        *brand = compiled.borrow().data().brand.clone();
    }
    engine(context).regexps.programs.set(&regexp, compiled.upcast().into(), context)?;
    regexp.set(js_string!("lastIndex"), 0, true, context)?;
    Ok(this.clone())
}

/// The `source` and `flags` of a `RegExp`. Boa's own `JsRegExp::source` does not know the pattern.
pub fn regexp_parts(regexp: &JsObject, context: &mut Context) -> Option<(JsString, JsString)> {
    let program = program_of(regexp, context).ok()??;
    let flags: String = "dgimsuvy".chars().filter(|&flag| program.has(flag as u8)).collect();
    Some((escape_source(program.source.as_str()), flags.into()))
}

/// A pattern as it could stand between slashes.
fn escape_source(source: JsStr<'_>) -> JsString {
    if source.is_empty() {
        return js_string!("(?:)");
    }
    let mut out = TextBuilder::new();
    let (mut is_escaped, mut in_class) = (false, false);
    for (index, unit) in source.iter().enumerate() {
        let spelling = match unit {
            0x2f if !in_class => "/",
            0x0a => "n",
            0x0d => "r",
            0x2028 => "u2028",
            0x2029 => "u2029",
            _ => "",
        };
        if spelling.is_empty() {
            out.push(part(source, index..index + 1));
        } else {
            out.push_ascii(if is_escaped { "" } else { "\\" });
            out.push_ascii(spelling);
        }
        if !is_escaped && matches!(unit, 0x5b | 0x5d) {
            in_class = unit == 0x5b;
        }
        is_escaped = !is_escaped && unit == 0x5c;
    }
    out.finish()
}
