//! One TLS connection as a pure state machine: records in, records and plaintext out. It never calls JavaScript.

use std::collections::VecDeque;
use std::io::{BufRead, ErrorKind, IoSlice, Write};
use std::net::Ipv4Addr;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use rustls::pki_types::ServerName;
use rustls::server::{Accepted, AcceptedAlert, Acceptor};
use rustls::sign::CertifiedKey;
use rustls::{ClientConnection, Connection, Error, HandshakeKind, SignatureScheme};

use super::configs::{self, ClientOptions, Identities, Secrets, ServerOptions};
use super::context::Settings;
use super::errors::Failure;
use super::resumption::{Saved, Store, lock};

/// A fatal `handshake_failure` alert.
const HANDSHAKE_FAILURE: [u8; 7] = [21, 3, 3, 0, 2, 2, 40];

/// What the connection has to report next.
pub(super) enum Progress {
    /// A server has read the client's hello, and waits for [`Engine::accept`].
    Hello {
        servername: Option<String>,
        protocols: Option<Vec<Vec<u8>>>,
    },
    Secret(String),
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
    AwaitingHello(Box<Acceptor>),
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
    is_established: bool,
    /// The end or a failure has been reported.
    is_over: bool,
    /// The most plaintext that a record may carry, where the program has lowered it.
    pub(super) max_fragment: Option<usize>,
    pub(super) session: Option<Arc<Saved>>,
    /// What the peer's chain is checked against.
    pub(super) verifier: Option<Rc<Settings>>,
    pub(super) identity: Option<Arc<CertifiedKey>>,
    /// On a server, the signature schemes that both sides allow.
    pub(super) shared_schemes: Vec<SignatureScheme>,
}

impl Engine {
    pub(super) fn server() -> Self {
        Self { phase: Phase::AwaitingHello(Box::default()), ..Self::default() }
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

    /// Whether input is piling up because the program has not said how to go on.
    pub(super) fn is_stalled(&self) -> bool {
        !self.input.is_empty() && matches!(self.phase, Phase::Idle | Phase::AwaitingChoice(_)) && !self.is_over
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
            None => Arc::new(Identities(settings.identities.clone())),
        };
        let store = Arc::new(Store { offered, received: Mutex::default() });
        // rustls sends no name when it is given an address.
        let name = ServerName::try_from(options.servername.clone()).unwrap_or(Ipv4Addr::UNSPECIFIED.into());
        let config = configs::client(options, identities.clone(), store.clone(), self.secrets.clone());
        match config.and_then(|config| ClientConnection::new(Arc::new(config), name)) {
            Ok(connection) => self.run(connection.into()),
            Err(error) => self.fail(&error),
        }
        self.identity = settings.identities.first().cloned();
        (self.store, self.session, self.verifier) = (Some(store), Saved::new(identities), Some(settings));
    }

    /// Answers the client's hello.
    pub(super) fn accept(&mut self, options: &ServerOptions) {
        let hello = match std::mem::take(&mut self.phase) {
            Phase::AwaitingChoice(hello) => hello,
            other => return self.phase = other,
        };
        let chosen = &options.identity.0;
        self.shared_schemes = options.secure_context.0.schemes();
        self.shared_schemes.retain(|scheme| hello.client_hello().signature_schemes().contains(scheme));
        let Some(identity) = Identities::choose(&chosen.identities, &self.shared_schemes) else {
            self.alert.extend(HANDSHAKE_FAILURE);
            self.failure = Some(match self.shared_schemes[..] {
                [] => Failure::ssl(0x178, "no shared signature algorithms"),
                _ => Failure::ssl(0x76, "no suitable signature algorithm"),
            });
            return;
        };
        let config = configs::server(options, chosen, identity.clone(), self.secrets.clone());
        (self.identity, self.verifier) = (Some(identity), Some(chosen.clone()));
        match config.map(|config| hello.into_connection(Arc::new(config))) {
            Ok(Ok(connection)) => self.run(connection.into()),
            Ok(Err(refusal)) => self.refuse(refusal),
            Err(error) => self.fail(&error),
        }
    }

    fn run(&mut self, mut connection: Connection) {
        // Back-pressure comes from the stream below, which holds what the kernel will not take.
        connection.set_buffer_limit(None);
        self.phase = Phase::Running(Box::new(connection));
    }

    fn fail(&mut self, error: &Error) {
        self.failure =
            Some(Failure::of_connection(error, self.connection().and_then(|running| running.protocol_version())));
    }

    fn refuse(&mut self, (error, mut alert): (Error, AcceptedAlert)) {
        // Writing to a vector cannot fail.
        let _ = alert.write_all(&mut self.alert);
        self.phase = Phase::Idle;
        self.fail(&error);
    }

    /// Encrypts the program's data.
    pub(super) fn send(&mut self, parts: &[&[u8]]) {
        let Phase::Running(connection) = &mut self.phase else { return };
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
            if self.input.is_empty() {
                self.is_over = self.input_ended;
                return self.input_ended.then_some(Progress::End);
            }
            match self.phase {
                Phase::AwaitingHello(_) => {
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
        if !self.is_established && self.connection().is_some_and(|connection| !connection.is_handshaking()) {
            self.is_established = true;
            if self.is_resumed() {
                self.session = self.store.as_ref().and_then(|store| store.offered.clone());
            }
            self.collect_tickets();
            return Some(Progress::Established);
        }
        if self.is_established {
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
        let Phase::Running(connection) = &mut self.phase else { return None };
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
            Ok(_) => connection.process_new_packets().map(drop),
            Err(_) => Err(Error::PeerSentOversizedRecord),
        };
        if let Err(error) = outcome {
            self.fail(&error);
        }
    }

    fn read_hello(&mut self) -> Option<Progress> {
        let Phase::AwaitingHello(acceptor) = &mut self.phase else { return None };
        if acceptor.read_tls(&mut self.input).is_err() {
            self.fail(&Error::PeerSentOversizedRecord);
            return None;
        }
        let accepted = acceptor.accept().map_err(|refusal| self.refuse(refusal)).ok()??;
        let hello = accepted.client_hello();
        let servername = hello.server_name().map(str::to_owned);
        let protocols = hello.alpn().map(|protocols| protocols.map(<[u8]>::to_vec).collect());
        self.phase = Phase::AwaitingChoice(Box::new(accepted));
        Some(Progress::Hello { servername, protocols })
    }
}
