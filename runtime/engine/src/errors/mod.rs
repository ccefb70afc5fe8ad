//! Errors and positions as users see them.

mod awaits;
mod call_site;
mod constructors;
mod frames;
mod mapping;
mod nullish;
mod position;
mod sites;
mod stack;
mod wording;

use std::cell::{Cell, OnceCell, RefCell};

use boa_engine::builtins::error::{Error, ErrorKind};
use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::error::EngineError;
use boa_engine::{Context, JsError, JsNativeError, JsObject, JsString, JsValue, js_string};

use crate::calls::is_termination;
use crate::patch::{hidden, own_property, own_value};
use crate::realm::engine;
use crate::source::{Source, SyntaxProblem};
pub use call_site::{CallSite, call_sites, source_line};
pub(crate) use constructors::install;
use frames::{Backtrace, Frame};
pub use mapping::{MappedPosition, StackMapper, set_stack_mapper};
pub(crate) use nullish::stand_in;
pub use position::{UserPosition, is_awaiting, is_in_user_code, user_position};
pub(crate) use position::{locate, source_of};
pub(crate) use sites::Explanation;

/// How many frames Boa records at a throw: the ten of a stack, and room for native ones that are not shown.
pub(crate) const THROW_BACKTRACE_LIMIT: usize = 24;

#[derive(Default)]
pub(crate) struct State {
    call_site_prototype: OnceCell<JsObject>,
    /// Set while `Error.prepareStackTrace` runs, so that errors made in it do not call it again.
    is_preparing: Cell<bool>,
    /// The latest thrown value that is no object, and so cannot remember where it was thrown.
    last_primitive: RefCell<Option<(JsValue, Vec<Frame>)>>,
}

/// The thrown value as users should see it.
///
/// # Errors
/// Only for a termination.
pub fn error_value(error: JsError, context: &mut Context) -> Result<JsValue, JsError> {
    if is_termination(&error) {
        return Err(error);
    }
    if let Some(primitive) = error.as_opaque().filter(|value| !value.is_object()) {
        let frames = frames::parse(&error.to_string());
        engine(context).errors.last_primitive.replace(Some((primitive.clone(), frames)));
    }
    let native = match error.as_engine() {
        None => return error.into_opaque(context).inspect(|value| polish_error(value, context)),
        Some(EngineError::RuntimeLimit(_)) => JsNativeError::range().with_message("Maximum call stack size exceeded"),
        Some(other) => JsNativeError::error().with_message(other.to_string()),
    };
    let object = native.into_opaque(context);
    attach_stack(&object, Backtrace::Read(frames::parse(&error.to_string())), context);
    Ok(object.into())
}

/// Gives an error that Boa itself made V8's wording and a stack. Any other value is left alone, quickly.
pub fn polish_error(value: &JsValue, context: &mut Context) {
    polish(value, awaits::of_running_code, context);
}

/// [`polish_error`] for the outcome of a promise, which is about to be given to `handler`.
pub fn polish_outcome(value: &JsValue, handler: &JsObject, context: &mut Context) {
    polish(value, |context| awaits::of_handler(handler, context), context);
}

/// Ends the stack of `error` with the functions that await a promise, before native code rejects that with it.
///
/// An error that is made while no script runs has no other frames, and so would name no line of the user's.
pub fn add_awaiting_frames(error: &JsValue, promise: &ResolvingFunctions, context: &mut Context) {
    let Some(error) = error.as_object().filter(JsObject::is::<Error>) else { return };
    let frames = awaits::of_handler(&promise.resolve, context);
    if !frames.is_empty()
        && let Some(stack) =
            stack_text(&error, context).filter(|stack| !stack.to_std_string_lossy().contains("\n    at "))
    {
        let _ = error.set(js_string!("stack"), frames::format(&stack, &frames), false, context);
    }
}

#[inline]
fn polish(value: &JsValue, awaiting: impl FnOnce(&mut Context) -> Vec<Frame>, context: &mut Context) {
    let Some(error) = value.as_object().filter(JsObject::is::<Error>) else { return };
    if own_property(&error, &js_string!("stack").into()).is_some() || !error.is_extensible(context).unwrap_or(false) {
        return;
    }
    let message = own_value(&error, &js_string!("message").into()).and_then(|message| message.as_string());
    let mut frames = frames::at_throw(&error, context);
    if let Some(message) =
        message.and_then(|message| wording::reword(&message.to_std_string_lossy(), frames.first_mut()))
    {
        error.insert_property(js_string!("message"), hidden(JsString::from(message)));
    }
    // A function that has only now come to await the error was on the stack when it was thrown.
    let was_running = |waiter: &Frame| frames.iter().skip(1).any(|frame| frame.shares_function(waiter));
    let awaiting = Vec::from_iter(awaiting(context).into_iter().skip_while(was_running));
    frames.extend(awaiting);
    attach_stack(&error, Backtrace::Read(frames), context);
}

fn attach_stack(error: &JsObject, backtrace: Backtrace, context: &Context) {
    error.insert_property(js_string!("stack"), stack::property(error, backtrace, context));
}

fn stack_text(error: &JsObject, context: &mut Context) -> Option<JsString> {
    error.get(js_string!("stack"), context).ok()?.as_string()
}

/// An instance of `constructor` whose stack is captured here.
pub fn new_error(constructor: &JsObject, message: &str, context: &mut Context) -> JsObject {
    constructor
        .construct(&[JsString::from(message).into()], None, context)
        .unwrap_or_else(|_| JsNativeError::error().with_message(message.to_owned()).into_opaque(context))
}

/// Makes the stack of `error` start with `name` in place of the error's own name.
pub fn set_stack_name(error: &JsObject, name: &str, context: &mut Context) {
    let Some(stack) = stack_text(error, context) else { return };
    let name_end =
        stack.iter().position(|unit| unit == u16::from(b':') || unit == u16::from(b'\n')).unwrap_or(stack.len());
    let renamed =
        JsString::concat(JsString::from(name).as_str(), crate::text::part(stack.as_str(), name_end..stack.len()));
    let _ = error.set(js_string!("stack"), renamed, false, context);
}

/// The "file:line", source line and caret that Node prints above an uncaught error, if its position is known.
///
/// An error whose stack starts with one, as a syntax error's does, has none.
pub fn error_frame(error: &JsValue, context: &mut Context) -> Option<String> {
    let Some(object) = error.as_object() else {
        let engine = engine(context);
        let last = engine.errors.last_primitive.borrow();
        let (_, frames) = last.as_ref().filter(|(value, _)| JsValue::same_value(value, error))?;
        return frames.iter().find_map(Frame::code_frame);
    };
    let stack = stack_text(&object, context).map(|stack| stack.to_std_string_lossy()).unwrap_or_default();
    if stack.contains("\n\nSyntaxError: ") || stack.contains("^\n\n") {
        return None;
    }
    let mut thrown = frames::at_throw(&object, context);
    match (thrown.first_mut(), frames::parse_shown(&stack)) {
        // An operation that Boa failed has been located more exactly for the stack.
        (Some(frame), Some(shown)) if !frame.is_at_throw() && frame.is_user_code() => Some(shown),
        (_, shown) => thrown.iter().find_map(Frame::code_frame).or(shown),
    }
}

/// A `SyntaxError` whose stack starts with the offending line, as Node's do.
pub(crate) fn syntax_error(problem: &SyntaxProblem, source: &Source, context: &mut Context) -> JsError {
    let prototype = context.intrinsics().constructors().syntax_error().prototype();
    let error = JsObject::new(context.root_shape(), prototype, Error::new(ErrorKind::Syntax)).upcast();
    let header = format!("{}\nSyntaxError: {}", source.frame(problem.span), problem.message);
    let mut frames = Backtrace::capture(None, context).frames(context);
    frames.truncate(frames::limit(context).unwrap_or(0));
    // An entry file is compiled with no script running, and a stack without frames is not printed as one.
    let (line, column) = source.line_and_column(problem.span.start);
    let own_frame = if frames.is_empty() { format!("\n    at {}:{line}:{column}", source.name) } else { String::new() };
    let stack = frames::format(&(header + &own_frame).into(), &frames);
    error.insert_property(js_string!("stack"), hidden(stack));
    error.insert_property(js_string!("message"), hidden(JsString::from(problem.message.as_str())));
    JsError::from_opaque(error.into())
}
