//! Turns source text into scripts, functions and modules.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use boa_engine::parser::source::ReadChar;
use boa_engine::vm::SourcePath;
use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, Module, Script};
use oxc_span::Span;

use crate::errors::syntax_error;
use crate::helpers::{check_depth, untouched_scope};
use crate::patch::{callable, own_property};
use crate::private_fields::methods::{Access, methods};
use crate::private_fields::stubs::within_scope;
use crate::rewrite::{Global, Layout, Options, Rewritten, Surroundings, rewrite};
use crate::source::{self, Goal, Origin, Source, SyntaxProblem, registry};
use crate::{compiled, later_globals};

thread_local! {
    static MARK_POSITIONS: Cell<bool> = const { Cell::new(false) };
    static COUNT_STEPS: Cell<bool> = const { Cell::new(false) };
    static COMPILE_WHOLE: Cell<bool> = const { Cell::new(false) };
    static INTERRUPT: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Makes user code compiled from now on, on this thread, add to [`crate::steps`]: at each entry to a function, at each
/// turn of a loop, and when it goes on after an `await` or a `yield`.
pub fn count_steps() {
    COUNT_STEPS.set(true);
}

/// Makes user code compiled from now on, on this thread, report exact positions to [`crate::user_position`] at calls
/// whose result is passed straight on. It costs a few instructions at each.
pub fn mark_positions() {
    MARK_POSITIONS.set(true);
}

/// Makes packages that are compiled from now on, on this thread, report every syntax error at once, as user code does.
pub fn compile_whole() {
    COMPILE_WHOLE.set(true);
}

/// While a flag is set for this thread, user code is compiled with a check in each loop, which raises
/// [`crate::termination`] for as long as the flag is true.
pub fn set_interrupt_flag(flag: Option<Arc<AtomicBool>>) {
    INTERRUPT.set(flag);
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPT.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)))
}

/// Compiles a classic script in the current realm, where it declares its top-level `let`, `const` and `class`.
pub fn compile_script(source: &str, name: &str, context: &mut Context) -> JsResult<Script> {
    compile_script_at(source, Origin::named(name), context)
}

/// [`compile_script`] for text that starts somewhere inside a file.
pub fn compile_script_at(source: &str, origin: Origin<'_>, context: &mut Context) -> JsResult<Script> {
    compile(source, origin, Goal::Script, context)
}

/// Compiles `body` as a function of `parameters`, as for a CommonJS file. It may start with a shebang.
pub fn compile_function(body: &str, name: &str, parameters: &[&str], context: &mut Context) -> JsResult<JsObject> {
    compile_function_at(body, Origin::named(name), parameters, context)
}

/// [`compile_function`] for text that starts somewhere inside a file.
pub fn compile_function_at(
    body: &str,
    origin: Origin<'_>,
    parameters: &[&str],
    context: &mut Context,
) -> JsResult<JsObject> {
    callable(&compile(body, origin, Goal::FunctionBody(parameters), context)?.evaluate(context)?)
}

/// Compiles an ES module in the current realm.
pub fn compile_module(source: &str, name: &str, context: &mut Context) -> JsResult<Module> {
    compile_module_at(source, Origin::named(name), context)
}

/// [`compile_module`] for text that starts somewhere inside a file.
pub fn compile_module_at(source: &str, origin: Origin<'_>, context: &mut Context) -> JsResult<Module> {
    let source = prepare(source, origin, Goal::Module, context)?.source;
    let path = registry::path_for(&source);
    let module = Module::parse(for_boa(&source.with_stubs(), &path), None, context);
    let module = module.map_err(|error| reword(error, &source, context))?;
    registry::add(path, source, None);
    Ok(module)
}

/// Reports the syntax error of a classic script, if it has one, without declaring anything.
pub fn check_syntax(source: &str, origin: Origin<'_>, context: &mut Context) -> JsResult<()> {
    let source = prepare(source, origin, Goal::Script, context)?.source;
    let mut parser = boa_engine::parser::Parser::new(boa_engine::Source::from_bytes(source.generated()));
    let parsed = parser.parse_script(&boa_engine::ast::scope::Scope::new_global(), context.interner_mut());
    parsed.map(drop).map_err(|error| reword(error.into(), &source, context))
}

/// Evaluates the text of one function, as the `Function` constructor has put it together.
pub(crate) fn evaluate_function_text(text: &str, context: &mut Context) -> JsResult<JsValue> {
    compile(text, Origin::named(source::ANONYMOUS), Goal::FunctionText, context)?.evaluate(context)
}

/// Compiles the function declaration at `span` in `whole`. Returns a function that makes it, given the tables around
/// it.
pub(crate) fn compile_deferred(
    whole: &Source,
    span: Span,
    layout: &Rc<Layout>,
    context: &mut Context,
) -> JsResult<JsObject> {
    let (text, goal) = (span.source_text(whole.original()), Goal::Deferred { strict: layout.is_strict });
    let rewritten = prepare_in(text, whole.origin_at(span.start), goal, Some(layout), context)?;
    callable(&to_script(rewritten, context)?.evaluate(context)?)
}

/// The text to give `eval`, or `None` to leave it as it is.
///
/// Only Boa knows whether `super` or `new.target` is allowed where the call stands, so such errors are left to it.
pub(crate) fn rewrite_for_eval(text: &str, strict: bool, renamed: &str) -> JsResult<Option<Rc<Source>>> {
    let origin = Origin::named(source::ANONYMOUS);
    let surroundings = Surroundings { globals: &|_| Global::Permanent, layout: None, renamed };
    match rewrite(text, origin, Goal::Eval { strict }, options(origin), &surroundings) {
        Ok(Rewritten { source, awaited_globals, .. }) => {
            later_globals::expect(awaited_globals);
            let source = Rc::new(source);
            registry::add_eval(&source);
            Ok(Some(source))
        }
        Err(problem) if ["super", "new.target"].iter().any(|word| problem.message.contains(word)) => Ok(None),
        Err(problem) => Err(JsNativeError::syntax().with_message(problem.message).into()),
    }
}

fn options(origin: Origin<'_>) -> Options {
    let is_user_code = origin.is_user_code();
    let is_package = origin.name.contains("/node_modules/");
    Options {
        is_user_code,
        allows_stubs: !is_user_code || (is_package && !COMPILE_WHOLE.get()),
        mark_positions: is_user_code && MARK_POSITIONS.get(),
        probe: is_user_code && crate::probes::are_set() && !is_package,
        count_steps: is_user_code && COUNT_STEPS.get(),
        poll_in_loops: is_user_code && INTERRUPT.with_borrow(Option::is_some),
    }
}

fn global(name: &str, context: &Context) -> Global {
    let name = JsString::from(name);
    if context.realm().scope().has_binding(&name) {
        return Global::Permanent;
    }
    match own_property(&context.global_object(), &name.into()) {
        None => Global::Missing,
        Some(property) if property.configurable() == Some(false) => Global::Permanent,
        Some(property) if property.value().is_none_or(JsValue::is_object) => Global::Object,
        Some(_) => Global::Primitive,
    }
}

fn prepare(text: &str, origin: Origin<'_>, goal: Goal<'_>, context: &mut Context) -> JsResult<Rewritten> {
    prepare_in(text, origin, goal, None, context)
}

/// Runs the source pass. `layout` is that of the scope that the text was cut from, if it was.
fn prepare_in(
    text: &str,
    origin: Origin<'_>,
    goal: Goal<'_>,
    layout: Option<&Rc<Layout>>,
    context: &mut Context,
) -> JsResult<Rewritten> {
    let options = layout.map_or_else(|| options(origin), |layout| layout.options);
    let surroundings = Surroundings { globals: &|name| global(name, context), layout: layout.cloned(), renamed: "" };
    let outcome = rewrite(text, origin, goal, options, &surroundings);
    let mut rewritten = outcome.map_err(|problem| syntax_error(&problem, &Source::unedited(text, origin), context))?;
    later_globals::expect(std::mem::take(&mut rewritten.awaited_globals));
    Ok(rewritten)
}

fn compile(text: &str, origin: Origin<'_>, goal: Goal<'_>, context: &mut Context) -> JsResult<Script> {
    // The top level of a script makes no check of its own.
    if matches!(goal, Goal::Script) {
        check_depth(context)?;
    }
    to_script(prepare(text, origin, goal, context)?, context)
}

fn to_script(Rewritten { source, declared_globals, .. }: Rewritten, context: &mut Context) -> JsResult<Script> {
    crate::notice_collection();
    refuse_fixed_globals(&declared_globals, &source, context)?;
    let path = registry::path_for(&source);
    let build = |context: &mut Context| {
        let script = Script::parse(for_boa(&source.with_stubs(), &path), None, context)?;
        script.codeblock(context).map(|_| script)
    };
    // A `const Promise` in the REPL must not take the place of the library's.
    let is_library = !source.is_user_code && source.wrapper.is_some();
    let script = if is_library { within_scope(untouched_scope(), context, build) } else { build(context) };
    let script = script.map_err(|error| reword(error, &source, context))?;
    compiled::adopt(&script.codeblock(context)?, source.is_user_code, context);
    // Every function of the script shares this one allocation, so it tells when the last of them is gone.
    if let SourcePath::Path(shared) = script.codeblock(context)?.path() {
        registry::add(path, source, Some(Rc::downgrade(shared)));
    }
    later_globals::announce(declared_globals.into_iter().map(|(name, _)| name).collect(), context)?;
    Ok(script)
}

/// Boa declares a script's names while it parses, so its own refusal would leave them hiding the globals for good.
fn refuse_fixed_globals(declared: &[(Box<str>, Span)], source: &Source, context: &mut Context) -> JsResult<()> {
    for (name, span) in declared {
        let (global, key) = (context.global_object(), JsString::from(&**name).into());
        let property = (methods(&global).get_own)(&global, &key, &mut Access::new(context))?;
        if property.is_some_and(|property| property.configurable() == Some(false)) {
            let problem = SyntaxProblem::new(&format!("Identifier '{name}' has already been declared"), *span);
            return Err(syntax_error(&problem, source, context));
        }
    }
    Ok(())
}

fn for_boa<'a>(text: &'a str, path: &'a str) -> boa_engine::Source<'a, impl ReadChar> {
    boa_engine::Source::from_bytes(text).with_path(Path::new(path))
}

/// Gives an error that only Boa's parser finds the same form as the others.
fn reword(error: JsError, source: &Source, context: &mut Context) -> JsError {
    let Some(native) = error.as_native().filter(|native| native.is_syntax()) else { return error };
    let globals = context.realm().scope().clone();
    let problem = SyntaxProblem::from_engine(native.message(), source, &|name| globals.has_binding(&name.into()));
    syntax_error(&problem, source, context)
}
