//! A sealed run's Unix sockets. Each is really bound to an abstract name that nobody else knows.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustix::io::Errno;
use socket2::{SockAddr, Socket};

use super::machine;
use crate::files::on_path;
use crate::layer::Goal;
use crate::{Seal, lock, rules};

/// The private name behind each abstract name that the run has bound.
static ABSTRACT: Mutex<BTreeMap<Vec<u8>, PathBuf>> = Mutex::new(BTreeMap::new());

/// Where a connection leads.
enum Peer {
    /// To the script, or to a child in the folder that they share.
    Inside(PathBuf),
    Outside(SockAddr),
}

fn private_name() -> io::Result<PathBuf> {
    Ok(format!("\0minode-{:x}", getrandom::u64().map_err(|_| Errno::IO)?).into())
}

pub(super) fn bind(socket: &Socket, address: &SockAddr) -> io::Result<()> {
    if let Some(path) = address.as_pathname() {
        let private = private_name()?;
        let real = on_path(
            path,
            Goal::Entry,
            |shared| io::Result::Ok(shared.to_owned()),
            |layer, place| layer.make_socket(place, private.clone()).map(|()| private),
        );
        return socket.bind(&SockAddr::unix(real?)?);
    }
    let Some(name) = address.as_abstract_namespace() else { return socket.bind(address) };
    let real = match rules().is_some_and(Seal::is_open) {
        true => PathBuf::from(OsString::from_vec([b"\0", name].concat())),
        false => private_name()?,
    };
    socket.bind(&SockAddr::unix(lock(&ABSTRACT).entry(name.to_owned()).or_insert(real))?)
}

fn find(address: &SockAddr) -> io::Result<Peer> {
    if let Some(name) = address.as_abstract_namespace() {
        return match lock(&ABSTRACT).get(name) {
            Some(real) => Ok(Peer::Inside(real.clone())),
            None if machine::has_abstract(name) => Ok(Peer::Outside(address.clone())),
            None => Err(Errno::CONNREFUSED.into()),
        };
    }
    let shared = |path: &Path| io::Result::Ok(Peer::Inside(path.to_owned()));
    on_path(address.as_pathname().ok_or(Errno::INVAL)?, Goal::Target, shared, |layer, place| {
        match layer.socket_address(place.found()?)? {
            Some(private) => Ok(Peer::Inside(private)),
            None => SockAddr::unix(layer.nearest_origin(place)).map(Peer::Outside).or(Err(Errno::NAMETOOLONG)),
        }
    })
}

pub(super) fn is_outside(address: &SockAddr) -> bool {
    matches!(find(address), Ok(Peer::Outside(_)))
}

pub(super) fn connect(socket: &Socket, address: &SockAddr) -> io::Result<()> {
    match find(address)? {
        Peer::Inside(real) => socket.connect(&SockAddr::unix(real)?),
        Peer::Outside(real) if rules().is_some_and(|rules| rules.allow_net) => socket.connect(&real),
        Peer::Outside(_) => Err(Errno::CONNREFUSED.into()),
    }
}
