//! The warnings of loading. Resolving runs no JavaScript, so they wait here until it is over.

use std::cell::RefCell;

use boa_engine::{Context, JsResult};
use rustc_hash::FxHashSet;

use crate::{emit_warning, host};

struct Notice {
    message: String,
    kind: &'static str,
    code: Option<&'static str>,
}

#[derive(Default)]
struct Notices {
    waiting: RefCell<Vec<Notice>>,
    given: RefCell<FxHashSet<String>>,
}

pub(super) fn warn(kind: &'static str, code: Option<&'static str>, message: String) {
    host().state::<Notices>().waiting.borrow_mut().push(Notice { message, kind, code });
}

pub(super) fn deprecate(code: &'static str, message: String) {
    warn("DeprecationWarning", Some(code), message);
}

/// Whether nothing has been said about `subject` yet. From now on something has.
pub(super) fn is_first(subject: String) -> bool {
    host().state::<Notices>().given.borrow_mut().insert(subject)
}

/// Warns of a feature, the first time that it is used.
pub fn experimental(feature: &str, context: &mut Context) -> JsResult<()> {
    if is_first(feature.to_owned()) {
        warn("ExperimentalWarning", None, format!("{feature} is an experimental feature and might change at any time"));
    }
    emit(context)
}

/// Emits the warnings that wait.
pub fn emit(context: &mut Context) -> JsResult<()> {
    let waiting = host().state::<Notices>().waiting.take();
    waiting.iter().try_for_each(|notice| emit_warning(&notice.message, notice.kind, notice.code, context))
}
