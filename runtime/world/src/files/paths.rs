//! The operations that take a path.

use std::ffi::{CString, OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs as unix;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{Access, AtFlags, CWD, Mode, OFlags, StatFs, Timestamps};
use rustix::io::Errno;

use super::{CopyOptions, Descriptor, Status, copy};
use crate::layer::{self, Answer, Change, Goal, Layer, Place};

/// Whether an operation on a symbolic link is meant for what it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    /// It is.
    Followed,
    /// It is meant for the link.
    Kept,
}

impl From<Links> for Goal {
    fn from(links: Links) -> Self {
        if links == Links::Followed { Self::Target } else { Self::Itself }
    }
}

/// Chooses between the two sides of an operation.
#[inline]
pub(crate) fn on_path<T, E: Into<io::Error>>(
    path: &Path,
    goal: impl Into<Goal>,
    live: impl FnOnce(&Path) -> Result<T, E>,
    sealed: impl FnOnce(&mut Layer, &Place) -> Answer<T>,
) -> io::Result<T> {
    let Some(mut layer) = layer::current() else { return live(path).map_err(Into::into) };
    let place = layer.locate(path, goal.into())?;
    let Some(unsealed) = layer.unsealed_path(&place) else { return Ok(sealed(&mut layer, &place)?) };
    drop(layer);
    live(&unsealed).map_err(Into::into)
}

/// The same for an operation that gives the file at `old` the name `new`.
fn on_two_paths(
    (old, goal): (&Path, Goal),
    new: &Path,
    live: impl FnOnce(&Path, &Path) -> io::Result<()>,
    sealed: impl FnOnce(&mut Layer, &Place, &Place) -> Answer<()>,
    across: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    let Some(mut layer) = layer::current() else { return live(old, new) };
    let (old, new) = (layer.locate(old, goal)?, layer.locate(new, Goal::Entry)?);
    match (layer.unsealed_path(&old), layer.unsealed_path(&new)) {
        (None, None) => Ok(sealed(&mut layer, &old, &new)?),
        (Some(old), Some(new)) => live(&old, &new),
        _ => {
            drop(layer);
            across()
        }
    }
}

fn look(path: &Path, links: Links, is_for_program: bool) -> io::Result<Status> {
    let live = |path: &Path| if links == Links::Followed { path.metadata() } else { path.symlink_metadata() };
    on_path(
        path,
        links,
        |path| live(path).map(Status::from),
        |layer, place| {
            let id = place.found()?;
            if is_for_program {
                layer.note_times_seen(id);
            }
            Ok(layer.status(id))
        },
    )
}

/// The status of what `path` leads to, for a caller that does not pass its times on to the program.
pub fn stat(path: &Path) -> io::Result<Status> {
    look(path, Links::Followed, false)
}

/// The same, of a link itself.
pub fn lstat(path: &Path) -> io::Result<Status> {
    look(path, Links::Kept, false)
}

/// The status of a file, for the program.
pub fn stat_with_times(path: &Path, links: Links) -> io::Result<Status> {
    look(path, links, true)
}

/// The figures of the file system that holds `path`.
pub fn statfs(path: &Path) -> io::Result<StatFs> {
    on_path(
        path,
        Goal::Target,
        |path| rustix::fs::statfs(path),
        |layer, place| rustix::fs::statfs(layer.nearest_origin(place)),
    )
}

/// Checks that the caller may use a file in these ways.
pub fn access(path: &Path, wanted: Access) -> io::Result<()> {
    on_path(
        path,
        Goal::Target,
        |path| rustix::fs::access(path, wanted),
        |layer, place| layer.permit(place.found()?, wanted),
    )
}

/// A whole file.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if !crate::is_sealed() {
        return fs::read(path);
    }
    Descriptor::with(path, OFlags::RDONLY, 0, |mut file| {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(file.stat()?.size as usize)?;
        io::Read::read_to_end(&mut file, &mut bytes).map(|_| bytes)
    })
}

/// The text of a symbolic link.
pub fn read_link(path: &Path) -> io::Result<PathBuf> {
    on_path(path, Goal::Itself, Path::read_link, |layer, place| layer.read_link(place))
}

/// The absolute path, without links, of a file that exists.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    if crate::is_sealed() && path.is_relative() && !path.as_os_str().is_empty() {
        return real_path(&absolute(path)?);
    }
    on_path(path, Goal::RealPath, Path::canonicalize, |layer, place| Ok(layer.real_path(place)))
}

/// The working folder.
pub fn current_dir() -> io::Result<PathBuf> {
    layer::current().map_or_else(std::env::current_dir, |layer| Ok(layer.current_path()?))
}

/// Changes the working folder. In a sealed run, the kernel's stays as it was.
pub fn set_current_dir(path: &Path) -> io::Result<()> {
    let Some(mut layer) = layer::current() else { return std::env::set_current_dir(path) };
    let folder = layer.locate(path, Goal::Target)?.found()?;
    Ok(layer.enter(folder)?)
}

/// `path` from the working folder, with nothing resolved.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    if path.is_absolute() { Ok(path.to_owned()) } else { Ok(current_dir()?.join(path)) }
}

/// Makes a folder.
pub fn make_dir(path: &Path, mode: u32) -> io::Result<()> {
    let live = |path: &Path| rustix::fs::mkdir(path, Mode::from_raw_mode(mode));
    on_path(path, Goal::Entry, live, |layer, place| layer.make_folder(place, mode))
}

/// Makes a folder that is named by `prefix` and six more characters, and gives its path.
pub fn make_unique_dir(prefix: &OsStr) -> io::Result<OsString> {
    while let Some(name) = layer::current().map(|mut layer| layer.temporary_name(prefix)) {
        match make_dir(Path::new(&name), 0o700) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            made => return made.map(|()| name),
        }
    }
    let mut name = CString::new([prefix.as_bytes(), b"XXXXXX"].concat())?.into_bytes_with_nul();
    // SAFETY: `name` is a writable C string, which `mkdtemp` changes in place.
    if unsafe { libc::mkdtemp(name.as_mut_ptr().cast()) }.is_null() {
        return Err(io::Error::last_os_error());
    }
    name.pop();
    Ok(OsString::from_vec(name))
}

/// Removes an empty folder.
pub fn remove_dir(path: &Path) -> io::Result<()> {
    on_path(path, Goal::Entry, |path| fs::remove_dir(path), Layer::remove_folder)
}

/// Removes a name of anything but a folder.
pub fn unlink(path: &Path) -> io::Result<()> {
    on_path(path, Goal::Entry, |path| fs::remove_file(path), Layer::unlink)
}

/// Moves a file or a folder.
pub fn rename(old: &Path, new: &Path) -> io::Result<()> {
    // Between the layer and the folder that is shared with children, a regular file is moved by copying.
    let across = || {
        if !lstat(old)?.is_file() {
            return Err(Errno::XDEV.into());
        }
        if lstat(new).is_ok() {
            unlink(new)?;
        }
        copy(old, new, CopyOptions::default()).and_then(|()| unlink(old))
    };
    on_two_paths((old, Goal::Entry), new, |old, new| fs::rename(old, new), Layer::rename, across)
}

/// Gives a file another name.
pub fn link(existing: &Path, new: &Path) -> io::Result<()> {
    let live = |existing: &Path, new: &Path| fs::hard_link(existing, new);
    on_two_paths((existing, Goal::Itself), new, live, Layer::link, || Err(Errno::XDEV.into()))
}

/// Makes a symbolic link.
pub fn symlink(target: &Path, path: &Path) -> io::Result<()> {
    Layer::check_target(target)?;
    on_path(path, Goal::Entry, |path| unix::symlink(target, path), |layer, place| layer.make_symlink(target, place))
}

/// Sets a file's permissions.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let live = |path: &Path| fs::set_permissions(path, unix::PermissionsExt::from_mode(mode));
    on_path(path, Goal::Target, live, |layer, place| layer.change_at(place, Change::Mode(mode)))
}

/// Sets a file's owner, its group or both.
pub fn set_owner(path: &Path, links: Links, user: Option<u32>, group: Option<u32>) -> io::Result<()> {
    let live = |path: &Path| match links {
        Links::Followed => unix::chown(path, user, group),
        Links::Kept => unix::lchown(path, user, group),
    };
    on_path(path, links, live, |layer, place| layer.change_at(place, Change::Owner { user, group }))
}

/// Sets when a file was last read and written.
pub fn set_times(path: &Path, links: Links, times: &Timestamps) -> io::Result<()> {
    let flags = if links == Links::Followed { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW };
    let live = |path: &Path| rustix::fs::utimensat(CWD, path, times, flags);
    on_path(path, links, live, |layer, place| layer.change_at(place, Change::Times(times)))
}
