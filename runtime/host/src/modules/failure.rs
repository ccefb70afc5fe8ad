//! The errors that several steps of resolving and loading share. They are data, so resolving needs no JavaScript context.

use crate::errors::{self, Failure, Field};

/// What `require` throws for a name that leads nowhere. Its code is older than the catalogue's, and is only a property.
pub(super) fn not_found(request: &str) -> Failure {
    Failure::plain(format!("Cannot find module '{request}'")).field("code", "MODULE_NOT_FOUND")
}

pub(super) fn unknown_builtin(specifier: &str) -> Failure {
    errors::ERR_UNKNOWN_BUILTIN_MODULE.with([&specifier])
}

pub(super) fn require_cycle(filename: &str, requirer: Option<&str>) -> Failure {
    let from = requirer.map(|file| format!(" (from {file})")).unwrap_or_default();
    errors::ERR_REQUIRE_CYCLE_MODULE.with([&format!("require() ES Module {filename}"), &from])
}

pub(super) fn invalid_specifier(specifier: &str, reason: &str, importer: Option<&str>) -> Failure {
    errors::ERR_INVALID_MODULE_SPECIFIER.with([&specifier, &reason, &imported_from(importer)])
}

/// Adds the chain of files that led to a `require`, to the message and as a property.
pub(super) fn with_require_stack(mut failure: Failure, files: Vec<String>) -> Failure {
    if !files.is_empty() {
        failure.message.to_mut().push_str(&format!("\nRequire stack:\n- {}", files.join("\n- ")));
    }
    failure.field("requireStack", Field::List(files))
}

/// The ending that most of Node's messages get when the importing file is known.
pub(super) fn imported_from(importer: Option<&str>) -> String {
    importer.map(|importer| format!(" imported from {importer}")).unwrap_or_default()
}
