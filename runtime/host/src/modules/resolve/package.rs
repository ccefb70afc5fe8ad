//! `package.json` files: reading, caching, and finding the one that governs a file.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::errors::Outcome;
use crate::modules::settings;
use crate::modules::typescript::Types;
use crate::modules::{Format, paths, source};
use crate::{errors, host};

/// The fields that resolution reads.
pub(in crate::modules) struct Package {
    /// The `package.json` file itself.
    pub path: String,
    pub name: Option<String>,
    pub main: Option<String>,
    /// The `type` field.
    pub format: Option<Format>,
    pub exports: Option<Value>,
    pub imports: Option<Value>,
}

/// By directory. A folder without the file is asked again, since a program may write one and then load it.
#[derive(Default)]
struct Packages(RefCell<FxHashMap<String, Rc<Package>>>);

impl Package {
    fn parse(path: String, bytes: Vec<u8>) -> Outcome<Self> {
        let invalid = |cause: &str| errors::ERR_INVALID_PACKAGE_CONFIG.with([&path, &cause]);
        let text = source::decode(bytes).ok_or_else(|| invalid(&format!(" {}", source::UTF16_ADVICE)))?;
        let Ok(Value::Object(mut fields)) = serde_json::from_str(&text) else { return Err(invalid("")) };
        let string = |name| fields.get(name).and_then(Value::as_str).filter(|text| !text.is_empty()).map(str::to_owned);
        let (name, main) = (string("name"), string("main"));
        let format = string("type")
            .as_deref()
            .and_then(Format::named)
            .filter(|format| matches!(format, Format::CommonJs | Format::Module));
        let mut map = |name| fields.remove(name).filter(|value| !value.is_null());
        Ok(Self { path, name, main, format, exports: map("exports"), imports: map("imports") })
    }
}

/// The package whose folder is `directory`.
pub(super) fn at(directory: &str) -> Outcome<Option<Rc<Package>>> {
    let packages = host().state::<Packages>();
    if let Some(package) = packages.0.borrow().get(directory) {
        return Ok(Some(package.clone()));
    }
    let path = paths::resolve(directory, "package.json");
    let Ok(bytes) = minode_world::files::read(path.as_ref()) else { return Ok(None) };
    let package = Rc::new(Package::parse(path, bytes)?);
    packages.0.borrow_mut().insert(directory.to_owned(), package.clone());
    Ok(Some(package))
}

/// The nearest package above `file`, not looking past a `node_modules` folder.
pub(in crate::modules) fn scope_of(file: &str) -> Outcome<Option<Rc<Package>>> {
    paths::ancestors(paths::dirname(file))
        .take_while(|directory| paths::basename(directory) != "node_modules")
        .find_map(|directory| at(directory).transpose())
        .transpose()
}

/// The format that a file's extension or package declares. With `None`, its syntax decides.
pub(in crate::modules) fn declared_format(file: &str) -> Outcome<Option<Format>> {
    Ok(match paths::extension(file) {
        ".cjs" => Some(Format::CommonJs),
        ".mjs" => Some(Format::Module),
        ".js" | "" => scope_of(file)?.and_then(|package| package.format),
        _ if settings().types == Types::Refused => None,
        ".cts" => Some(Format::CommonJsTypeScript),
        ".mts" => Some(Format::ModuleTypeScript),
        ".ts" => Some(Format::with_types(scope_of(file)?.and_then(|package| package.format))),
        _ => None,
    })
}

/// Splits `@scope/name/rest` into `@scope/name` and `./rest`, if it starts with a valid package name.
pub(super) fn split_specifier(specifier: &str) -> Option<(&str, String)> {
    let mut slashes = specifier.match_indices('/').map(|(index, _)| index);
    if specifier.starts_with('@') {
        slashes.next()?;
    }
    let (name, rest) = specifier.split_at(slashes.next().unwrap_or(specifier.len()));
    let valid = !name.is_empty() && !name.starts_with('.') && !name.contains(['%', '\\']);
    valid.then(|| (name, format!(".{rest}")))
}
