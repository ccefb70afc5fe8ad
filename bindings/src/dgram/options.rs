//! Socket options of UDP: buffers, hop limits, broadcast and multicast.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use boa_engine::{Context, JsResult};
use minode_host::{Exports, Text, This};
use rustix::io::Errno;

use super::Udp;
use crate::net::{Syscall, address};

/// `name` is the method of `dgram.Socket` that sets the option.
fn set_option(udp: &Udp, name: &str, value: i32) -> Result<(), Errno> {
    let lowest = i32::from(name == "setTTL");
    let value = u32::try_from(value).ok().filter(|_| (lowest..=255).contains(&value)).ok_or(Errno::INVAL)?;
    udp.0.endpoint.with_socket(|socket| match (name, udp.0.is_v6) {
        ("setBroadcast", _) => socket.set_broadcast(value != 0),
        ("setTTL", false) => socket.set_ttl_v4(value),
        ("setTTL", true) => socket.set_unicast_hops_v6(value),
        ("setMulticastTTL", false) => socket.set_multicast_ttl_v4(value),
        ("setMulticastTTL", true) => socket.set_multicast_hops_v6(value),
        ("setMulticastLoopback", false) => socket.set_multicast_loop_v4(value != 0),
        ("setMulticastLoopback", true) => socket.set_multicast_loop_v6(value != 0),
        _ => Err(Errno::INVAL.into()),
    })
}

/// Sets the size if one is given, and returns the size in force.
fn buffer_size(this: This<Udp>, receiving: bool, size: Option<u32>, context: &mut Context) -> JsResult<usize> {
    let outcome = this.0.0.endpoint.with_socket(|socket| {
        match size.map(i32::try_from) {
            Some(Err(_)) => return Err(Errno::INVAL.into()),
            Some(Ok(size)) if receiving => socket.set_recv_buffer_size(size as usize)?,
            Some(Ok(size)) => socket.set_send_buffer_size(size as usize)?,
            None => {}
        }
        if receiving { socket.recv_buffer_size() } else { socket.send_buffer_size() }
    });
    outcome.thrown(if receiving { "uv_recv_buffer_size" } else { "uv_send_buffer_size" }, context)
}

/// An IPv4 interface is named by its address, an IPv6 one by its zone.
fn set_interface(udp: &Udp, device: &str) -> Result<(), Errno> {
    let device = address::parse(device, 0)?;
    udp.0.endpoint.with_socket(|socket| match device {
        SocketAddr::V4(device) => socket.set_multicast_if_v4(device.ip()),
        SocketAddr::V6(device) => socket.set_multicast_if_v6(device.scope_id()),
    })
}

fn set_membership(udp: &Udp, join: bool, group: &str, device: Option<Text>, source: Option<Text>) -> Result<(), Errno> {
    let device = device.map(|device| address::parse(&device.0, 0)).transpose()?;
    let source = source.map(|source| address::parse_ip(&source.0)).transpose()?;
    let (local, index) = match device {
        Some(SocketAddr::V4(device)) => (*device.ip(), 0),
        Some(SocketAddr::V6(device)) => (Ipv4Addr::UNSPECIFIED, device.scope_id()),
        None => (Ipv4Addr::UNSPECIFIED, 0),
    };
    let group = address::parse_ip(group)?;
    udp.with_new_socket(|socket| match (group, source, join) {
        (IpAddr::V4(group), None, true) => socket.join_multicast_v4(&group, &local),
        (IpAddr::V4(group), None, false) => socket.leave_multicast_v4(&group, &local),
        (IpAddr::V4(group), Some(IpAddr::V4(source)), true) => socket.join_ssm_v4(&source, &group, &local),
        (IpAddr::V4(group), Some(IpAddr::V4(source)), false) => socket.leave_ssm_v4(&source, &group, &local),
        (IpAddr::V6(group), None, true) => socket.join_multicast_v6(&group, index),
        (IpAddr::V6(group), None, false) => socket.leave_multicast_v6(&group, index),
        (IpAddr::V6(_), Some(IpAddr::V6(_)), _) => Err(Errno::NOSYS.into()),
        _ => Err(Errno::INVAL.into()),
    })
}

pub(super) fn methods(prototype: &mut Exports<'_>) {
    prototype
        .function("setOption", |This(udp): This<Udp>, name: String, value: i32, context: &mut Context| {
            set_option(&udp, &name, value).thrown(&name, context)
        })
        .function("bufferSize", buffer_size)
        .function("setMulticastInterface", |This(udp): This<Udp>, Text(device): Text, context: &mut Context| {
            set_interface(&udp, &device).thrown("setMulticastInterface", context)
        })
        .function(
            "setMembership",
            |This(udp): This<Udp>,
             call: String,
             Text(group): Text,
             device: Option<Text>,
             source: Option<Text>,
             context: &mut Context| {
                set_membership(&udp, call.starts_with("add"), &group, device, source).thrown(&call, context)
            },
        );
}
