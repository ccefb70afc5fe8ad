//! The questions that resolution asks of the file system.

use std::cell::RefCell;

use minode_world::files;
use rustc_hash::FxHashMap;

use crate::host;
use crate::modules::paths;

/// Real paths of directories, which sibling files share. Like Node's, it is never invalidated.
#[derive(Default)]
struct RealDirectories(RefCell<FxHashMap<String, String>>);

/// `Some(true)` for a directory, `Some(false)` for anything else that exists.
pub(super) fn probe(path: &str) -> Option<bool> {
    files::stat(path.as_ref()).ok().map(|status| status.is_dir())
}

pub(in crate::modules) fn is_file(path: &str) -> bool {
    probe(path) == Some(false)
}

pub(super) fn is_directory(path: &str) -> bool {
    probe(path) == Some(true)
}

/// An absolute `path` with its symbolic links followed, as far as they can be.
pub(in crate::modules) fn real_path(path: &str) -> String {
    if files::read_link(path.as_ref()).is_ok() {
        return canonical(path);
    }
    let directory = paths::dirname(path);
    let cache = host().state::<RealDirectories>();
    let mut cache = cache.0.borrow_mut();
    paths::resolve(cache.entry(directory.to_owned()).or_insert_with(|| canonical(directory)), paths::basename(path))
}

fn canonical(path: &str) -> String {
    files::real_path(path.as_ref()).map_or_else(|_| path.to_owned(), |real| real.to_string_lossy().into_owned())
}
