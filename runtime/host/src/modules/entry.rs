//! Starting a program: preloads first, then a file, a URL or a piece of text.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use minode_engine::Origin;

use super::commonjs;
use super::resolve::package;
use super::{Format, esm, paths, settings, source, typescript};
use crate::errors::OrThrow;
use crate::{Exports, builtins, call_method, define_lazy, errors, host, library, native_function, string_array};

/// What a runtime runs first.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A file, found as `require` would find it.
    File(String),
    /// An ES module at a URL.
    Url(String),
    /// Source text from the command line, standard input or a `Worker`.
    Text {
        /// What it is called in stacks, such as `[eval]`.
        name: &'static str,
        /// The text, in UTF-8.
        source: Vec<u8>,
        /// `None` leaves it to the syntax.
        format: Option<Format>,
        /// Whether its value is printed at the end.
        print: bool,
    },
    /// A file or standard input, of which only the syntax is checked.
    Check {
        /// The file, unless it is standard input.
        path: Option<String>,
        /// What standard input held.
        input: Vec<u8>,
        /// `None` leaves it to the file's name and syntax.
        format: Option<Format>,
    },
    /// Only the preloads, for a caller that goes on by itself, as the REPL does.
    Nothing,
}

/// `path` as an absolute path without dots.
pub fn absolute_path(path: &str) -> String {
    paths::resolve("", path)
}

/// Runs the preloads and then `entry`. Call it from [`Runtime::run`](crate::Runtime::run).
pub fn run_entry(entry: Entry, context: &mut Context) -> JsResult<()> {
    require_preloads(context)?;
    match entry {
        Entry::File(path) => {
            let class = commonjs::module_class(context)?;
            call_method(&class, js_string!("runMain"), &[JsString::from(absolute_path(&path)).into()], context)
                .map(drop)
        }
        Entry::Url(given) => {
            let url = paths::working_directory_url().join(&given).map_or(given, String::from);
            esm::run_main(esm::Main::Specifier(url), context)
        }
        Entry::Text { name, source, format, print } => {
            run_text(name, source::text_of(source, name, context)?, format, print, context)
        }
        Entry::Check { path, input, format } => check(path, input, format, context),
        Entry::Nothing => esm::after_imports(|_| Ok(()), context),
    }
}

/// Runs the preloads and then `next`, for a program that js-lib runs.
pub fn after_preloads(next: JsObject, context: &mut Context) -> JsResult<()> {
    require_preloads(context)?;
    esm::after_imports(move |context| next.call(&JsValue::undefined(), &[], context).map(drop), context)
}

fn require_preloads(context: &mut Context) -> JsResult<()> {
    let settings = settings();
    if !settings.requires.is_empty() {
        commonjs::preload(&JsValue::undefined(), &[string_array(&settings.requires, context)], context)?;
    }
    Ok(())
}

fn run_text(
    name: &'static str,
    text: String,
    format: Option<Format>,
    print: bool,
    context: &mut Context,
) -> JsResult<()> {
    let (text, format) = match format {
        Some(format) if format.has_types() => typescript::prepare(text, name, Some(format), context)?,
        Some(_) => (text, format),
        None => (typescript::from_input(&text, name, context).unwrap_or(text), None),
    };
    // Unlike a file, a script may declare `require` or `__filename` for itself.
    let is_script = format.is_none() && minode_engine::check_syntax(&text, Origin::named(name), context).is_ok();
    if !is_script && Format::is_module(format, &text) {
        if print {
            return Err(errors::ERR_EVAL_ESM_CANNOT_PRINT.into_js(context));
        }
        install_builtin_globals(context)?;
        return esm::run_main(esm::Main::Text(text), context);
    }
    esm::after_imports(
        move |context| {
            install_script_globals(name, context)?;
            if name == "[eval]" {
                // One-liners from before there was a global `crypto` mean the module.
                let id = js_string!("crypto");
                define_lazy(&context.global_object(), id.clone(), true, load_builtin, &[id.into()], context)?;
            }
            let value = minode_engine::compile_script(&text, name, context)?.evaluate(context)?;
            if print { print_at_exit(value, context) } else { Ok(()) }
        },
        context,
    )
}

/// Prints at the end, so that a promise shows what it came to.
fn print_at_exit(value: JsValue, context: &mut Context) -> JsResult<()> {
    let print = |_: &JsValue, _: &[JsValue], value: &JsValue, context: &mut Context| {
        let console = library::console::FILE.load(context)?;
        call_method(&console, js_string!("log"), std::slice::from_ref(value), context)
    };
    let listener = native_function("print", 0, NativeFunction::from_copy_closure_with_captures(print, value), context);
    let args = [js_string!("exit").into(), listener.into()];
    call_method(&host().process(context)?, js_string!("prependListener"), &args, context).map(drop)
}

fn check(path: Option<String>, input: Vec<u8>, format: Option<Format>, context: &mut Context) -> JsResult<()> {
    let (name, text, format) = match path {
        None => ("[stdin]".to_owned(), source::text_of(input, "[stdin]", context)?, format),
        Some(path) => {
            let file = commonjs::resolve_main(&absolute_path(&path), context)?;
            let (text, format) = (source::read(&file, context)?, package::declared_format(&file).or_throw(context)?);
            (file, text, format)
        }
    };
    let (text, format) = typescript::prepare(text, &name, format, context)?;
    minode_engine::compile_whole();
    if Format::is_module(format, &text) {
        minode_engine::compile_module(&text, &name, context).map(drop)
    } else {
        minode_engine::compile_function(&text, &name, &commonjs::PARAMETERS, context).map(drop)
    }
}

/// Gives scripts that are not files `require`, `module` and the rest, and every built-in module, as globals.
pub fn install_script_globals(name: &str, context: &mut Context) -> JsResult<()> {
    install_builtin_globals(context)?;
    let module = commonjs::module_for(name, &absolute_path(name), context)?;
    let require = commonjs::make_require(&module, context)?;
    let exports = module.get(js_string!("exports"), context)?;
    Exports::on(&context.global_object(), context)
        .value("module", module)
        .value("exports", exports)
        .value("require", require)
        .value("__filename", JsString::from(name))
        .value("__dirname", js_string!("."))
        .finish()
        .map(drop)
}

/// Makes the built-in modules globals, except for the text that a worker is given.
fn install_builtin_globals(context: &mut Context) -> JsResult<()> {
    if host().options().is_worker {
        return Ok(());
    }
    let global = context.global_object();
    for name in builtins::names().into_iter().filter(|name| !name.contains('/') && !name.starts_with('_')) {
        let key = JsString::from(name.as_str());
        if !super::resolve::needs_prefix(&name) && name != "module" && !global.has_own_property(key.clone(), context)? {
            define_lazy(&global, key.clone(), false, load_builtin, &[key.into()], context)?;
        }
    }
    Ok(())
}

fn load_builtin(args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    builtins::require(&args.get_or_undefined(0).to_string(context)?.to_std_string_lossy(), context)
}
