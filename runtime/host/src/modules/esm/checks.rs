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
            let frame = frame_of(importer, &import.specifier, Some(name)).unwrap_or_default();
            let stack = format!("{frame}SyntaxError: {message}\n    at {}", importer.url);
            Exports::on(&error, context).enumerable(false).value("stack", JsString::from(stack));
            return Err(JsError::from_opaque(error.into()));
        }
    }
    Ok(())
}

/// Where `importer` names `specifier`, or `name` in the same statement: its line and column, its length and that line.
fn place_of<'a>(importer: &'a Record, specifier: &str, name: Option<&str>) -> Option<(usize, usize, usize, &'a str)> {
    let Kind::Source { text, .. } = &importer.kind else { return None };
    let is_import = |&(start, _): &(usize, &str)| {
        let before = text[..start].strip_suffix(['"', '\'']).map(str::trim_end);
        text[start + specifier.len()..].starts_with(['"', '\''])
            && before.is_some_and(|before| before.ends_with("from") || before.ends_with("import"))
    };
    let (quoted, _) = text.match_indices(specifier).find(is_import)?;
    let statement = text[..quoted].rfind("import").max(text[..quoted].rfind("export")).unwrap_or(0);
    let is_word = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let named = name.and_then(|name| {
        let mut starts = text[statement..quoted].match_indices(name).map(|(offset, _)| statement + offset);
        let start = starts
            .find(|&start| !text[..start].ends_with(is_word) && !text[start + name.len()..].starts_with(is_word))?;
        Some((start, name.len()))
    });
    let (start, length) = named.unwrap_or((quoted - 1, specifier.len() + 2));
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let line = text[..start].matches('\n').count() + 1;
    Some((line, text[line_start..start].chars().count(), length, text[line_start..].lines().next()?))
}

fn frame_of(importer: &Record, specifier: &str, name: Option<&str>) -> Option<String> {
    let (line, indent, length, text) = place_of(importer, specifier, name)?;
    Some(format!("{}:{line}\n{text}\n{}{}\n", importer.url, " ".repeat(indent), "^".repeat(length)))
}

/// Adds the line of an import that could not be loaded to the error's stack, which otherwise names none of the user's.
pub(super) fn at_import(error: JsError, importer: &Record, specifier: &str, context: &mut Context) -> JsError {
    if let Some(object) = error.as_opaque().and_then(JsValue::as_object)
        && let Some(stack) = object.get(js_string!("stack"), context).ok().and_then(|stack| stack.as_string())
        && let Some((line, indent, ..)) = place_of(importer, specifier, None)
    {
        let stack = format!("{}\n    at {}:{line}:{}", stack.display_lossy(), importer.url, indent + 1);
        Exports::on(&object, context).enumerable(false).value("stack", JsString::from(stack));
    }
    error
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
