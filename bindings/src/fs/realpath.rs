//! Resolving a path's links.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use boa_engine::{JsResult, JsValue};
use minode_host::SystemError;
use minode_host::pool::Trips;
use minode_world::files;
use rustix::fs::FileType;

use super::arguments;
use super::call::Call;
use super::steps::{self, Access, Step, on_path};
use crate::bytes::Bytes;

/// Asks the C library, in one trip.
pub(super) fn by_system(mut call: Call<'_>) -> JsResult<JsValue> {
    let (names, path) = (call.options(1)?.names(), call.path(0, "path")?);
    call.run(
        |trips| async move { Ok(on_path(&trips, "realpath", Access::Reads, &path, files::real_path).await?) },
        move |real, context| names.present(real, context),
    )
}

/// Takes a trip for each name and two more for each link. Unlike the C library, it removes `..` before it looks.
pub(super) fn by_walking(mut call: Call<'_>) -> JsResult<JsValue> {
    let names = call.options(1)?.names();
    // Unlike the other operations, this one makes text of whatever it is given.
    let given = arguments::without_url(call.arg(0), call.context)?;
    let given = if Bytes::from_uint8_array(&given).is_some() { given } else { given.to_string(call.context)?.into() };
    let path = arguments::path(&given, "path", call.context)?;
    let path = files::absolute(&path).map_err(|error| SystemError::new(error, "uv_cwd").into_js(call.context))?;
    call.run(
        |trips| async move { Ok(walk(&trips, normalize(&path)).await?) },
        move |real, context| names.present(real, context),
    )
}

async fn walk(trips: &Trips, mut path: PathBuf) -> Step<PathBuf> {
    // The longest start of `path` that is known to hold no link.
    let mut real = PathBuf::from("/");
    while let Some(name) = path.strip_prefix(&real).ok().and_then(|rest| rest.iter().next()) {
        let next: Arc<Path> = real.join(name).into();
        if steps::lstat(trips, &next).await?.kind() != FileType::Symlink {
            real.push(name);
            continue;
        }
        // This also ends a loop of links, with `ELOOP`.
        let kind = steps::stat(trips, &next).await?.kind();
        let target = on_path(trips, "readlink", Access::Reads, &next, files::read_link).await?;
        let nameless = matches!(kind, FileType::Fifo | FileType::Socket) && real.starts_with("/proc");
        path = normalize(&real.join(target).join(path.strip_prefix(&next).unwrap_or(Path::new(""))));
        // The link of a pipe's descriptor leads to a description such as `pipe:[12]`, which no directory has.
        if nameless {
            break;
        }
        real = real.iter().zip(&path).take_while(|(known, wanted)| known == wanted).map(|(name, _)| name).collect();
    }
    Ok(path)
}

fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}
