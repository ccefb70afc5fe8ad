//! One TLS connection as a pure state machine: records in, records and plaintext out. It never calls JavaScript.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::io::{BufRead, ErrorKind, IoSlice, Write};
use std::net::Ipv4Addr;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use minode_host::errors::Failure;
use rustls::pki_types::ServerName;
use rustls::server::{Accepted, AcceptedAlert, Acceptor, ClientHello};
use rustls::sign::CertifiedKey;
use rustls::{ClientConnection, Connection, Error, HandshakeKind, SignatureScheme};

use super::configs::{self, ClientOptions, Secrets, ServerOptions};
use super::context::Settings;
use super::errors;
use super::hello::Hello;
use super::identity::Identities;
use super::provider::Sightings;
use super::resumption::{ProgramStore, Saved, Store, lock};
use super::x509::{Chain, Purpose, Verdict};

/// A fatal `handshake_failure` alert.
const HANDSHAKE_FAILURE: [u8; 7] = [21, 3, 3, 0, 2, 2, 40];

/// What the connection has to report next.
pub(super) enum Progress {
    /// A server has read the client's hello, and waits for [`Engine::accept`].
    Hello(Hello),
    Secret(String),
    /// A server has made a session for the program to store.
    NewSession {
        id: Vec<u8>,
        session: Vec<u8>,
    },
    /// The handshake is over, and nothing more happens until [`Engine::admit`].
    Established,
    /// The session can now be resumed.
    Ticket,
    Data(Vec<u8>),
    End,
    Failed(Failure),
}

#[derive(Default)]
enum Phase {
    /// A client before it starts, or a connection that failed before it had a handshake to speak of.
    #[default]
    Idle,
    /// With the bytes that have been read so far.
    AwaitingHello(Box<Acceptor>, Vec<u8>),
    AwaitingChoice(Box<Accepted>),
    Running(Box<Connection>),
}

#[derive(Default)]
pub(super) struct Engine {
    phase: Phase,
    input: VecDeque<u8>,
    input_ended: bool,
    /// Records made outside a running connection.
    alert: Vec<u8>,
    failure: Option<Failure>,
    secrets: Arc<Secrets>,
    store: Option<Arc<Store>>,
    unannounced_tickets: usize,
    sessions: Arc<ProgramStore>,
    is_established: bool,
    /// The program has not waived the verdict on the peer's chain.
    requires_trust: bool,
    verdict: OnceCell<Verdict>,
    /// The program's data may pass.
    is_admitted: bool,
    pub(super) sightings: Sightings,
    /// The end or a failure has been reported.
    is_over: bool,
    /// The most plaintext that a record may carry, where the program has lowered it.
    pub(super) max_fragment: Option<usize>,
    pub(super) session: Option<Arc<Saved>>,
    /// What the peer's chain is checked against.
    verifier: Option<Rc<Settings>>,
    pub(super) identity: Option<Arc<CertifiedKey>>,
    /// On a server, the signature schemes that both sides allow.
    pub(super) shared_schemes: Vec<SignatureScheme>,
}

impl Engine {
    pub(super) fn server() -> Self {
        Self { phase: Phase::AwaitingHello(Box::default(), Vec::new()), ..Self::default() }
    }

    pub(super) fn connection(&self) -> Option<&Connection> {
        match &self.phase {
            Phase::Running(connection) => Some(connection),
            _ => None,
        }
    }

    pub(super) fn is_resumed(&self) -> bool {
        self.connection().and_then(|connection| connection.handshake_kind()) == Some(HandshakeKind::Resumed)
    }

    /// Whether the end of the input or a failure has been reported.
    pub(super) fn is_over(&self) -> bool {
        self.is_over
    }

    pub(super) fn is_admitted(&self) -> bool {
        self.is_admitted
    }

    /// Whether input is piling up because the program has not said how to go on.
    pub(super) fn is_stalled(&self) -> bool {
        let is_waiting = matches!(self.phase, Phase::Idle | Phase::AwaitingChoice(_)) || self.awaits_admission();
        !self.input.is_empty() && is_waiting && !self.is_over
    }

    fn awaits_admission(&self) -> bool {
        self.is_established && !self.is_admitted
    }

    /// Lets the program's data pass, or fails the connection if the peer had to be trusted and is not.
    pub(super) fn admit(&mut self) {
        match if self.requires_trust { self.verdict() } else { Ok(()) } {
            Ok(()) => self.is_admitted = self.is_established,
            Err(fault) => self.failure = Some(fault.into()),
        }
    }

    /// Whether the peer's chain is trusted. A resumed session still has its chain, which is judged like any other.
    pub(super) fn verdict(&self) -> Verdict {
        let judge = || self.with_chain(|chain| chain.verify());
        if self.is_established { self.verdict.get_or_init(judge).clone() } else { judge() }
    }

    /// What the peer sent, or the path from its certificate towards one that we trust.
    pub(super) fn peer_certificates(&self, as_path: bool) -> Vec<Vec<u8>> {
        if as_path {
            return self.with_chain(|chain| chain.certificates().map(<[u8]>::to_vec).collect());
        }
        self.connection()
            .and_then(|tls| tls.peer_certificates())
            .unwrap_or_default()
            .iter()
            .map(|der| der.to_vec())
            .collect()
    }

    fn with_chain<T>(&self, look: impl FnOnce(Chain<'_>) -> T) -> T {
        let presented = self.connection().and_then(|tls| tls.peer_certificates()).unwrap_or_default();
        let purpose =
            if matches!(self.connection(), Some(Connection::Server(_))) { Purpose::Client } else { Purpose::Server };
        let trust = self.verifier.as_ref().map(|verifier| verifier.trust()).unwrap_or_default();
        look(Chain::build(presented, purpose, &trust, super::now()))
    }

    pub(super) fn finished_message(&self, of_server: bool) -> Option<Vec<u8>> {
        let Sightings { server_finished, client_finished, .. } = &self.sightings;
        if of_server { server_finished } else { client_finished }.clone().filter(|_| self.is_established)
    }

    /// Takes bytes from the peer, or `None` at their end.
    pub(super) fn receive(&mut self, bytes: Option<&[u8]>) {
        match bytes {
            Some(bytes) if !self.is_over => self.input.extend(bytes),
            Some(_) => {}
            None => self.input_ended = true,
        }
    }

    /// Begins a client's handshake.
    pub(super) fn connect(&mut self, options: &ClientOptions) {
        let settings = options.secure_context.0.clone();
        let offered = options.session.as_ref().and_then(|name| Saved::named(&name.to_vec()));
        let offered = offered.filter(|saved| saved.identities.are(&settings.identities));
        let identities = match &offered {
            Some(saved) => saved.identities.clone(),
            None => Arc::new(Identities(settings.identities.0.clone())),
        };
        let store = Arc::new(Store { offered, received: Mutex::default() });
        // rustls sends no name when it is given an address.
        let name = ServerName::try_from(options.servername.clone()).unwrap_or(Ipv4Addr::UNSPECIFIED.into());
        let config = configs::client(options, identities.clone(), store.clone(), self.secrets.clone());
        match config.and_then(|config| ClientConnection::new(Arc::new(config), name)) {
            Ok(connection) => self.run(connection.into()),
            Err(error) => self.fail(&error),
        }
        self.identity = settings.identities.0.first().cloned();
        self.store = Some(store);
        self.session = Saved::new(identities);
        self.verifier = Some(settings);
        self.requires_trust = options.requires_trust;
    }

    /// Answers the client's hello.
    pub(super) fn accept(&mut self, options: &ServerOptions) {
        let hello = match std::mem::take(&mut self.phase) {
            Phase::AwaitingChoice(hello) => hello,
            other => return self.phase = other,
        };
        let identity = match self.choose_identity(&hello.client_hello(), options) {
            Ok(identity) => identity,
            Err(failure) => {
                self.alert.extend(HANDSHAKE_FAILURE);
                return self.failure = Some(failure);
            }
        };
        let found = options.session.as_ref().map(|session| session.to_vec());
        self.sessions = Arc::new(ProgramStore { is_used: options.stores_sessions, found, created: Mutex::default() });
        let config =
            configs::server(options, &options.identity.0, &identity, self.sessions.clone(), self.secrets.clone());
        self.identity = Some(identity);
        self.verifier = Some(options.identity.0.clone());
        self.requires_trust = options.requires_trust;
        match self.sightings.during(|| config.map(|config| hello.into_connection(Arc::new(config)))) {
            Ok(Ok(connection)) => self.run(connection.into()),
            Ok(Err(refusal)) => self.refuse(refusal),
            Err(error) => self.fail(&error),
        }
    }

    /// Before TLS 1.3 each cipher suite goes with one type of key, so the best suite that we have a key for decides.
    fn choose_identity(
        &mut self,
        hello: &ClientHello<'_>,
        options: &ServerOptions,
    ) -> Result<Arc<CertifiedKey>, Failure> {
        let (settings, identities) = (&options.secure_context.0, &options.identity.0.identities);
        self.shared_schemes =
            settings.schemes.iter().copied().filter(|scheme| hello.signature_schemes().contains(scheme)).collect();
        let rank = |suite| hello.cipher_suites().iter().position(|&offered| offered == suite);
        let mut suites: Vec<_> =
            settings.provider.cipher_suites.iter().filter(|suite| rank(suite.suite()).is_some()).collect();
        suites
            .sort_by_key(|suite| (suite.tls13().is_none(), rank(suite.suite()).filter(|_| !settings.honors_own_order)));
        let schemes = &self.shared_schemes;
        // With no such suite, rustls finds the right alert to send.
        (suites.iter().find_map(|suite| identities.choose(schemes, |key| suite.usable_for_signature_algorithm(key))))
            .or_else(|| identities.choose(schemes, |_| true))
            .ok_or_else(|| match suites.first().map(|suite| suite.tls13()) {
                _ if schemes.is_empty() => errors::ssl(0x178, "no shared signature algorithms"),
                Some(Some(_)) => errors::ssl(0x76, "no suitable signature algorithm"),
                _ => errors::ssl(0xC1, "no shared cipher"),
            })
    }

    fn run(&mut self, mut connection: Connection) {
        // Back-pressure comes from the stream below, which holds what the kernel will not take.
        connection.set_buffer_limit(None);
        self.phase = Phase::Running(Box::new(connection));
    }

    fn fail(&mut self, error: &Error) {
        self.failure =
            Some(errors::of_connection(error, self.connection().and_then(|running| running.protocol_version())));
    }

    fn refuse(&mut self, (error, mut alert): (Error, AcceptedAlert)) {
        // Writing to a vector cannot fail.
        let _ = alert.write_all(&mut self.alert);
        self.phase = Phase::Idle;
        self.fail(&error);
    }

    /// Encrypts the program's data.
    pub(super) fn send(&mut self, parts: &[&[u8]]) {
        let (Phase::Running(connection), true) = (&mut self.phase, self.is_admitted) else { return };
        // With no limit on its buffer, rustls takes everything.
        let _ = match self.max_fragment {
            None => connection
                .writer()
                .write_vectored(&parts.iter().map(|part| IoSlice::new(part)).collect::<Vec<_>>())
                .map(drop),
            Some(size) => parts.concat().chunks(size).try_for_each(|fragment| connection.writer().write_all(fragment)),
        };
    }

    pub(super) fn send_close(&mut self) {
        if let Phase::Running(connection) = &mut self.phase {
            connection.send_close_notify();
        }
    }

    /// The records that are ready for the peer.
    pub(super) fn take_output(&mut self) -> Vec<u8> {
        let mut output = std::mem::take(&mut self.alert);
        if let Phase::Running(connection) = &mut self.phase {
            while connection.wants_write() && connection.write_tls(&mut output).is_ok() {}
        }
        output
    }

    /// Works through the input until there is something to report.
    pub(super) fn advance(&mut self) -> Option<Progress> {
        while !self.is_over {
            if let Some(progress) = self.pending_report() {
                self.is_over = matches!(progress, Progress::End | Progress::Failed(_));
                return Some(progress);
            }
            if self.awaits_admission() {
                return None;
            }
            if self.input.is_empty() {
                self.is_over = self.input_ended;
                return self.input_ended.then_some(Progress::End);
            }
            match self.phase {
                Phase::AwaitingHello(..) => {
                    if let Some(hello) = self.read_hello() {
                        return Some(hello);
                    }
                }
                Phase::Running(_) => self.read_records(),
                Phase::Idle | Phase::AwaitingChoice(_) => return None,
            }
        }
        None
    }

    fn pending_report(&mut self) -> Option<Progress> {
        let secret = {
            let mut secrets = lock(&self.secrets.0);
            (!secrets.is_empty()).then(|| secrets.remove(0))
        };
        if let Some(secret) = secret {
            return Some(Progress::Secret(secret));
        }
        if let Some((id, session)) = lock(&self.sessions.created).pop() {
            return Some(Progress::NewSession { id, session });
        }
        if !self.is_established && self.connection().is_some_and(|connection| !connection.is_handshaking()) {
            self.is_established = true;
            if self.is_resumed() {
                self.session = self.store.as_ref().and_then(|store| store.offered.clone());
            }
            self.collect_tickets();
            return Some(Progress::Established);
        }
        if self.is_admitted {
            self.collect_tickets();
            if self.unannounced_tickets > 0 {
                self.unannounced_tickets -= 1;
                return Some(Progress::Ticket);
            }
        }
        self.read_plaintext().or_else(|| self.failure.take().map(Progress::Failed))
    }

    /// A resumed session keeps its name, so its new tickets are no news to the program.
    fn collect_tickets(&mut self) {
        let Some((store, session)) = self.store.as_ref().zip(self.session.as_ref()) else { return };
        let count = session.keep(std::mem::take(&mut lock(&store.received)));
        self.unannounced_tickets += if self.is_resumed() { 0 } else { count };
    }

    fn read_plaintext(&mut self) -> Option<Progress> {
        let is_held_back = self.awaits_admission();
        let (Phase::Running(connection), false) = (&mut self.phase, is_held_back) else { return None };
        let mut reader = connection.reader();
        match reader.fill_buf().map(<[u8]>::to_vec) {
            Ok(record) if record.is_empty() => Some(Progress::End),
            Ok(record) => {
                reader.consume(record.len());
                Some(Progress::Data(record))
            }
            Err(error) => (error.kind() != ErrorKind::WouldBlock).then_some(Progress::End),
        }
    }

    fn read_records(&mut self) {
        let Phase::Running(connection) = &mut self.phase else { return };
        let outcome = match connection.read_tls(&mut self.input) {
            Ok(_) => self.sightings.during(|| connection.process_new_packets()).map(drop),
            Err(_) => Err(Error::PeerSentOversizedRecord),
        };
        if let Err(error) = outcome {
            self.fail(&error);
        }
    }

    fn read_hello(&mut self) -> Option<Progress> {
        let Phase::AwaitingHello(acceptor, records) = &mut self.phase else { return None };
        let Ok(count) = acceptor.read_tls(&mut self.input.as_slices().0) else {
            self.fail(&Error::PeerSentOversizedRecord);
            return None;
        };
        records.extend(self.input.drain(..count));
        let accepted = match acceptor.accept() {
            Ok(accepted) => accepted?,
            Err(refusal) => {
                let plaintext = errors::of_plaintext(records);
                self.refuse(refusal);
                self.failure = plaintext.or(self.failure.take());
                return None;
            }
        };
        let hello = Hello::new(&accepted.client_hello(), records);
        self.phase = Phase::AwaitingChoice(Box::new(accepted));
        Some(Progress::Hello(hello))
    }
}
