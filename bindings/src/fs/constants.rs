//! `fs.constants`.

use std::cell::OnceCell;

use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_host::{Exports, deprecate_once, host, new_object};

use super::copy;
use super::file_type::KINDS;

/// Adds constants under the names that the C library gives them.
macro_rules! from_libc {
    ($exports:expr, $($name:ident)*) => { $exports$(.value(stringify!($name), libc::$name))* };
}

/// The one object that `fs` and `fs.promises` share.
#[derive(Default)]
struct Constants(OnceCell<JsObject>);

pub(super) fn object(_: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(host().state::<Constants>().0.get_or_init(|| build(context)).clone().into())
}

fn build(context: &mut Context) -> JsObject {
    let object = new_object(context);
    object.set_prototype(None);
    let mut constants = Exports::on(&object, context);
    constants.value("UV_FS_SYMLINK_DIR", 1).value("UV_FS_SYMLINK_JUNCTION", 2);
    from_libc!(constants, O_RDONLY O_WRONLY O_RDWR).value("UV_DIRENT_UNKNOWN", 0);
    for (kind, code) in KINDS.iter().zip(1..) {
        constants.value(&format!("UV_DIRENT_{}", kind.constant), code);
    }
    from_libc!(constants, S_IFMT S_IFREG S_IFDIR S_IFCHR S_IFBLK S_IFIFO S_IFLNK S_IFSOCK O_CREAT O_EXCL);
    for windows_only in ["FILEMAP", "TEMPORARY", "SHORT_LIVED", "SEQUENTIAL", "RANDOM"] {
        constants.value(&format!("UV_FS_O_{windows_only}"), 0);
    }
    from_libc!(constants, O_NOCTTY O_TRUNC O_APPEND O_DIRECTORY O_NOATIME O_NOFOLLOW);
    from_libc!(constants, O_SYNC O_DSYNC O_DIRECT O_NONBLOCK);
    from_libc!(constants, S_IRWXU S_IRUSR S_IWUSR S_IXUSR S_IRWXG S_IRGRP S_IWGRP S_IXGRP);
    from_libc!(constants, S_IRWXO S_IROTH S_IWOTH S_IXOTH F_OK R_OK W_OK X_OK);
    for (name, bit) in [("EXCL", copy::EXCLUSIVE), ("FICLONE", copy::PREFER_CLONE), ("FICLONE_FORCE", copy::ONLY_CLONE)]
    {
        constants.value(&format!("UV_FS_COPYFILE_{name}"), bit).value(&format!("COPYFILE_{name}"), bit);
    }
    object
}

/// The copies of the `access` modes on `fs` itself.
pub(super) fn define_deprecated(module: &mut Exports<'_>) {
    module
        .enumerable(false)
        .accessor("F_OK", |_, _, context| deprecated("F_OK", libc::F_OK, context), None)
        .accessor("R_OK", |_, _, context| deprecated("R_OK", libc::R_OK, context), None)
        .accessor("W_OK", |_, _, context| deprecated("W_OK", libc::W_OK, context), None)
        .accessor("X_OK", |_, _, context| deprecated("X_OK", libc::X_OK, context), None);
}

fn deprecated(name: &str, value: i32, context: &mut Context) -> JsResult<JsValue> {
    deprecate_once("DEP0176", &format!("fs.{name} is deprecated, use fs.constants.{name} instead"), context)?;
    Ok(value.into())
}
