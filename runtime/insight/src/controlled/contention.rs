//! Which accesses to files conflict, and in what order those happened.

use std::path::{Component, Path, PathBuf};

use minode_loop::{Footprint, Resource};
use minode_world::files;

use super::{Format, Step, digest};

/// A footprint whose paths can be compared.
#[derive(Clone, Default)]
pub(super) struct Touch(Footprint);

/// The path with its links resolved, as far as it exists.
fn resolve(path: &Path) -> PathBuf {
    let absolute = files::absolute(path).unwrap_or_else(|_| path.to_owned());
    let known = absolute.ancestors().find_map(|ancestor| Some((files::real_path(ancestor).ok()?, ancestor)));
    let Some((resolved, ancestor)) = known else { return absolute };
    let rest = absolute.components().skip(ancestor.components().count());
    rest.filter(|part| *part != Component::CurDir).fold(resolved, |path, part| path.join(part))
}

/// For a file with several hard links, a name that is the same for all of them and is no real path.
fn shared_name(resource: &Resource) -> Option<Resource> {
    let Resource::Path(path) = resource else { return None };
    let status = files::stat(path).ok().filter(|status| status.is_file() && status.links > 1)?;
    Some(Resource::Path(format!("{}:{}", status.device, status.inode).into()))
}

fn overlap(first: &Resource, second: &Resource) -> bool {
    match (first, second) {
        (Resource::Path(first), Resource::Path(second)) => first.starts_with(second) || second.starts_with(first),
        _ => first == second,
    }
}

impl Touch {
    pub(super) fn new(footprint: &Footprint, format: Format) -> Self {
        let mut footprint = footprint.clone();
        for resource in footprint.reads.iter_mut().chain(&mut footprint.writes) {
            if let Resource::Path(path) = resource {
                *path = resolve(path);
            }
        }
        if format != Format::First {
            for resources in [&mut footprint.reads, &mut footprint.writes] {
                let aliases: Vec<_> = resources.iter().filter_map(shared_name).collect();
                resources.insert_many(0, aliases);
            }
        }
        Self(footprint)
    }

    /// The file that a person would name it by: the last that it changes, or else the last that it reads.
    pub(super) fn path(&self) -> Option<&Path> {
        self.0.reads.iter().chain(&self.0.writes).rev().find_map(|resource| match resource {
            Resource::Path(path) => Some(path.as_path()),
            Resource::Descriptor(_) => None,
        })
    }

    pub(super) fn closes(&self) -> bool {
        self.0.closes
    }

    pub(super) fn conflicts_with(&self, other: &Self) -> bool {
        self.changes_what_is_used_by(other) || other.changes_what_is_used_by(self)
    }

    fn changes_what_is_used_by(&self, other: &Self) -> bool {
        let used = || other.0.reads.iter().chain(&other.0.writes);
        self.0.writes.iter().any(|written| used().any(|used| overlap(written, used)))
    }
}

/// The accesses since the last moment at which no call was under way.
#[derive(Default)]
pub(super) struct Accesses {
    recent: Vec<(Step, Touch)>,
    /// Depends on the order of accesses that conflict, and on no other order.
    digest: u64,
}

/// Beyond this many, older accesses are forgotten and their order is taken to matter.
const MOST_RECENT: usize = 512;

impl Accesses {
    pub(super) fn digest(&self) -> u64 {
        self.digest
    }

    /// Records an access, and returns the earlier ones of other calls that it conflicts with.
    pub(super) fn add(&mut self, step: Step, touch: &Touch, is_rival: impl Fn(Step) -> bool) -> Vec<Step> {
        let rivals = self.recent.iter().filter(|(other, past)| is_rival(*other) && past.conflicts_with(touch));
        let rivals: Vec<_> = rivals.map(|(other, _)| *other).collect();
        for rival in &rivals {
            self.digest = self.digest.wrapping_add(digest((rival, step)));
        }
        if self.recent.len() == MOST_RECENT {
            self.digest = self.recent.drain(..).fold(self.digest, |all, (step, _)| digest((all, step)));
        }
        self.recent.push((step, touch.clone()));
        rivals
    }

    /// Forgets the descriptors that a `close` touched, since their numbers will be handed out again.
    pub(super) fn forget_descriptors(&mut self, closed: &Touch) {
        let stays =
            |resource: &mut Resource| matches!(resource, Resource::Path(_)) || !closed.0.writes.contains(resource);
        for (_, Touch(footprint)) in &mut self.recent {
            footprint.reads.retain(stays);
            footprint.writes.retain(stays);
        }
    }

    pub(super) fn clear(&mut self) {
        self.recent.clear();
    }
}
