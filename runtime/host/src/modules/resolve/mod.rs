//! From a module's name to its file or URL. Nothing here runs JavaScript.

mod disk;
pub(super) mod import;
mod maps;
pub(super) mod package;
pub(super) mod require;

use crate::builtins;

/// Whether the built-in exists only with `node:`, so that it hides no package.
pub(super) fn needs_prefix(name: &str) -> bool {
    matches!(name, "sea" | "sqlite" | "test") || name.starts_with("test/")
}

/// The name without `node:` if `specifier` is a built-in module.
pub(super) fn builtin_name(specifier: &str) -> Option<&str> {
    let name = specifier.strip_prefix("node:").or(Some(specifier).filter(|name| !needs_prefix(name)))?;
    builtins::is_public(name).then_some(name)
}
