//! A resolution or loading error, kept as data so that resolving needs no JavaScript context.

use boa_engine::{Context, JsError, JsString, JsValue};

use super::resolve::is_unbuilt;
use super::string_array;
use crate::{Exports, errors};

/// The result of a step of resolution.
pub(super) type Resolved<T> = Result<T, Failure>;

/// What becomes one of Node's coded errors.
#[derive(Debug)]
pub(super) struct Failure {
    class: Class,
    pub code: &'static str,
    pub message: String,
    details: Vec<(&'static str, Detail)>,
}

#[derive(Debug)]
enum Class {
    Error,
    Type,
    Range,
}

#[derive(Debug)]
enum Detail {
    Text(String),
    List(Vec<String>),
}

impl Failure {
    pub fn error(code: &'static str, message: String) -> Self {
        Self { class: Class::Error, code, message, details: Vec::new() }
    }

    pub fn type_error(code: &'static str, message: String) -> Self {
        Self { class: Class::Type, ..Self::error(code, message) }
    }

    pub fn range_error(code: &'static str, message: String) -> Self {
        Self { class: Class::Range, ..Self::error(code, message) }
    }

    /// What `require` throws for a name that leads nowhere.
    pub fn not_found(request: &str) -> Self {
        Self::error("MODULE_NOT_FOUND", format!("Cannot find module '{request}'"))
    }

    pub fn unknown_builtin(specifier: &str) -> Self {
        let note = if is_unbuilt(specifier) { " is not implemented in minode" } else { "" };
        Self::error("ERR_UNKNOWN_BUILTIN_MODULE", format!("No such built-in module: {specifier}{note}"))
    }

    pub fn require_cycle(filename: &str, requirer: Option<&str>) -> Self {
        let from = requirer.map(|file| format!(" (from {file})")).unwrap_or_default();
        Self::error("ERR_REQUIRE_CYCLE_MODULE", format!("Cannot require() ES Module {filename} in a cycle.{from}"))
    }

    pub fn invalid_specifier(specifier: &str, reason: &str, importer: Option<&str>) -> Self {
        let message = format!("Invalid module \"{specifier}\" {reason}{}", imported_from(importer));
        Self::type_error("ERR_INVALID_MODULE_SPECIFIER", message)
    }

    /// Adds a string property to the error.
    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.details.push((name, Detail::Text(value.to_owned())));
        self
    }

    /// Adds the chain of files that led to a `require`, to the message and as a property.
    pub fn with_require_stack(mut self, files: Vec<String>) -> Self {
        if !files.is_empty() {
            self.message = format!("{}\nRequire stack:\n- {}", self.message, files.join("\n- "));
        }
        self.details.push(("requireStack", Detail::List(files)));
        self
    }

    pub fn into_js(self, context: &mut Context) -> JsError {
        let constructors = context.intrinsics().constructors();
        let class = match self.class {
            Class::Error => constructors.error().constructor(),
            Class::Type => constructors.type_error().constructor(),
            Class::Range => constructors.range_error().constructor(),
        };
        // `MODULE_NOT_FOUND` is older than Node's coded errors, and shows its code nowhere but in the property.
        let error = if self.code.starts_with("ERR_") {
            errors::coded(&class, self.code, &self.message, context)
        } else {
            minode_engine::new_error(&class, &self.message, context)
        };
        Exports::on(&error, context).value("code", JsString::from(self.code));
        for (name, detail) in self.details {
            let value: JsValue = match detail {
                Detail::Text(text) => JsString::from(text).into(),
                Detail::List(items) => string_array(items, context),
            };
            Exports::on(&error, context).value(name, value);
        }
        JsError::from_opaque(error.into())
    }
}

/// The ending that most of Node's messages get when the importing file is known.
pub(super) fn imported_from(importer: Option<&str>) -> String {
    importer.map(|importer| format!(" imported from {importer}")).unwrap_or_default()
}

/// Turns a [`Resolved`] into a JavaScript result.
pub(super) trait OrThrow<T> {
    fn or_throw(self, context: &mut Context) -> Result<T, JsError>;
}

impl<T> OrThrow<T> for Resolved<T> {
    fn or_throw(self, context: &mut Context) -> Result<T, JsError> {
        self.map_err(|failure| failure.into_js(context))
    }
}
