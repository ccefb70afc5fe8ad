//! Not written yet.

pub(crate) fn exports(_: &mut minode_host::Exports<'_>) {}
