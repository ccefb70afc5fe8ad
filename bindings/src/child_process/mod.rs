//! Child processes. Their exits are noticed with the signals, at the end of a poll batch.

mod command;
mod sync;

use std::cell::{Cell, RefCell};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_host::errors::{OrThrow, errno_error, errno_of};
use minode_host::{Exports, Handle, Task, TaskKind, This, host, new_object};
use minode_loop::HandleId;

use crate::net::Stream;
use crate::net::kind::Kind;
use command::{Command, Ends};

#[derive(Default)]
struct Inner {
    /// Until it has been waited for, after which its id may be another process's.
    child: RefCell<Option<Child>>,
    watcher: Cell<HandleId>,
}

#[derive(Clone, Default)]
struct Process(Rc<Inner>);

impl Process {
    fn start(
        command: &Command,
        ends: Ends,
        owner: JsObject,
        on_exit: JsObject,
        context: &mut Context,
    ) -> io::Result<JsObject> {
        let host = host();
        let process = Self::default();
        let task = Task::new(TaskKind::Handle, "child_process.spawn", context);
        let tag = task.tag("ProcessWrap", Some(owner));
        let this = process.clone();
        // Listening comes first, since the child may be gone before `start` returns.
        let watcher = host.event_loop().signal(libc::SIGCHLD, move |context| this.check(&task, &on_exit, context))?;
        let child = command.start(ends).inspect_err(|_| host.event_loop().close(watcher, |_| {}))?;
        host.event_loop().set_tag(watcher, tag);
        let pid = child.id();
        process.0.watcher.set(watcher);
        process.0.child.replace(Some(child));
        let object = process.into_object(context);
        Exports::on(&object, context).value("pid", pid);
        Ok(object)
    }

    /// Some child has changed its state.
    fn check(&self, task: &Task, on_exit: &JsObject, context: &mut Context) {
        let exit = self.0.child.borrow_mut().as_mut().and_then(|child| child.try_wait().ok().flatten());
        let Some(exit) = exit else { return };
        self.0.child.take();
        host().event_loop().close(self.0.watcher.get(), |_| {});
        let args = [exit.code().unwrap_or(0).into(), exit.signal().unwrap_or(0).into()];
        task.call(on_exit, &JsValue::undefined(), &args, context);
    }
}

impl Handle for Process {
    fn methods(prototype: &mut Exports<'_>) {
        for (name, referenced) in [("ref", true), ("unref", false)] {
            prototype.function(name, move |this: This<Self>| {
                host().event_loop().set_referenced(this.0.0.watcher.get(), referenced)
            });
        }
        prototype.function("kill", |This(process): This<Self>, signal: i32, context: &mut Context| {
            let sent = process.0.child.borrow().as_ref().map(|child| command::kill(child, signal)).transpose();
            sent.map(|sent| sent.is_some())
                .map_err(|error| errno_error(errno_of(error), "kill", None))
                .or_throw(context)
        });
    }
}

/// Gives `{ handle, pipes }` or `{ error, pipes }`. A program that could not be started still has its pipes, which end at once.
fn spawn(
    command: Command,
    slots: Vec<RawFd>,
    owner: JsObject,
    on_exit: JsObject,
    context: &mut Context,
) -> JsResult<JsObject> {
    command.permit(context)?;
    let (ours, started) = match command::open_slots(&slots) {
        Ok((ours, theirs)) => (ours, Process::start(&command, theirs, owner, on_exit, context)),
        Err(error) => (Ends::new(), Err(error)),
    };
    let mut to_handle = |fd| {
        let task = Task::new(TaskKind::Handle, "child.stdio", context);
        JsValue::from(Stream::connected(fd, Kind::Pipe, task).object(context))
    };
    let pipes: Vec<_> = ours.into_iter().map(|end| end.map_or_else(JsValue::null, &mut to_handle)).collect();
    let pipes = JsArray::from_iter(pipes, context);
    let mut result = Exports::on(&new_object(context), context);
    match started {
        Ok(handle) => result.value("handle", handle),
        Err(error) => {
            result.try_value("error", |context| Ok(errno_error(errno_of(error), "spawn", None).to_object(context)))
        }
    };
    result.value("pipes", pipes).finish()
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .value("IGNORE", command::IGNORE)
        .value("PIPE", command::PIPE)
        .function("spawn", spawn)
        .function("spawnSync", sync::spawn_sync);
}
