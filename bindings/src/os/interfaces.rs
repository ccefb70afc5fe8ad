//! The addresses of the network interfaces that are up.

use std::ffi::CStr;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Interface name, address, netmask, prefix length, whether it is a loopback, and for IPv6 the scope.
type Address = (String, String, String, u32, bool, Option<u32>);

pub(super) fn addresses() -> Vec<Address> {
    let mut first = std::ptr::null_mut();
    // SAFETY: the list is only read after a successful call, its entries live until it is freed, and it is freed once.
    unsafe {
        if libc::getifaddrs(&mut first) != 0 {
            return Vec::new();
        }
        let entries = std::iter::successors(first.as_ref(), |entry| entry.ifa_next.as_ref());
        let addresses = entries.filter_map(|entry| describe(entry)).collect();
        libc::freeifaddrs(first);
        addresses
    }
}

/// # Safety
/// `entry` must belong to a live list from `getifaddrs`.
unsafe fn describe(entry: &libc::ifaddrs) -> Option<Address> {
    let has = |flag: i32| entry.ifa_flags & flag as u32 != 0;
    // SAFETY: the caller vouches for the entry's pointers.
    let (name, (address, scope), (mask, _)) =
        unsafe { (CStr::from_ptr(entry.ifa_name), ip_address(entry.ifa_addr)?, ip_address(entry.ifa_netmask)?) };
    let prefix = match mask {
        IpAddr::V4(mask) => mask.to_bits().count_ones(),
        IpAddr::V6(mask) => mask.to_bits().count_ones(),
    };
    let name = name.to_string_lossy().into_owned();
    (has(libc::IFF_UP) && has(libc::IFF_RUNNING))
        .then(|| (name, address.to_string(), mask.to_string(), prefix, has(libc::IFF_LOOPBACK), scope))
}

/// # Safety
/// `address` must be null or point at a socket address as long as its family says.
unsafe fn ip_address(address: *const libc::sockaddr) -> Option<(IpAddr, Option<u32>)> {
    // SAFETY: each read is of the type that the family names.
    unsafe {
        match i32::from(address.as_ref()?.sa_family) {
            libc::AF_INET => {
                let v4 = address.cast::<libc::sockaddr_in>().read_unaligned();
                Some((Ipv4Addr::from(v4.sin_addr.s_addr.to_ne_bytes()).into(), None))
            }
            libc::AF_INET6 => {
                let v6 = address.cast::<libc::sockaddr_in6>().read_unaligned();
                Some((Ipv6Addr::from(v6.sin6_addr.s6_addr).into(), Some(v6.sin6_scope_id)))
            }
            _ => None,
        }
    }
}
