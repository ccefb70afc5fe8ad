//! The sources compiled on this thread, by the path that Boa knows each by.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::Path;
use std::rc::{Rc, Weak};
use std::sync::atomic::{Ordering::SeqCst, compiler_fence};

use rustc_hash::FxHashMap;

use super::Source;

/// Separates a name from the number that tells its second source from its first. No file name contains it.
const REPEAT: char = '\0';

/// Boa gives no way to tell when the functions of an `eval` are gone, so only the latest are remembered.
const REMEMBERED_EVALS: usize = 256;

struct Entry {
    source: Rc<Source>,
    /// Dead once no code of the source is left. Modules have none, as they are never unloaded.
    code: Option<Weak<Path>>,
}

#[derive(Default)]
struct Registry {
    entries: FxHashMap<Box<str>, Entry>,
    evals: VecDeque<Rc<Source>>,
    sweep_at: usize,
    last_id: u32,
}

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

/// The name that a script or module was compiled under, given the path that Boa reports for it.
pub fn source_name(path: &Path) -> &str {
    let path = path.to_str().unwrap_or_default();
    path.split_once(REPEAT).map_or(path, |(name, _)| name)
}

pub(crate) fn next_id() -> u32 {
    REGISTRY.with_borrow_mut(|registry| {
        registry.last_id = registry.last_id.wrapping_add(1);
        registry.last_id
    })
}

/// A path for `source` that no other source has.
pub(crate) fn path_for(source: &Source) -> String {
    if by_path(&source.name).is_some() {
        format!("{}{REPEAT}{}", source.name, source.id)
    } else {
        source.name.to_string()
    }
}

pub(crate) fn add(path: String, source: Source, code: Option<Weak<Path>>) {
    REGISTRY.with_borrow_mut(|registry| {
        // A signal handler must find the table borrowed for as long as it is changing.
        compiler_fence(SeqCst);
        if registry.entries.len() >= registry.sweep_at {
            registry.entries.retain(|_, entry| entry.code.as_ref().is_none_or(|code| code.strong_count() > 0));
            registry.sweep_at = 2 * registry.entries.len() + 64;
        }
        registry.entries.insert(path.into(), Entry { source: Rc::new(source), code });
        compiler_fence(SeqCst);
    });
}

pub(crate) fn add_eval(source: &Rc<Source>) {
    if source.functions.is_empty() {
        return;
    }
    REGISTRY.with_borrow_mut(|registry| {
        registry.evals.truncate(REMEMBERED_EVALS - 1);
        registry.evals.push_front(source.clone());
    });
}

pub(crate) fn by_path(path: &str) -> Option<Rc<Source>> {
    REGISTRY.with_borrow(|registry| registry.entries.get(path).map(|entry| entry.source.clone()))
}

/// [`by_path`] for a signal handler, which finds nothing while the table is changing.
pub(crate) fn peek<T>(path: &str, look: impl FnOnce(&Source) -> T) -> Option<T> {
    REGISTRY.try_with(|registry| Some(look(&registry.try_borrow().ok()?.entries.get(path)?.source))).ok()?
}

/// The latest source called `name`.
pub(crate) fn by_name(name: &str) -> Option<Rc<Source>> {
    REGISTRY.with_borrow(|registry| {
        let sources = registry.entries.values().map(|entry| &entry.source);
        sources.filter(|source| &*source.name == name && !source.is_deferred).max_by_key(|source| source.id).cloned()
    })
}

/// The latest `eval` that satisfies `matches`.
pub(crate) fn find_eval(matches: impl Fn(&Source) -> bool) -> Option<Rc<Source>> {
    REGISTRY.with_borrow(|registry| registry.evals.iter().find(|source| matches(source)).cloned())
}
