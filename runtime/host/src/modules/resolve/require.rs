//! Resolution as `require` does it: by path, trying extensions and folders.

use url::Url;

use super::disk::{self, is_directory, is_file, real_path};
use super::maps::{self, Asker};
use super::{import, package};
use crate::errors;
use crate::errors::Outcome;
use crate::modules::failure;
use crate::modules::{notices, paths};

const ASKER: Asker = Asker { condition: "require", importer: None };

/// One search for a file.
pub(in crate::modules) struct Search<'a> {
    pub request: &'a str,
    /// The keys of `Module._extensions`.
    pub extensions: &'a [String],
    pub preserve_symlinks: bool,
}

impl Search<'_> {
    /// Looks under each of `directories` in turn.
    pub fn run(&self, directories: &[String]) -> Outcome<Option<String>> {
        let is_path = self.request.starts_with('/') || paths::is_relative(self.request);
        let package_name = package::split_specifier(self.request).filter(|_| !is_path);
        for directory in directories {
            if !is_path && !is_directory(directory) {
                continue;
            }
            if let Some((name, subpath)) = &package_name
                && let Some(package) = package::at(&paths::resolve(directory, name))?
                && let Some(exports) = &package.exports
            {
                let url = maps::resolve_export(&package, exports, subpath, ASKER)?;
                return self.mapped_file(&url, &package.path).map(Some);
            }
            if let Some(file) = self.file_or_folder(&paths::resolve(directory, self.request))? {
                return Ok(Some(self.finish(file)));
            }
        }
        Ok(None)
    }

    /// Resolves a `#name`, or the name of the package that `parent` belongs to, through that package's maps.
    pub fn within_own_package(&self, parent: &str) -> Outcome<Option<String>> {
        if self.request.starts_with(['/', '.']) {
            return Ok(None);
        }
        let Some(own) = package::scope_of(parent)? else { return Ok(None) };
        let url = if self.request.starts_with('#') && own.imports.is_some() {
            maps::resolve_import(self.request, parent, ASKER.condition).map_err(|failure| {
                if failure.is(errors::ERR_MODULE_NOT_FOUND) { failure::not_found(self.request) } else { failure }
            })?
        } else if let Some(exports) = &own.exports
            && let Some((name, subpath)) = package::split_specifier(self.request)
            && own.name.as_deref() == Some(name)
        {
            maps::resolve_export(&own, exports, &subpath, ASKER)?
        } else {
            return Ok(None);
        };
        self.mapped_file(&url, &own.path).map(Some)
    }

    fn mapped_file(&self, url: &Url, manifest: &str) -> Outcome<String> {
        if url.scheme() == "node" {
            return Ok(url.to_string());
        }
        let path = import::file_path(url, None)?;
        if is_file(&path) { Ok(self.finish(path)) } else { Err(failure::not_found(&path).field("path", manifest)) }
    }

    fn file_or_folder(&self, path: &str) -> Outcome<Option<String>> {
        let is_folder = disk::probe(path);
        let names_folder = matches!(paths::basename(self.request), "" | "." | "..");
        if !names_folder {
            let file = if is_folder == Some(false) { Some(path.to_owned()) } else { self.with_extension(path) };
            if file.is_some() {
                return Ok(file);
            }
        }
        if is_folder == Some(true) { self.folder(path) } else { Ok(None) }
    }

    fn folder(&self, folder: &str) -> Outcome<Option<String>> {
        let package = package::at(folder)?;
        let Some((package, main)) = package.as_ref().and_then(|package| Some((package, package.main.as_ref()?))) else {
            return Ok(self.index_of(folder));
        };
        let path = paths::resolve(folder, main);
        if is_file(&path) {
            return Ok(Some(path));
        }
        if let Some(file) = self.with_extension(&path).or_else(|| self.index_of(&path)) {
            return Ok(Some(file));
        }
        let Some(index) = self.index_of(folder) else {
            let mut failure =
                failure::not_found(&path).field("path", &*package.path).field("requestPath", self.request);
            failure.message.to_mut().push_str(". Please verify that the package.json has a valid \"main\" entry");
            return Err(failure);
        };
        notices::deprecate(
            "DEP0128",
            format!(
                "Invalid 'main' field in '{}' of '{main}'. Please either fix that or report it to the module author",
                package.path
            ),
        );
        Ok(Some(index))
    }

    fn index_of(&self, folder: &str) -> Option<String> {
        self.with_extension(&paths::resolve(folder, "index"))
    }

    fn with_extension(&self, path: &str) -> Option<String> {
        self.extensions.iter().map(|extension| format!("{path}{extension}")).find(|file| is_file(file))
    }

    fn finish(&self, file: String) -> String {
        if self.preserve_symlinks { file } else { real_path(&file) }
    }
}
