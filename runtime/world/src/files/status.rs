//! What `stat` says of a file.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::time::UNIX_EPOCH;

use rustix::fs::FileType;

/// A file's attributes. Times are in nanoseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The device that holds it.
    pub device: u64,
    /// Its number on that device.
    pub inode: u64,
    /// Its kind and its permissions.
    pub mode: u32,
    /// How many names it has.
    pub links: u64,
    /// Its owner.
    pub user: u32,
    /// Its group.
    pub group: u32,
    /// The device that it stands for, if it is one.
    pub special_device: u64,
    /// Its length in bytes.
    pub size: u64,
    /// The best size for a read or a write.
    pub block_size: u64,
    /// The room that it takes, in units of 512 bytes.
    pub blocks: u64,
    /// When it was last read.
    pub accessed: i128,
    /// When its contents last changed.
    pub modified: i128,
    /// When anything about it last changed.
    pub changed: i128,
    /// When it was made, or 0 if the file system does not know.
    pub born: i128,
}

impl Status {
    pub(crate) const BYTES_A_BLOCK: u64 = 512;

    /// What kind of file it is.
    pub fn kind(&self) -> FileType {
        FileType::from_raw_mode(self.mode)
    }

    /// Whether it is a folder.
    pub fn is_dir(&self) -> bool {
        self.kind() == FileType::Directory
    }

    /// Whether it is a regular file.
    pub fn is_file(&self) -> bool {
        self.kind() == FileType::RegularFile
    }

    /// Whether it and `other` are one file.
    pub fn is_same_file(&self, other: &Self) -> bool {
        (self.device, self.inode) == (other.device, other.inode)
    }

    /// The bits of its mode that make a program run as its owner or its group.
    pub(crate) fn privileges(&self) -> u32 {
        self.mode & if self.mode & libc::S_IXGRP == 0 { libc::S_ISUID } else { libc::S_ISUID | libc::S_ISGID }
    }

    pub(crate) fn set_times(&mut self, time: i128) {
        [self.accessed, self.modified, self.changed, self.born] = [time; 4];
    }

    pub(crate) fn nanoseconds(seconds: i64, rest: i64) -> i128 {
        i128::from(seconds) * 1_000_000_000 + i128::from(rest)
    }
}

impl From<Metadata> for Status {
    fn from(file: Metadata) -> Self {
        let born = file.created().ok().and_then(|birth| birth.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        Self {
            device: file.dev(),
            inode: file.ino(),
            mode: file.mode(),
            links: file.nlink(),
            user: file.uid(),
            group: file.gid(),
            special_device: file.rdev(),
            size: file.size(),
            block_size: file.blksize(),
            blocks: file.blocks(),
            accessed: Self::nanoseconds(file.atime(), file.atime_nsec()),
            modified: Self::nanoseconds(file.mtime(), file.mtime_nsec()),
            changed: Self::nanoseconds(file.ctime(), file.ctime_nsec()),
            born: born.as_nanos().cast_signed(),
        }
    }
}
