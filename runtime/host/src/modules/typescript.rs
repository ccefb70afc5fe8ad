//! Turning TypeScript into the JavaScript that runs.

use boa_engine::{Context, JsError, JsResult, JsString, js_string};
use minode_transpile::{Imports, Problem};

use super::{Format, notices, settings, source_maps};
use crate::{Exports, errors, host};

/// What becomes of types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Types {
    /// Nothing: TypeScript does not run.
    Refused,
    /// They are blanked out, and syntax that needs new code is refused.
    #[default]
    Stripped,
    /// Enums, namespaces and parameter properties are compiled too.
    Transformed,
    /// The same, and imports that are never used as values go, as they do under `tsc`.
    Compiled,
}

/// The JavaScript for `text`. Code that has moved ends in a source map if `wants_map`.
pub fn to_javascript(text: &str, name: &str, types: Types, wants_map: bool, context: &mut Context) -> JsResult<String> {
    let imports = if types == Types::Compiled { Imports::DropUnused } else { Imports::DropMarked };
    let result = match types {
        Types::Refused | Types::Stripped => minode_transpile::strip(text),
        Types::Transformed | Types::Compiled => minode_transpile::transform(text, name, imports).map(|done| {
            if wants_map { format!("{}\n\n//# sourceMappingURL={}", done.code, done.map_url) } else { done.code }
        }),
    };
    result.map_err(|problem| syntax_error(&problem, name, text, context))
}

/// The text and format to compile for a module, whose source map is noted on the way.
pub(super) fn prepare(
    text: String,
    name: &str,
    format: Option<Format>,
    context: &mut Context,
) -> JsResult<(String, Option<Format>)> {
    let Some(format) = format.filter(|format| format.has_types()) else {
        source_maps::note(name, &text);
        return Ok((text, format));
    };
    if name.contains("/node_modules/") {
        return Err(errors::ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING.with([&name]).into_js(context));
    }
    let types = settings().types;
    if types == Types::Transformed {
        notices::experimental("Transform Types", context)?;
    }
    // Loading its own compiler takes Node tens of milliseconds.
    host().note_slow_step();
    let code = to_javascript(&text, name, types, true, context)?;
    source_maps::note(name, &code);
    Ok((code, format.without_types()))
}

/// For code that was typed or passed as text: its JavaScript, if it is no JavaScript already and is valid TypeScript.
pub fn from_input(text: &str, name: &str, context: &mut Context) -> Option<String> {
    let types = settings().types;
    let is_javascript = minode_engine::check_syntax(text, minode_engine::Origin::named(name), context).is_ok();
    if is_javascript || minode_engine::is_module_text(text) || types == Types::Refused {
        return None;
    }
    let code = to_javascript(text, name, types, true, context).ok().filter(|code| code != text)?;
    source_maps::note(name, &code);
    Some(code)
}

fn syntax_error(problem: &Problem, name: &str, text: &str, context: &mut Context) -> JsError {
    let code = match problem.is_unsupported {
        true => errors::ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX,
        false => errors::ERR_INVALID_TYPESCRIPT_SYNTAX,
    };
    let error = code.with([&problem.message]).to_object(context);
    // An entry file is compiled with no script running, and a stack without frames is not printed as one.
    if let Some(stack) = error.get(js_string!("stack"), context).ok().and_then(|stack| stack.as_string())
        && !stack.to_std_string_lossy().contains("\n    at ")
    {
        let stack = JsString::from(format!("{}\n    at {name}", stack.display_lossy()));
        Exports::on(&error, context).enumerable(false).value("stack", stack);
    }
    with_frame(JsError::from_opaque(error.into()), &problem.frame(name, text), context)
}

/// Puts the place of a fault in the source above an error's stack, where Node shows it.
pub(super) fn with_frame(error: JsError, frame: &str, context: &mut Context) -> JsError {
    if let Some(object) = error.as_opaque().and_then(|value| value.as_object())
        && let Some(stack) = object.get(js_string!("stack"), context).ok().and_then(|stack| stack.as_string())
    {
        let stack = JsString::from(format!("{frame}\n{}", stack.display_lossy()));
        Exports::on(&object, context).enumerable(false).value("stack", stack);
    }
    error
}
