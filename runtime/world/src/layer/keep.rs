//! Saving what a run wrote.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps};

use super::node::Body;
use super::{Layer, NodeId};

/// The folder for files that were not under the one in which the run started. They have their whole path there.
const ELSEWHERE: &str = "_elsewhere";
const NANOSECONDS_A_SECOND: i128 = 1_000_000_000;

/// The real folder that is being filled.
struct Destination {
    root: PathBuf,
    /// Only these are written into, so that no saved link can lead the saving astray.
    made: BTreeSet<PathBuf>,
}

impl Destination {
    fn make_folder(&mut self, path: &Path) -> io::Result<()> {
        if path != self.root && !self.made.contains(path) {
            self.make_parent(path)?;
            fs::create_dir(path)?;
            self.made.insert(path.to_owned());
        }
        Ok(())
    }

    fn make_parent(&mut self, path: &Path) -> io::Result<()> {
        path.parent().map_or(Ok(()), |parent| self.make_folder(parent))
    }
}

fn timespec(time: i128) -> Timespec {
    Timespec { tv_sec: time.div_euclid(NANOSECONDS_A_SECOND) as _, tv_nsec: time.rem_euclid(NANOSECONDS_A_SECOND) as _ }
}

impl Layer {
    /// Copies every file that the run has made, changed or moved into the empty real folder `root`.
    pub(crate) fn save(&mut self, root: &Path) -> io::Result<()> {
        let mut destination = Destination { root: root.to_owned(), made: BTreeSet::new() };
        let mut waiting = vec![(NodeId::ROOT, root.join(ELSEWHERE), false)];
        while let Some((id, path, is_new)) = waiting.pop() {
            let path = if id == self.first_folder { root.to_owned() } else { path };
            if !self[id].is_folder() {
                if is_new || self[id].is_stamped {
                    destination.make_parent(&path)?;
                    self.save_file(id, &path)?;
                }
                continue;
            }
            // The temporary folders are not the run's own doing.
            if is_new && (self[id].origin.is_some() || self[id].is_stamped) {
                destination.make_folder(&path)?;
            }
            let is_whole = is_new || self[id].is_shared;
            for name in self.names_to_save(id, is_whole)? {
                let is_new = is_whole || self[id].folder()?.changes.contains_key(&name);
                // The destination may lie in a folder that the run has moved.
                let child = self.child(id, &name).ok().flatten().filter(|&child| !self[child].is_at(root));
                waiting.extend(child.map(|child| (child, path.join(name), is_new)));
            }
        }
        Ok(())
    }

    /// All of a folder's names, or those that the run has used.
    fn names_to_save(&self, id: NodeId, is_whole: bool) -> io::Result<BTreeSet<OsString>> {
        let folder = self[id].folder()?;
        Ok(match is_whole {
            true => self.entries(id)?.into_iter().map(|entry| entry.name).collect(),
            false => folder.seen.keys().chain(folder.changes.keys()).cloned().collect(),
        })
    }

    fn save_file(&self, id: NodeId, path: &Path) -> io::Result<()> {
        let node = &self[id];
        match (&node.body, &node.origin) {
            (Body::File(_), _) => {
                let file = File::create_new(path)?;
                self.copy_contents(id, &file)?;
                file.set_permissions(PermissionsExt::from_mode(node.status.mode & 0o777))?;
            }
            (Body::Symlink(Some(target)), _) => symlink(target, path)?,
            (Body::Symlink(None), Some(origin)) => symlink(origin.read_link()?, path)?,
            _ => return Ok(()),
        }
        let times = Timestamps {
            last_access: timespec(node.status.accessed),
            last_modification: timespec(node.status.modified),
        };
        Ok(rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW)?)
    }
}
