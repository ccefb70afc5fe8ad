//! The native half of `WebAssembly`, on the wasmi interpreter.

mod calls;
mod entities;
mod module;
mod store;
mod values;

use boa_engine::{Context, JsError};
use minode_host::{Exports, library};

/// The classes of WebAssembly's own errors.
#[derive(Clone, Copy, Debug)]
enum Fault {
    Compile,
    Link,
    Runtime,
}

impl Fault {
    fn error(self, message: impl ToString, context: &mut Context) -> JsError {
        let made = library::webassembly::newError(format!("{self:?}Error").into(), message.to_string().into(), context);
        made.map_or_else(|error| error, JsError::from_opaque)
    }
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports.function("compile", module::compile).function("createStore", store::create);
}
