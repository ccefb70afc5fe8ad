//! Name lookups through the system, on the pool, and DNS queries of our own, on the loop.

mod exchange;
mod executor;
mod lookup;
mod records;
mod resolver;
mod sockets;

pub(crate) fn exports(exports: &mut minode_host::Exports<'_>) {
    exports.part(lookup::exports).function("createResolver", resolver::create);
}
