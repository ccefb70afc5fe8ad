//! Node's errors for names that an ES module gets wrong.

use std::ops::Range;

use boa_engine::{Context, JsError, JsResult, JsString, JsValue, js_string};
use minode_engine::{ImportRequest, ImportStatement, ImportedName};

use super::graph::{Kind, Record};
use crate::Exports;
use crate::modules::commonjs::PARAMETERS;
use crate::modules::resolve::package;
use crate::modules::{Format, paths};

/// Stands for all of a module's names.
const EVERYTHING: &str = "*";

/// Fails if `importer` asks a module for a name that it does not export.
///
/// It runs before Boa links, whose own check words the error otherwise, and panics in a cycle.
pub(super) fn imported_names(importer: &Record, context: &mut Context) -> JsResult<()> {
    let Kind::Source { outline, text, .. } = &importer.kind else { return Ok(()) };
    for statement in &outline.imports {
        let Some(target) = importer.imported(&statement.request) else { continue };
        for import in &statement.names {
            let name = Some(import.name.as_str()).filter(|name| *name != EVERYTHING);
            if let Kind::Builtin(builtin) = &target.kind {
                builtin.provide(name, context)?;
            }
            if let Some(name) = name
                && !target.module.namespace(context).has_property(JsString::from(name), context)?
            {
                let class = context.intrinsics().constructors().syntax_error().constructor();
                let message = missing_export(&target, statement, import, text);
                let error = minode_engine::new_error(&class, &message, context);
                let frame = Place::new(text, import.place.clone()).frame(importer.url.as_str());
                let stack = format!("{frame}SyntaxError: {message}\n    at {}", importer.url);
                Exports::on(&error, context).enumerable(false).value("stack", JsString::from(stack));
                return Err(JsError::from_opaque(error.into()));
            }
        }
    }
    Ok(())
}

/// A stretch of one line of a module.
struct Place<'a> {
    /// Counted from 1.
    line: usize,
    indent: usize,
    width: usize,
    line_text: &'a str,
}

impl<'a> Place<'a> {
    fn new(text: &'a str, bytes: Range<usize>) -> Self {
        let line_start = text[..bytes.start].rfind('\n').map_or(0, |end| end + 1);
        Self {
            line: text[..bytes.start].matches('\n').count() + 1,
            indent: text[line_start..bytes.start].chars().count(),
            width: text[bytes].chars().count(),
            line_text: text[line_start..].lines().next().unwrap_or_default(),
        }
    }

    fn frame(&self, file: &str) -> String {
        format!("{file}:{}\n{}\n{}{}\n", self.line, self.line_text, " ".repeat(self.indent), "^".repeat(self.width))
    }
}

/// The line of the `await` at `start` in a module, under the name `file`.
pub(super) fn await_frame(record: &Record, start: usize, file: &str) -> Option<String> {
    let Kind::Source { text, .. } = &record.kind else { return None };
    text.get(start..start + 1).map(|_| Place::new(text, start..start + 1).frame(file))
}

/// Adds the line of an import that could not be loaded to the error's stack, which otherwise names none of the user's.
pub(super) fn at_import(error: JsError, importer: &Record, request: &ImportRequest, context: &mut Context) -> JsError {
    if let Some(object) = error.as_opaque().and_then(JsValue::as_object)
        && let Some(stack) = object.get(js_string!("stack"), context).ok().and_then(|stack| stack.as_string())
        && let Kind::Source { outline, text, fill_meta: None } = &importer.kind
        && let Some(statement) = outline.imports.iter().find(|statement| statement.request == *request)
    {
        let Place { line, indent, .. } = Place::new(text, statement.place.clone());
        let stack = format!("{}\n    at {}:{line}:{}", stack.display_lossy(), importer.url, indent + 1);
        Exports::on(&object, context).enumerable(false).value("stack", JsString::from(stack));
    }
    error
}

fn missing_export(target: &Record, statement: &ImportStatement, import: &ImportedName, text: &str) -> String {
    let (specifier, name) = (&statement.request.specifier, &import.name);
    if !matches!(target.kind, Kind::CommonJs { .. }) {
        return format!("The requested module '{specifier}' does not provide an export named '{name}'");
    }
    // The advice repeats the braces of the import, if they are on one line.
    let (before, after) = text.split_at(import.place.start);
    let braces = before.rfind('{').zip(after.find('}')).map(|(open, close)| &text[open..=before.len() + close]);
    let pattern = braces.filter(|braces| !braces.contains('\n')).map(|braces| braces.replace(" as ", ": "));
    format!(
        "Named export '{name}' not found. The requested module '{specifier}' is a CommonJS module, which may not \
         support all module.exports as named exports.\n\
         CommonJS modules can always be imported via the default export, for example using:\n\n\
         import pkg from '{specifier}';\n{}",
        pattern.map(|pattern| format!("const {pattern} = pkg;\n")).unwrap_or_default()
    )
}

/// What the evaluation of `root` threw, explained if it used one of CommonJS's variables.
pub(super) fn evaluation_error(thrown: JsValue, root: &Record, context: &mut Context) -> JsError {
    let reference_error = context.intrinsics().constructors().reference_error().prototype();
    if let Some(error) = thrown.as_object().filter(|error| error.prototype() == Some(reference_error))
        && let Some(message) = error.get(js_string!("message"), context).ok().and_then(|message| message.as_string())
        && let Some(name) = PARAMETERS.iter().find(|name| message == format!("{name} is not defined").as_str())
    {
        let is_ambiguous = root.top_level_await().is_some();
        let explained = if is_ambiguous { both_kinds(name) } else { out_of_scope(name, root) };
        let stack = error.get(js_string!("stack"), context).ok().and_then(|stack| stack.as_string());
        let mut fields = Exports::on(&error, context);
        if is_ambiguous {
            fields.value("code", js_string!("ERR_AMBIGUOUS_MODULE_SYNTAX"));
        }
        fields.enumerable(false).value("message", JsString::from(explained.as_str()));
        if let Some(stack) = stack.map(|stack| stack.to_std_string_lossy()).filter(|stack| !stack.contains(&explained))
        {
            fields.value("stack", JsString::from(stack.replacen(&message.to_std_string_lossy(), &explained, 1)));
        }
    }
    JsError::from_opaque(thrown)
}

fn both_kinds(name: &str) -> String {
    let advice = match name {
        "require" => "replace require() with import".to_owned(),
        "__filename" | "__dirname" => format!("use import.meta.{} instead", name.trim_start_matches('_')),
        _ => "use export instead of module.exports/exports".to_owned(),
    };
    format!(
        "Cannot determine intended module format because both '{name}' and top-level await are present. If the code is \
         intended to be CommonJS, wrap await in an async function. If the code is intended to be an ES module, {advice}."
    )
}

fn out_of_scope(name: &str, root: &Record) -> String {
    let advice = if name == "require" { ", you can use import instead" } else { "" };
    let script = paths::from_url(&root.url).filter(|path| paths::extension(path) == ".js");
    let scope = script.and_then(|path| package::scope_of(&path).ok()?);
    let cause = scope.filter(|package| package.format == Some(Format::Module)).map(|package| {
        format!(
            "\nThis file is being treated as an ES module because it has a '.js' file extension and '{}' contains \
             \"type\": \"module\". To treat it as a CommonJS script, rename it to use the '.cjs' file extension.",
            package.path
        )
    });
    format!("{name} is not defined in ES module scope{advice}{}", cause.unwrap_or_default())
}
