//! Modules as functions, for the loader that runs jest's and vitest's suites.

use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsString, js_string};
use minode_host::{Exports, Text, new_object, string_array};
use minode_transpile::Dialect;

fn to_function(
    Text(text): Text,
    Text(name): Text,
    parameters: Vec<String>,
    options: JsObject,
    context: &mut Context,
) -> JsResult<JsObject> {
    let mut is_set = |key: JsString| options.get(key, context).map(|value| value.to_boolean());
    let dialect = Dialect {
        parameters,
        is_async: is_set(js_string!("isAsync"))?,
        is_tsc: is_set(js_string!("isTsc"))?,
        keeps_imports: is_set(js_string!("keepsImports"))?,
        assigns_fields: is_set(js_string!("assignsFields"))?,
        has_decorators: is_set(js_string!("hasDecorators"))?,
        has_metadata: is_set(js_string!("hasMetadata"))?,
    };
    let function = minode_transpile::to_function(&text, &name, &dialect).map_err(|problem| {
        JsNativeError::syntax().with_message(format!("{}\n{}", problem.message, problem.frame(&name, &text)))
    })?;
    Exports::on(&new_object(context), context)
        .value("code", JsString::from(function.code))
        .value("isModule", function.is_module)
        .finish()
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports.function("toFunction", to_function).function(
        "requestedModules",
        |Text(text), Text(name), context: &mut Context| {
            string_array(minode_transpile::requested_modules(&text, &name), context)
        },
    );
}
