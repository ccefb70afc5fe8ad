//! The errors of streams.

use boa_engine::{Context, JsError, JsResult, JsValue};
use minode_host::{Exports, errors};

/// Something that went wrong with a stream.
#[derive(Clone, Copy)]
pub(crate) enum Fault<'a> {
    /// Holds the method that came too late.
    Destroyed(&'a str),
    /// Holds the method that came too late.
    AlreadyFinished(&'a str),
    /// Holds the hook that is missing.
    NotImplemented(&'a str),
    WriteAfterEnd,
    PushAfterEnd,
    UnshiftAfterEnd,
    NullValue,
    RepeatedCallback,
    PrematureClose,
    CannotPipe,
}

impl Fault<'_> {
    /// The error to throw.
    pub(crate) fn error(self, context: &mut Context) -> JsError {
        let (code, message): (_, &str) = match self {
            Self::Destroyed(method) => {
                ("ERR_STREAM_DESTROYED", &format!("Cannot call {method} after a stream was destroyed"))
            }
            Self::AlreadyFinished(method) => {
                ("ERR_STREAM_ALREADY_FINISHED", &format!("Cannot call {method} after a stream was finished"))
            }
            Self::NotImplemented(hook) => {
                ("ERR_METHOD_NOT_IMPLEMENTED", &format!("The {hook} method is not implemented"))
            }
            Self::WriteAfterEnd => ("ERR_STREAM_WRITE_AFTER_END", "write after end"),
            Self::PushAfterEnd => ("ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"),
            Self::UnshiftAfterEnd => ("ERR_STREAM_UNSHIFT_AFTER_END_EVENT", "stream.unshift() after end event"),
            Self::RepeatedCallback => ("ERR_MULTIPLE_CALLBACK", "Callback called multiple times"),
            Self::PrematureClose => ("ERR_STREAM_PREMATURE_CLOSE", "Premature close"),
            Self::CannotPipe => ("ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"),
            Self::NullValue => {
                return errors::type_error("ERR_STREAM_NULL_VALUES", "May not write null values to stream", context);
            }
        };
        errors::error(code, message, context)
    }

    /// The error to pass to a callback.
    pub(crate) fn value(self, context: &mut Context) -> JsResult<JsValue> {
        self.error(context).into_opaque(context)
    }
}

pub(super) fn exports(exports: &mut Exports) {
    exports
        .function("destroyed", |method: String, context: &mut Context| Fault::Destroyed(&method).value(context))
        .function("nullValues", |context: &mut Context| Fault::NullValue.value(context))
        .function("repeatedCallback", |context: &mut Context| Fault::RepeatedCallback.value(context))
        .function("prematureClose", |context: &mut Context| Fault::PrematureClose.value(context))
        .function("cannotPipe", |context: &mut Context| Fault::CannotPipe.value(context));
}
