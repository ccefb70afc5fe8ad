//! The `exports` and `imports` maps of a package.

use serde_json::{Map, Value};
use url::Url;

use super::import::resolve_package;
use super::package::{self, Package};
use crate::errors;
use crate::errors::{Failure, Outcome};
use crate::modules::failure::{self, imported_from};
use crate::modules::{hooks, notices, paths};

/// Who is resolving.
#[derive(Clone, Copy)]
pub(super) struct Asker<'a> {
    /// `import` or `require`.
    pub condition: &'static str,
    /// The file to name in errors.
    pub importer: Option<&'a str>,
}

impl Asker<'_> {
    fn accepts(&self, condition: &str) -> bool {
        condition == "default" || hooks::accepts(condition, self.condition)
    }

    fn invalid_config(&self, package: &Package, reason: &str) -> Failure {
        let importing = self.importer.map(|file| format!(" while importing {}", paths::to_url(file)));
        errors::ERR_INVALID_PACKAGE_CONFIG
            .with([&format!("{}{}", package.path, importing.unwrap_or_default()), &format!(" {reason}")])
    }
}

/// Where the package's `exports` send `subpath`, which is `.` or starts with `./`.
pub(super) fn resolve_export(package: &Package, exports: &Value, subpath: &str, asker: Asker) -> Outcome<Url> {
    let found = match exports {
        Value::Object(map) if map.keys().any(|key| key.starts_with('.')) => {
            if !map.keys().all(|key| key.starts_with('.')) {
                let reason = "\"exports\" cannot contain some keys starting with '.' and some not. The exports \
                    object must either be an object of package subpath keys or an object of main entry condition \
                    name keys only.";
                return Err(asker.invalid_config(package, reason));
            }
            best_entry(map, subpath)
        }
        main => (subpath == ".").then_some((".", main, None)),
    };
    if subpath.ends_with('/') && found.is_some() && notices::is_first(format!("{}|{subpath}", package.path)) {
        let message = format!(
            "Use of deprecated trailing slash pattern mapping \"{subpath}\" in the \"exports\" field module resolution \
             of the package at {}{}. Mapping specifiers ending in \"/\" is no longer supported.",
            package.path,
            imported_from(asker.importer)
        );
        notices::deprecate("DEP0155", message);
    }
    follow(package, "exports", found, asker)?.ok_or_else(|| {
        let what = match subpath {
            "." => "No \"exports\" main defined".to_owned(),
            _ => format!("Package subpath '{subpath}' is not defined by \"exports\""),
        };
        errors::ERR_PACKAGE_PATH_NOT_EXPORTED.with([&what, &package.path, &imported_from(asker.importer)])
    })
}

/// Where the `imports` of the package around `file` send a `#name`.
pub(super) fn resolve_import(name: &str, file: &str, condition: &'static str) -> Outcome<Url> {
    if name == "#" || name.ends_with('/') {
        return Err(failure::invalid_specifier(name, "is not a valid internal imports specifier name", Some(file)));
    }
    let mut place = String::new();
    if let Some(package) = package::scope_of(file)? {
        let found = package.imports.as_ref().and_then(Value::as_object).and_then(|map| best_entry(map, name));
        if let Some(url) = follow(&package, "imports", found, Asker { condition, importer: Some(file) })? {
            return Ok(url);
        }
        place = format!(" in package {}", package.path);
    }
    Err(errors::ERR_PACKAGE_IMPORT_NOT_DEFINED.with([&name, &place, &file]))
}

/// A map's key, its target, and the text that the key's `*` stood for.
type Entry<'a> = (&'a str, &'a Value, Option<&'a str>);

/// An exact key wins; then the pattern with the longest prefix; then the longest pattern.
fn best_entry<'a>(map: &'a Map<String, Value>, name: &'a str) -> Option<Entry<'a>> {
    if let Some(target) = map.get(name).filter(|_| !name.contains('*') && !name.ends_with('/')) {
        return Some((name, target, None));
    }
    let matches = map.iter().rev().filter_map(|(key, target)| {
        let (prefix, suffix) = key.split_once('*').filter(|(_, suffix)| !suffix.contains('*'))?;
        let star = name.strip_prefix(prefix)?.strip_suffix(suffix).filter(|star| !star.is_empty())?;
        Some(((prefix.len(), key.len()), (key.as_str(), target, Some(star))))
    });
    matches.max_by_key(|(rank, _)| *rank).map(|(_, entry)| entry)
}

fn follow(package: &Package, field: &'static str, entry: Option<Entry>, asker: Asker) -> Outcome<Option<Url>> {
    let Some((key, target, star)) = entry else { return Ok(None) };
    match (Lookup { package, field, key, star, asker }).target(target)? {
        Target::Found(url) => Ok(Some(url)),
        Target::Hidden | Target::NoCondition => Ok(None),
    }
}

enum Target {
    Found(Url),
    /// A `null` target, which ends the search.
    Hidden,
    /// The search goes on with the next condition.
    NoCondition,
}

/// One matched key on its way to a URL.
struct Lookup<'a> {
    package: &'a Package,
    field: &'static str,
    key: &'a str,
    star: Option<&'a str>,
    asker: Asker<'a>,
}

impl Lookup<'_> {
    fn target(&self, target: &Value) -> Outcome<Target> {
        match target {
            Value::Null => Ok(Target::Hidden),
            Value::String(path) => self.path(path).map(Target::Found),
            Value::Array(fallbacks) => self.first_valid(fallbacks),
            Value::Object(conditions) => self.first_condition(conditions),
            other => Err(self.invalid_target(&other.to_string())),
        }
    }

    fn first_valid(&self, fallbacks: &[Value]) -> Outcome<Target> {
        let mut outcome = Ok(if fallbacks.is_empty() { Target::Hidden } else { Target::NoCondition });
        for fallback in fallbacks {
            match self.target(fallback) {
                Ok(Target::NoCondition) => {}
                Ok(Target::Hidden) => outcome = Ok(Target::Hidden),
                Err(failure) if failure.is(errors::ERR_INVALID_PACKAGE_TARGET) => outcome = Err(failure),
                decided => return decided,
            }
        }
        outcome
    }

    fn first_condition(&self, conditions: &Map<String, Value>) -> Outcome<Target> {
        if conditions.keys().any(|key| key.parse::<u32>().is_ok()) {
            return Err(self.asker.invalid_config(self.package, "\"exports\" cannot contain numeric property keys."));
        }
        for (_, target) in conditions.iter().filter(|(condition, _)| self.asker.accepts(condition)) {
            match self.target(target)? {
                Target::NoCondition => {}
                decided => return Ok(decided),
            }
        }
        Ok(Target::NoCondition)
    }

    fn path(&self, target: &str) -> Outcome<Url> {
        let filled = self.star.map_or_else(|| target.to_owned(), |star| target.replace('*', star));
        let Some(inside) = target.strip_prefix("./") else {
            let names_package = !target.starts_with("../") && !target.starts_with('/') && Url::parse(target).is_err();
            if self.field == "imports" && names_package {
                return resolve_package(&filled, &self.package.path, self.asker.condition);
            }
            return Err(self.invalid_target(target));
        };
        if leaves_package(inside) {
            return Err(self.invalid_target(target));
        }
        if let Some(star) = self.star.filter(|star| leaves_package(star)) {
            let reason = format!(
                "request is not a valid match in pattern \"{}\" for the \"{}\" resolution of {}",
                self.key, self.field, self.package.path
            );
            return Err(failure::invalid_specifier(&self.key.replace('*', star), &reason, self.asker.importer));
        }
        let has_empty_segment = |path: &str| path.split(['/', '\\']).any(str::is_empty);
        let request = self.key.replace('*', self.star.unwrap_or("*"));
        if !request.ends_with('/') && (has_empty_segment(inside) || self.star.is_some_and(has_empty_segment)) {
            self.deprecate_slashes(&filled, &request);
        }
        paths::to_url(&self.package.path).join(&filled).map_err(|_| self.invalid_target(target))
    }

    fn deprecate_slashes(&self, target: &str, request: &str) {
        let fault = if target.contains("//") { "double slash" } else { "leading or trailing slash matching" };
        let matched = if request == self.key { String::new() } else { format!("matched to \"{}\" ", self.key) };
        let message = format!(
            "Use of deprecated {fault} resolving \"{target}\" for module request \"{request}\" {matched}in the \"{}\" \
             field module resolution of the package at {}{}.",
            self.field,
            self.package.path,
            imported_from(self.asker.importer)
        );
        notices::deprecate("DEP0166", message);
    }

    fn invalid_target(&self, target: &str) -> Failure {
        let quoted = Value::from(target);
        let what = match self.key {
            "." => format!("main target {quoted} defined"),
            key => format!("target {quoted} defined for '{key}'"),
        };
        let needs_dot = self.field == "exports" && !target.is_empty() && !target.starts_with("./");
        let hint = if needs_dot { "; targets must start with \"./\"" } else { "" };
        let (field, path, from) = (self.field, &self.package.path, imported_from(self.asker.importer));
        errors::ERR_INVALID_PACKAGE_TARGET.with([&field, &what, &path, &from, &hint])
    }
}

/// Whether any segment, once percent-decoded, could lead out of the package's own files.
fn leaves_package(path: &str) -> bool {
    path.split(['/', '\\']).any(|segment| {
        let decoded = percent_encoding::percent_decode_str(segment).decode_utf8_lossy();
        decoded == "." || decoded == ".." || decoded.eq_ignore_ascii_case("node_modules")
    })
}
