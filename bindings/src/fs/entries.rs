//! Operations on names: testing, linking, renaming and unlinking.

use std::path::Path;

use boa_engine::{JsResult, JsValue, js_string};
use minode_host::{deprecate_once, validate};
use minode_world::files;

use super::call::{Call, Form, Shape};
use super::steps::{Access, on_path, on_two_paths};
use crate::bytes::Bytes;

fn check_access(path: &Path, mode: u32) -> std::io::Result<()> {
    files::access(path, rustix::fs::Access::from_bits_retain(mode as _))
}

pub(super) fn access(mut call: Call<'_>) -> JsResult<JsValue> {
    let (path, mode) = (call.path(0, "path")?, call.mode_bits(1)?);
    call.perform(|trips| async move {
        Ok(on_path(&trips, "access", Access::Reads, &path, move |path| check_access(path, mode)).await?)
    })
}

pub(super) fn exists(mut call: Call<'_>) -> JsResult<JsValue> {
    call.shape = Shape::Bare;
    let Ok(path) = call.path(0, "path") else {
        let value = call.arg(0);
        if call.form == Form::Sync && !value.is_string() && Bytes::from_uint8_array(value).is_none() {
            deprecate_once("DEP0187", "Passing invalid argument types to fs.existsSync is deprecated", call.context)?;
        }
        return call.answer(false.into());
    };
    call.run(
        |trips| async move { Ok(on_path(&trips, "access", Access::Reads, &path, |path| check_access(path, 0)).await) },
        |result, _| Ok(result.is_ok().into()),
    )
}

pub(super) fn rename(mut call: Call<'_>) -> JsResult<JsValue> {
    let paths = [call.path(0, "oldPath")?, call.path(1, "newPath")?];
    call.perform(|trips| async move {
        Ok(on_two_paths(&trips, "rename", Some(Access::Writes), paths, files::rename).await?)
    })
}

pub(super) fn link(mut call: Call<'_>) -> JsResult<JsValue> {
    let paths = [call.path(0, "existingPath")?, call.path(1, "newPath")?];
    call.perform(
        |trips| async move { Ok(on_two_paths(&trips, "link", Some(Access::Writes), paths, files::link).await?) },
    )
}

pub(super) fn symlink(mut call: Call<'_>) -> JsResult<JsValue> {
    let kinds = [js_string!("dir"), js_string!("file"), js_string!("junction")].map(JsValue::from);
    let kinds = [&kinds[..], &[JsValue::null(), JsValue::undefined()]].concat();
    validate::one_of(call.arg(2), "type", &kinds, call.context)?;
    let paths = [call.path(0, "target")?, call.path(1, "path")?];
    call.perform(|trips| async move { Ok(on_two_paths(&trips, "symlink", None, paths, files::symlink).await?) })
}

pub(super) fn readlink(mut call: Call<'_>) -> JsResult<JsValue> {
    let (names, path) = (call.options(1)?.names(), call.path(0, "path")?);
    call.run(
        |trips| async move { Ok(on_path(&trips, "readlink", Access::Reads, &path, files::read_link).await?) },
        move |target, context| names.present(target, context),
    )
}

pub(super) fn unlink(mut call: Call<'_>) -> JsResult<JsValue> {
    let path = call.path(0, "path")?;
    call.perform(|trips| async move { Ok(on_path(&trips, "unlink", Access::Writes, &path, files::unlink).await?) })
}
