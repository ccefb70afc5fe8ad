//! Resolution as `import` does it: by URL, with no guessing of extensions.

use url::Url;

use super::disk::{self, is_directory, is_file, real_path};
use super::maps::{self, Asker};
use super::{builtin_name, package};
use crate::errors;
use crate::errors::Outcome;
use crate::modules::failure;
use crate::modules::{paths, settings};

/// The URL of the module that `specifier` names from `parent`.
pub(in crate::modules) fn resolve(specifier: &str, parent: &Url) -> Outcome<Url> {
    locate(specifier, parent).and_then(|url| verify(url, parent)).map_err(|mut failure| {
        let is_missing = failure.is(errors::ERR_MODULE_NOT_FOUND) || failure.is(errors::ERR_UNSUPPORTED_DIR_IMPORT);
        if is_missing && let Some(guess) = as_require_finds(specifier, parent) {
            failure.message.to_mut().push_str(&format!("\nDid you mean to import {}?", serde_json::Value::from(guess)));
        }
        failure
    })
}

/// The specifier with the ending that `require` would have guessed, if that names a file.
fn as_require_finds(specifier: &str, parent: &Url) -> Option<String> {
    let stem = specifier.trim_end_matches('/');
    let guesses = [".js", ".json", ".node", "/index.js", "/index.json"].map(|ending| format!("{stem}{ending}"));
    guesses.into_iter().find(|guess| {
        locate(guess, parent).ok().and_then(|url| paths::from_url(&url)).is_some_and(|path| is_file(&path))
    })
}

/// The URL that `specifier` names from `parent`, whether or not anything is there.
fn locate(specifier: &str, parent: &Url) -> Outcome<Url> {
    let unsupported = || errors::ERR_UNSUPPORTED_RESOLVE_REQUEST.with([&specifier, &parent]);
    if specifier.starts_with('/') || paths::is_relative(specifier) {
        return parent.join(specifier).map_err(|_| unsupported());
    }
    if let Ok(url) = Url::parse(specifier) {
        return Ok(url);
    }
    match paths::from_url(parent) {
        Some(file) if specifier.starts_with('#') => maps::resolve_import(specifier, &file, "import"),
        Some(file) => resolve_package(specifier, &file, "import"),
        None => builtin_url(specifier).ok_or_else(unsupported),
    }
}

/// Checks that a located `file:` URL is a file, and follows its links.
fn verify(url: Url, parent: &Url) -> Outcome<Url> {
    if url.scheme() != "file" {
        return Ok(url);
    }
    let importer = paths::from_url(parent).unwrap_or_else(|| parent.to_string());
    let path = file_path(&url, Some(&importer))?;
    match disk::probe(&path) {
        None => Err(errors::ERR_MODULE_NOT_FOUND.with([&"module", &path, &importer]).field("url", url.as_str())),
        Some(true) => Err(errors::ERR_UNSUPPORTED_DIR_IMPORT.with([&path, &importer]).field("url", url.as_str())),
        Some(false) if settings().preserve_symlinks => Ok(url),
        Some(false) => {
            let mut real = paths::to_url(&real_path(&path));
            real.set_query(url.query());
            real.set_fragment(url.fragment());
            Ok(real)
        }
    }
}

/// The path of a `file:` URL, refusing what Node refuses.
pub(in crate::modules) fn file_path(url: &Url, importer: Option<&str>) -> Outcome<String> {
    let lowercase = url.path().to_ascii_lowercase();
    if lowercase.contains("%2f") || lowercase.contains("%5c") {
        let reason = "must not include encoded \"/\" or \"\\\" characters";
        return Err(failure::invalid_specifier(url.path(), reason, importer));
    }
    paths::from_url(url).ok_or_else(|| errors::ERR_INVALID_FILE_URL_HOST.with([&std::env::consts::OS]))
}

/// Resolves a bare name: a built-in, the importer's own package, or one in `node_modules`.
pub(super) fn resolve_package(specifier: &str, file: &str, condition: &'static str) -> Outcome<Url> {
    if let Some(url) = builtin_url(specifier) {
        return Ok(url);
    }
    let (name, subpath) = package::split_specifier(specifier)
        .ok_or_else(|| failure::invalid_specifier(specifier, "is not a valid package name", Some(file)))?;
    let asker = Asker { condition, importer: Some(file) };
    if let Some(own) = package::scope_of(file)?.filter(|own| own.name.as_deref() == Some(name))
        && let Some(exports) = &own.exports
    {
        return maps::resolve_export(&own, exports, &subpath, asker);
    }

    let not_found = |name: &str| errors::ERR_MODULE_NOT_FOUND.with([&"package", &name, &file]);
    let directory = paths::ancestors(paths::dirname(file))
        .map(|ancestor| paths::resolve(ancestor, &format!("node_modules/{name}")))
        .find(|directory| is_directory(directory))
        .ok_or_else(|| not_found(name))?;
    let package = package::at(&directory)?;
    if let Some(package) = &package
        && let Some(exports) = &package.exports
    {
        return maps::resolve_export(package, exports, &subpath, asker);
    }
    if subpath != "." {
        let manifest = paths::to_url(&paths::resolve(&directory, "package.json"));
        return manifest.join(&subpath).map_err(|_| not_found(specifier));
    }
    let main = package.as_ref().and_then(|package| package.main.as_deref());
    legacy_main(&directory, main).ok_or_else(|| not_found(&paths::resolve(&directory, main.unwrap_or("index.js"))))
}

/// A package without `exports` keeps the guesses that `require` makes for its main file.
fn legacy_main(directory: &str, main: Option<&str>) -> Option<Url> {
    let endings = ["", ".js", ".json", ".node", "/index.js", "/index.json", "/index.node"];
    let from_main = main.into_iter().flat_map(|main| endings.map(|ending| format!("./{main}{ending}")));
    from_main
        .chain(["index.js", "index.json", "index.node"].map(str::to_owned))
        .map(|candidate| paths::resolve(directory, &candidate))
        .find(|path| is_file(path))
        .map(|path| paths::to_url(&path))
}

fn builtin_url(specifier: &str) -> Option<Url> {
    Url::parse(&format!("node:{}", builtin_name(specifier)?)).ok()
}
