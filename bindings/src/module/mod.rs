//! The native half of `module`, which is the host's own loader.

pub(crate) fn exports(exports: &mut minode_host::Exports<'_>) {
    exports.try_value("Module", minode_host::modules::module_class);
}
