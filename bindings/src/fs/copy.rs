//! `copyFile`.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use boa_engine::{JsResult, JsValue};

use super::call::Call;
use super::steps::{Access, on_two_paths};

pub(super) const EXCLUSIVE: u32 = 1;
pub(super) const PREFER_CLONE: u32 = 2;
pub(super) const ONLY_CLONE: u32 = 4;

pub(super) fn copy_file(mut call: Call<'_>) -> JsResult<JsValue> {
    let (paths, mode) = ([call.path(0, "src")?, call.path(1, "dest")?], call.mode_bits(2)?);
    call.perform(|trips| async move {
        Ok(on_two_paths(&trips, "copyfile", Some(Access::Reads), paths, move |from, to| copy(from, to, mode)).await?)
    })
}

fn copy(from: &Path, to: &Path, mode: u32) -> io::Result<()> {
    let source = File::open(from)?;
    let original = source.metadata()?;
    if original.is_dir() {
        return Err(rustix::io::Errno::ISDIR.into());
    }
    // Not truncated yet: it may be the source under another name.
    let mut options = File::options();
    options.write(true).create(true).truncate(false).create_new(mode & EXCLUSIVE != 0).mode(original.mode());
    let dest = options.open(to)?;
    let existing = dest.metadata()?;
    if (existing.dev(), existing.ino()) == (original.dev(), original.ino()) {
        return Ok(());
    }
    if !existing.is_file() {
        return io::copy(&mut &source, &mut &dest).map(drop);
    }
    fill(&dest, &source, &original, mode).inspect_err(|_| drop(std::fs::remove_file(to)))
}

fn fill(mut dest: &File, mut source: &File, original: &Metadata, mode: u32) -> io::Result<()> {
    dest.set_len(0)?;
    // Only root may give a file away; anyone else keeps the copy.
    let _ = std::os::unix::fs::fchown(dest, Some(original.uid()), Some(original.gid()));
    dest.set_permissions(original.permissions())?;
    if mode & (PREFER_CLONE | ONLY_CLONE) != 0 {
        let cloned = rustix::fs::ioctl_ficlone(dest, source);
        if cloned.is_ok() || mode & ONLY_CLONE != 0 {
            return Ok(cloned?);
        }
    }
    io::copy(&mut source, &mut dest).map(drop)
}
