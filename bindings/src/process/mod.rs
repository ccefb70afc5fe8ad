//! The `process` object. Every js-lib file is given it, so making it compiles nothing and asks the system little.

mod about;
pub mod env;
mod flags;
mod identity;
mod listeners;
mod resources;
mod startup;
mod system;
pub(crate) mod usage;

use std::cell::OnceCell;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, js_string};
pub use flags::{FLAGS, Flag, Flags, Setting, Source};
use minode_host::modules::{self, invoke, string_array};
use minode_host::{Exports, builtins, define_lazy, errors, host, validate};
pub use startup::{Startup, flags, run_program, startup};
pub(crate) use startup::{call_library, origin};

/// The methods that js-lib defines, by file.
const LIBRARY_METHODS: &[(&str, &[&str])] = &[
    ("internal/process/warnings", &["emitWarning", "_rawDebug"]),
    ("internal/process/env-file", &["loadEnvFile"]),
    ("internal/process/extras", &["binding", "execve", "openStdin", "ref", "unref", "setSourceMapsEnabled"]),
];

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
            string_array(FLAGS.iter().filter(|flag| flag.source <= Source::Environment).map(|flag| flag.name), context)
        })
        .function("writeError", |text: JsString| {
            drop(std::io::Write::write_all(&mut std::io::stderr(), text.to_std_string_lossy().as_bytes()))
        })
        .function("refuseInWorker", |name: String, context: &mut Context| refuse_in_worker(&name, context))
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
        .part(system::methods)
        .part(identity::methods)
        .part(usage::methods)
        .part(resources::methods)
        .raw_with_length("getBuiltinModule", 1, get_builtin_module)
        .accessor("stdin", |_, _, context| standard_stream(0, context), None)
        .accessor("stdout", |_, _, context| standard_stream(1, context), None)
        .accessor("stderr", |_, _, context| standard_stream(2, context), None);
    for &(file, names) in LIBRARY_METHODS {
        for &name in names {
            properties.native(name, 0, library_function(file, name));
        }
    }
    properties.finish()?;
    let tag =
        PropertyDescriptor::builder().value(js_string!("process")).writable(true).enumerable(false).configurable(false);
    process.define_property_or_throw(JsSymbol::to_string_tag(), tag, context)?;

    define_lazy(process, js_string!("mainModule"), true, |_, _| Ok(modules::main_module()), &[], context)?;
    for name in [js_string!("finalization"), js_string!("allowedNodeEnvironmentFlags")] {
        let load = |args: &[JsValue], context: &mut Context| {
            let name = args.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
            builtins::require_export("internal/process/extras", &name, context)
        };
        define_lazy(process, name.clone(), true, load, &[name.into()], context)?;
    }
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
    let argv0 = std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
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
    let file = if host().options().is_worker { "internal/worker/stdio" } else { "internal/stdio" };
    let stream = call_library(file, ["getStdin", "getStdout", "getStderr"][fd], &[], context)?;
    Ok(streams.0[fd].get_or_init(|| stream).clone())
}

/// A function that loads a js-lib file when it is called, and forwards to its export.
fn library_function(file: &'static str, name: &'static str) -> NativeFunction {
    NativeFunction::from_copy_closure(move |_, args, context| call_library(file, name, args, context))
}

fn get_builtin_module(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let id = validate::string(args.get_or_undefined(0), "id", context)?;
    Ok(modules::builtin(&id.to_std_string_lossy(), context)?.unwrap_or_default())
}

/// Fails in a worker, which may not change what the whole process shares.
fn refuse_in_worker(operation: &str, context: &mut Context) -> JsResult<()> {
    if !host().options().is_worker {
        return Ok(());
    }
    Err(errors::type_error(
        "ERR_WORKER_UNSUPPORTED_OPERATION",
        &format!("{operation} is not supported in workers"),
        context,
    ))
}

/// Calls `process.emitWarning(message, kind, code)`.
pub fn emit_warning(message: &str, kind: &str, code: Option<&str>, context: &mut Context) -> JsResult<()> {
    let args: Vec<_> = [message, kind].into_iter().chain(code).map(|text| JsString::from(text).into()).collect();
    invoke(&host().process(context)?, js_string!("emitWarning"), &args, context).map(drop)
}
