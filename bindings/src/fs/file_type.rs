//! The kinds of file, and the methods such as `isFile` that `Stats` and `Dirent` share.

use boa_engine::{Context, JsResult, JsValue, NativeFunction};
use minode_host::Exports;
use rustix::fs::FileType;

/// One kind of file.
pub(super) struct Kind {
    method: &'static str,
    /// The name of its `UV_DIRENT_` constant.
    pub(super) constant: &'static str,
    /// Its `S_IFMT` bits.
    pub(super) mode: u32,
}

/// In the order of the `UV_DIRENT_` constants, which start at 1.
pub(super) const KINDS: [Kind; 7] = [
    Kind { method: "isFile", constant: "FILE", mode: libc::S_IFREG },
    Kind { method: "isDirectory", constant: "DIR", mode: libc::S_IFDIR },
    Kind { method: "isSymbolicLink", constant: "LINK", mode: libc::S_IFLNK },
    Kind { method: "isFIFO", constant: "FIFO", mode: libc::S_IFIFO },
    Kind { method: "isSocket", constant: "SOCKET", mode: libc::S_IFSOCK },
    Kind { method: "isCharacterDevice", constant: "CHAR", mode: libc::S_IFCHR },
    Kind { method: "isBlockDevice", constant: "BLOCK", mode: libc::S_IFBLK },
];

/// The `UV_DIRENT_` constant for a type.
pub(super) fn dirent_code(file_type: FileType) -> usize {
    KINDS.iter().position(|kind| FileType::from_raw_mode(kind.mode) == file_type).map_or(0, |index| index + 1)
}

/// Adds a method for each kind. `mode_of` reads the `S_IFMT` bits of `this`.
pub(super) fn define_tests(prototype: &mut Exports<'_>, mode_of: fn(&JsValue, &mut Context) -> JsResult<u32>) {
    for Kind { method, mode, .. } in KINDS {
        let test =
            NativeFunction::from_copy_closure(move |this, _, context| Ok((mode_of(this, context)? == mode).into()));
        prototype.native(method, 0, test);
    }
}
