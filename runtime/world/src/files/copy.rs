//! Copying a file.

use std::io;
use std::path::Path;

use rustix::fs::OFlags;
use rustix::io::Errno;

use super::{Descriptor, Status, borrow, unlink};

/// How a file is to be copied.
#[derive(Clone, Copy, Debug, Default)]
pub struct CopyOptions {
    /// The new name must be free.
    pub is_exclusive: bool,
    /// The copy shares its blocks with the original, if the file system can do that.
    pub prefers_clone: bool,
    /// The same, and it is an error if it cannot.
    pub needs_clone: bool,
}

/// Copies the contents, the mode and if possible the owner. A copy that fails part way is removed.
pub fn copy(from: &Path, to: &Path, options: CopyOptions) -> io::Result<()> {
    Descriptor::with(from, OFlags::RDONLY, 0, |source| {
        let original = source.stat()?;
        if original.is_dir() {
            return Err(Errno::ISDIR.into());
        }
        // Not truncated yet: it may be the source under another name.
        let mut flags = OFlags::WRONLY | OFlags::CREATE;
        flags.set(OFlags::EXCL, options.is_exclusive);
        let mut is_begun = false;
        // Closing is checked too, since a network file system reports a failed write only then.
        let copied = Descriptor::with(to, flags, original.mode, |dest| match dest.stat()? {
            existing if existing.is_same_file(&original) => Ok(()),
            existing if !existing.is_file() => pour(source, dest),
            _ => {
                is_begun = true;
                fill(source, dest, &original, options)
            }
        });
        if copied.is_err() && is_begun {
            let _ = unlink(to);
        }
        copied
    })
}

fn fill(source: Descriptor, dest: Descriptor, original: &Status, options: CopyOptions) -> io::Result<()> {
    dest.set_len(0)?;
    // Only root may give a file away; anyone else keeps the copy.
    let _ = dest.set_owner(Some(original.user), Some(original.group));
    dest.set_mode(original.mode)?;
    if options.prefers_clone || options.needs_clone {
        let cloned = match crate::is_sealed() {
            true => Err(Errno::OPNOTSUPP),
            false => rustix::fs::ioctl_ficlone(&*borrow(dest.0), &*borrow(source.0)),
        };
        if cloned.is_ok() || options.needs_clone {
            return Ok(cloned?);
        }
    }
    pour(source, dest)
}

fn pour(mut source: Descriptor, mut dest: Descriptor) -> io::Result<()> {
    match crate::is_sealed() {
        true => io::copy(&mut source, &mut dest),
        // Between two `File`s, the kernel does the copying.
        false => io::copy(&mut *borrow(source.0), &mut *borrow(dest.0)),
    }
    .map(drop)
}
