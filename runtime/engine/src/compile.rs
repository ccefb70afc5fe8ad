//! Turns source text into scripts, functions and modules.

use std::path::Path;

use boa_engine::{Context, JsNativeError, JsObject, JsResult, Module, Script, Source};

/// Compiles a classic script in the current realm.
pub fn compile_script(source: &str, name: &str, context: &mut Context) -> JsResult<Script> {
    Script::parse(Source::from_bytes(source).with_path(Path::new(name)), None, context)
}

/// Compiles `body` as a function of `parameters`, as for a CommonJS file. It may start with a shebang.
pub fn compile_function(body: &str, name: &str, parameters: &[&str], context: &mut Context) -> JsResult<JsObject> {
    let comment = if body.starts_with("#!") { "//" } else { "" };
    let source = format!("(function({}){{{comment}{body}\n}})", parameters.join(","));
    let function = compile_script(&source, name, context)?.evaluate(context)?;
    function.as_callable().ok_or_else(|| JsNativeError::syntax().with_message("Unexpected token '}'").into())
}

/// Compiles an ES module in the current realm.
pub fn compile_module(source: &str, name: &str, context: &mut Context) -> JsResult<Module> {
    Module::parse(Source::from_bytes(source).with_path(Path::new(name)), None, context)
}
