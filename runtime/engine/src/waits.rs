//! What waits for what among promises, for the tool that says why a program is stuck.

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::vm::{CodeBlock, SourcePath};
use boa_engine::{Context, JsObject, JsValue};
use boa_gc::Gc;

use crate::UserPosition;
use crate::private_fields::reactions::{Waiter, waiter_behind, waiters_for};
use crate::private_fields::shadow::span_of;
use crate::source::registry;

/// A function in the user's code or in a package.
#[derive(Clone, Debug)]
pub struct FunctionOrigin {
    /// Its name, which may be empty.
    pub name: String,
    /// Where it starts.
    pub start: UserPosition,
    /// Where it ends.
    pub end: UserPosition,
}

/// What goes on once a promise is fulfilled.
pub enum Dependent {
    /// An `await`, known by its handler.
    Await(JsObject),
    /// Another promise: one that follows it, that `then` has derived from it, or a `Promise.all` or the like.
    Promise(JsObject),
}

/// All that waits for `promise`.
pub fn dependents_of(promise: &JsObject) -> Vec<Dependent> {
    let dependent = |(handler, waiter): (Option<JsObject>, Waiter)| match waiter {
        Waiter::Function { .. } => handler.map(Dependent::Await),
        other => other.promise().cloned().map(Dependent::Promise),
    };
    waiters_for(promise).into_iter().filter_map(dependent).collect()
}

/// A function that stands at an `await`.
pub struct Suspended {
    /// The function.
    pub code: FunctionCode,
    /// The promise that it will settle.
    pub promise: Option<JsObject>,
}

impl Suspended {
    /// The one that `handler` will resume, unless it has done so.
    pub fn behind(handler: &JsObject) -> Option<Self> {
        let Waiter::Function { frame, promise } = waiter_behind(handler)? else { return None };
        Some(Self { code: FunctionCode(frame.code_block().clone()), promise })
    }
}

/// Compiled code, which is cheap to keep until its origin is wanted.
pub struct FunctionCode(Gc<CodeBlock>);

impl FunctionCode {
    /// That of the innermost frame.
    pub fn running(context: &Context) -> Option<Self> {
        context.stack_trace().next().map(|frame| Self(frame.code_block().clone()))
    }

    /// Tells the functions that have one text from others. It is 0 for all that are native or bound.
    pub fn number_of(function: &JsValue) -> u64 {
        let address = |function: &OrdinaryFunction| std::ptr::from_ref(function.codeblock()).addr() as u64;
        function.as_object().and_then(|function| function.downcast_ref().map(|it| address(&it))).unwrap_or(0)
    }

    /// `None` for a function of the library.
    pub fn origin(&self) -> Option<FunctionOrigin> {
        FunctionOrigin::of_code(&self.0)
    }
}

impl FunctionOrigin {
    /// `None` for a function of the library, and for one that is native or bound.
    pub fn of(function: &JsObject) -> Option<Self> {
        Self::of_code(function.downcast_ref::<OrdinaryFunction>()?.codeblock())
    }

    fn of_code(code: &CodeBlock) -> Option<Self> {
        let SourcePath::Path(path) = code.path() else { return None };
        let source = registry::by_path(path.to_str()?).filter(|source| source.is_user_code)?;
        let span = span_of(code).map(|units| source.generated_span(units.start..units.end.saturating_sub(1)));
        let span = span.map(|span| [span.start, span.end].map(|offset| source.to_original(offset)));
        let name = span.map(|_| code.name().to_std_string_lossy()).unwrap_or_default();
        let [start, end] =
            span.unwrap_or([0, source.original().len() as u32]).map(|at| UserPosition::at_offset(&source, at));
        Some(Self { name, start, end })
    }
}
