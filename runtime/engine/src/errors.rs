//! Errors and positions as users see them.

use std::rc::Rc;

use boa_engine::error::EngineError;
use boa_engine::property::PropertyDescriptor;
use boa_engine::vm::SourcePath;
use boa_engine::{Context, JsError, JsNativeError, JsObject, JsString, JsValue, js_string};

use crate::is_termination;

/// A place in user code, in the coordinates of the original text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UserPosition {
    /// The name the source was compiled under.
    pub file: Rc<str>,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
}

/// Where the innermost user frame stands.
pub fn user_position(context: &Context) -> Option<UserPosition> {
    context.stack_trace().find_map(|frame| {
        let location = frame.position();
        let SourcePath::Path(path) = &location.path else { return None };
        let file = path.to_str().filter(|file| !file.starts_with("node:"))?;
        let position = location.position?;
        Some(UserPosition { file: file.into(), line: position.line_number(), column: position.column_number() })
    })
}

/// The thrown value as users should see it. Fails only for a termination.
pub fn error_value(error: JsError, context: &mut Context) -> Result<JsValue, JsError> {
    if is_termination(&error) {
        return Err(error);
    }
    let native = match error.as_engine() {
        None => return error.into_opaque(context),
        Some(EngineError::RuntimeLimit(_)) => JsNativeError::range().with_message("Maximum call stack size exceeded"),
        Some(other) => JsNativeError::error().with_message(other.to_string()),
    };
    Ok(native.into_opaque(context).into())
}

/// An instance of `constructor` whose stack is captured here.
pub fn new_error(constructor: &JsObject, message: &str, context: &mut Context) -> JsObject {
    constructor
        .construct(&[JsString::from(message).into()], None, context)
        .unwrap_or_else(|_| JsNativeError::error().with_message(message.to_owned()).into_opaque(context))
}

/// Makes the stack of `error` start with `name` in place of the error's own name.
pub fn set_stack_name(error: &JsObject, name: &str, context: &mut Context) {
    let mut text = |key: JsString| {
        let value = error.get(key, context).ok().and_then(|value| value.as_string());
        value.map(|text| text.to_std_string_lossy()).unwrap_or_default()
    };
    let stack = format!("{name}: {}\n{}", text(js_string!("message")), text(js_string!("stack")));
    let property = PropertyDescriptor::builder().value(JsString::from(stack.trim_end()));
    error.insert_property(js_string!("stack"), property.writable(true).enumerable(false).configurable(true));
}

/// The "file:line", source line and caret that Node prints above an uncaught error, if its position is known.
pub fn error_frame(_error: &JsValue, _context: &mut Context) -> Option<String> {
    None
}
