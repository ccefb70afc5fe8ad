//! Internal methods of our own. They correct deleting and redefining properties, conversion to primitives and proxies,
//! and they shorten lookups and calls.

mod changes;
mod dictionary;
mod functions;
mod leaves;
mod natives;
mod overrides;
mod proxy;
mod routed;
mod watched;

use boa_engine::Context;

pub(crate) use self::changes::Prototypes;
pub(crate) use self::dictionary::prepare_to_delete;
pub use self::functions::hide_accessor;
pub(crate) use self::functions::{define, delete, delete_operator, inherits, watched};
pub(crate) use self::leaves::{Leaf, compile_when_called, give_leaf};
pub use self::natives::shorten_calls;
pub use self::proxy::proxy_parts;
pub(crate) use self::routed::{route_reads, route_view};
pub(crate) use self::watched::{refusal_of, watch, watch_if_it_has_getters};

/// Corrects the current realm.
pub(crate) fn install(context: &Context) {
    functions::install(context);
    proxy::install(context);
    watched::install(context);
}
