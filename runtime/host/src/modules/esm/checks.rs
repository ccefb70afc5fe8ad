//! Checks each imported name before Boa links: its own check words the error otherwise, and panics in a cycle.

use std::rc::Rc;

use boa_engine::{Context, JsError, JsResult};

use super::graph::{Kind, Record};

/// Stands for all of a module's names.
const EVERYTHING: &str = "*";

/// Fails if `importer` asks a module for a name that it does not export.
pub(super) fn imported_names(importer: &Record, context: &mut Context) -> JsResult<()> {
    for import in importer.outline().into_iter().flat_map(|outline| &outline.imports) {
        let Some(target) = importer.imported(&import.specifier) else { continue };
        let name = Some(import.name.as_str()).filter(|name| *name != EVERYTHING);
        if let Kind::Builtin(builtin) = &target.kind {
            builtin.provide(name, context)?;
        }
        if let Some(name) = name.filter(|name| !exports(&target, name, &mut Vec::new())) {
            let class = context.intrinsics().constructors().syntax_error().constructor();
            let message = missing_export(&target, &import.specifier, name);
            let error = minode_engine::new_error(&class, &message, context);
            let stack = format!("SyntaxError: {message}\n    at {}", importer.url);
            crate::Exports::on(&error, context).enumerable(false).value("stack", boa_engine::JsString::from(stack));
            return Err(JsError::from_opaque(error.into()));
        }
    }
    Ok(())
}

fn exports(record: &Rc<Record>, name: &str, seen: &mut Vec<*const Record>) -> bool {
    if seen.contains(&Rc::as_ptr(record)) {
        return false;
    }
    seen.push(Rc::as_ptr(record));
    let lists = |names: &[String]| names.iter().any(|exported| exported == name);
    match &record.kind {
        Kind::Source(outline) => {
            let mut sources = outline.star_exports.iter().filter_map(|specifier| record.imported(specifier));
            lists(&outline.exports) || (name != "default" && sources.any(|source| exports(&source, name, seen)))
        }
        Kind::CommonJs { names, .. } => lists(names),
        Kind::Builtin(builtin) => builtin.has(name),
        Kind::Json => name == "default",
    }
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
