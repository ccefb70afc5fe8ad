//! `copyFile`.

use std::path::Path;

use boa_engine::{JsResult, JsValue};
use minode_world::files::{self, CopyOptions};

use super::call::Call;
use super::steps::{Access, on_two_paths};

pub(super) const EXCLUSIVE: u32 = 1;
pub(super) const PREFER_CLONE: u32 = 2;
pub(super) const ONLY_CLONE: u32 = 4;

pub(super) fn copy_file(mut call: Call<'_>) -> JsResult<JsValue> {
    let (paths, mode) = ([call.path(0, "src")?, call.path(1, "dest")?], call.mode_bits(2)?);
    let has = |flag| mode & flag != 0;
    let options =
        CopyOptions { is_exclusive: has(EXCLUSIVE), prefers_clone: has(PREFER_CLONE), needs_clone: has(ONLY_CLONE) };
    let copy = move |from: &Path, to: &Path| files::copy(from, to, options);
    call.perform(|trips| async move { Ok(on_two_paths(&trips, "copyfile", Some(Access::Reads), paths, copy).await?) })
}
