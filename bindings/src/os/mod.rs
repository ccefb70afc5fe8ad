//! The system calls behind `os`. What Linux publishes under `/proc` is parsed by the JavaScript half.

mod constants;
mod interfaces;

use std::ffi::{CStr, c_char};

use boa_engine::{Context, JsObject, JsResult};
use minode_host::errors::{OrThrow, SystemError};
use minode_host::{Exports, new_object};
use minode_loop::environment::while_c_reads;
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

/// The bytes that a line of `/proc/meminfo` gives.
pub(crate) fn system_memory(field: String) -> f64 {
    let text = read_text("/proc/meminfo".to_owned());
    let kilobytes =
        text.lines().find_map(|line| line.strip_prefix(&field)?.strip_prefix(':')?.split_whitespace().next());
    kilobytes.and_then(|number| number.parse::<f64>().ok()).unwrap_or(0.0) * 1024.0
}

fn process_id(pid: i32) -> Result<Option<Pid>, Errno> {
    if pid < 0 { Err(Errno::SRCH) } else { Ok(Pid::from_raw(minode_world::process::real_id(pid)).filter(|_| pid != 0)) }
}

fn failed(syscall: &'static str) -> impl Fn(Errno) -> SystemError {
    move |errno| SystemError::new(errno, syscall)
}

fn get_priority(pid: i32, context: &mut Context) -> JsResult<i32> {
    let pid = minode_world::process::real_id(pid);
    process_id(pid).and_then(getpriority_process).map_err(failed("uv_os_getpriority")).or_throw(context)
}

fn set_priority(pid: i32, priority: i32, context: &mut Context) -> JsResult<()> {
    let pid = crate::guard::affect_process(pid).or_throw(context)?;
    let result = process_id(pid).and_then(|pid| setpriority_process(pid, priority));
    result.map_err(failed("uv_os_setpriority")).or_throw(context)
}

/// The effective user's `{ uid, gid, username, homedir, shell }`, with the texts as buffers.
fn user_entry(context: &mut Context) -> JsResult<JsObject> {
    let mut entry = std::mem::MaybeUninit::<libc::passwd>::uninit();
    let mut storage = vec![0 as c_char; 1 << 16];
    let mut found = std::ptr::null_mut();
    // SAFETY: every pointer is valid for the call, and `found` is either null or points at the filled-in `entry`.
    let entry = while_c_reads(|| unsafe {
        libc::getpwuid_r(libc::geteuid(), entry.as_mut_ptr(), storage.as_mut_ptr(), storage.len(), &mut found);
        found.as_ref()
    });
    let entry = entry.ok_or(Errno::NOENT).map_err(failed("uv_os_get_passwd")).or_throw(context)?;
    let mut user = Exports::on(&new_object(context), context);
    user.value("uid", entry.pw_uid).value("gid", entry.pw_gid);
    for (name, text) in [("username", entry.pw_name), ("homedir", entry.pw_dir), ("shell", entry.pw_shell)] {
        // SAFETY: a field that is not null is a C string inside `storage`, which is still alive.
        let text = if text.is_null() { c"" } else { unsafe { CStr::from_ptr(text) } };
        user.try_value(name, |context| new_buffer(text.to_bytes(), context));
    }
    user.finish()
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .value("isBigEndian", cfg!(target_endian = "big"))
        .try_value("constants", constants::constants)
        .function("uname", uname)
        .function("readText", read_text)
        .function("memory", system_memory)
        .function("parallelism", || std::thread::available_parallelism().map_or(1, usize::from))
        .function("getPriority", get_priority)
        .function("setPriority", set_priority)
        .function("userEntry", user_entry)
        .function("interfaceAddresses", interfaces::addresses);
}
