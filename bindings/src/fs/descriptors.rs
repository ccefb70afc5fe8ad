//! Opening, closing, flushing and truncating.

use boa_engine::{JsResult, JsValue};
use minode_host::{examination, validate};

use super::arguments::{self, READING};
use super::call::Call;
use super::steps::{Access, Descriptor};
use super::tracked;

pub(super) fn open(mut call: Call<'_>) -> JsResult<JsValue> {
    let path = call.path(0, "path")?;
    let flags = arguments::flags(call.arg(1), READING, call.context)?;
    let mode = arguments::mode(call.arg(2), "mode", Some(0o666), call.context)?;
    // A worker closes the plain descriptors that it leaves open. A `FileHandle` may have moved to another thread.
    let is_plain = !call.returns_promise();
    call.run(
        |trips| async move { Ok(Descriptor::open(&trips, path, flags, mode).await?) },
        move |file, context| {
            if is_plain {
                tracked::opened(file.fd, context)?;
            }
            examination::note_opening(file.fd, context);
            Ok(file.publish().into())
        },
    )
}

pub(super) fn close(mut call: Call<'_>) -> JsResult<JsValue> {
    call.make_callback_optional();
    let file = call.descriptor()?;
    if !call.returns_promise() {
        tracked::closing(file.fd, call.context)?;
    }
    examination::note_closing(file.fd);
    call.perform(|trips| async move { Ok(file.close(&trips).await?) })
}

pub(super) fn fsync(mut call: Call<'_>) -> JsResult<JsValue> {
    let file = call.descriptor()?;
    call.perform(|trips| async move { Ok(file.sync(&trips).await?) })
}

pub(super) fn fdatasync(mut call: Call<'_>) -> JsResult<JsValue> {
    let file = call.descriptor()?;
    call.perform(
        |trips| async move { Ok(file.step(&trips, "fdatasync", Access::Reads, |file| file.sync_data()).await?) },
    )
}

pub(super) fn ftruncate(mut call: Call<'_>) -> JsResult<JsValue> {
    let len = length(&mut call)?;
    let file = call.descriptor()?;
    call.perform(|trips| async move { Ok(file.truncate(&trips, len).await?) })
}

pub(super) fn truncate(mut call: Call<'_>) -> JsResult<JsValue> {
    let len = length(&mut call)?;
    let path = call.path(0, "path")?;
    call.perform(|trips| async move {
        let file = Descriptor::open(&trips, path, libc::O_RDWR, 0).await?;
        let result = file.truncate(&trips, len).await;
        Ok(file.release(&trips, result).await?)
    })
}

fn length(call: &mut Call<'_>) -> JsResult<u64> {
    match call.arg(1) {
        len if len.is_undefined() => Ok(0),
        len => Ok(validate::integer(len, "len", validate::SAFE_INTEGERS, call.context)?.max(0) as u64),
    }
}
