//! Reading folders.

use std::ffi::OsString;
use std::fs::{self, DirEntry, ReadDir};
use std::io;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

use rustix::fs::{Access, FileType};
use rustix::io::Errno;

use super::on_path;
use crate::layer::{self, Goal, NodeId};

/// One name in a folder.
#[derive(Debug)]
pub struct Entry {
    /// The name.
    pub name: OsString,
    /// What kind of file it is, as far as the folder knows.
    pub kind: FileType,
}

impl Entry {
    pub(crate) fn read(entry: io::Result<DirEntry>) -> io::Result<Self> {
        entry.map(|entry| Self { name: entry.file_name(), kind: entry.file_type().map_or(FileType::Unknown, kind_of) })
    }
}

fn kind_of(kind: fs::FileType) -> FileType {
    match kind {
        _ if kind.is_file() => FileType::RegularFile,
        _ if kind.is_dir() => FileType::Directory,
        _ if kind.is_symlink() => FileType::Symlink,
        _ if kind.is_fifo() => FileType::Fifo,
        _ if kind.is_socket() => FileType::Socket,
        _ if kind.is_char_device() => FileType::CharacterDevice,
        _ if kind.is_block_device() => FileType::BlockDevice,
        _ => FileType::Unknown,
    }
}

/// An open folder, which gives its entries in no particular order.
pub struct Listing(Source);

enum Source {
    Kernel(ReadDir),
    /// As with the kernel, the names are those at the first reading.
    Unread(NodeId),
    Read(std::vec::IntoIter<Entry>),
}

/// Opens a folder.
pub fn list(path: &Path) -> io::Result<Listing> {
    let opened = on_path(
        path,
        Goal::Target,
        |path| path.read_dir().map(Source::Kernel),
        |layer, place| {
            let id = place.found()?;
            if !layer.status(id).is_dir() {
                return Err(Errno::NOTDIR);
            }
            layer.permit(id, Access::READ_OK).map(|()| Source::Unread(id))
        },
    );
    opened.map(Listing)
}

impl Iterator for Listing {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Source::Kernel(real) => real.next().map(Entry::read),
            Source::Read(entries) => entries.next().map(Ok),
            Source::Unread(id) => match layer::current().map(|layer| layer.entries(*id))? {
                Ok(entries) => {
                    self.0 = Source::Read(entries.into_iter());
                    self.next()
                }
                Err(errno) => Some(Err(errno.into())),
            },
        }
    }
}
