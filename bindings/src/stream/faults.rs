//! The errors of streams.

use boa_engine::Context;
use minode_host::{Exports, errors};

pub(super) fn exports(exports: &mut Exports) {
    exports
        .function("destroyed", |method: String, context: &mut Context| {
            errors::ERR_STREAM_DESTROYED.with([&method]).to_value(context)
        })
        .function("nullValues", |context: &mut Context| errors::ERR_STREAM_NULL_VALUES.failure().to_value(context))
        .function("repeatedCallback", |context: &mut Context| errors::ERR_MULTIPLE_CALLBACK.failure().to_value(context))
        .function("prematureClose", |context: &mut Context| {
            errors::ERR_STREAM_PREMATURE_CLOSE.failure().to_value(context)
        })
        .function("cannotPipe", |context: &mut Context| errors::ERR_STREAM_CANNOT_PIPE.failure().to_value(context));
}
