//! `os.constants`.

use boa_engine::object::IntegrityLevel;
use boa_engine::{Context, JsObject, JsResult};
use minode_host::Exports;

use crate::signals::SIGNALS;

macro_rules! from_libc {
    ($($name:ident)+) => { &[$((stringify!($name), libc::$name)),+] };
}

const ERRNO: &[(&str, i32)] = from_libc! {
    E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EAFNOSUPPORT EAGAIN EALREADY EBADF EBADMSG EBUSY ECANCELED ECHILD
    ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDESTADDRREQ EDOM EDQUOT EEXIST EFAULT EFBIG EHOSTUNREACH EIDRM
    EILSEQ EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR ELOOP EMFILE EMLINK EMSGSIZE EMULTIHOP ENAMETOOLONG ENETDOWN
    ENETRESET ENETUNREACH ENFILE ENOBUFS ENODATA ENODEV ENOENT ENOEXEC ENOLCK ENOLINK ENOMEM ENOMSG ENOPROTOOPT ENOSPC
    ENOSR ENOSTR ENOSYS ENOTCONN ENOTDIR ENOTEMPTY ENOTSOCK ENOTSUP ENOTTY ENXIO EOPNOTSUPP EOVERFLOW EPERM EPIPE
    EPROTO EPROTONOSUPPORT EPROTOTYPE ERANGE EROFS ESPIPE ESRCH ESTALE ETIME ETIMEDOUT ETXTBSY EWOULDBLOCK EXDEV
};

const DLOPEN: &[(&str, i32)] = from_libc! { RTLD_LAZY RTLD_NOW RTLD_GLOBAL RTLD_LOCAL RTLD_DEEPBIND };

const PRIORITY: &[(&str, i32)] = &[
    ("PRIORITY_LOW", 19),
    ("PRIORITY_BELOW_NORMAL", 10),
    ("PRIORITY_NORMAL", 0),
    ("PRIORITY_ABOVE_NORMAL", -7),
    ("PRIORITY_HIGH", -14),
    ("PRIORITY_HIGHEST", -20),
];

fn table(entries: &[(&str, i32)], context: &mut Context) -> JsResult<JsObject> {
    let table = JsObject::with_null_proto();
    for &(name, value) in entries {
        Exports::on(&table, context).value(name, value);
    }
    table.set_integrity_level(IntegrityLevel::Frozen, context)?;
    Ok(table)
}

pub(super) fn constants(context: &mut Context) -> JsResult<JsObject> {
    Exports::on(&JsObject::with_null_proto(), context)
        .value("UV_UDP_REUSEADDR", 4)
        .try_value("dlopen", |context| table(DLOPEN, context))
        .try_value("errno", |context| table(ERRNO, context))
        .try_value("signals", |context| table(&SIGNALS, context))
        .try_value("priority", |context| table(PRIORITY, context))
        .finish()
}
