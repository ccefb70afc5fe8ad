//! What a tool can learn of running code: which function is entered, what is returned, and what waits at which line.
//!
//! Nothing here is compiled into a script, or called, unless a tool has asked for it.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::builtins::promise::Promise;
use boa_engine::vm::CallFrame;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};

use crate::errors::{UserPosition, locate, source_of};
use crate::patch::own_property;
use crate::private_fields::code::code;
use crate::private_fields::{vm, wrap_body};
use crate::rewrite::TEMPORARY;
use crate::source::{Source, is_identifier_part};

/// What code outside packages calls, once [`set_probes`] has been.
#[derive(Clone, Copy)]
pub struct Probes {
    /// Whether [`entered`](Self::entered) is wanted at this moment. It is asked at every call.
    pub wants_entry: fn() -> bool,
    /// A function or a module's body begins.
    pub entered: fn(UserFunction, &mut Context),
    /// A `return` here gives a value that will be waited for, if a promise takes it.
    pub returning: fn(UserPosition, &Context),
}

thread_local! {
    static PROBES: Cell<Option<Probes>> = const { Cell::new(None) };
}

/// Makes the user's own code call `probes`, if it is compiled from now on and on this thread.
pub fn set_probes(probes: Probes) {
    PROBES.set(Some(probes));
}

pub(crate) fn are_set() -> bool {
    PROBES.get().is_some()
}

/// A function of user code, or the body of a module.
#[derive(Clone, Debug)]
pub struct UserFunction {
    /// Where its text starts.
    pub at: UserPosition,
    /// Empty if it has none. A module's body has `None`.
    pub name: Option<Rc<str>>,
}

impl UserFunction {
    /// The one whose frame is the innermost, if that is user code.
    pub fn running(context: &Context) -> Option<Self> {
        let frame = context.stack_trace().next()?;
        let (source, generated) = offset_at(frame).or_else(|| Some((source_of(frame)?, 0)))?;
        // What stands at the very start of a function's text belongs to the code around it.
        Some(Self::around(&source, source.to_original(generated).checked_sub(1), frame))
    }

    fn around(source: &Source, offset: Option<u32>, frame: &CallFrame) -> Self {
        let function = offset.and_then(|offset| source.function_at(offset));
        let own_name = || frame.code_block().name().to_std_string_lossy().into();
        // A stack calls the methods of any object literal `Object`'s.
        let label = |label: &str| Rc::from(label.strip_prefix("Object.").unwrap_or(label));
        Self {
            at: UserPosition::at_offset(source, function.map_or(0, |function| function.span.start)),
            name: function.map(|function| function.label.as_deref().map_or_else(own_name, label)),
        }
    }
}

/// Takes the offset of the caller's text, unless it is a module's body.
pub(crate) fn enter(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(probes) = PROBES.get().filter(|probes| (probes.wants_entry)()) {
        let offset = args.get_or_undefined(0).as_number().map(|offset| offset as u32);
        let describe = |frame| Some(UserFunction::around(&*source_of(frame)?, offset, frame));
        let function = context.stack_trace().next().and_then(describe);
        if let Some(function) = function {
            (probes.entered)(function, context);
        }
    }
    Ok(JsValue::undefined())
}

/// Takes a value and the offset of the `return` that it follows, and gives the value back.
pub(crate) fn returning(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    if let (Some(probes), Some(frame)) = (PROBES.get(), context.stack_trace().next())
        && (code(frame.code_block()).is_async_generator() || value.as_object().is_some_and(is_thenable))
        && let (Some(source), Some(offset)) = (source_of(frame), args.get_or_undefined(1).as_number())
    {
        (probes.returning)(UserPosition::at_offset(&source, offset as u32), context);
    }
    Ok(value.clone())
}

/// Runs no getter and no trap.
fn is_thenable(object: JsObject) -> bool {
    let has_then = |holder: JsObject| own_property(&holder, &js_string!("then").into()).is_some();
    object.is::<Promise>() || std::iter::successors(Some(object), JsObject::prototype).any(has_then)
}

/// Tells one moment of running code from most others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameMark {
    /// How many frames of scripts there are.
    pub depth: usize,
    /// Stands for the innermost one's function, if that is `async`.
    pub async_function: Option<usize>,
    instruction: u32,
}

impl FrameMark {
    /// The present one.
    pub fn here(context: &Context) -> Self {
        let mut frames = context.stack_trace();
        let Some(frame) = frames.next() else { return Self::default() };
        let block = frame.code_block();
        Self {
            depth: 1 + frames.count(),
            async_function: code(block).is_async().then(|| std::ptr::from_ref(&**block).addr()),
            instruction: vm::frame(frame).next_instruction,
        }
    }
}

/// The syntax by which a function waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspension {
    /// Also the end of an `await using`.
    Await,
    /// In an async generator.
    Yield,
    /// For the iterator's next result, or for it to close.
    ForAwait,
}

fn offset_at(frame: &CallFrame) -> Option<(Rc<Source>, u32)> {
    let (source, line, column) = locate(frame)?;
    let offset = source.generated_offset(line, column);
    Some((source, offset))
}

/// While a handler is being attached to a promise: how user code is waiting and where, unless it does so by a call. It
/// needs [`crate::mark_positions`].
pub fn suspension(context: &Context) -> Option<(Suspension, UserPosition)> {
    let frame = context.stack_trace().next().filter(|frame| code(frame.code_block()).is_async())?;
    let source = source_of(frame)?;
    suspension_of(frame, &source).map(|(how, offset)| (how, UserPosition::at_offset(&source, offset)))
}

/// The same for any frame of `source`, by the offset in the text as it was written.
pub(crate) fn suspension_of(frame: &CallFrame, source: &Source) -> Option<(Suspension, u32)> {
    let text_at = |offset: u32| source.generated().get(offset as usize..).unwrap_or_default();
    let in_expression =
        |frame: &CallFrame| Some(offset_at(frame)?.1).filter(|&offset| !text_at(offset).starts_with('{'));
    let at = |generated| source.to_original(generated);

    let own = in_expression(frame);
    if let Some(offset) = own {
        let marked = text_at(offset).strip_prefix(TEMPORARY).and_then(|text| text.strip_prefix('='));
        match marked.and_then(|text| text.split(|character| !is_identifier_part(character)).next()) {
            Some("await") => return Some((Suspension::Await, at(offset))),
            Some("yield") => return Some((Suspension::Yield, at(offset))),
            Some("import") => return None,
            // At the top level of a module, what has no position keeps that of the expression before it.
            _ if source.function_at(source.to_original(offset)).is_none() => {}
            _ => return None,
        }
    }
    // A loop has no position of its own, but the expression that was compiled before its `await` lies in it.
    let before = own.or_else(|| vm::rewound(frame).find_map(|earlier| in_expression(&earlier)))?;
    match source.awaiting_loop_around(source.to_original(before)) {
        Some(start) => Some((Suspension::ForAwait, start)),
        None => own.is_none().then(|| (Suspension::Await, at(before))),
    }
}

/// Puts `body` in the place of a built-in function's own, which it is given to call. The function stays the same object.
pub fn intercept(
    function: &JsObject,
    body: impl Fn(&NativeFunction, &JsValue, &[JsValue], &mut Context) -> JsResult<JsValue> + Copy + 'static,
) {
    let call = move |this: &JsValue, args: &[JsValue], own: &NativeFunction, context: &mut Context| {
        body(own, this, args, context)
    };
    wrap_body(function, |own| NativeFunction::from_copy_closure_with_captures(call, own));
}
