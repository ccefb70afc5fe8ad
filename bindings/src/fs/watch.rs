//! Change notices from inotify. One descriptor serves all of a thread's watchers, since a user may have only 128.

use std::cell::{OnceCell, RefCell};
use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use minode_host::{Exports, Handle, SystemError, Task, TaskKind, This, Truthy, host, validate};
use minode_loop::{HandleId, Interest};
use rustc_hash::FxHashMap;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

use super::arguments::{self, NameEncoding, Options};

const EVENTS: WatchFlags = WatchFlags::ATTRIB
    .union(WatchFlags::MODIFY)
    .union(WatchFlags::CREATE)
    .union(WatchFlags::DELETE)
    .union(WatchFlags::DELETE_SELF)
    .union(WatchFlags::MOVE_SELF)
    .union(WatchFlags::MOVE);

struct Watcher {
    /// Holds the loop for this watcher; it is never woken.
    handle: HandleId,
    task: Task,
    listener: JsObject,
    path: Arc<Path>,
    names: NameEncoding,
}

#[derive(Default)]
struct Inotify {
    fd: OnceCell<OwnedFd>,
    /// The kernel has one watch for each inode, however many watchers there are.
    watchers: RefCell<FxHashMap<i32, Vec<Rc<Watcher>>>>,
}

/// What JavaScript holds of a watcher.
#[derive(Clone, Copy)]
struct Ticket {
    watch: i32,
    handle: HandleId,
}

impl Inotify {
    fn fd(&self) -> io::Result<&OwnedFd> {
        if let Some(fd) = self.fd.get() {
            return Ok(fd);
        }
        let fd = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC)?;
        let event_loop = Rc::clone(host().event_loop());
        let source = event_loop.watch(fd.as_raw_fd(), |_, context| host().state::<Self>().deliver(context));
        event_loop.set_referenced(source, false);
        event_loop.set_interest(source, Interest::READABLE)?;
        Ok(self.fd.get_or_init(|| fd))
    }

    fn deliver(&self, context: &mut Context) {
        let Some(fd) = self.fd.get() else { return };
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(fd, &mut buffer);
        while let Ok(event) = reader.next() {
            let is_change = (ReadFlags::ATTRIB | ReadFlags::MODIFY).contains(event.events());
            let name = event.file_name().map(|name| PathBuf::from(OsStr::from_bytes(name.to_bytes())));
            for watcher in self.watchers_of(event.wd()) {
                // An earlier listener may have closed it.
                if self.watchers_of(event.wd()).iter().any(|open| Rc::ptr_eq(open, &watcher)) {
                    watcher.notify(is_change, name.as_deref(), context);
                }
            }
            // A listener that changes the file again must not keep the loop here.
            if reader.is_buffer_empty() {
                return;
            }
        }
    }

    fn watchers_of(&self, watch: i32) -> Vec<Rc<Watcher>> {
        self.watchers.borrow().get(&watch).cloned().unwrap_or_default()
    }

    fn remove(&self, ticket: Ticket) {
        let mut watchers = self.watchers.borrow_mut();
        let (Some(sharing), Some(fd)) = (watchers.get_mut(&ticket.watch), self.fd.get()) else { return };
        sharing.retain(|watcher| watcher.handle != ticket.handle);
        if sharing.is_empty() {
            watchers.remove(&ticket.watch);
            // The kernel has already dropped the watch of a deleted file.
            let _ = inotify::remove_watch(fd, ticket.watch);
        }
        host().event_loop().close(ticket.handle, |_| {});
    }
}

impl Watcher {
    /// An event about the watched path itself has no name, and gets the last part of that path.
    fn notify(&self, is_change: bool, name: Option<&Path>, context: &mut Context) {
        let kind = if is_change { js_string!("change") } else { js_string!("rename") };
        let own_name = self.path.file_name().unwrap_or(self.path.as_os_str());
        self.task.run(context, |context| {
            let shown = self.names.present(name.map_or(own_name, Path::as_os_str), context)?;
            let args = [kind.into(), shown, name.is_none().into()];
            minode_engine::call(&self.listener, &JsValue::undefined(), &args, context)
        });
    }
}

impl Handle for Ticket {
    fn methods(prototype: &mut Exports<'_>) {
        prototype.function("close", |This(ticket): This<Self>| host().state::<Inotify>().remove(ticket)).function(
            "setReferenced",
            |This(ticket): This<Self>, Truthy(is_referenced)| {
                host().event_loop().set_referenced(ticket.handle, is_referenced);
            },
        );
    }
}

pub(super) fn start(
    path: JsValue,
    options: JsValue,
    owner: JsValue,
    listener: JsValue,
    context: &mut Context,
) -> JsResult<JsObject> {
    let path = arguments::path(&path, "filename", context)?;
    let names = Options::read(&options, context)?.names();
    let listener = validate::function(&listener, "listener", context)?;
    let (inotify, event_loop) = (host().state::<Inotify>(), Rc::clone(host().event_loop()));
    let watch = inotify.fd().and_then(|fd| Ok(inotify::add_watch(fd, &*path, EVENTS)?));
    let watch = watch.map_err(|error| SystemError::new(error, "watch").with_path(&path).into_js(context))?;

    let task = Task::new(TaskKind::Io, "fs.watch", context);
    let (handle, _) = event_loop.waker(|_| {});
    event_loop.set_tag(handle, task.tag("FSEventWrap", owner.as_object()));
    event_loop.note_outside("a file watcher");
    inotify.watchers.borrow_mut().entry(watch).or_default().push(Rc::new(Watcher {
        handle,
        task,
        listener,
        path,
        names,
    }));

    Ok(Ticket { watch, handle }.into_object(context))
}
