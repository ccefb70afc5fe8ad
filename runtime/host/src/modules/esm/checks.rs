//! Node's errors for names that an ES module gets wrong.

use boa_engine::{Context, JsError, JsResult, JsString, JsValue, js_string};

use super::graph::{Kind, Record};
use crate::Exports;
use crate::modules::commonjs::PARAMETERS;

/// Stands for all of a module's names.
const EVERYTHING: &str = "*";

/// Fails if `importer` asks a module for a name that it does not export.
///
/// It runs before Boa links, whose own check words the error otherwise, and panics in a cycle.
pub(super) fn imported_names(importer: &Record, context: &mut Context) -> JsResult<()> {
    for import in importer.outline().into_iter().flat_map(|outline| &outline.imports) {
        let Some(target) = importer.imported(&import.specifier) else { continue };
        let name = Some(import.name.as_str()).filter(|name| *name != EVERYTHING);
        if let Kind::Builtin(builtin) = &target.kind {
            builtin.provide(name, context)?;
        }
        if let Some(name) = name
            && !target.module.namespace(context).has_property(JsString::from(name), context)?
        {
            let class = context.intrinsics().constructors().syntax_error().constructor();
            let message = missing_export(&target, &import.specifier, name);
            let error = minode_engine::new_error(&class, &message, context);
            let stack = format!("SyntaxError: {message}\n    at {}", importer.url);
            Exports::on(&error, context).enumerable(false).value("stack", JsString::from(stack));
            return Err(JsError::from_opaque(error.into()));
        }
    }
    Ok(())
}

fn missing_export(target: &Record, specifier: &str, name: &str) -> String {
    if !matches!(target.kind, Kind::CommonJs { .. }) {
        return format!("The requested module '{specifier}' does not provide an export named '{name}'");
    }
    format!(
        "Named export '{name}' not found. The requested module '{specifier}' is a CommonJS module, which may not \
         support all module.exports as named exports.\n\
         CommonJS modules can always be imported via the default export, for example using:\n\n\
         import pkg from '{specifier}';\nconst {{ {name} }} = pkg;\n"
    )
}

/// What a module threw, explained if it used one of CommonJS's variables.
pub(super) fn evaluation_error(thrown: JsValue, context: &mut Context) -> JsError {
    let reference_error = context.intrinsics().constructors().reference_error().prototype();
    if let Some(error) = thrown.as_object().filter(|error| error.prototype() == Some(reference_error))
        && let Some(message) = error.get(js_string!("message"), context).ok().and_then(|message| message.as_string())
        && let Some(name) = PARAMETERS.iter().find(|name| message == format!("{name} is not defined").as_str())
    {
        let advice = if *name == "require" { ", you can use import instead" } else { "" };
        let message = format!("{name} is not defined in ES module scope{advice}");
        Exports::on(&error, context).enumerable(false).value("message", JsString::from(message));
        minode_engine::set_stack_name(&error, "ReferenceError", context);
    }
    JsError::from_opaque(thrown)
}
