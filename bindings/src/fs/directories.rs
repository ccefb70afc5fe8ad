//! Making and removing directories.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use boa_engine::{JsResult, JsValue};
use libc::{EACCES, EEXIST, ENOENT, ENOSPC, ENOTDIR, EPERM};
use minode_host::pool::Trips;
use minode_host::{SystemError, host, library, validate};
use minode_world::files;

use super::arguments::{self, Options};
use super::call::{Call, Form};
use super::steps::{self, Access, Step, on_path};

pub(super) fn mkdir(mut call: Call<'_>) -> JsResult<JsValue> {
    let (path, options) = (call.path(0, "path")?, Options::lenient(call.arg(1)));
    let (mode, mode_name) = match call.arg(1) {
        mode if mode.is_number() || mode.is_string() => (mode.clone(), "mode"),
        _ => (options.get("mode", call.context)?, if call.returns_promise() { "mode" } else { "options.mode" }),
    };
    let recursive = options.get("recursive", call.context)?;
    let recursive = !recursive.is_undefined() && validate::boolean(&recursive, "options.recursive", call.context)?;
    let mode = arguments::mode(&mode, mode_name, Some(0o777), call.context)?;
    if !recursive {
        return call.perform(|trips| async move { Ok(make_one(&trips, &path, mode).await?) });
    }
    call.run(
        |trips| async move { Ok(make_all(&trips, &path, mode).await.map_err(|error| error.with_path(&path))?) },
        |first, context| {
            first.map_or(Ok(JsValue::undefined()), |first| Options::default().names().present(&*first, context))
        },
    )
}

async fn make_one(trips: &Trips, path: &Arc<Path>, mode: u32) -> Step<()> {
    on_path(trips, "mkdir", Access::Writes, path, move |path| files::make_dir(path, mode)).await
}

/// Climbs until a directory can be made, and comes back down. Gives the first that it made.
async fn make_all(trips: &Trips, path: &Arc<Path>, mode: u32) -> Step<Option<Arc<Path>>> {
    let mut first = None;
    // Each path goes with whether its parent has been seen to. If that did not help, nothing will.
    let mut wanted = vec![(Arc::clone(path), false)];
    while let Some((path, has_parent)) = wanted.pop() {
        let Err(error) = make_one(trips, &path, mode).await else {
            first.get_or_insert(path);
            continue;
        };
        let parent = path.parent().filter(|parent| !has_parent && !parent.as_os_str().is_empty());
        match (-error.errno, parent.map(Arc::from)) {
            (ENOENT, Some(parent)) => wanted.extend([(path, true), (parent, false)]),
            (ENOENT | EACCES | ENOSPC | ENOTDIR | EPERM, _) => return Err(error),
            _ => match steps::stat(trips, &path).await {
                Ok(existing) if existing.is_dir() => {}
                Ok(_) => {
                    return Err(SystemError::from_errno(if wanted.is_empty() { -EEXIST } else { -ENOTDIR }, "mkdir"));
                }
                Err(unseen) if error.errno == -EEXIST => return Err(SystemError::from_errno(unseen.errno, "mkdir")),
                Err(_) => return Err(error),
            },
        }
    }
    Ok(first)
}

/// Whether this thread has warned about a prefix that ends in X.
#[derive(Default)]
struct WarnedOfTemplate(std::cell::Cell<bool>);

pub(super) fn mkdtemp(mut call: Call<'_>) -> JsResult<JsValue> {
    let (names, prefix) = (call.options(1)?.names(), call.path(0, "prefix")?);
    if prefix.as_os_str().as_bytes().ends_with(b"X") && !host().state::<WarnedOfTemplate>().0.replace(true) {
        let message =
            "mkdtemp() templates ending with X are not portable. For details see: https://nodejs.org/api/fs.html";
        host().warn(message, "Warning", call.context)?;
    }
    let template = Path::new(OsStr::from_bytes(&[prefix.as_os_str().as_bytes(), b"XXXXXX"].concat())).into();
    let make_unique = move |_: &Path| files::make_unique_dir(prefix.as_os_str());
    call.run(
        |trips| async move { Ok(on_path(&trips, "mkdtemp", Access::Writes, &template, make_unique).await?) },
        move |path, context| names.present(path, context),
    )
}

pub(super) fn rmdir(mut call: Call<'_>) -> JsResult<JsValue> {
    let path = call.path(0, "path")?;
    if call.arg(1).is_undefined() {
        return call.perform(|trips| async move { Ok(remove_empty(&trips, &path).await?) });
    }
    let function = match call.form {
        Form::Sync => library::fs_remove::rmdirSync,
        Form::Callback => library::fs_remove::rmdir,
        Form::Promise | Form::Handle => library::fs_remove::rmdirPromise,
    };
    call.delegate(function)
}

async fn remove_empty(trips: &Trips, path: &Arc<Path>) -> Step<()> {
    on_path(trips, "rmdir", Access::Writes, path, files::remove_dir).await
}
