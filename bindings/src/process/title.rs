//! The program's name: `process.argv0`, and `process.title`, which `ps` and `top` show.

use std::cell::RefCell;
use std::ffi::CString;
use std::sync::{Mutex, MutexGuard, PoisonError};

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue};
use minode_host::{Exports, host, text_of};

struct Names {
    first: String,
    assigned: Option<String>,
    /// The memory from which the system reads the command line.
    room: Option<&'static mut [u8]>,
}

static NAMES: Mutex<Names> = Mutex::new(Names { first: String::new(), assigned: None, room: None });

fn names() -> MutexGuard<'static, Names> {
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the name that the program was started under, and the memory of its command line for a title to overwrite.
pub fn adopt_command_line(name: String, room: &'static mut [u8]) {
    *names() = Names { first: name, assigned: None, room: Some(room) };
}

/// The name that the program was started under.
pub(super) fn argv0() -> String {
    names().first.clone()
}

/// `top` shows the first 15 bytes, and `ps` as many as the command line had.
pub(crate) fn set(title: &str) {
    if let Ok(name) = CString::new(title) {
        let _ = rustix::thread::set_name(&name);
    }
    let mut names = names();
    if let Some([room @ .., _]) = names.room.as_deref_mut() {
        let length = title.len().min(room.len());
        room.fill(0);
        room[..length].copy_from_slice(&title.as_bytes()[..length]);
    }
    names.assigned = Some(title.to_owned());
}

/// What a worker has assigned, which no other thread sees.
#[derive(Default)]
struct OwnTitle(RefCell<Option<String>>);

fn read(_: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let (names, own) = (names(), host().state::<OwnTitle>().0.borrow().clone());
    Ok(JsString::from(own.as_deref().or(names.assigned.as_deref()).unwrap_or(&names.first)).into())
}

fn assign(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let title = text_of(args.get_or_undefined(0), context)?;
    if host().options().is_worker {
        host().state::<OwnTitle>().0.replace(Some(title));
    } else {
        set(&title);
    }
    Ok(JsValue::undefined())
}

pub(super) fn property(process: &mut Exports<'_>) {
    process.accessor("title", read, Some(assign));
}
