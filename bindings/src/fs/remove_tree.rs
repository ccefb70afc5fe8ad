//! Removing a whole tree.
//!
//! Node works on all the entries of a directory at once, so the trips that lie end to end depend on the depth of the
//! tree and not on its size. Here each trip takes every entry that has been found one step further.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use boa_engine::{JsResult, JsValue};
use libc::{EEXIST, ENOTEMPTY, EPERM};
use minode_host::SystemError;
use minode_host::pool::Job;
use minode_world::files;

use super::call::Call;

#[derive(Clone, Copy)]
enum Stage {
    Identify,
    Unlink,
    TryAsEmpty,
    List,
    RemoveEmptied,
}

impl Stage {
    fn syscall(self) -> &'static str {
        match self {
            Self::Identify => "lstat",
            Self::Unlink => "unlink",
            Self::TryAsEmpty | Self::RemoveEmptied => "rmdir",
            Self::List => "scandir",
        }
    }
}

struct Entry {
    path: PathBuf,
    /// The entries of a directory share it, and the last of them to go hands it on.
    parent: Option<Arc<Entry>>,
}

/// What the next trip has to do, and the first thing that has gone wrong so far.
#[derive(Default)]
struct Wave {
    steps: Vec<(Stage, Entry)>,
    failure: Option<SystemError>,
}

impl Wave {
    fn run(self) -> Self {
        let mut next = Self { steps: Vec::new(), failure: self.failure };
        for (stage, entry) in self.steps {
            match perform(stage, &entry.path) {
                Ok(Outcome::Next(stage)) => next.steps.push((stage, entry)),
                Ok(Outcome::Holds(children)) => next.descend(entry, children),
                Ok(Outcome::Gone) => next.leave(entry.parent),
                Err(error) if error.kind() == io::ErrorKind::NotFound => next.leave(entry.parent),
                Err(error) => {
                    next.failure.get_or_insert_with(|| SystemError::new(error, stage.syscall()).with_path(&entry.path));
                    next.leave(entry.parent);
                }
            }
        }
        next
    }

    fn descend(&mut self, directory: Entry, children: Vec<PathBuf>) {
        let parent = Some(Arc::new(directory));
        self.steps.extend(children.into_iter().map(|path| (Stage::Identify, Entry { path, parent: parent.clone() })));
        self.leave(parent);
    }

    fn leave(&mut self, directory: Option<Arc<Entry>>) {
        self.steps.extend(directory.and_then(Arc::into_inner).map(|emptied| (Stage::RemoveEmptied, emptied)));
    }
}

enum Outcome {
    Next(Stage),
    Holds(Vec<PathBuf>),
    Gone,
}

fn perform(stage: Stage, path: &Path) -> io::Result<Outcome> {
    let has_entries = |error: &io::Error| matches!(error.raw_os_error(), Some(ENOTEMPTY | EEXIST | EPERM));
    match stage {
        Stage::Identify if files::lstat(path)?.is_dir() => Ok(Outcome::Next(Stage::TryAsEmpty)),
        Stage::Identify => Ok(Outcome::Next(Stage::Unlink)),
        Stage::Unlink => files::unlink(path).map(|()| Outcome::Gone),
        Stage::TryAsEmpty => match files::remove_dir(path) {
            Err(error) if has_entries(&error) => Ok(Outcome::Next(Stage::List)),
            result => result.map(|()| Outcome::Gone),
        },
        Stage::List => {
            files::list(path)?.map(|child| Ok(path.join(child?.name))).collect::<io::Result<_>>().map(Outcome::Holds)
        }
        Stage::RemoveEmptied => files::remove_dir(path).map(|()| Outcome::Gone),
    }
}

/// Removes whatever is at a path, without following links. It is no error if something has already gone.
pub(super) fn remove_tree(mut call: Call<'_>) -> JsResult<JsValue> {
    let root = call.path(0, "path")?;
    let first = (Stage::Identify, Entry { path: root.to_path_buf(), parent: None });
    let mut wave = Wave { steps: vec![first], failure: None };
    call.perform(|trips| async move {
        while let Some((first, _)) = wave.steps.first() {
            let only_looks = wave.steps.iter().all(|(stage, _)| matches!(stage, Stage::Identify | Stage::List));
            let job = Job::new(first.syscall(), move || wave.run());
            wave = trips.run(if only_looks { job.reads(&*root) } else { job.writes(&*root) }).await;
        }
        wave.failure.map_or(Ok(()), |error| Err(error.into()))
    })
}
