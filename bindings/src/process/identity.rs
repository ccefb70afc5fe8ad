//! User and group ids.

use std::ffi::CString;
use std::io;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsError, JsResult, JsString, JsValue, NativeFunction};
use minode_host::{Exports, SystemError, errors, validate};
use rustix::process;

use super::refuse_in_worker;

#[derive(Clone, Copy, Debug)]
enum Kind {
    User,
    Group,
}

/// The C library's calls, which change every thread. The bare system calls change only the caller.
type Setter = unsafe extern "C" fn(u32) -> libc::c_int;

const SETTERS: [(&str, Kind, Setter); 4] = [
    ("setuid", Kind::User, libc::setuid),
    ("seteuid", Kind::User, libc::seteuid),
    ("setgid", Kind::Group, libc::setgid),
    ("setegid", Kind::Group, libc::setegid),
];

pub(super) fn methods(exports: &mut Exports<'_>) {
    exports
        .raw("getuid", |_, _, _| Ok(process::getuid().as_raw().into()))
        .raw("geteuid", |_, _, _| Ok(process::geteuid().as_raw().into()))
        .raw("getgid", |_, _, _| Ok(process::getgid().as_raw().into()))
        .raw("getegid", |_, _, _| Ok(process::getegid().as_raw().into()))
        .raw("getgroups", get_groups)
        .method("setgroups", 1, set_groups)
        .raw_with_length("initgroups", 2, init_groups);
    for (name, kind, set) in SETTERS {
        let body = NativeFunction::from_copy_closure(move |_, args, context| {
            refuse_in_worker(&format!("process.{name}()"), context)?;
            let id = resolve(kind, args.get_or_undefined(0), "id", context)?;
            // SAFETY: the call takes no pointer.
            outcome(unsafe { set(id) }, name, context)
        });
        exports.native(name, 1, body);
    }
}

fn outcome(status: libc::c_int, syscall: &'static str, context: &mut Context) -> JsResult<JsValue> {
    if status == 0 {
        return Ok(JsValue::undefined());
    }
    let cause = io::Error::last_os_error();
    let description = cause.to_string();
    let failure = SystemError::new(cause, syscall);
    // These calls word their errors as the C library does: "EPERM, Operation not permitted".
    let message = format!("{}, {}", errors::errno_name(failure.errno), description.split(" (").next().unwrap_or(""));
    let error = failure.to_object(context);
    Exports::on(&error, context).enumerable(false).value("message", JsString::from(message));
    Err(JsError::from_opaque(error.into()))
}

fn check_type(value: &JsValue, name: &str, context: &mut Context) -> JsResult<()> {
    match value.is_number() || value.is_string() {
        true => Ok(()),
        false => Err(errors::invalid_arg_type(name, &["number", "string"], value, context)),
    }
}

fn unknown(kind: Kind, name: &str, context: &mut Context) -> JsError {
    errors::ERR_UNKNOWN_CREDENTIAL.with([&format_args!("{kind:?}"), &name]).into_js(context)
}

/// An id, from itself or from a name.
fn resolve(kind: Kind, value: &JsValue, name: &str, context: &mut Context) -> JsResult<u32> {
    check_type(value, name, context)?;
    let Some(text) = value.as_string().map(|text| text.to_std_string_lossy()) else {
        return validate::integer(value, name, 0..=u32::MAX.into(), context).map(|id| id as u32);
    };
    // SAFETY: the name is a valid C string, and the entry is read at once, on the only thread that calls these.
    let id = CString::new(text.as_str()).ok().and_then(|text| unsafe {
        match kind {
            Kind::User => libc::getpwnam(text.as_ptr()).as_ref().map(|user| user.pw_uid),
            Kind::Group => libc::getgrnam(text.as_ptr()).as_ref().map(|group| group.gr_gid),
        }
    });
    id.ok_or_else(|| unknown(kind, &text, context))
}

fn get_groups(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut groups = process::getgroups().map_err(|errno| SystemError::new(errno, "getgroups").into_js(context))?;
    if !groups.contains(&process::getegid()) {
        groups.push(process::getegid());
    }
    Ok(JsArray::from_iter(groups.iter().map(|group| group.as_raw().into()), context).into())
}

fn set_groups(groups: JsValue, context: &mut Context) -> JsResult<JsValue> {
    refuse_in_worker("process.setgroups()", context)?;
    let list = JsArray::from_object(validate::array(&groups, "groups", context)?)?;
    let groups = (0..list.length(context)?)
        .map(|index| resolve(Kind::Group, &list.get(index, context)?, &format!("groups[{index}]"), context))
        .collect::<JsResult<Vec<_>>>()?;
    // SAFETY: the length and the pointer are the vector's.
    outcome(unsafe { libc::setgroups(groups.len(), groups.as_ptr()) }, "setgroups", context)
}

fn init_groups(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    refuse_in_worker("process.initgroups()", context)?;
    check_type(args.get_or_undefined(0), "user", context)?;
    let group = resolve(Kind::Group, args.get_or_undefined(1), "extraGroup", context)?;
    let user = resolve(Kind::User, &args[0], "user", context)?;
    // SAFETY: as in `resolve`.
    let name = unsafe { libc::getpwuid(user).as_ref().map(|entry| std::ffi::CStr::from_ptr(entry.pw_name).to_owned()) };
    let name = name.ok_or_else(|| unknown(Kind::User, &user.to_string(), context))?;
    // SAFETY: the name is a valid C string.
    outcome(unsafe { libc::initgroups(name.as_ptr(), group) }, "initgroups", context)
}
