//! The system calls behind `os`. What Linux publishes under `/proc` is parsed by the JavaScript half.

mod constants;
mod interfaces;

use std::ffi::{CStr, c_char};

use boa_engine::{Context, JsResult, JsValue};
use minode_host::Exports;
use minode_host::errors::errno_of;
use rustix::io::Errno;
use rustix::process::{Pid, getpriority_process, setpriority_process};

use crate::bytes::new_buffer;

/// The system's name, host name, release, version and machine.
fn uname() -> Vec<String> {
    let names = rustix::system::uname();
    let fields = [names.sysname(), names.nodename(), names.release(), names.version(), names.machine()];
    fields.map(|field| field.to_string_lossy().into_owned()).into()
}

fn read_text(path: String) -> String {
    std::fs::read_to_string(path).unwrap_or_default()
}

fn process_id(pid: i32) -> Result<Option<Pid>, Errno> {
    if pid < 0 { Err(Errno::SRCH) } else { Ok(Pid::from_raw(minode_world::process::real_id(pid)).filter(|_| pid != 0)) }
}

/// A negative error number or zero, and the priority.
fn get_priority(pid: i32) -> (i32, i32) {
    process_id(pid).and_then(getpriority_process).map_or_else(|errno| (errno_of(errno), 0), |priority| (0, priority))
}

/// A negative error number or zero.
fn set_priority(pid: i32, priority: i32, context: &mut Context) -> JsResult<i32> {
    crate::guard::affect_process(pid).map_err(|refusal| refusal.into_js(context))?;
    Ok(process_id(pid).and_then(|pid| setpriority_process(pid, priority)).map_or_else(errno_of, |()| 0))
}

/// The effective user's id, group, and name, home and shell as buffers; or nothing if the user has no entry.
fn user_entry(context: &mut Context) -> JsResult<Option<(u32, u32, Vec<JsValue>)>> {
    let mut entry = std::mem::MaybeUninit::<libc::passwd>::uninit();
    let mut storage = vec![0 as c_char; 1 << 16];
    let mut found = std::ptr::null_mut();
    // SAFETY: every pointer is valid for the call, and `found` is either null or points at the filled-in `entry`.
    let entry = unsafe {
        libc::getpwuid_r(libc::geteuid(), entry.as_mut_ptr(), storage.as_mut_ptr(), storage.len(), &mut found);
        found.as_ref()
    };
    let Some(entry) = entry else { return Ok(None) };
    let texts = [entry.pw_name, entry.pw_dir, entry.pw_shell].map(|text| {
        // SAFETY: a field that is not null is a C string inside `storage`, which is still alive.
        let text = if text.is_null() { c"" } else { unsafe { CStr::from_ptr(text) } };
        new_buffer(text.to_bytes(), context)
    });
    Ok(Some((entry.pw_uid, entry.pw_gid, texts.into_iter().collect::<JsResult<_>>()?)))
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .value("isBigEndian", cfg!(target_endian = "big"))
        .try_value("constants", constants::constants)
        .function("uname", uname)
        .function("readText", read_text)
        .function("parallelism", || std::thread::available_parallelism().map_or(1, usize::from))
        .function("getPriority", get_priority)
        .function("setPriority", set_priority)
        .function("userEntry", user_entry)
        .function("interfaceAddresses", interfaces::addresses);
}
