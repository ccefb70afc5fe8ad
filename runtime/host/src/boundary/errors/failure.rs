//! An error as plain data, which can be made on any thread and thrown later.

use std::borrow::Cow;

use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue, js_string};

use super::catalogue::Code;
use crate::{Exports, string_array};

/// The result of a step that needs no JavaScript.
pub type Outcome<T> = Result<T, Failure>;

/// The built-in classes that Node's errors belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named as in JavaScript")]
pub enum ErrorClass {
    Error,
    TypeError,
    RangeError,
    SyntaxError,
    URIError,
}

impl ErrorClass {
    pub(super) fn constructor(self, context: &Context) -> JsObject {
        let constructors = context.intrinsics().constructors();
        let class = match self {
            Self::Error => constructors.error(),
            Self::TypeError => constructors.type_error(),
            Self::RangeError => constructors.range_error(),
            Self::SyntaxError => constructors.syntax_error(),
            Self::URIError => constructors.uri_error(),
        };
        class.constructor()
    }
}

/// The value of one of an error's extra properties.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    /// A string.
    Text(Cow<'static, str>),
    /// A number.
    Number(i32),
    /// An array of strings.
    List(Vec<String>),
}

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned().into())
    }
}

impl From<i32> for Field {
    fn from(number: i32) -> Self {
        Self::Number(number)
    }
}

/// Why something failed, in Node's terms. Most come from a [`Code`] of the catalogue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub(super) class: ErrorClass,
    /// A code of the catalogue, which the stack and `toString` show too. Other codes are only fields.
    pub(super) code: Option<&'static str>,
    /// The error's `message`.
    pub message: Cow<'static, str>,
    pub(super) fields: Cow<'static, [(&'static str, Field)]>,
}

impl Failure {
    /// An `Error` that is not in the catalogue, such as one that Node passes on from a library.
    pub const fn fixed(message: &'static str, fields: &'static [(&'static str, Field)]) -> Self {
        Self { class: ErrorClass::Error, code: None, message: Cow::Borrowed(message), fields: Cow::Borrowed(fields) }
    }

    /// An `Error` with nothing but a message.
    pub fn plain(message: impl ToString) -> Self {
        Self { message: message.to_string().into(), ..Self::fixed("", &[]) }
    }

    /// Adds a property.
    pub fn field(mut self, name: &'static str, value: impl Into<Field>) -> Self {
        self.fields.to_mut().push((name, value.into()));
        self
    }

    /// For the places where Node gives a code another class than usual.
    pub fn of_class(self, class: ErrorClass) -> Self {
        Self { class, ..self }
    }

    /// Whether it was made from `code`.
    pub fn is<const N: usize>(&self, code: Code<N>) -> bool {
        self.code == Some(code.name())
    }

    /// The error object, to pass to a callback or to add to.
    pub fn to_object(&self, context: &mut Context) -> JsObject {
        self.to_instance_of(&self.class.constructor(context), context)
    }

    /// The error object, as a value.
    pub fn to_value(&self, context: &mut Context) -> JsValue {
        self.to_object(context).into()
    }

    /// The error, ready to be thrown.
    pub fn into_js(self, context: &mut Context) -> JsError {
        JsError::from_opaque(self.to_value(context))
    }

    pub(super) fn to_instance_of(&self, class: &JsObject, context: &mut Context) -> JsObject {
        let error = minode_engine::new_error(class, &self.message, context);
        if let Some(code) = self.code {
            let name = property_text(&error, js_string!("name"), context).unwrap_or_default();
            minode_engine::set_stack_name(&error, &format!("{name} [{code}]"), context);
            Exports::on(&error, context)
                .value("code", JsString::from(code))
                .enumerable(false)
                .raw("toString", to_string);
        }
        for (name, field) in self.fields.iter() {
            let value = match field {
                Field::Text(text) => JsString::from(&**text).into(),
                Field::Number(number) => (*number).into(),
                Field::List(items) => string_array(items, context),
            };
            Exports::on(&error, context).value(name, value);
        }
        error
    }
}

pub(super) fn property_text(object: &JsObject, key: JsString, context: &mut Context) -> JsResult<String> {
    Ok(object.get(key, context)?.to_string(context)?.to_std_string_lossy())
}

fn to_string(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let error = this.to_object(context)?;
    let name = property_text(&error, js_string!("name"), context)?;
    let code = property_text(&error, js_string!("code"), context)?;
    let message = property_text(&error, js_string!("message"), context)?;
    Ok(JsString::from(format!("{name} [{code}]: {message}")).into())
}

/// `?` for an [`Outcome`] in a function that JavaScript calls.
pub trait OrThrow<T> {
    /// Turns the failure into a thrown error.
    fn or_throw(self, context: &mut Context) -> JsResult<T>;
}

impl<T, E: Into<Failure>> OrThrow<T> for Result<T, E> {
    #[inline]
    fn or_throw(self, context: &mut Context) -> JsResult<T> {
        self.map_err(|failure| failure.into().into_js(context))
    }
}
