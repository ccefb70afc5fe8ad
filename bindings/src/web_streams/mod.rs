//! The insides of web streams: all that is done for each chunk. The public classes, the memory that byte streams lend,
//! `tee` and the end of a pipe are in js-lib.
//!
//! The number of microtasks in each step is observable, and is Node's. Nearly any step can run a program's code, so no
//! borrow is held across a call.

mod inlet;
mod iteration;
mod junction;
mod outcome;
mod outlet;
mod pump;
mod steps;
mod strategy;
mod taker;

use boa_engine::{Context, JsObject, JsResult, JsValue, js_error};
use minode_host::{Binding, Class, Exports, Hidden, HiddenState, RawFunction, prototype_for};

/// Declares a shared reference to a state, which js-lib can hold as an object.
macro_rules! inside {
    ($(#[$doc:meta])* struct $name:ident($state:ty);) => {
        $(#[$doc])*
        #[derive(Clone, boa_gc::Trace, boa_gc::Finalize, boa_engine::JsData)]
        pub(super) struct $name(boa_gc::Gc<$state>);

        impl std::ops::Deref for $name {
            type Target = $state;

            fn deref(&self) -> &$state {
                &self.0
            }
        }

        impl minode_host::HiddenState for $name {
            const CLASS: &'static str = stringify!($name);
        }

        impl minode_host::Receiver for $name {
            fn from_this(this: &boa_engine::JsValue, _: &mut boa_engine::Context) -> boa_engine::JsResult<Self> {
                super::held_by(this)
            }
        }
    };
}
use inside;

pub(crate) fn exports(exports: &mut Exports<'_>) {
    let classes: [(&str, RawFunction, Binding); 5] = [
        ("Outlet", outlet::construct, outlet::methods),
        ("Inlet", inlet::construct, inlet::methods),
        ("Junction", junction::construct, junction::methods),
        ("Pump", pump::construct, pump::methods),
        ("Iteration", iteration::construct, iteration::methods),
    ];
    for (name, construct, methods) in classes {
        let class = Class::new(name, 0, construct, exports.context());
        methods(&mut Exports::on(&class.prototype, exports.context()));
        exports.value(name, class.constructor);
    }
}

/// The object by which js-lib holds `inside`, for a constructor to return.
fn instance<T: HiddenState>(new_target: &JsValue, inside: T, context: &mut Context) -> JsResult<JsObject> {
    Ok(Hidden::private(prototype_for(new_target, T::CLASS, context)?, inside, context).object.clone())
}

fn held_by<T: HiddenState + Clone>(value: &JsValue) -> JsResult<T> {
    let inside = value.as_object().and_then(|object| Hidden::peek(&object, T::clone));
    inside.ok_or_else(|| js_error!(TypeError: "Illegal invocation"))
}
