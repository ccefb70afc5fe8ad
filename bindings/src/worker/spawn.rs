//! The parent's side of a worker: starting it, stopping it, and hearing of its end.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use boa_engine::object::builtins::JsArray;
use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue};
use minode_host::modules::{Entry, Format};
use minode_host::{Exports, Options, Task, TaskKind, errors, host};
use minode_loop::HandleId;
use rustc_hash::FxHashMap;

use super::channel::Endpoint;
use super::clone::Message;
use super::thread::{Control, Plan};
use super::{port, thread_group};
use crate::process::env::{self, Store};
use crate::process::{Flags, Source, Startup, startup};

static LAST_THREAD_ID: AtomicU32 = AtomicU32::new(0);

/// What `new Worker` has made of its arguments.
#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
struct Request {
    /// `file`, `url` or `code`, which says what `target` is.
    kind: String,
    target: JsString,
    /// What the tools call it.
    title: String,
    argv: Vec<JsString>,
    exec_argv: Option<Vec<JsString>>,
    env: Option<Vec<(JsString, JsString)>>,
    shares_env: bool,
    tracks_descriptors: bool,
    data: JsValue,
    transfer: Option<JsObject>,
}

struct Child {
    control: Arc<Control>,
    handle: HandleId,
}

/// A worker does not outlive the thread that started it.
impl Drop for Child {
    fn drop(&mut self) {
        self.control.terminate();
    }
}

#[derive(Default)]
struct Children(RefCell<FxHashMap<u32, Child>>);

fn with_child(id: u32, work: impl FnOnce(&Child)) {
    host().state::<Children>().0.borrow().get(&id).map(work);
}

/// In milliseconds, while the worker runs. A worker that has ended has the id -1.
fn loop_times(id: i32, context: &mut Context) -> JsValue {
    let now = host().event_loop().now();
    let children = host().state::<Children>();
    let times = u32::try_from(id).ok().and_then(|id| children.0.borrow().get(&id)?.control.loop_times(now));
    let milliseconds = times.map(|times| times.map(|time| JsValue::from(time.as_secs_f64() * 1e3)));
    milliseconds.map(|times| JsArray::from_iter(times, context).into()).unwrap_or_default()
}

pub(super) fn functions(exports: &mut Exports<'_>) {
    exports
        .function("spawn", spawn)
        .function("loopTimes", loop_times)
        .function("terminate", |id: u32| with_child(id, |child| child.control.terminate()))
        .function("setWorkerRef", |id: u32, on: bool| {
            with_child(id, |child| host().event_loop().set_referenced(child.handle, on))
        });
}

/// Returns the thread's id and the ids of three ports: for `postMessage`, for our own messages, and for its input.
fn spawn(request: Request, owner: JsObject, on_exit: JsObject, context: &mut Context) -> JsResult<JsArray> {
    let host = host();
    let env = environment(&request);
    let startup = worker_startup(&request, &env, context)?;
    let rejections = startup.rejection_mode().map_err(|problem| invalid_flags("execArgv flags", &problem, context))?;
    let data = Message::new(&request.data, request.transfer.as_ref(), context)?;

    let id = LAST_THREAD_ID.fetch_add(1, Ordering::Relaxed) + 1;
    let (near, far): (Vec<_>, Vec<_>) = (0..3).map(|_| <(Endpoint, Endpoint)>::from(Endpoint::pair())).unzip();
    let ports: Vec<u32> = near.into_iter().map(port::open).collect();
    let task = Task::new(TaskKind::Io, "new Worker", context);
    let tag = task.tag("Worker", Some(owner.clone()));
    let schedule = host.event_loop().schedule().for_thread(task.id());
    let unread = [ports[0], ports[1]];
    let (handle, waker) = host.event_loop().waker(move |context| {
        // What the worker said comes before its end, each message with a drain of its own.
        unread.into_iter().for_each(|port| port::flush(port, context));
        let Some(child) = minode_host::host().state::<Children>().0.borrow_mut().remove(&id) else { return };
        minode_host::host().event_loop().discard(child.handle);
        let (code, failure) = child.control.outcome();
        let args = [code.into(), failure.map(|text| JsString::from(text).into()).unwrap_or_default()];
        task.call(&on_exit, &owner.clone().into(), &args, context);
    });
    host.event_loop().set_tag(handle, tag);

    let control = Arc::new(Control::new(waker));
    host.state::<Children>().0.borrow_mut().insert(id, Child { control: control.clone(), handle });
    let options = Options { rejections, is_worker: true, stop: control.stop.clone(), ..host.options().clone() };
    let mut endpoints = far;
    endpoints.push(Endpoint::join(thread_group(id)));
    let entry = entry(&request, &startup.flags);
    let (services, tracks_descriptors) = (host.services(), request.tracks_descriptors);
    let watchers = minode_host::examination::examiner().and_then(|examiner| examiner.for_worker(&request.title));
    Plan { id, watchers, entry, startup, env, options, services, tracks_descriptors, data, endpoints }
        .start(control, schedule);
    Ok(JsArray::from_iter([id].into_iter().chain(ports).map(JsValue::from), context))
}

fn texts(strings: &[JsString]) -> Vec<String> {
    strings.iter().map(JsString::to_std_string_lossy).collect()
}

fn environment(request: &Request) -> Store {
    match &request.env {
        _ if request.shares_env => Store::current(),
        Some(given) => {
            Store::private(given.iter().map(|(name, value)| (name.to_std_string_lossy(), value.to_std_string_lossy())))
        }
        None => Store::private(env::snapshot()),
    }
}

/// A worker has its parent's flags, unless it is given flags or an environment of its own.
fn worker_startup(request: &Request, env: &Store, context: &mut Context) -> JsResult<Startup> {
    let parent = startup();
    let exec_argv = request.exec_argv.as_deref().map_or_else(|| parent.exec_argv.clone(), texts);
    let mut flags = parent.flags.clone();
    if request.exec_argv.is_some() || request.env.is_some() {
        flags = Flags::default();
        let options = env.get("NODE_OPTIONS").unwrap_or_default();
        flags
            .read_environment(&options)
            .map_err(|problem| invalid_flags("NODE_OPTIONS env variable", &problem, context))?;
        let source = if request.exec_argv.is_some() { Source::Worker } else { Source::CommandLine };
        flags.read(&exec_argv, source).map_err(|problem| invalid_flags("execArgv flags", &problem, context))?;
    }
    Ok(Startup { args: texts(&request.argv), exec_argv, flags })
}

fn invalid_flags(place: &str, problem: &str, context: &mut Context) -> JsError {
    let problem = problem.trim_start_matches("bad option: ");
    errors::ERR_WORKER_INVALID_EXEC_ARGV.with([&place, &problem]).into_js(context)
}

fn entry(request: &Request, flags: &Flags) -> Entry {
    let target = request.target.to_std_string_lossy();
    match request.kind.as_str() {
        "file" => Entry::File(target),
        "url" => Entry::Url(target),
        _ => {
            let format = flags.value("--input-type").and_then(Format::from_name);
            Entry::Text { name: "[worker eval]", source: target.into(), format, print: false }
        }
    }
}
