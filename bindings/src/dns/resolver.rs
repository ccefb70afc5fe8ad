//! The native half of `dns.Resolver`: its servers and the queries under way.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::rc::Rc;
use std::time::Duration;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use futures_util::future::{AbortHandle, abortable};
use hickory_resolver::proto::op::Query;
use hickory_resolver::proto::rr::{Name, Record, RecordType};
use minode_host::timers::native_immediate;
use minode_host::{Exports, Handle, Task, TaskKind, Text, This, host, next_tick};
use minode_loop::RequestId;
use minode_world::sockets::Protocol;

use super::exchange::{self, Code, Settings};
use super::{executor, records};
use crate::net::address;

const DNS_PORT: u16 = 53;
/// c-ares's defaults and bounds for one try, in milliseconds.
const DEFAULT_TIMEOUT: u64 = 2000;
const DEFAULT_LONGEST_TIMEOUT: u64 = 5000;
const SHORTEST_TIMEOUT: u64 = 250;

struct Pending {
    task: Task,
    callback: JsObject,
    request: RequestId,
    in_any: bool,
    abort: AbortHandle,
}

struct Inner {
    settings: RefCell<Settings>,
    /// Oldest first.
    pending: RefCell<BTreeMap<u64, Pending>>,
    last_query: Cell<u64>,
}

#[derive(Clone)]
struct Resolver(Rc<Inner>);

/// Those of `/etc/resolv.conf`, or else this machine.
fn system_servers() -> Vec<SocketAddr> {
    let configured = hickory_resolver::system_conf::read_system_conf().map(|(config, _)| config.name_servers);
    let servers: Vec<_> = configured.unwrap_or_default().iter().map(|server| (server.ip, DNS_PORT).into()).collect();
    if servers.is_empty() { vec![(Ipv4Addr::LOCALHOST, DNS_PORT).into()] } else { servers }
}

/// A negative `timeout` and a zero `longest` ask for the defaults.
pub(super) fn create(timeout: i32, tries: u32, longest: u64, context: &mut Context) -> JsObject {
    let timeout = u64::try_from(timeout).unwrap_or(DEFAULT_TIMEOUT).max(SHORTEST_TIMEOUT);
    let settings = Settings {
        servers: system_servers(),
        local_addresses: Vec::new(),
        timeout: Duration::from_millis(timeout),
        longest_timeout: Duration::from_millis(if longest == 0 { DEFAULT_LONGEST_TIMEOUT } else { longest }),
        rounds: tries,
    };
    let inner = Inner { settings: RefCell::new(settings), pending: RefCell::default(), last_query: Cell::new(0) };
    Resolver(Rc::new(inner)).into_object(context)
}

fn to_query(name: &str, kind: &str) -> Result<Query, Code> {
    if kind == "REVERSE" {
        return Ok(Query::query(address::parse_ip(name).map_err(|_| "EBADNAME")?.into(), RecordType::PTR));
    }
    let ascii = if name.is_ascii() { name.to_owned() } else { idna::domain_to_ascii(name).map_err(|_| "EBADNAME")? };
    let ascii = ascii.strip_suffix('.').unwrap_or(&ascii);
    // RFC 7686: such a name must not leak to a name server.
    if ascii.to_ascii_lowercase().ends_with(".onion") {
        return Err("ENOTFOUND");
    }
    let name = if ascii.is_empty() { Ok(Name::root()) } else { Name::from_labels(ascii.split('.').map(str::as_bytes)) };
    Ok(Query::query(name.map_err(|_| "EBADNAME")?, kind.parse().map_err(|_| "EBADQUERY")?))
}

async fn answer(settings: Settings, name: String, kind: String) -> Result<Vec<Record>, Code> {
    let query = to_query(&name, &kind)?;
    let wanted = query.query_type();
    let found = records::select(exchange::ask(settings, query).await?, wanted);
    match found.is_empty() {
        true if kind == "REVERSE" => Err("ENOTFOUND"),
        true => Err("ENODATA"),
        false => Ok(found),
    }
}

impl Pending {
    /// The callback gets the records or an error's code, at the start of the check phase.
    fn finish(self, outcome: Result<Vec<Record>, Code>) {
        native_immediate(move |context| {
            host().event_loop().finish_request(self.request);
            self.task.run(context, |context| {
                let result = match outcome {
                    Ok(found) => {
                        let objects = found.iter().map(|record| records::to_object(record, self.in_any, context));
                        JsArray::from_iter(objects.collect::<JsResult<Vec<_>>>()?, context).into()
                    }
                    Err(code) => JsString::from(code).into(),
                };
                minode_engine::call(&self.callback, &JsValue::undefined(), &[result], context)
            });
        });
    }
}

fn query(this: This<Resolver>, name: Text, kind: String, callback: JsObject, context: &mut Context) -> JsResult<()> {
    let resolver = this.0.0;
    let settings = resolver.settings.borrow().clone();
    if let Err(refusal) =
        settings.servers.iter().try_for_each(|&server| address::permit(Protocol::Udp, server, context))
    {
        next_tick(callback, &[refusal.into_opaque(context)?], context);
        return Ok(());
    }
    let task = Task::new(TaskKind::Io, "dns.resolve", context);
    let request = host().event_loop().start_request(task.tag("QueryReqWrap", None));
    let in_any = kind == "ANY";
    let (answered, abort) = abortable(answer(settings, name.0, kind));
    let number = resolver.last_query.get() + 1;
    resolver.last_query.set(number);
    resolver.pending.borrow_mut().insert(number, Pending { task, callback, request, in_any, abort });
    executor::spawn(async move {
        if let Ok(outcome) = answered.await
            && let Some(pending) = resolver.pending.borrow_mut().remove(&number)
        {
            pending.finish(outcome);
        }
    });
    Ok(())
}

fn cancel(this: This<Resolver>) {
    for pending in this.0.0.pending.take().into_values() {
        pending.abort.abort();
        pending.finish(Err("ECANCELLED"));
    }
    executor::run();
}

fn get_servers(this: This<Resolver>) -> Vec<(String, u16)> {
    this.0.0.settings.borrow().servers.iter().map(|server| (server.ip().to_string(), server.port())).collect()
}

/// Returns false, and changes nothing, while queries are under way.
fn set_servers(this: This<Resolver>, servers: Vec<(String, u16)>) -> bool {
    let idle = this.0.0.pending.borrow().is_empty();
    if idle {
        let servers = servers.iter().filter_map(|(ip, port)| address::parse(ip, *port).ok());
        this.0.0.settings.borrow_mut().servers = indexmap::IndexSet::<_>::from_iter(servers).into_iter().collect();
    }
    idle
}

fn set_local_addresses(this: This<Resolver>, addresses: Vec<String>) {
    this.0.0.settings.borrow_mut().local_addresses = addresses.iter().flat_map(|ip| address::parse_ip(ip)).collect();
}

impl Handle for Resolver {
    fn methods(prototype: &mut Exports<'_>) {
        prototype
            .function("query", query)
            .function("cancel", cancel)
            .function("getServers", get_servers)
            .function("setServers", set_servers)
            .function("setLocalAddresses", set_local_addresses);
    }
}
