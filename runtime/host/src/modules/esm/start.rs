//! When the entry module and `import()` are evaluated, and when they settle.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::module::{ModuleRequest, SyntheticModuleInitializer};
use boa_engine::object::builtins::JsFunction;
use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue, Module, NativeFunction, js_string};
use url::Url;

use super::graph::{Kind, Record, registry};
use super::{checks, fetch};
use crate::modules::{function_once, paths, settings};
use crate::uncaught::{self, Origin};
use crate::{exit, host, queue_microtask};

/// The exit code when the loop runs dry under a top-level `await`.
const UNSETTLED: i32 = 13;

/// Microtasks that pass, as measured on Node 24, between steps of an `import()`.
mod hops {
    /// From Boa's calling our `then`, which is the third microtask, to a rejection.
    pub const TO_FAIL: usize = 1;
    /// From there to evaluation, for each level of the graph that is new.
    pub const PER_LEVEL: usize = 2;
    /// From the reaction to a first evaluation to settling.
    pub const TO_SETTLE: usize = 4;
    /// The same for a module that was loaded before, and until the entry module's failure is raised.
    pub const TO_SETTLE_AGAIN: usize = 3;
}

/// The entry module.
pub(in crate::modules) enum Main {
    /// A file whose links have been dealt with.
    File(String),
    Specifier(String),
    Text(String),
}

fn once(body: impl FnOnce(&[JsValue], &mut Context) -> JsResult<()> + 'static, context: &Context) -> JsFunction {
    function_once(|args, context| body(args, context).map(|()| JsValue::undefined()), context)
}

type Next<T> = Box<dyn FnOnce(T, &mut Context) -> JsResult<()>>;

fn after_hops(count: usize, next: Next<()>, context: &mut Context) -> JsResult<()> {
    if count == 0 {
        return next((), context);
    }
    queue_microtask(once(move |_, context| after_hops(count - 1, next, context), context).into(), context);
    Ok(())
}

/// Evaluates a linked module, and calls `next` from the reaction to its end.
fn evaluate(record: Rc<Record>, next: Next<JsResult<Rc<Record>>>, context: &mut Context) -> JsResult<()> {
    let promise = record.evaluate(context)?;
    let settled = promise.clone();
    let react = once(
        move |_, context| match settled.state() {
            PromiseState::Rejected(reason) => next(Err(checks::evaluation_error(reason, context)), context),
            _ => next(Ok(record), context),
        },
        context,
    );
    promise.then(Some(react.clone()), Some(react), context).map(drop)
}

/// A module whose only export is `then`. Resolving the promise of an `import()` with it hands us that promise to settle.
struct Relay {
    module: Module,
    found: RefCell<Option<JsResult<Rc<Record>>>>,
}

/// Boa never frees a module whose namespace has been made, so relays are used again.
#[derive(Default)]
struct Relays {
    all: RefCell<Vec<Relay>>,
    /// Positions in `all`.
    idle: RefCell<Vec<usize>>,
}

/// Loads what `import()` asks for.
///
/// Boa would link and evaluate the result by itself, sooner than Node does and without our checks. So it gets a [`Relay`].
pub(super) fn dynamic_import(request: &ModuleRequest, parent: &Url, context: &mut Context) -> JsResult<Module> {
    let found = fetch::request(request, parent, context);
    let relays = host().state::<Relays>();
    let all = &mut *relays.all.borrow_mut();
    let position = relays.idle.borrow_mut().pop().unwrap_or_else(|| {
        all.push(new_relay(all.len(), context));
        all.len() - 1
    });
    all[position].found.replace(Some(found));
    Ok(all[position].module.clone())
}

fn new_relay(position: usize, context: &mut Context) -> Relay {
    let then = NativeFunction::from_copy_closure(move |_, args, context| {
        let relays = host().state::<Relays>();
        let Some(found) = relays.all.borrow()[position].found.take() else { return Ok(JsValue::undefined()) };
        relays.idle.borrow_mut().push(position);
        let [resolve, reject] = [0, 1].map(|index| args.get_or_undefined(index).clone());
        let settle = move |outcome: JsResult<Rc<Record>>, context: &mut Context| {
            let (function, value) = match outcome.and_then(|record| namespace(&record, context)) {
                Ok(namespace) => (resolve, namespace),
                Err(error) => (reject, minode_engine::error_value(error, context)?),
            };
            function.to_object(context)?.call(&JsValue::undefined(), &[value], context).map(drop)
        };
        finish_import(found, Box::new(settle), context).map(|()| JsValue::undefined())
    });
    let steps = SyntheticModuleInitializer::from_copy_closure_with_captures(
        |module, then, _| module.set_export(&js_string!("then"), then.clone().into()),
        then.to_js_function(context.realm()),
    );
    Relay { module: Module::synthetic(&[js_string!("then")], steps, None, None, context), found: RefCell::default() }
}

fn finish_import(
    found: JsResult<Rc<Record>>,
    settle: Next<JsResult<Rc<Record>>>,
    context: &mut Context,
) -> JsResult<()> {
    let (record, new_levels) = match found.and_then(|record| record.link(context).map(|levels| (record, levels))) {
        Ok(linked) => linked,
        Err(error) => return after_hops(hops::TO_FAIL, Box::new(|(), context| settle(Err(error), context)), context),
    };
    // A second import keeps the pace of a first that is under way, so that it cannot overtake it.
    let levels = new_levels.max(record.first_import.get());
    record.first_import.set(levels);
    let wait = if levels == 0 { hops::TO_SETTLE_AGAIN } else { hops::TO_SETTLE };
    let imported = record.clone();
    let evaluated: Next<_> = Box::new(move |outcome, context| {
        let finish = move |(), context: &mut Context| {
            imported.first_import.set(0);
            settle(outcome, context)
        };
        after_hops(wait, Box::new(finish), context)
    });
    after_hops(levels * hops::PER_LEVEL, Box::new(|(), context| evaluate(record, evaluated, context)), context)
}

fn namespace(record: &Record, context: &mut Context) -> JsResult<JsValue> {
    if let Kind::Builtin(builtin) = &record.kind {
        builtin.provide(None, context)?;
    }
    Ok(record.module.namespace(context).into())
}

/// Runs the `--import` modules, one after another, and then `next`.
pub(in crate::modules) fn after_imports(
    next: impl FnOnce(&mut Context) -> JsResult<()> + 'static,
    context: &mut Context,
) -> JsResult<()> {
    let mut chain: Next<()> = Box::new(|(), context| next(context));
    for loader in &settings().loaders {
        crate::library::module_hooks_client::registerLoader(loader.as_str().into(), context)?;
    }
    for specifier in settings().imports.clone().into_iter().rev() {
        chain =
            Box::new(move |(), context| run_top_level(from_working_directory(&specifier, context)?, chain, context));
    }
    chain((), context)
}

/// Runs the program's entry module.
pub(in crate::modules) fn run_main(main: Main, context: &mut Context) -> JsResult<()> {
    let start = move |context: &mut Context| {
        let record = match main {
            Main::File(path) => fetch::entry(paths::to_url(&path), context)?,
            Main::Specifier(specifier) => from_working_directory(&specifier, context)?,
            Main::Text(text) => fetch::source_module(paths::to_url("[eval1]"), text, context)?,
        };
        registry().main.replace(Some(record.url.clone()));
        run_top_level(record, Box::new(|(), _| Ok(())), context)
    };
    after_imports(start, context)
}

fn from_working_directory(specifier: &str, context: &mut Context) -> JsResult<Rc<Record>> {
    let request = ModuleRequest::from_specifier(JsString::from(specifier));
    fetch::request(&request, &paths::to_url("[import]"), context)
}

/// The module that the program is waiting for, which nothing else will report on.
#[derive(Default)]
struct Awaited(RefCell<Option<Rc<Record>>>);

/// Evaluates a module that nothing imports. Its failure is uncaught, and its never ending is reported at exit.
fn run_top_level(record: Rc<Record>, next: Next<()>, context: &mut Context) -> JsResult<()> {
    host().state::<Awaited>().0.replace(Some(record.clone()));
    exit::set_fallback_code(Some(UNSETTLED));
    // A worker that is terminated would look the same.
    if !host().options().is_worker {
        exit::at_exit(report_unsettled);
    }
    let finished: Next<JsResult<Rc<Record>>> = Box::new(|outcome, context| {
        host().state::<Awaited>().0.take();
        exit::set_fallback_code(None);
        let Err(error) = outcome.and_then(|_| next((), context)) else { return Ok(()) };
        let error = minode_engine::error_value(error, context)?;
        let raise = |(), context: &mut Context| {
            uncaught::raise_value(error, Origin::Rejection, context);
            Ok(())
        };
        after_hops(hops::TO_SETTLE_AGAIN, Box::new(raise), context)
    });
    let begin = |(), context: &mut Context| match record.link(context) {
        Ok(_) => evaluate(record, finished, context),
        Err(error) => finished(Err(error), context),
    };
    after_hops(1, Box::new(begin), context)
}

fn report_unsettled(context: &mut Context) {
    let Some(record) = host().state::<Awaited>().0.take().filter(|_| exit::code() == Some(UNSETTLED)) else { return };
    let place =
        record.graph().iter().find_map(|member| Some(format!("{}:{}", member.url, member.outline()?.top_level_await?)));
    if let Some(place) = place {
        let warning = format!("Warning: Detected unsettled top-level await at {place}\n");
        // The process is ending, so a failure to print has nowhere to go.
        let _ = (host().services().print)(2, warning.as_bytes(), context);
    }
}
