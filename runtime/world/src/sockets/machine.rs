//! What the rest of the machine has bound, as the kernel's tables list it.

use std::fs;
use std::net::{IpAddr, SocketAddr};

use super::Protocol;

/// The state of a TCP socket that listens.
const LISTENING: &str = "0A";

/// Whether a socket that is bound to `bound` gets what is sent to `target`.
pub(super) fn hears(bound: IpAddr, is_only_v6: bool, target: IpAddr) -> bool {
    let target = match target.to_canonical() {
        IpAddr::V4(any) if any.is_unspecified() => std::net::Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(any) if any.is_unspecified() => std::net::Ipv6Addr::LOCALHOST.into(),
        target => target,
    };
    match bound.to_canonical() {
        IpAddr::V4(any) if any.is_unspecified() => target.is_ipv4(),
        IpAddr::V6(any) if any.is_unspecified() => target.is_ipv6() || !is_only_v6,
        bound => bound == target,
    }
}

/// Whether any process waits for peers at `target`. If the tables cannot be read, one may.
pub(super) fn is_served(protocol: Protocol, target: SocketAddr) -> bool {
    let name = if protocol == Protocol::Tcp { "tcp" } else { "udp" };
    let Ok(v4) = fs::read_to_string(format!("/proc/net/{name}")) else { return true };
    let v6 = fs::read_to_string(format!("/proc/net/{name}6")).unwrap_or_default();
    let mut served = v4.lines().chain(v6.lines()).filter_map(|row| served_address(protocol, row));
    served.any(|bound| bound.port() == target.port() && hears(bound.ip(), false, target.ip()))
}

/// Reads a row such as `0: 0100007F:1F90 00000000:0000 0A`, in which an address is words in the machine's byte order.
fn served_address(protocol: Protocol, row: &str) -> Option<SocketAddr> {
    let mut fields = row.split_whitespace();
    let ((ip, port), state) = (fields.nth(1)?.split_once(':')?, fields.nth(1)?);
    if protocol == Protocol::Tcp && state != LISTENING {
        return None;
    }
    let word = |start| Some(u32::from_str_radix(ip.get(start..start + 8)?, 16).ok()?.to_ne_bytes());
    let bytes = (0..ip.len()).step_by(8).map(word).collect::<Option<Vec<_>>>()?.concat();
    let ip =
        <[u8; 4]>::try_from(&*bytes).map(IpAddr::from).or_else(|_| <[u8; 16]>::try_from(&*bytes).map(IpAddr::from));
    Some(SocketAddr::new(ip.ok()?, u16::from_str_radix(port, 16).ok()?))
}

/// Whether any process has bound the abstract Unix name `name`.
pub(super) fn has_abstract(name: &[u8]) -> bool {
    let ending: Vec<u8> = b" @".iter().chain(name).map(|&byte| if byte == 0 { b'@' } else { byte }).collect();
    fs::read("/proc/net/unix")
        .map_or(true, |table| table.split(|&byte| byte == b'\n').any(|row| row.ends_with(&ending)))
}

/// Whether this process would be allowed to bind `port`.
pub(super) fn may_bind(port: u16) -> bool {
    const USUAL_FIRST: u16 = 1024;
    let first = || fs::read_to_string("/proc/sys/net/ipv4/ip_unprivileged_port_start").ok()?.trim().parse().ok();
    port >= USUAL_FIRST || rustix::process::geteuid().is_root() || port >= first().unwrap_or(USUAL_FIRST)
}
