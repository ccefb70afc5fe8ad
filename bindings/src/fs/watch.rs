//! The native half of `fs.watch`.

use std::cell::{OnceCell, RefCell};
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use minode_host::{Exports, Handle, SystemError, Task, TaskKind, This, Truthy, host, validate};
use minode_loop::{HandleId, Interest};
use minode_world::files::{Notice, Notices, Watch};
use rustc_hash::FxHashMap;
use rustix::fs::inotify::ReadFlags;

use super::arguments::{self, NameEncoding, Options};

struct Watcher {
    /// Holds the loop for this watcher; it is never woken.
    handle: HandleId,
    task: Task,
    listener: JsObject,
    path: Arc<Path>,
    names: NameEncoding,
}

#[derive(Default)]
struct Watchers {
    notices: OnceCell<Notices>,
    /// There is one watch for each file, however many watchers there are.
    by_watch: RefCell<FxHashMap<Watch, Vec<Rc<Watcher>>>>,
}

/// What JavaScript holds of a watcher.
#[derive(Clone, Copy)]
struct Ticket {
    watch: Watch,
    handle: HandleId,
}

impl Watchers {
    fn notices(&self) -> io::Result<&Notices> {
        if let Some(notices) = self.notices.get() {
            return Ok(notices);
        }
        let (notices, event_loop) = (Notices::new()?, Rc::clone(host().event_loop()));
        for fd in notices.descriptors() {
            let source = event_loop.watch(fd, |_, context| host().state::<Self>().deliver(context));
            event_loop.set_referenced(source, false);
            event_loop.set_interest(source, Interest::READABLE)?;
        }
        Ok(self.notices.get_or_init(|| notices))
    }

    /// Takes one batch only, so that a listener that changes the file again cannot keep the loop here.
    fn deliver(&self, context: &mut Context) {
        for Notice { watch, events, name } in self.notices.get().into_iter().flat_map(Notices::take) {
            let is_change = (ReadFlags::ATTRIB | ReadFlags::MODIFY).contains(events);
            for watcher in self.watchers_of(watch) {
                // An earlier listener may have closed it.
                if self.watchers_of(watch).iter().any(|open| Rc::ptr_eq(open, &watcher)) {
                    watcher.notify(is_change, name.as_deref(), context);
                }
            }
        }
    }

    fn watchers_of(&self, watch: Watch) -> Vec<Rc<Watcher>> {
        self.by_watch.borrow().get(&watch).cloned().unwrap_or_default()
    }

    fn remove(&self, ticket: Ticket) {
        let mut watchers = self.by_watch.borrow_mut();
        let (Some(sharing), Some(notices)) = (watchers.get_mut(&ticket.watch), self.notices.get()) else { return };
        sharing.retain(|watcher| watcher.handle != ticket.handle);
        if sharing.is_empty() {
            watchers.remove(&ticket.watch);
            notices.remove(ticket.watch);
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
        prototype.function("close", |This(ticket): This<Self>| host().state::<Watchers>().remove(ticket)).function(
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
    let (watchers, event_loop) = (host().state::<Watchers>(), Rc::clone(host().event_loop()));
    let watch = watchers.notices().and_then(|notices| notices.add(&path));
    let watch = watch.map_err(|error| SystemError::new(error, "watch").with_path(&path).into_js(context))?;

    let task = Task::new(TaskKind::Io, "fs.watch", context);
    let (handle, _) = event_loop.waker(|_| {});
    event_loop.set_tag(handle, task.tag("FSEventWrap", owner.as_object()));
    event_loop.note_outside("a file watcher");
    watchers.by_watch.borrow_mut().entry(watch).or_default().push(Rc::new(Watcher {
        handle,
        task,
        listener,
        path,
        names,
    }));

    Ok(Ticket { watch, handle }.into_object(context))
}
