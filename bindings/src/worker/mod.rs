//! The native half of `worker_threads`.

pub(crate) fn exports(exports: &mut minode_host::Exports<'_>) {
    exports.value("isMainThread", !minode_host::host().options().is_worker);
}
