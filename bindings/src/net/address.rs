//! IP addresses as text, and the rule for which of them may be reached.

use std::net::{IpAddr, Ipv6Addr, SocketAddr, SocketAddrV6};

use boa_engine::{Context, JsBigInt, JsObject, JsResult, JsString, js_string};
use minode_engine::Properties;
use minode_host::errors::OrThrow;
use minode_host::{Exports, Text, host};
use minode_world::sockets::{self, Protocol, is_loopback};
use rustix::io::Errno;
use socket2::SockAddr;

use crate::guard;

/// Splits `fe80::1%eth0` into its address and its zone.
fn parse_with_zone(text: &str) -> Option<(IpAddr, Option<&str>)> {
    let Some((address, zone)) = text.split_once('%') else { return Some((text.parse().ok()?, None)) };
    let is_zone = !zone.is_empty() && zone.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.:".contains(&byte));
    Some((IpAddr::V6(address.parse().ok().filter(|_| is_zone)?), Some(zone)))
}

/// Reads an address, leaving out its zone.
pub(crate) fn parse_ip(text: &str) -> Result<IpAddr, Errno> {
    parse_with_zone(text).map(|(address, _)| address).ok_or(Errno::INVAL)
}

/// Reads an address, whose zone may be an interface's name or its number.
pub(crate) fn parse(text: &str, port: u16) -> Result<SocketAddr, Errno> {
    match parse_with_zone(text).ok_or(Errno::INVAL)? {
        (IpAddr::V6(address), Some(zone)) => Ok(SocketAddrV6::new(address, port, 0, interface_index(zone)).into()),
        (address, _) => Ok(SocketAddr::new(address, port)),
    }
}

fn interface_index(zone: &str) -> u32 {
    let name = std::ffi::CString::new(zone).unwrap_or_default();
    // SAFETY: the name is a C string that outlives the call.
    zone.parse().unwrap_or_else(|_| unsafe { libc::if_nametoindex(name.as_ptr()) })
}

fn interface_name(index: u32) -> Option<String> {
    let mut name = [0u8; libc::IF_NAMESIZE];
    // SAFETY: the buffer has the size that the call asks for.
    let found = unsafe { !libc::if_indextoname(index, name.as_mut_ptr().cast()).is_null() };
    Some(std::ffi::CStr::from_bytes_until_nul(&name).ok().filter(|_| found)?.to_string_lossy().into_owned())
}

/// Gives `target` the `address`, `family` and `port` of a socket address.
pub(crate) fn describe(address: SocketAddr, target: &JsObject, context: &mut Context) -> JsResult<()> {
    let zone = match address {
        SocketAddr::V6(address) if address.scope_id() != 0 => interface_name(address.scope_id()),
        _ => None,
    };
    let text = zone.map_or_else(|| address.ip().to_string(), |zone| format!("{}%{zone}", address.ip()));
    let family = if address.is_ipv4() { js_string!("IPv4") } else { js_string!("IPv6") };
    target.define(js_string!("address"), JsString::from(text), context)?;
    target.define(js_string!("family"), family, context)?;
    target.define(js_string!("port"), address.port(), context)
}

/// Tells the schedule when a peer that has got in touch is not the script itself.
pub(crate) fn note_peer(address: IpAddr) {
    if !is_loopback(address) {
        host().event_loop().note_outside("a peer on the network");
    }
}

/// Checks that this run may reach `target`.
pub(crate) fn permit(protocol: Protocol, target: impl Into<SockAddr>, context: &mut Context) -> JsResult<()> {
    note_change();
    let target = target.into();
    match (target.as_socket(), target.as_pathname()) {
        _ if !sockets::is_outside(protocol, &target) => Ok(()),
        (Some(address), _) => guard::reach_outside(format_args!("{address}")),
        (_, Some(path)) => guard::reach_outside(format_args!("{}", path.display())),
        _ => guard::reach_outside(format_args!("an abstract socket")),
    }
    .or_throw(context)
}

fn version(text: Text) -> u8 {
    parse_ip(&text.0).map_or(0, |address| if address.is_ipv4() { 4 } else { 6 })
}

/// An IPv4 address has the number of its IPv6-mapped form.
fn to_number(text: Text) -> JsBigInt {
    let address = match parse_ip(&text.0) {
        Ok(IpAddr::V4(address)) => address.to_ipv6_mapped(),
        Ok(IpAddr::V6(address)) => address,
        Err(_) => Ipv6Addr::UNSPECIFIED,
    };
    JsBigInt::from(address.to_bits())
}

/// Tells the schedule that a socket is about to be opened, used or closed in a way that another thread could see.
pub(crate) fn note_change() {
    host().event_loop().schedule().note(minode_loop::Note::Posting);
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("isIP", version)
        .function("canonicalIP", |text: Text| parse_ip(&text.0).ok().map(|address| address.to_string()))
        .function("ipToNumber", to_number);
}
