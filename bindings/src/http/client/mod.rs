//! An ordinary client request: from its [`arguments`] to a [`request`], through an agent's [`pool`] to its
//! [`exchange`] on a socket, and back to the pool. Whatever goes wrong on the way is left to js-lib.

mod arguments;
pub(super) mod exchange;
mod lists;
mod pool;
mod request;

use std::cell::OnceCell;
use std::rc::Rc;

use boa_engine::{JsResult, js_error};
use minode_host::{Exports, host};

pub(super) fn exports(exports: &mut Exports) {
    exports.part(arguments::exports).part(request::exports).part(exchange::exports).part(pool::exports);
}

/// What a library file hands over when it loads.
struct Handed<T>(OnceCell<Rc<T>>);

impl<T> Default for Handed<T> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

fn hand_over<T: 'static>(value: T) {
    host().state::<Handed<T>>().0.get_or_init(|| value.into());
}

fn handed<T: 'static>() -> JsResult<Rc<T>> {
    let handed = host().state::<Handed<T>>();
    handed.0.get().cloned().ok_or_else(|| js_error!(Error: "The HTTP client is still being defined"))
}
