//! The `process` object. Every js-lib file is given it, so making it compiles nothing and asks the system little.

mod about;
pub mod env;
mod flags;
mod identity;
mod listeners;
mod resources;
mod startup;
mod system;
pub(crate) mod title;
pub(crate) mod usage;

use std::cell::OnceCell;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, js_string};
pub use flags::{FLAGS, Flag, Flags, Setting, Source};
use minode_host::library::{Export, env_file, process_extras as extras, stdio, warnings, worker_stdio};
use minode_host::modules::Entry;
use minode_host::{Exports, define_lazy, errors, host, validate};
use minode_host::{modules, string_array};
pub(crate) use startup::origin;
pub use startup::{Startup, flags, startup};
pub use title::adopt_command_line;
pub(crate) use usage::uptime;

/// The methods that js-lib defines, each with its `length`.
const LIBRARY_METHODS: &[(Export, usize)] = &[
    (warnings::emitWarning, 4),
    (warnings::_rawDebug, 0),
    (env_file::loadEnvFile, 0),
    (extras::binding, 1),
    (extras::execve, 1),
    (extras::openStdin, 0),
    (extras::r#ref, 1),
    (extras::unref, 1),
    (extras::setSourceMapsEnabled, 1),
];

/// Assigning to these fails, though they can be redefined.
const READ_ONLY: [&str; 5] = ["arch", "argv0", "pid", "platform", "version"];

/// The properties that a switch sets: its name, the state that counts, and the property.
const SWITCH_PROPERTIES: [(&str, bool, &str); 5] = [
    ("--warnings", false, "noProcessWarnings"),
    ("--deprecation", false, "noDeprecation"),
    ("--throw-deprecation", true, "throwDeprecation"),
    ("--trace-deprecation", true, "traceDeprecation"),
    ("--trace-warnings", true, "traceProcessWarnings"),
];

/// `internalBinding('process')`.
pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("flag", |name: String| match startup().flags.get(&name) {
            Some(Setting::Switch(on)) => JsValue::from(*on),
            Some(Setting::Text(text)) => JsString::from(text.as_str()).into(),
            None => JsValue::undefined(),
        })
        .function("flagValues", |name: String, context: &mut Context| {
            string_array(startup().flags.values(&name), context)
        })
        .function("environmentFlags", |context: &mut Context| {
            let allowed = FLAGS.iter().filter(|flag| flag.source <= Source::Environment);
            string_array(allowed.flat_map(|flag| [flag.name, flag.short]).filter(|name| !name.is_empty()), context)
        })
        .function("afterPreloads", modules::after_preloads)
        .function("runMain", |path: String, context: &mut Context| modules::run_entry(Entry::File(path), context))
        .function("writeError", |text: JsString| {
            drop(std::io::Write::write_all(&mut std::io::stderr(), text.to_std_string_lossy().as_bytes()))
        })
        .function("refuseInWorker", |name: String, context: &mut Context| refuse_in_worker(&name, context))
        .function("glibcVersion", about::glibc_version)
        .function("execve", system::execve);
}

/// Completes `process`, on which the host has put what concerns scheduling.
pub(crate) fn install(process: &JsObject, context: &mut Context) -> JsResult<()> {
    process.set_prototype(Some(prototype(context)?));
    let mut properties = Exports::on(process, context);
    properties
        .part(about::properties)
        .part(arguments)
        .try_value("env", env::create)
        .part(title::property)
        .part(system::methods)
        .part(identity::methods)
        .part(usage::methods)
        .part(resources::methods)
        .method("getBuiltinModule", 1, get_builtin_module)
        .accessor("stdin", |_, _, context| standard_stream(0, context), None)
        .accessor("stdout", |_, _, context| standard_stream(1, context), None)
        .accessor("stderr", |_, _, context| standard_stream(2, context), None);
    for &(method, length) in LIBRARY_METHODS {
        properties.native(method.name, length, method.forwarder());
    }
    properties.value("debugPort", 9229).value("domain", JsValue::null()).finish()?;
    for name in READ_ONLY {
        process.define_property_or_throw(
            JsString::from(name),
            PropertyDescriptor::builder().writable(false),
            context,
        )?;
    }
    let tag =
        PropertyDescriptor::builder().value(js_string!("process")).writable(true).enumerable(false).configurable(false);
    process.define_property_or_throw(JsSymbol::to_string_tag(), tag, context)?;

    define_lazy(process, js_string!("mainModule"), true, |_, _| Ok(modules::main_module()), &[], context)?;
    extras::finalization.define_value(process, context)?;
    extras::allowedNodeEnvironmentFlags.define_value(process, context)?;
    minode_host::library::process_report::report.define_value(process, context)?;
    listeners::install(process, context)
}

fn prototype(context: &mut Context) -> JsResult<JsObject> {
    let emitter = crate::events::emitter_prototype(context);
    let prototype = JsObject::new(context.root_shape(), emitter, OrdinaryObject).upcast();
    let body = NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined()));
    let class = FunctionObjectBuilder::new(context.realm(), body).name("process").constructor(true).build();
    Exports::on(&class, context).enumerable(false).value("prototype", prototype.clone());
    Exports::on(&prototype, context).enumerable(false).value("constructor", class).finish()
}

fn arguments(process: &mut Exports<'_>) {
    let startup = startup();
    let argv0 = title::argv0();
    let executable = std::env::current_exe().map_or_else(|_| argv0.clone(), |path| path.to_string_lossy().into_owned());
    let argv = string_array(std::iter::once(&executable).chain(&startup.args), process.context());
    let exec_argv = string_array(&startup.exec_argv, process.context());
    process
        .value("argv", argv)
        .value("argv0", JsString::from(argv0))
        .value("execArgv", exec_argv)
        .value("execPath", JsString::from(executable));
    if let Some(code) = startup.flags.value("--eval") {
        process.value("_eval", JsString::from(code));
    }
    for (flag, state, property) in SWITCH_PROPERTIES {
        if startup.flags.get(flag) == Some(&Setting::Switch(state)) {
            process.value(property, true);
        }
    }
}

/// The three standard streams, once made.
#[derive(Default)]
struct StandardStreams([OnceCell<JsValue>; 3]);

fn standard_stream(fd: usize, context: &mut Context) -> JsResult<JsValue> {
    let streams = host().state::<StandardStreams>();
    if let Some(stream) = streams.0[fd].get() {
        return Ok(stream.clone());
    }
    let getters = match host().options().is_worker {
        true => [worker_stdio::getStdin, worker_stdio::getStdout, worker_stdio::getStderr],
        false => [stdio::getStdin, stdio::getStdout, stdio::getStderr],
    };
    let stream = getters[fd].call(&[], context)?;
    Ok(streams.0[fd].get_or_init(|| stream).clone())
}

fn get_builtin_module(id: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let id = validate::string(&id, "id", context)?;
    Ok(modules::builtin(&id.to_std_string_lossy(), context)?.unwrap_or_default())
}

/// Fails in a worker, which may not change what the whole process shares.
fn refuse_in_worker(operation: &str, context: &mut Context) -> JsResult<()> {
    if !host().options().is_worker {
        return Ok(());
    }
    Err(errors::ERR_WORKER_UNSUPPORTED_OPERATION.with([&operation]).into_js(context))
}
