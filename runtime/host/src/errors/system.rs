//! The one mapping from a failed system call to Node's error.

use std::io;
use std::path::{Path, PathBuf};

use boa_engine::{Context, JsError, JsObject, JsString};

use super::errno::{UNKNOWN, errno_message, errno_name};
use crate::Exports;

/// A failed system call. It holds no JavaScript value, so a pool job can return it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SystemError {
    /// Negative, as Node shows it.
    pub errno: i32,
    /// The call's name, such as `open`.
    pub syscall: &'static str,
    /// The file that it was about.
    pub path: Option<PathBuf>,
    /// The second file of a rename, link or copy.
    pub dest: Option<PathBuf>,
}

/// The negative number that Node shows for an error.
pub fn errno_of(error: impl Into<io::Error>) -> i32 {
    let error = error.into();
    match (error.raw_os_error(), error.kind()) {
        (Some(number), _) => -number,
        (None, io::ErrorKind::InvalidInput) => -libc::EINVAL,
        (None, io::ErrorKind::OutOfMemory) => -libc::ENOMEM,
        (None, _) => UNKNOWN,
    }
}

impl SystemError {
    /// From an `io::Error` or a `rustix` errno.
    pub fn new(error: impl Into<io::Error>, syscall: &'static str) -> Self {
        Self::from_errno(errno_of(error), syscall)
    }

    /// From a negative error number.
    pub fn from_errno(errno: i32, syscall: &'static str) -> Self {
        Self { errno, syscall, path: None, dest: None }
    }

    /// Names the file.
    pub fn with_path(mut self, path: impl AsRef<Path>) -> Self {
        self.path = Some(path.as_ref().to_owned());
        self
    }

    /// Names the second file.
    pub fn with_dest(mut self, dest: impl AsRef<Path>) -> Self {
        self.dest = Some(dest.as_ref().to_owned());
        self
    }

    /// The error as `fs` words it: "ENOENT: no such file or directory, open 'name'".
    pub fn to_object(&self, context: &mut Context) -> JsObject {
        let mut message = format!("{}: {}, {}", errno_name(self.errno), errno_message(self.errno), self.syscall);
        let files = [("path", " ", &self.path), ("dest", " -> ", &self.dest)];
        let files = files.map(|(key, lead, file)| file.as_ref().map(|file| (key, lead, file.to_string_lossy())));
        for (_, lead, file) in files.iter().flatten() {
            message += &format!("{lead}'{file}'");
        }
        let error = with_errno(&message, self.errno, self.syscall, context);
        for (key, _, file) in files.iter().flatten() {
            Exports::on(&error, context).value(key, JsString::from(&**file));
        }
        error
    }

    /// [`to_object`](Self::to_object), ready to be thrown.
    pub fn into_js(self, context: &mut Context) -> JsError {
        JsError::from_opaque(self.to_object(context).into())
    }
}

/// The error as sockets and processes word it: "connect ECONNREFUSED 127.0.0.1:80".
pub fn errno_error(errno: i32, syscall: &str, detail: Option<&str>, context: &mut Context) -> JsObject {
    let detail = detail.filter(|detail| !detail.is_empty()).map(|detail| format!(" {detail}")).unwrap_or_default();
    with_errno(&format!("{syscall} {}{detail}", errno_name(errno)), errno, syscall, context)
}

fn with_errno(message: &str, errno: i32, syscall: &str, context: &mut Context) -> JsObject {
    let error = minode_engine::new_error(&context.intrinsics().constructors().error().constructor(), message, context);
    Exports::on(&error, context)
        .value("errno", errno)
        .value("code", JsString::from(errno_name(errno)))
        .value("syscall", JsString::from(syscall));
    error
}
