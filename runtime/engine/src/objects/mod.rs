//! Corrections to how objects behave: deleting and redefining properties, conversion to primitives, and proxies.

mod changes;
mod dictionary;
mod functions;
mod leaves;
mod overrides;
mod proxy;
mod routed;
mod watched;

use boa_engine::Context;

pub(crate) use self::changes::Prototypes;
pub(crate) use self::dictionary::prepare_to_delete;
pub(crate) use self::functions::{define, delete, delete_operator, inherits, watched};
pub(crate) use self::leaves::{Leaf, give_leaf};
pub use self::proxy::proxy_parts;
pub(crate) use self::routed::{route_reads, route_view};
pub(crate) use self::watched::{refusal_of, watch, watch_if_it_has_getters};

/// Corrects the current realm.
pub(crate) fn install(context: &Context) {
    functions::install(context);
    proxy::install(context);
    watched::install(context);
}
