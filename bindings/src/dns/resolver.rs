//! The native half of `dns.Resolver`: its servers and the queries under way.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::rc::Rc;
use std::time::Duration;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use futures_util::future::{AbortHandle, abortable};
use hickory_resolver::proto::op::Query;
use hickory_resolver::proto::rr::{Name, Record, RecordType};
use indexmap::IndexSet;
use minode_host::errors::{ERR_DNS_SET_SERVERS_FAILED, Failure};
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

/// The servers that the text of `/etc/resolv.conf` names, or else this machine. No other line has any bearing on them.
fn configured_servers(text: &str) -> Vec<SocketAddr> {
    let server = |word: &str| word.parse().ok().or_else(|| address::parse(word, DNS_PORT).ok());
    let lines = text.trim_start_matches('\u{feff}').lines().filter_map(|line| line.split(['#', ';']).next());
    let lists =
        lines.filter_map(|line| line.trim().strip_prefix("nameserver").filter(|rest| rest.starts_with([' ', '\t'])));
    let servers: IndexSet<_> = lists.flat_map(|list| list.split([' ', '\t', ','])).filter_map(server).collect();
    if servers.is_empty() { vec![(Ipv4Addr::LOCALHOST, DNS_PORT).into()] } else { servers.into_iter().collect() }
}

/// A negative `timeout` and a zero `longest` ask for the defaults.
pub(super) fn create(timeout: i32, tries: u32, longest: u64, context: &mut Context) -> JsObject {
    let timeout = u64::try_from(timeout).unwrap_or(DEFAULT_TIMEOUT).max(SHORTEST_TIMEOUT);
    let settings = Settings {
        servers: configured_servers(&String::from_utf8_lossy(
            &minode_world::files::read("/etc/resolv.conf".as_ref()).unwrap_or_default(),
        )),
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
    let found = records::select(exchange::ask(settings, query.clone()).await?, &query);
    found.map_err(|code| if kind == "REVERSE" { "ENOTFOUND" } else { code })
}

impl Pending {
    /// The callback runs at the start of the check phase. js-lib words an error from its code.
    fn finish(self, outcome: Result<Vec<Record>, Code>) {
        native_immediate(move |context| {
            host().event_loop().finish_request(self.request);
            self.task.run(context, |context| {
                let args = match outcome {
                    Ok(found) => {
                        let objects = found.iter().map(|record| records::to_object(record, self.in_any, context));
                        [JsValue::null(), JsArray::from_iter(objects.collect::<JsResult<Vec<_>>>()?, context).into()]
                    }
                    Err(code) => [Failure::plain(code).field("code", code).to_value(context), JsValue::undefined()],
                };
                minode_engine::call(&self.callback, &JsValue::undefined(), &args, context)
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

/// `given` is the list as the program wrote it, for the error.
fn set_servers(
    this: This<Resolver>,
    servers: Vec<(String, u16)>,
    given: JsValue,
    context: &mut Context,
) -> JsResult<()> {
    if !this.0.0.pending.borrow().is_empty() {
        return Err(ERR_DNS_SET_SERVERS_FAILED.with([&crate::inspect::inspect(&given, context)?]).into_js(context));
    }
    let servers: IndexSet<_> = servers.iter().filter_map(|(ip, port)| address::parse(ip, *port).ok()).collect();
    this.0.0.settings.borrow_mut().servers = servers.into_iter().collect();
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;

    fn servers(text: &str) -> Vec<String> {
        configured_servers(text).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn lines_that_are_not_understood_leave_the_servers_alone() {
        let text = "\u{feff}nameserver 192.0.2.1 # first\r\nlookup file bind\nsearch a..b \u{0}\noptions x:y\nnameserver nonsense\n\
                    nameservers 192.0.2.9\n;nameserver 192.0.2.8\n\tnameserver\t2001:db8::1\nnameserver 192.0.2.2:5353,192.0.2.1";
        assert_eq!(servers(text), ["192.0.2.1:53", "[2001:db8::1]:53", "192.0.2.2:5353"]);
    }

    #[test]
    fn with_no_server_named_this_machine_is_asked() {
        assert_eq!(servers("search example.test\n"), ["127.0.0.1:53"]);
    }
}
