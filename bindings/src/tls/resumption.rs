//! Resuming sessions: a client's tickets, and the keys with which a server seals them.
//!
//! rustls cannot serialise a client's session. So the Buffer that a program is given is a random name for a session
//! kept here, and is good only on the thread that made it.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boa_engine::{Context, JsResult, JsValue};
use indexmap::IndexMap;
use minode_host::{errors, host};
use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use rustls::NamedGroup;
use rustls::client::{ClientSessionStore, Tls12ClientSessionValue, Tls13ClientSessionValue};
use rustls::pki_types::ServerName;
use rustls::server::{ProducesTickets, StoresServerSessions};

use super::identity::Identities;
use crate::bytes::new_buffer;

/// How many sessions can be named at once. The oldest is forgotten, which costs its next user a full handshake.
const MAX_NAMED_SESSIONS: usize = 1024;
/// How many single-use tickets a session keeps.
const MAX_TICKETS: usize = 8;
/// A ticket starts with this many bytes of the server's ticket keys, which name the rest.
const KEY_NAME_BYTES: usize = 16;

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Debug, Default)]
pub(super) struct Tickets {
    tls12: Option<Tls12ClientSessionValue>,
    tls13: Vec<Tls13ClientSessionValue>,
}

/// A session that a client can resume. Each resumption tops up its tickets.
#[derive(Debug)]
pub(super) struct Saved {
    name: [u8; 32],
    /// rustls resumes only with the very object that first offered the client's certificate.
    pub(super) identities: Arc<Identities>,
    tickets: Mutex<Tickets>,
}

#[derive(Default)]
struct Named(RefCell<IndexMap<[u8; 32], Arc<Saved>>>);

impl Saved {
    pub(super) fn new(identities: Arc<Identities>) -> Option<Arc<Self>> {
        let mut name = [0; 32];
        getrandom::fill(&mut name).ok()?;
        Some(Arc::new(Self { name, identities, tickets: Mutex::default() }))
    }

    pub(super) fn named(name: &[u8]) -> Option<Arc<Self>> {
        host().state::<Named>().0.borrow().get(name).cloned()
    }

    /// The session's name, under which it can be found from now on.
    pub(super) fn publish(self: &Arc<Self>) -> [u8; 32] {
        let named = host().state::<Named>();
        let mut named = named.0.borrow_mut();
        named.insert(self.name, self.clone());
        if named.len() > MAX_NAMED_SESSIONS {
            named.shift_remove_index(0);
        }
        self.name
    }

    /// Keeps newly received tickets, and tells how many they were.
    pub(super) fn keep(&self, received: Tickets) -> usize {
        let count = received.tls13.len() + usize::from(received.tls12.is_some());
        let mut tickets = lock(&self.tickets);
        tickets.tls12 = received.tls12.or(tickets.tls12.take());
        tickets.tls13.extend(received.tls13);
        let excess = tickets.tls13.len().saturating_sub(MAX_TICKETS);
        tickets.tls13.drain(..excess);
        count
    }
}

/// What rustls sees as the session store of one connection.
#[derive(Debug)]
pub(super) struct Store {
    pub(super) offered: Option<Arc<Saved>>,
    pub(super) received: Mutex<Tickets>,
}

impl ClientSessionStore for Store {
    fn set_kx_hint(&self, _: ServerName<'static>, _: NamedGroup) {}

    fn kx_hint(&self, _: &ServerName<'_>) -> Option<NamedGroup> {
        None
    }

    fn set_tls12_session(&self, _: ServerName<'static>, value: Tls12ClientSessionValue) {
        lock(&self.received).tls12 = Some(value);
    }

    fn tls12_session(&self, _: &ServerName<'_>) -> Option<Tls12ClientSessionValue> {
        lock(&self.offered.as_ref()?.tickets).tls12.clone()
    }

    fn remove_tls12_session(&self, _: &ServerName<'static>) {
        if let Some(offered) = &self.offered {
            lock(&offered.tickets).tls12 = None;
        }
    }

    fn insert_tls13_ticket(&self, _: ServerName<'static>, value: Tls13ClientSessionValue) {
        lock(&self.received).tls13.push(value);
    }

    fn take_tls13_ticket(&self, _: &ServerName<'static>) -> Option<Tls13ClientSessionValue> {
        lock(&self.offered.as_ref()?.tickets).tls13.pop()
    }
}

/// What rustls sees as a server's session store on one connection. The sessions are kept by the program, if at all.
#[derive(Debug, Default)]
pub(super) struct ProgramStore {
    pub(super) is_used: bool,
    /// What the program found under the identifier in the client's hello.
    pub(super) found: Option<Vec<u8>>,
    /// Identifiers and sessions that it has yet to be given.
    pub(super) created: Mutex<Vec<(Vec<u8>, Vec<u8>)>>,
}

impl StoresServerSessions for ProgramStore {
    fn put(&self, id: Vec<u8>, session: Vec<u8>) -> bool {
        if self.is_used {
            // A session names its identifier, so that no other can be passed off as it.
            let named = [&id[..], &session].concat();
            lock(&self.created).push((id, named));
        }
        self.is_used
    }

    fn get(&self, id: &[u8]) -> Option<Vec<u8>> {
        self.found.as_ref()?.strip_prefix(id).map(<[u8]>::to_vec)
    }

    fn take(&self, id: &[u8]) -> Option<Vec<u8>> {
        self.get(id)
    }

    fn can_cache(&self) -> bool {
        self.is_used
    }
}

/// Random `ticketKeys`: a name followed by a key.
pub(super) fn new_ticket_keys(context: &mut Context) -> JsResult<JsValue> {
    let mut keys = vec![0; KEY_NAME_BYTES + AES_256_GCM.key_len()];
    getrandom::fill(&mut keys)
        .map_err(|error| errors::ERR_CRYPTO_OPERATION_FAILED.with([&error.to_string()]).into_js(context))?;
    new_buffer(keys, context)
}

/// Seals a server's tickets with its `ticketKeys`, so that servers which share those can resume each other's sessions.
#[derive(Debug)]
pub(super) struct Ticketer {
    name: [u8; KEY_NAME_BYTES],
    key: LessSafeKey,
    lifetime_seconds: u32,
    now: i64,
}

impl Ticketer {
    /// `keys` is 48 bytes long.
    pub(super) fn new(keys: &[u8], lifetime_seconds: u32, now: i64) -> Option<Self> {
        let (name, key) = keys.split_first_chunk()?;
        Some(Self {
            name: *name,
            key: LessSafeKey::new(UnboundKey::new(&AES_256_GCM, key).ok()?),
            lifetime_seconds,
            now,
        })
    }
}

impl ProducesTickets for Ticketer {
    fn enabled(&self) -> bool {
        true
    }

    fn lifetime(&self) -> u32 {
        self.lifetime_seconds
    }

    fn encrypt(&self, plain: &[u8]) -> Option<Vec<u8>> {
        let mut nonce = [0; NONCE_LEN];
        getrandom::fill(&mut nonce).ok()?;
        let expiry = self.now + i64::from(self.lifetime_seconds);
        let mut sealed = [&expiry.to_be_bytes(), plain].concat();
        self.key
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(self.name), &mut sealed)
            .ok()?;
        Some([&self.name[..], &nonce, &sealed].concat())
    }

    fn decrypt(&self, ticket: &[u8]) -> Option<Vec<u8>> {
        let (nonce, sealed) = ticket.strip_prefix(&self.name)?.split_first_chunk()?;
        let mut sealed = sealed.to_vec();
        let opened =
            self.key.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(self.name), &mut sealed).ok()?;
        let (expiry, plain) = opened.split_first_chunk()?;
        (self.now <= i64::from_be_bytes(*expiry)).then(|| plain.to_vec())
    }
}
