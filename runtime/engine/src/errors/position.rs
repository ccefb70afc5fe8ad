//! Where the running script stands, cheaply enough to ask at every callback.

use std::rc::Rc;

use boa_engine::vm::{CallFrame, SourcePath};
use boa_engine::{Context, JsObject};

use crate::source::{Source, registry};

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

impl UserPosition {
    /// Where each user frame stands, the innermost first.
    pub fn on_stack(context: &Context) -> impl Iterator<Item = Self> {
        context.stack_trace().filter_map(Self::of)
    }

    /// Where each user function stands that waits for a promise's `handler` to be called, the nearest first.
    pub fn of_waiters(handler: &JsObject) -> impl Iterator<Item = Self> + use<> {
        super::awaits::suspended_frames(handler).filter_map(|frame| Self::of(&frame))
    }

    fn of(frame: &CallFrame) -> Option<Self> {
        let (source, line, column) = locate(frame)?;
        let (line, column) = source.position(line, column);
        Some(Self { file: source.name.clone(), line, column })
    }

    pub(crate) fn at_offset(source: &Source, offset: u32) -> Self {
        let (line, column) = source.line_and_column(offset);
        Self { file: source.name.clone(), line, column }
    }
}

fn user_path(frame: &CallFrame) -> Option<&str> {
    let SourcePath::Path(path) = frame.code_block().path() else { return None };
    path.to_str().filter(|path| !path.starts_with("node:"))
}

/// The source of a user frame.
pub(crate) fn source_of(frame: &CallFrame) -> Option<Rc<Source>> {
    registry::by_path(user_path(frame)?)
}

/// The same, with Boa's line and column.
pub(crate) fn locate(frame: &CallFrame) -> Option<(Rc<Source>, u32, u32)> {
    let source = source_of(frame)?;
    let position = frame.position().position?;
    Some((source, position.line_number(), position.column_number()))
}

/// Where the innermost user frame stands. See [`crate::mark_positions`].
pub fn user_position(context: &Context) -> Option<UserPosition> {
    UserPosition::on_stack(context).next()
}

/// The innermost frame that is not one of the engine's helpers, which have no path.
fn innermost(context: &Context) -> Option<&CallFrame> {
    context.stack_trace().find(|frame| !matches!(frame.code_block().path(), SourcePath::None))
}

/// Whether the innermost JavaScript frame is user code, with none of minode's library above it.
pub fn is_in_user_code(context: &Context) -> bool {
    innermost(context).and_then(user_path).is_some()
}

/// While a promise reaction is being registered: whether user code is doing so by awaiting, not by a call.
/// It needs [`crate::mark_positions`].
pub fn is_awaiting(context: &Context) -> bool {
    let Some(frame) = context.stack_trace().next().filter(|frame| user_path(frame).is_some()) else { return false };
    // Boa has a position for every call, so at none the frame is in a top-level `for await`.
    locate(frame).is_none_or(|(source, line, column)| {
        let code = source.generated().get(source.generated_offset(line, column) as usize..).unwrap_or_default();
        !code.starts_with('(') && !code.starts_with("new")
    })
}
