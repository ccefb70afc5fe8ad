//! The descriptors that a worker has opened with `fs.open`, which are closed when it ends.

use std::cell::RefCell;
use std::os::fd::RawFd;

use boa_engine::{Context, JsResult};
use minode_host::{emit_warning, host};
use rustc_hash::FxHashSet;

/// `None` on the main thread, and in a worker started with `trackUnmanagedFds: false`.
#[derive(Default)]
struct Tracked(RefCell<Option<FxHashSet<RawFd>>>);

impl Drop for Tracked {
    fn drop(&mut self) {
        for fd in self.0.take().unwrap_or_default() {
            // Nothing but the program knew this number, and nobody is left to hear of a failure.
            let _ = minode_world::files::Descriptor(fd).close();
        }
    }
}

pub(crate) fn track() {
    host().state::<Tracked>().0.replace(Some(FxHashSet::default()));
}

/// Notes that the program has been given `fd` as a plain number.
pub(crate) fn opened(fd: RawFd, context: &mut Context) -> JsResult<()> {
    update(fd, |open| open.insert(fd), "opened in unmanaged mode twice", context)
}

/// Notes that the program is closing `fd` by its number.
pub(crate) fn closing(fd: RawFd, context: &mut Context) -> JsResult<()> {
    update(fd, |open| open.remove(&fd), "closed but not opened in unmanaged mode", context)
}

/// Warns if the change found the set other than expected, which means that another thread has had a hand in it.
fn update(
    fd: RawFd,
    change: impl FnOnce(&mut FxHashSet<RawFd>) -> bool,
    problem: &str,
    context: &mut Context,
) -> JsResult<()> {
    let as_expected =
        !host().options().is_worker || host().state::<Tracked>().0.borrow_mut().as_mut().is_none_or(change);
    if as_expected {
        Ok(())
    } else {
        emit_warning(&format!("File descriptor {fd} {problem}"), "Warning", None, context)
    }
}
