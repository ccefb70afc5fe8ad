//! When the entry module and `import()` are evaluated, and when they settle.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::module::SyntheticModuleInitializer;
use boa_engine::object::builtins::{JsFunction, JsPromise};
use boa_engine::{Context, JsArgs, JsResult, JsValue, Module, NativeFunction, js_string};
use minode_engine::ImportRequest;
use url::Url;

use super::graph::{Kind, Record, registry};
use super::{checks, fetch};
use crate::modules::{function_once, paths, settings};
use crate::uncaught::{self, Origin};
use crate::{errors, exit, host, library, queue_microtask, string_array};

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
            PromiseState::Rejected(reason) => next(Err(checks::evaluation_error(reason, &record, context)), context),
            _ => next(Ok(record), context),
        },
        context,
    );
    promise.then(Some(react.clone()), Some(react), context).map(drop)
}

/// A module whose only export is `then`. Resolving the promise of an `import()` with it hands us that promise to settle.
struct Relay {
    module: Module,
    answer: RefCell<Option<Answer>>,
}

enum Answer {
    Found(JsResult<Rc<Record>>),
    /// The promise that a delegate gave.
    Delegated(JsValue),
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
pub(super) fn dynamic_import(request: &ImportRequest, parent: &Url, context: &mut Context) -> Module {
    relay(Answer::Found(fetch::dynamic_request(request, parent, context)), context)
}

/// Makes an `import()` follow `promise`.
pub(super) fn delegated_import(promise: JsValue, context: &mut Context) -> Module {
    relay(Answer::Delegated(promise), context)
}

/// The loader's own `import()`, for a delegate. The whole graph has been read when it returns.
pub fn import(request: &ImportRequest, parent: &Url, context: &mut Context) -> JsResult<JsPromise> {
    let (promise, settlers) = JsPromise::new_pending(context);
    let found = fetch::dynamic_request(request, parent, context);
    finish_import(found, settlers.resolve.clone().into(), settlers.reject.clone().into(), context)?;
    Ok(promise)
}

fn relay(answer: Answer, context: &mut Context) -> Module {
    let relays = host().state::<Relays>();
    let all = &mut *relays.all.borrow_mut();
    let position = relays.idle.borrow_mut().pop().unwrap_or_else(|| {
        all.push(new_relay(all.len(), context));
        all.len() - 1
    });
    all[position].answer.replace(Some(answer));
    all[position].module.clone()
}

fn new_relay(position: usize, context: &mut Context) -> Relay {
    let then = NativeFunction::from_copy_closure(move |_, args, context| {
        let relays = host().state::<Relays>();
        let Some(answer) = relays.all.borrow()[position].answer.take() else { return Ok(JsValue::undefined()) };
        relays.idle.borrow_mut().push(position);
        let [resolve, reject] = [0, 1].map(|index| args.get_or_undefined(index).clone());
        match answer {
            Answer::Found(found) => finish_import(found, resolve, reject, context).map(|()| JsValue::undefined()),
            Answer::Delegated(promise) => resolve.to_object(context)?.call(&JsValue::undefined(), &[promise], context),
        }
    });
    let steps = SyntheticModuleInitializer::from_copy_closure_with_captures(
        |module, then, _| module.set_export(&js_string!("then"), then.clone().into()),
        then.to_js_function(context.realm()),
    );
    Relay { module: Module::synthetic(&[js_string!("then")], steps, None, None, context), answer: RefCell::default() }
}

fn finish_import(
    found: JsResult<Rc<Record>>,
    resolve: JsValue,
    reject: JsValue,
    context: &mut Context,
) -> JsResult<()> {
    let settle = move |outcome: JsResult<Rc<Record>>, context: &mut Context| {
        let (function, value) = match outcome.and_then(|record| imported_value(&record, context)) {
            Ok(value) => (resolve, value),
            Err(error) => (reject, minode_engine::error_value(error, context)?),
        };
        function.to_object(context)?.call(&JsValue::undefined(), &[value], context).map(drop)
    };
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

fn imported_value(record: &Record, context: &mut Context) -> JsResult<JsValue> {
    match &record.kind {
        Kind::Builtin(builtin) => builtin.provide(None, context)?,
        Kind::SourcePhase => return record.module.get_value(js_string!("default"), context),
        _ => {}
    }
    Ok(record.module.namespace(context).into())
}

#[derive(Default)]
struct HasPreloaded(Cell<bool>);

/// Runs the `--import` modules, one after another, and then `next`.
pub(in crate::modules) fn after_imports(
    next: impl FnOnce(&mut Context) -> JsResult<()> + 'static,
    context: &mut Context,
) -> JsResult<()> {
    // A program may call `Module.runMain` itself.
    if host().state::<HasPreloaded>().0.replace(true) {
        return next(context);
    }
    let mut chain: Next<()> = Box::new(|(), context| next(context));
    if !settings().loaders.is_empty() {
        library::module_hooks_client::registerLoaders(string_array(&settings().loaders, context), context)?;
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
            Main::File(_) if settings().has_input_type => {
                return Err(errors::ERR_INPUT_TYPE_NOT_ALLOWED.into_js(context));
            }
            Main::File(path) => fetch::request(&plain(paths::to_url(&path).as_str()), None, context)?,
            Main::Specifier(specifier) => from_working_directory(&specifier, context)?,
            Main::Text(text) => fetch::source_module(paths::to_url("[eval1]"), text, context)?,
        };
        registry().main.replace(Some(record.url.clone()));
        run_top_level(record, Box::new(|(), _| Ok(())), context)
    };
    after_imports(start, context)
}

fn plain(specifier: &str) -> ImportRequest {
    ImportRequest { specifier: specifier.to_owned(), ..ImportRequest::default() }
}

fn from_working_directory(specifier: &str, context: &mut Context) -> JsResult<Rc<Record>> {
    fetch::request(&plain(specifier), Some(&paths::working_directory_url()), context)
}

/// The module that the program is waiting for, which nothing else will report on.
#[derive(Default)]
struct Awaited(RefCell<Option<Rc<Record>>>);

/// Evaluates a module that nothing imports. Its failure is uncaught, and its never ending is reported at exit.
fn run_top_level(record: Rc<Record>, next: Next<()>, context: &mut Context) -> JsResult<()> {
    host().state::<Awaited>().0.replace(Some(record.clone()));
    exit::set_fallback_code(Some(UNSETTLED));
    // A worker that is terminated would look the same.
    if !host().options().is_worker && !settings().is_quiet {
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
    let stalls = minode_engine::stalled_modules(context);
    let frame_of = |member: Rc<Record>| {
        let (url, start) = stalls.iter().find(|(name, _)| **name == *member.url.as_str())?;
        checks::await_frame(&member, *start, url)
    };
    for frame in record.graph().into_iter().filter_map(frame_of) {
        let warning = format!("Warning: Detected unsettled top-level await at {frame}\n\n\n");
        // The process is ending, so a failure to print has nowhere to go.
        let _ = (host().services().print)(2, warning.as_bytes(), context);
    }
}
