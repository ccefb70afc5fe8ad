//! The handlers in `Module._extensions`, and running a module's text.

use super::class::parent_of;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;

use super::load::forget_main;
use super::{invoke_static, main_module, make_require, state, table, text_property};
use crate::errors::OrThrow;
use crate::modules::resolve::package;
use crate::modules::{Format, esm, paths, source};
use crate::{Exports, call_method, errors, host, string_array, validate};

pub(in crate::modules) const PARAMETERS: [&str; 5] = ["exports", "require", "module", "__filename", "__dirname"];
const WRAPPER: [&str; 2] = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];

pub(super) fn extensions(context: &mut Context) -> JsResult<JsObject> {
    Exports::on(&JsObject::with_null_proto(), context)
        .raw_with_length(".js", 2, load_script)
        .raw_with_length(".json", 2, load_json)
        .raw_with_length(".node", 2, load_addon)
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

fn filename_argument(args: &[JsValue], context: &mut Context) -> JsResult<String> {
    Ok(validate::string(args.get_or_undefined(1), "filename", context)?.to_std_string_lossy())
}

fn load_script(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let filename = filename_argument(args, context)?;
    let text = JsString::from(source::read(&filename, context)?);
    let format = match package::declared_format(&filename).or_throw(context)? {
        Some(Format::CommonJs) => js_string!("commonjs").into(),
        Some(Format::Module) => js_string!("module").into(),
        None => JsValue::undefined(),
    };
    call_method(&args[0].to_object(context)?, js_string!("_compile"), &[text.into(), args[1].clone(), format], context)
}

fn load_json(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let filename = filename_argument(args, context)?;
    let value = source::parse_json(&source::read(&filename, context)?, &filename, context)?;
    args[0].to_object(context)?.set(js_string!("exports"), value, true, context)?;
    Ok(JsValue::undefined())
}

fn load_addon(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let filename = filename_argument(args, context)?;
    Err(errors::ERR_NOT_IMPLEMENTED.with([&format!("Loading a native addon ({filename})")]).into_js(context))
}

/// `Module.prototype._compile(text, filename, format)`.
pub(super) fn compile_method(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let module = this.to_object(context)?;
    let text = args.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    let filename = args.get_or_undefined(1).to_string(context)?.to_std_string_lossy();
    let format = args.get_or_undefined(2).as_string().and_then(|name| Format::from_name(&name.to_std_string_lossy()));
    if format == Some(Format::Module) {
        return run_as_module(&module, filename, text, context);
    }
    let function = match host().compile_module(|| compile(&text, &filename, context)) {
        Ok(function) => function,
        // Not refused earlier, because tools compile such files and pass the result on under the same name.
        Err(_) if matches!(paths::extension(&filename), ".ts" | ".mts" | ".cts") => {
            return Err(errors::ERR_NOT_IMPLEMENTED
                .with([&format!("Running TypeScript ({filename})")])
                .into_js(context));
        }
        Err(error) if !minode_engine::has_module_syntax(&text) => return Err(error),
        Err(_) if format.is_none() => return run_as_module(&module, filename, text, context),
        Err(error) => {
            let advice = format!(
                "Failed to load the ES module: {filename}. Make sure to set \"type\": \"module\" in the nearest \
                 package.json file or use the .mjs extension."
            );
            return host().warn(&advice, "Warning", context).and(Err(error));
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
        let requirer = text_property(&parent_of(&module.clone().into(), context)?, js_string!("filename"), context)?;
        state().evaluating.borrow_mut().push(module.clone());
        let exports = esm::require(&filename, text, requirer.as_deref(), context);
        state().evaluating.borrow_mut().pop();
        module.set(js_string!("exports"), exports?, true, context)?;
    }
    Ok(JsValue::undefined())
}
