//! The handlers in `Module._extensions`, and running a module's text.

use super::class::parent_of;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;

use super::load::forget_main;
use super::lookup::require_stack;
use super::{invoke_static, main_module, make_require, state, table};
use crate::errors::OrThrow;
use crate::modules::resolve::package;
use crate::modules::{Format, esm, hooks, notices, paths, settings, source, typescript};
use crate::{Exports, Text, call_method, errors, host, library, lossy, string_array, validate};

pub(in crate::modules) const PARAMETERS: [&str; 5] = ["exports", "require", "module", "__filename", "__dirname"];
const WRAPPER: [&str; 2] = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];

pub(super) fn extensions(context: &mut Context) -> JsResult<JsObject> {
    Exports::on(&JsObject::with_null_proto(), context)
        .method(".js", 2, load_script)
        .method(".json", 2, load_json)
        .method(".node", 2, load_addon)
        .finish()
}

pub(super) fn wrapper(class: &mut Exports<'_>) {
    let wrapper = string_array(WRAPPER, class.context());
    class.value("wrapper", wrapper).raw_with_length("wrap", 1, wrap);
}

fn wrap(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let wrapper = table(js_string!("wrapper"), context)?;
    let (head, tail) = (wrapper.get(0, context)?.to_string(context)?, wrapper.get(1, context)?.to_string(context)?);
    Ok(js_string!(&head, &args.get_or_undefined(0).to_string(context)?, &tail).into())
}

fn load_script(module: JsObject, filename: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let filename = lossy(&validate::string(&filename, "filename", context)?);
    load_as(&module, &filename, package::declared_format(&filename).or_throw(context)?, context)
}

fn load_json(module: JsObject, filename: JsValue, context: &mut Context) -> JsResult<JsValue> {
    load_as(&module, &lossy(&validate::string(&filename, "filename", context)?), Some(Format::Json), context)
}

/// Reads a file and gives `module` its exports. Hooks may change both the text and the format.
fn load_as(module: &JsObject, filename: &str, format: Option<Format>, context: &mut Context) -> JsResult<JsValue> {
    let (format, text) = match hooks::load_required(filename, context)? {
        Some(loaded) => (loaded.format.or(format), loaded.text),
        None => (format, None),
    };
    let text = text.map_or_else(|| source::read(filename, context), Ok)?;
    if format == Some(Format::Json) {
        module.set(js_string!("exports"), source::parse_json(&text, filename, context)?, true, context)?;
        return Ok(JsValue::undefined());
    }
    let format = format.map(|format| JsString::from(format.name()).into()).unwrap_or_default();
    call_method(
        module,
        js_string!("_compile"),
        &[JsString::from(text).into(), JsString::from(filename).into(), format],
        context,
    )
}

fn load_addon(_: JsValue, Text(filename): Text, context: &mut Context) -> JsResult<()> {
    Err(errors::ERR_NOT_IMPLEMENTED.with([&format!("Loading a native addon ({filename})")]).into_js(context))
}

/// `Module.prototype._compile(text, filename, format)`.
pub(super) fn compile_method(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let module = this.to_object(context)?;
    let text = lossy(&args.get_or_undefined(0).to_string(context)?);
    let filename = args.get_or_undefined(1).to_string(context)?.to_std_string_lossy();
    let format = args.get_or_undefined(2).as_string().and_then(|name| Format::from_name(&name.to_std_string_lossy()));
    let is_main = main_module().as_object().as_ref() == Some(&module);
    let loads_modules = is_main || !settings().never_requires_modules;
    if !loads_modules && format.and_then(Format::without_types) == Some(Format::Module) {
        let requirers = require_stack(&parent_of(this, context)?, context)?;
        return Err(refusal(&filename, &text, requirers.first()).into_js(context));
    }
    let (text, format) = typescript::prepare(text, &filename, format, context)?;
    if format == Some(Format::Module) {
        return run_as_module(&module, filename, text, context);
    }
    let function = match host().compile_module(&text, || compile(&text, &filename, context)) {
        Ok(function) => function,
        Err(error) if !minode_engine::has_module_syntax(&text) => return Err(error),
        Err(_) if format.is_none() && loads_modules && !settings().never_detects_modules => {
            return run_as_module(&module, filename, text, context);
        }
        Err(error) => {
            let advice = format!(
                "Failed to load the ES module: {filename}. Make sure to set \"type\": \"module\" in the nearest \
                 package.json file or use the .mjs extension."
            );
            return library::warnings::warnAtOnce(advice.into(), context).and(Err(error));
        }
    };
    let exports = module.read(js_string!("exports"), context)?;
    let require = make_require(&module, context)?.into();
    let directory = JsString::from(paths::dirname(&filename)).into();
    function.call(
        &exports,
        &[exports.clone(), require, this.clone(), JsString::from(filename).into(), directory],
        context,
    )
}

/// Goes through `Module.wrap` only if a program has changed it, since wrapped text has the wrong first line.
fn compile(text: &str, filename: &str, context: &mut Context) -> JsResult<JsObject> {
    let wrap = |text: &str, context: &mut Context| {
        let wrapped = invoke_static(js_string!("wrap"), &[JsString::from(text).into()], context)?;
        wrapped.to_string(context).map(|wrapped| wrapped.to_std_string_lossy())
    };
    if wrap("", context)? == WRAPPER.concat() {
        return minode_engine::compile_function(text, filename, &PARAMETERS, context);
    }
    minode_engine::compile_script(&wrap(text, context)?, filename, context)?.evaluate(context)?.to_object(context)
}

fn run_as_module(module: &JsObject, filename: String, text: String, context: &mut Context) -> JsResult<JsValue> {
    if main_module().as_object().as_ref() == Some(module) {
        forget_main(&filename, context)?;
        esm::run_main(esm::Main::File(filename), context)?;
    } else {
        let requirers = require_stack(&parent_of(&module.clone().into(), context)?, context)?;
        trace_required(&filename, requirers.first(), context)?;
        state().evaluating.borrow_mut().push(module.clone());
        let exports = esm::require(&filename, text, requirers, context);
        state().evaluating.borrow_mut().pop();
        module.set(js_string!("exports"), exports?, true, context)?;
    }
    Ok(JsValue::undefined())
}

/// For `--trace-require-module`.
fn trace_required(filename: &str, requirer: Option<&String>, context: &mut Context) -> JsResult<()> {
    let Some(mode) = &settings().traces_required_modules else { return Ok(()) };
    let requirer = requirer.map_or("", String::as_str);
    if (mode == "all" || !requirer.contains("/node_modules/")) && notices::is_first("require(esm)".to_owned()) {
        let message = format!(
            "CommonJS module {requirer} is loading ES Module {filename} using require().\nSupport for loading ES Module \
             in require() is an experimental feature and might change at any time"
        );
        notices::warn("ExperimentalWarning", None, message);
    }
    notices::emit(context)
}

/// What `require` says of an ES module under `--no-require-module`.
fn refusal(filename: &str, text: &str, requirer: Option<&String>) -> errors::Failure {
    const IMPORT: &str = "a dynamic import() which is available in all CommonJS modules";
    let name = paths::basename(filename);
    let advice = match (package::scope_of(filename).ok().flatten(), requirer) {
        (Some(package), _) if paths::extension(filename) == ".js" && !minode_engine::has_module_syntax(text) => {
            format!(
                "{name} is treated as an ES module file as it is a .js file whose nearest parent package.json contains \
             \"type\": \"module\" which declares all .js files in that package scope as ES modules.\nInstead either \
             rename {name} to end in .cjs, change the requiring code to use {}, or change \"type\": \"module\" to \
             \"type\": \"commonjs\" in {} to treat all .js files as CommonJS (using .mjs for all ES modules instead).\n",
                IMPORT.trim_start_matches("a "),
                package.path
            )
        }
        (_, Some(requirer)) if paths::extension(filename) == ".js" => {
            format!("Instead change the require of {name} in {requirer} to {IMPORT}.")
        }
        _ => format!("Instead change the require of {filename} to {IMPORT}."),
    };
    errors::ERR_REQUIRE_ESM.with([
        &filename,
        &requirer.map(|file| format!(" from {file}")).unwrap_or_default(),
        &advice,
    ])
}
