//! The one mapping from a failed system call to Node's error.

use std::io;
use std::path::{Path, PathBuf};

use boa_engine::{Context, JsError, JsObject};

use super::Failure;
use super::errno::{UNKNOWN, errno_message, errno_name};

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

    /// The error object.
    pub fn to_object(&self, context: &mut Context) -> JsObject {
        Failure::from(self.clone()).to_object(context)
    }

    /// The error, ready to be thrown.
    pub fn into_js(self, context: &mut Context) -> JsError {
        Failure::from(self).into_js(context)
    }
}

impl From<SystemError> for Failure {
    /// As `fs` words it: "ENOENT: no such file or directory, open 'name'".
    fn from(SystemError { errno, syscall, path, dest }: SystemError) -> Self {
        let mut failure =
            with_errno(format!("{}: {}, {syscall}", errno_name(errno), errno_message(errno)), errno, syscall);
        for (name, lead, file) in [("path", " ", path), ("dest", " -> ", dest)] {
            if let Some(file) = file.as_deref().map(Path::to_string_lossy) {
                failure.message.to_mut().push_str(&format!("{lead}'{file}'"));
                failure = failure.field(name, &*file);
            }
        }
        failure
    }
}

/// The error as sockets and processes word it: "connect ECONNREFUSED 127.0.0.1:80".
pub fn errno_error(errno: i32, syscall: &str, detail: Option<&str>) -> Failure {
    let detail = detail.filter(|detail| !detail.is_empty()).map(|detail| format!(" {detail}")).unwrap_or_default();
    with_errno(format!("{syscall} {}{detail}", errno_name(errno)), errno, syscall)
}

fn with_errno(message: String, errno: i32, syscall: &str) -> Failure {
    Failure::plain(message).field("errno", errno).field("code", &*errno_name(errno)).field("syscall", syscall)
}
