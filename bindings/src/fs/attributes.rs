//! Changing a file's mode, owner and times.

use std::path::Path;

use boa_engine::object::builtins::JsDate;
use boa_engine::{Context, JsResult, JsValue};
use minode_host::{errors, validate};
use minode_world::files::{self, Links};
use rustix::fs::{Timespec, Timestamps, UTIME_OMIT};

use super::arguments;
use super::call::Call;
use super::steps::{Access, on_path};

pub(super) fn chmod(mut call: Call<'_>) -> JsResult<JsValue> {
    let path = call.path(0, "path")?;
    let permissions = permissions(&mut call)?;
    let change = move |path: &Path| files::set_mode(path, permissions);
    call.perform(|trips| async move { Ok(on_path(&trips, "chmod", Access::Writes, &path, change).await?) })
}

pub(super) fn fchmod(mut call: Call<'_>) -> JsResult<JsValue> {
    let permissions = permissions(&mut call)?;
    let file = call.descriptor()?;
    call.perform(|trips| async move {
        Ok(file.step(&trips, "fchmod", Access::Writes, move |file| file.set_mode(permissions)).await?)
    })
}

fn permissions(call: &mut Call<'_>) -> JsResult<u32> {
    arguments::mode(call.arg(1), "mode", None, call.context)
}

pub(super) fn chown(call: Call<'_>) -> JsResult<JsValue> {
    change_owner(call, "chown", Links::Followed)
}

pub(super) fn lchown(call: Call<'_>) -> JsResult<JsValue> {
    change_owner(call, "lchown", Links::Kept)
}

fn change_owner(mut call: Call<'_>, syscall: &'static str, links: Links) -> JsResult<JsValue> {
    let path = call.path(0, "path")?;
    let (user, group) = owner(&mut call)?;
    let change = move |path: &Path| files::set_owner(path, links, user, group);
    call.perform(|trips| async move { Ok(on_path(&trips, syscall, Access::Writes, &path, change).await?) })
}

pub(super) fn fchown(mut call: Call<'_>) -> JsResult<JsValue> {
    let (user, group) = owner(&mut call)?;
    let file = call.descriptor()?;
    call.perform(|trips| async move {
        Ok(file.step(&trips, "fchown", Access::Writes, move |file| file.set_owner(user, group)).await?)
    })
}

/// The user and the group, where -1 means unchanged.
fn owner(call: &mut Call<'_>) -> JsResult<(Option<u32>, Option<u32>)> {
    let mut id = |index, name| {
        let id = validate::integer(call.arg(index), name, -1..=u32::MAX.into(), call.context);
        id.map(|id| u32::try_from(id).ok())
    };
    Ok((id(1, "uid")?, id(2, "gid")?))
}

pub(super) fn utimes(call: Call<'_>) -> JsResult<JsValue> {
    change_times(call, "utime", Links::Followed)
}

pub(super) fn lutimes(call: Call<'_>) -> JsResult<JsValue> {
    change_times(call, "lutime", Links::Kept)
}

fn change_times(mut call: Call<'_>, syscall: &'static str, links: Links) -> JsResult<JsValue> {
    let path = call.path(0, "path")?;
    let times = timestamps(&mut call, ["time", "time"])?;
    let change = move |path: &Path| files::set_times(path, links, &times);
    call.perform(|trips| async move { Ok(on_path(&trips, syscall, Access::Writes, &path, change).await?) })
}

pub(super) fn futimes(mut call: Call<'_>) -> JsResult<JsValue> {
    let times = timestamps(&mut call, ["atime", "mtime"])?;
    let file = call.descriptor()?;
    call.perform(|trips| async move {
        Ok(file.step(&trips, "futime", Access::Writes, move |file| file.set_times(&times)).await?)
    })
}

fn timestamps(call: &mut Call<'_>, [accessed, modified]: [&str; 2]) -> JsResult<Timestamps> {
    Ok(Timestamps {
        last_access: timespec(seconds(call.arg(1), accessed, call.context)?),
        last_modification: timespec(seconds(call.arg(2), modified, call.context)?),
    })
}

/// An invalid date leaves the time as it is.
fn timespec(seconds: f64) -> Timespec {
    let tv_nsec =
        if seconds.is_finite() { ((seconds - seconds.floor()) * 1e9).min(999_999_999.0) as _ } else { UTIME_OMIT };
    Timespec { tv_sec: seconds.floor() as i64, tv_nsec }
}

/// Seconds since 1970, from a date, a number or a numeric string. A negative number means now.
fn seconds(value: &JsValue, name: &str, context: &mut Context) -> JsResult<f64> {
    if let Some(seconds) = value.as_string().map(|text| text.to_number()).filter(|seconds| !seconds.is_nan()) {
        return Ok(seconds);
    }
    let date = match value.as_number().filter(|seconds| seconds.is_finite()) {
        Some(seconds) if seconds >= 0.0 => return Ok(seconds),
        Some(_) => Some(JsDate::new(context)),
        None => value.as_object().and_then(|object| JsDate::from_object(object).ok()),
    };
    let date = date.ok_or_else(|| errors::invalid_arg_type(name, &["Date", "Time in seconds"], value, context))?;
    Ok(date.get_time(context)?.to_number(context)? / 1000.0)
}

/// `fs._toUnixTimestamp`.
pub(super) fn to_unix_timestamp(time: JsValue, context: &mut Context) -> JsResult<f64> {
    seconds(&time, "time", context)
}
