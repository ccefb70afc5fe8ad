//! Running what was typed, and wording its result or its error as Node's REPL does.

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsResult, JsValue, js_string};
use minode_engine::Origin;
use minode_host::{Exports, builtins, call_method, new_object};

pub enum Evaluated {
    Value(JsValue),
    /// The input has a top-level `await`. The promise gives `{ value }`.
    Awaiting(JsPromise),
}

/// Input that starts with a brace is an object literal if it can be one.
fn as_expression(code: &str, context: &mut Context) -> Option<String> {
    let wrapped = format!("({code}\n)");
    let fits = code.trim_start().starts_with('{') && !code.trim_end().ends_with(';');
    let is_valid = |context| {
        minode_engine::check_syntax(&wrapped, Origin::named(""), context).is_ok()
            || minode_engine::wrap_top_level_await(&wrapped).is_some()
    };
    (fits && is_valid(context)).then_some(wrapped)
}

/// Whether another line could complete the input.
pub fn is_incomplete(code: &str, context: &mut Context) -> bool {
    let is_open_object = code.trim_start().starts_with('{') && minode_engine::is_incomplete(&format!("0,{code}"));
    as_expression(code, context).is_none() && (is_open_object || minode_engine::is_incomplete(code))
}

pub fn evaluate(code: &str, name: &str, context: &mut Context) -> JsResult<Evaluated> {
    let expression = as_expression(code, context);
    let code = expression.as_deref().unwrap_or(code);
    let erased = minode_host::modules::typescript::from_input(code, name, context);
    let code = erased.as_deref().unwrap_or(code);
    let awaiting = minode_engine::wrap_top_level_await(code);
    let value = minode_engine::compile_script(awaiting.as_deref().unwrap_or(code), name, context)?.evaluate(context)?;
    Ok(value.as_promise().filter(|_| awaiting.is_some()).map_or(Evaluated::Value(value), Evaluated::Awaiting))
}

pub fn show(value: &JsValue, colour: bool, context: &mut Context) -> JsResult<String> {
    let options =
        Exports::on(&new_object(context), context).value("colors", colour).value("showProxy", true).finish()?;
    let shown = call_method(
        &builtins::binding("inspect", context)?,
        js_string!("inspect"),
        &[value.clone(), options.into()],
        context,
    )?;
    Ok(shown.to_string(context)?.to_std_string_lossy())
}

/// Words an uncaught error, which `shown` is the inspected form of.
pub fn uncaught(shown: &str) -> String {
    // A syntax error starts with its place, its line and a caret.
    if let Some((frame, error)) = shown.split_once("\n\n").filter(|(_, error)| error.starts_with("SyntaxError")) {
        let line = frame.split_once('\n').map_or("", |(_, line)| line);
        return format!("{line}\n\nUncaught {}", without_prompt_frames(error));
    }
    format!("Uncaught {}", without_prompt_frames(shown))
}

/// Leaves out the frame of the typed line itself.
fn without_prompt_frames(shown: &str) -> String {
    let mut kept = String::new();
    for line in shown.lines() {
        match line.trim_start().strip_prefix("at REPL") {
            Some(_) if line.ends_with('{') => kept.push_str(" {"),
            Some(_) => {}
            None if kept.is_empty() => kept.push_str(line),
            None => kept.extend(["\n", line]),
        }
    }
    kept
}
