//! Resolution as `import` does it: by URL, with no guessing of extensions.

use url::Url;

use super::disk::{self, is_directory, is_file, real_path};
use super::maps::{self, Asker};
use super::package::Package;
use super::require::Search;
use super::{builtin_name, package};
use crate::errors;
use crate::errors::Outcome;
use crate::modules::failure;
use crate::modules::{Format, notices, paths, settings};

/// The URL of the module that `specifier` names from `parent`.
pub(in crate::modules) fn resolve(specifier: &str, parent: &Url) -> Outcome<Url> {
    locate(specifier, parent).and_then(|url| verify(url, parent)).map_err(|mut failure| {
        if failure.is(errors::ERR_INVALID_FILE_URL_HOST) {
            return failure.field("module", parent.as_str());
        }
        let is_missing = failure.is(errors::ERR_MODULE_NOT_FOUND) || failure.is(errors::ERR_UNSUPPORTED_DIR_IMPORT);
        if is_missing && let Some(guess) = as_require_finds(specifier, parent) {
            failure.message.to_mut().push_str(&format!("\nDid you mean to import {}?", serde_json::Value::from(guess)));
        }
        failure
    })
}

/// A specifier for the file that `require` would have found, if it would have found one.
fn as_require_finds(specifier: &str, parent: &Url) -> Option<String> {
    let importer = paths::from_url(parent)?;
    let folder = paths::dirname(&importer);
    let request = Url::parse(specifier).ok().and_then(|url| paths::from_url(&url)).unwrap_or(specifier.to_owned());
    let is_relative = paths::is_relative(specifier);
    let folders = if is_relative { vec![folder.to_owned()] } else { paths::node_module_paths(folder) };
    let extensions = [".js", ".json", ".node"].map(str::to_owned);
    let search = Search { request: &request, extensions: &extensions, preserve_symlinks: true };
    let found = paths::to_url(&search.run(&folders).ok()??);
    if is_relative {
        let relative = parent.make_relative(&found)?;
        return Some(if relative.starts_with("../") { relative } else { format!("./{relative}") });
    }
    let inside = package::split_specifier(specifier).and_then(|(name, _)| {
        let (_, rest) = found.path().rsplit_once(&format!("/node_modules/{name}/"))?;
        Some(format!("{name}/{rest}"))
    });
    Some(inside.unwrap_or_else(|| found.into()))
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
    paths::from_url(url)
        .ok_or_else(|| errors::ERR_INVALID_FILE_URL_HOST.with([&std::env::consts::OS]).field("input", url.as_str()))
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
    let package = package::at(&directory).map_err(|mut failure| {
        let importing = format!("package.json while importing \"{specifier}\" from {file}.");
        failure.message = failure.message.replacen("package.json.", &importing, 1).into();
        failure
    })?;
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
    let found = legacy_main(&directory, main)
        .ok_or_else(|| not_found(&paths::resolve(&directory, main.unwrap_or("index.js"))))?;
    if let Some(package) = &package {
        deprecate_guess(package, &found, file);
    }
    Ok(paths::to_url(&found))
}

/// Warns if the main file of a package is an ES module that had to be guessed.
fn deprecate_guess(package: &Package, found: &str, importer: &str) {
    let directory = paths::dirname(&package.path);
    let is_exact = package.main.as_ref().is_some_and(|main| paths::resolve(directory, main) == found);
    if is_exact || package::declared_format(found) != Ok(Some(Format::Module)) {
        return;
    }
    let found = found.strip_prefix(directory).unwrap_or(found).trim_start_matches('/');
    let message = match &package.main {
        Some(main) => format!(
            "Package {directory}/ has a \"main\" field set to \"{main}\", excluding the full filename and extension to \
             the resolved file at \"{found}\", imported from {importer}.\n Automatic extension resolution of the \
             \"main\" field is deprecated for ES modules."
        ),
        None => format!(
            "No \"main\" or \"exports\" field defined in the package.json for {directory}/ resolving the main entry \
             point \"{found}\", imported from {importer}.\nDefault \"index\" lookups for the main are deprecated for \
             ES modules."
        ),
    };
    notices::deprecate("DEP0151", message);
}

/// A package without `exports` keeps the guesses that `require` makes for its main file.
fn legacy_main(directory: &str, main: Option<&str>) -> Option<String> {
    let endings = ["", ".js", ".json", ".node", "/index.js", "/index.json", "/index.node"];
    let from_main = main.into_iter().flat_map(|main| endings.map(|ending| format!("./{main}{ending}")));
    from_main
        .chain(["index.js", "index.json", "index.node"].map(str::to_owned))
        .map(|candidate| paths::resolve(directory, &candidate))
        .find(|path| is_file(path))
}

fn builtin_url(specifier: &str) -> Option<Url> {
    Url::parse(&format!("node:{}", builtin_name(specifier)?)).ok()
}
