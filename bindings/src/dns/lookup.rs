//! `getaddrinfo` and `getnameinfo`, as slow jobs on the pool.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue};
use dns_lookup::{AddrInfoHints, LookupError};
use minode_host::errors::{OrThrow, errno_error, errno_of};
use minode_host::pool::{self, Job};
use minode_host::{Exports, Text, new_object, next_tick};
use minode_loop::environment::while_c_reads;

use crate::guard;
use crate::net::address;

/// libuv's number for a name that does not exist.
const NO_NAME: i32 = -3008;
const NO_DATA: i32 = -3007;

/// The number by which libuv knows a failure of the system's resolver.
fn failure_number(error: LookupError) -> i32 {
    match error.error_num() {
        libc::EAI_AGAIN => -3001,
        libc::EAI_BADFLAGS => -3002,
        libc::EAI_FAIL => -3004,
        libc::EAI_FAMILY => -3005,
        libc::EAI_MEMORY => -3006,
        libc::EAI_NODATA => NO_DATA,
        libc::EAI_SYSTEM => errno_of(error),
        _ => NO_NAME,
    }
}

fn failure(number: i32, syscall: &str, hostname: &str, context: &mut Context) -> JsValue {
    let error = errno_error(number, syscall, Some(hostname)).to_object(context);
    let mut properties = Exports::on(&error, context);
    if matches!(number, NO_NAME | NO_DATA) {
        let message = JsString::from(format!("{syscall} ENOTFOUND {hostname}"));
        properties.value("code", JsString::from("ENOTFOUND")).enumerable(false).value("message", message);
    }
    properties.enumerable(true).value("hostname", JsString::from(hostname));
    error.into()
}

fn find_addresses(hostname: &str, family: u8, flags: i32) -> Result<Vec<IpAddr>, i32> {
    let address = match family {
        4 => libc::AF_INET,
        6 => libc::AF_INET6,
        _ => libc::AF_UNSPEC,
    };
    let hints = AddrInfoHints { flags, address, socktype: libc::SOCK_STREAM, protocol: 0 };
    let ascii = idna::domain_to_ascii(hostname).map_err(|_| NO_NAME)?;
    let found = while_c_reads(|| dns_lookup::getaddrinfo(Some(&ascii), None, Some(hints))).map_err(failure_number)?;
    let addresses: Vec<_> = found.flatten().map(|info| info.sockaddr.ip()).collect();
    if addresses.is_empty() { Err(NO_DATA) } else { Ok(addresses) }
}

fn to_entries(mut addresses: Vec<IpAddr>, order: &str, context: &mut Context) -> JsValue {
    match order {
        "ipv4first" => addresses.sort_by_key(IpAddr::is_ipv6),
        "ipv6first" => addresses.sort_by_key(IpAddr::is_ipv4),
        _ => {}
    }
    let entry = |address: IpAddr| {
        let entry = new_object(context);
        Exports::on(&entry, context)
            .value("address", JsString::from(address.to_string()))
            .value("family", if address.is_ipv4() { 4 } else { 6 });
        entry.into()
    };
    JsArray::from_iter(addresses.into_iter().map(entry).collect::<Vec<_>>(), context).into()
}

fn call_back(callback: &JsObject, outcome: Result<JsValue, JsValue>, context: &mut Context) -> JsResult<()> {
    let args = match outcome {
        Ok(result) => [JsValue::null(), result],
        Err(error) => [error, JsValue::undefined()],
    };
    minode_engine::call(callback, &JsValue::undefined(), &args, context).map(drop)
}

fn refuse(refusal: JsError, callback: JsObject, context: &mut Context) -> JsResult<()> {
    next_tick(callback, &[refusal.into_opaque(context)?], context);
    Ok(())
}

fn lookup(
    name: Text,
    family: u8,
    hints: i32,
    order: String,
    callback: JsObject,
    context: &mut Context,
) -> JsResult<()> {
    let hostname = name.0;
    if !hostname.eq_ignore_ascii_case("localhost")
        && let Err(refusal) = guard::reach_outside(format_args!("{hostname}")).or_throw(context)
    {
        return refuse(refusal, callback, context);
    }
    let asked = hostname.clone();
    let job = Job::new("getaddrinfo", move || find_addresses(&asked, family, hints)).slow();
    let done = move |found: Result<_, _>, context: &mut Context| {
        let outcome = found.map(|addresses| to_entries(addresses, &order, context));
        call_back(&callback, outcome.map_err(|number| failure(number, "getaddrinfo", &hostname, context)), context)
    };
    pool::call("dns.lookup", "GetAddrInfoReqWrap", context, async move |trips| trips.run(job).await, done);
    Ok(())
}

fn lookup_service(ip: Text, port: u16, callback: JsObject, context: &mut Context) -> JsResult<()> {
    let target = address::parse(&ip.0, port).map_err(errno_of);
    // Any other address may be asked of a name server.
    if target.is_ok_and(|target| target.ip() != Ipv4Addr::LOCALHOST && target.ip() != Ipv6Addr::LOCALHOST)
        && let Err(refusal) = guard::reach_outside(format_args!("a name server for {}", ip.0)).or_throw(context)
    {
        return refuse(refusal, callback, context);
    }
    let find = move || {
        target.and_then(|target| {
            while_c_reads(|| dns_lookup::getnameinfo(&target, libc::NI_NAMEREQD)).map_err(failure_number)
        })
    };
    let job = Job::new("getnameinfo", find).slow();
    let done = move |found: Result<(String, String), i32>, context: &mut Context| {
        let names = found.map(|(host, service)| [host, service].map(|name| JsValue::from(JsString::from(name))));
        let outcome = names.map(|names| JsArray::from_iter(names, context).into());
        call_back(&callback, outcome.map_err(|number| failure(number, "getnameinfo", &ip.0, context)), context)
    };
    pool::call("dns.lookupService", "GetNameInfoReqWrap", context, async move |trips| trips.run(job).await, done);
    Ok(())
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .value("ADDRCONFIG", libc::AI_ADDRCONFIG)
        .value("ALL", libc::AI_ALL)
        .value("V4MAPPED", libc::AI_V4MAPPED)
        .function("lookup", lookup)
        .function("lookupService", lookup_service);
}
