//! The kinds of file, and the methods such as `isFile` that `Stats` and `Dirent` share.

use std::fs::FileType;
use std::os::unix::fs::FileTypeExt;

use boa_engine::{Context, JsResult, JsValue, NativeFunction};
use minode_host::Exports;

/// One kind of file.
pub(super) struct Kind {
    method: &'static str,
    /// The name of its `UV_DIRENT_` constant.
    pub(super) constant: &'static str,
    /// Its `S_IFMT` bits.
    pub(super) mode: u32,
    test: fn(&FileType) -> bool,
}

/// In the order of the `UV_DIRENT_` constants, which start at 1.
pub(super) const KINDS: [Kind; 7] = [
    Kind { method: "isFile", constant: "FILE", mode: libc::S_IFREG, test: FileType::is_file },
    Kind { method: "isDirectory", constant: "DIR", mode: libc::S_IFDIR, test: FileType::is_dir },
    Kind { method: "isSymbolicLink", constant: "LINK", mode: libc::S_IFLNK, test: FileType::is_symlink },
    Kind { method: "isFIFO", constant: "FIFO", mode: libc::S_IFIFO, test: FileType::is_fifo },
    Kind { method: "isSocket", constant: "SOCKET", mode: libc::S_IFSOCK, test: FileType::is_socket },
    Kind { method: "isCharacterDevice", constant: "CHAR", mode: libc::S_IFCHR, test: FileType::is_char_device },
    Kind { method: "isBlockDevice", constant: "BLOCK", mode: libc::S_IFBLK, test: FileType::is_block_device },
];

/// The `UV_DIRENT_` constant for a type.
pub(super) fn dirent_code(file_type: Option<FileType>) -> usize {
    let index = file_type.and_then(|file_type| KINDS.iter().position(|kind| (kind.test)(&file_type)));
    index.map_or(0, |index| index + 1)
}

/// Adds a method for each kind. `mode_of` reads the `S_IFMT` bits of `this`.
pub(super) fn define_tests(prototype: &mut Exports<'_>, mode_of: fn(&JsValue, &mut Context) -> JsResult<u32>) {
    for Kind { method, mode, .. } in KINDS {
        let test =
            NativeFunction::from_copy_closure(move |this, _, context| Ok((mode_of(this, context)? == mode).into()));
        prototype.native(method, 0, test);
    }
}
