//! The process as the system knows it: its id, directory and file mask; signalling and replacing it.

use std::io;
use std::os::unix::process::CommandExt;

use boa_engine::{Context, JsResult, JsString, JsValue, js_string};
use minode_host::errors::OrThrow;
use minode_host::{Exports, SystemError, call_method, errors, host, validate};
use minode_world::files;
use rustix::fs::Mode;

use super::refuse_in_worker;
use crate::guard;
use crate::signals::SIGNALS;

pub(super) fn methods(process: &mut Exports<'_>) {
    process
        .value("pid", minode_world::process::id())
        .accessor(
            "ppid",
            |_, _, _| Ok(minode_world::process::parent_id().into()),
            Some(|_, _, _| Ok(JsValue::undefined())),
        )
        .raw("cwd", |_, _, context| Ok(JsString::from(&*cwd(context)?.to_string_lossy()).into()))
        .method("chdir", 1, chdir)
        .method("umask", 1, umask)
        .method("kill", 2, kill)
        .raw_with_length("_kill", 2, send_signal)
        .raw("abort", |_, _, context| refuse_in_worker("process.abort()", context).map(|()| std::process::abort()));
}

fn cwd(context: &mut Context) -> JsResult<std::path::PathBuf> {
    files::current_dir().map_err(|error| {
        let error = SystemError::new(error, "uv_cwd");
        let is_gone = error.errno == -libc::ENOENT;
        let mut failure = errors::Failure::from(error);
        if is_gone {
            failure.message = "ENOENT: process.cwd failed with error no such file or directory, the current working \
                directory was likely removed without changing the working directory, uv_cwd"
                .into();
        }
        failure.into_js(context)
    })
}

fn chdir(directory: JsValue, context: &mut Context) -> JsResult<JsValue> {
    refuse_in_worker("process.chdir()", context)?;
    let directory = validate::string(&directory, "directory", context)?.to_std_string_lossy();
    files::set_current_dir(directory.as_ref()).map(|()| JsValue::undefined()).map_err(|error| {
        let current = files::current_dir().unwrap_or_default();
        SystemError::new(error, "chdir").with_path(current).with_dest(&directory).into_js(context)
    })
}

fn umask(given: JsValue, context: &mut Context) -> JsResult<JsValue> {
    if given.is_undefined() {
        // Only setting the mask returns it. The strictest one keeps a file made on another thread meanwhile private.
        let mask = rustix::process::umask(Mode::RWXG | Mode::RWXO);
        rustix::process::umask(mask);
        return Ok(mask.bits().into());
    }
    refuse_in_worker("Setting process.umask()", context)?;
    let mask = match given.as_string() {
        Some(octal) => u32::from_str_radix(&octal.to_std_string_lossy(), 8).map_err(|_| {
            errors::invalid_arg_value("mask", &given, "must be a 32-bit unsigned integer or an octal string", context)
        })?,
        None => validate::integer(&given, "mask", 0..=u32::MAX.into(), context)? as u32,
    };
    Ok(rustix::process::umask(Mode::from_raw_mode(mask & 0o777)).bits().into())
}

fn kill(pid: JsValue, signal: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let (pid, signal) = (&pid, &signal);
    if !pid.equals(&pid.to_i32(context)?.into(), context)? {
        return Err(errors::invalid_arg_type("pid", &["number"], pid, context));
    }
    let number = if signal.as_i32().is_some() { signal.clone() } else { signal_number(signal, context)? };
    let failure = call_method(&host().process(context)?, js_string!("_kill"), &[pid.clone(), number], context)?;
    match failure.to_i32(context)? {
        0 => Ok(true.into()),
        errno => Err(errors::errno_error(errno, "kill", None).into_js(context)),
    }
}

fn signal_number(signal: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let name = if signal.to_boolean() { signal.to_string(context)? } else { js_string!("SIGTERM") };
    if let Some(&(_, number)) = SIGNALS.iter().find(|(known, _)| name == *known) {
        return Ok(number.into());
    }
    Err(errors::ERR_UNKNOWN_SIGNAL.with([&name.display_lossy()]).into_js(context))
}

/// Returns 0 or a negative error number.
fn send_signal(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    // Read as 0, a missing id would mean the whole process group.
    if args.len() < 2 {
        return Err(errors::missing_args(&[&["pid"], &["signal"]], context));
    }
    let (pid, signal) = (args[0].to_i32(context)?, args[1].to_i32(context)?);
    // Signal 0 only asks whether the process is there.
    let pid =
        if signal == 0 { minode_world::process::real_id(pid) } else { guard::affect_process(pid).or_throw(context)? };
    // SAFETY: the call takes no pointer.
    let failed = unsafe { libc::kill(pid, signal) } != 0;
    Ok(if failed { errors::errno_of(io::Error::last_os_error()) } else { 0 }.into())
}

/// Replaces the process. It returns only on failure.
pub(super) fn execve(
    path: String,
    args: Vec<String>,
    env: Vec<(String, String)>,
    context: &mut Context,
) -> JsResult<()> {
    guard::start_program(&path).or_throw(context)?;
    // With no slash in it, `Command` would search the PATH.
    let mut command = std::process::Command::new(std::path::Path::new(".").join(&path));
    if let [first, rest @ ..] = &args[..] {
        command.arg0(first).args(rest);
    }
    Err(SystemError::new(command.env_clear().envs(env).exec(), "execve").with_path(path).into_js(context))
}
