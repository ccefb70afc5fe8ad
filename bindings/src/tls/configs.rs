//! The rustls configuration of one connection.

use std::sync::{Arc, LazyLock, Mutex};

use boa_engine::value::TryFromJs;
use rustls::client::Resumption;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    ALL_VERSIONS, CertificateError, ClientConfig, DigitallySignedStruct, DistinguishedName, Error, KeyLog,
    ServerConfig, SignatureScheme,
};

use super::context::{SecureContext, Settings};
use super::identity::Identities;
use super::provider::SIGHTINGS;
use super::resumption::{ProgramStore, Store, Ticketer, lock};
use super::x509;
use crate::bytes::Bytes;

/// How a client connects.
#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
pub(super) struct ClientOptions {
    pub(super) secure_context: SecureContext,
    pub(super) servername: String,
    pub(super) protocols: Vec<Bytes>,
    pub(super) session: Option<Bytes>,
    pub(super) requires_trust: bool,
}

/// How a server answers a hello.
#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
pub(super) struct ServerOptions {
    pub(super) secure_context: SecureContext,
    /// The context whose certificate is presented, which the name that the client asked for may have changed.
    pub(super) identity: SecureContext,
    protocols: Vec<Bytes>,
    request_cert: bool,
    require_cert: bool,
    pub(super) requires_trust: bool,
    ocsp_response: Option<Bytes>,
    /// Whether the program stores sessions, and the one that it found for this client.
    pub(super) stores_sessions: bool,
    pub(super) session: Option<Bytes>,
    /// Absent if no tickets are to be issued.
    ticket_keys: Option<Bytes>,
    session_timeout: u32,
}

/// Lines for the 'keylog' event.
#[derive(Debug, Default)]
pub(super) struct Secrets(pub(super) Mutex<Vec<String>>);

impl KeyLog for Secrets {
    fn log(&self, label: &str, client_random: &[u8], secret: &[u8]) {
        let hex = |bytes| hex_simd::encode_to_string(bytes, hex_simd::AsciiCase::Lower);
        lock(&self.0).push(format!("{label} {} {}\n", hex(client_random), hex(secret)));
    }
}

/// Checks that the peer holds the key of its certificate, and leaves the chain for after the handshake.
#[derive(Debug)]
struct KeyCheck {
    schemes: Vec<SignatureScheme>,
    /// The authorities that a server suggests to its clients.
    hints: Vec<DistinguishedName>,
    is_mandatory: bool,
}

/// rustls resumes a client's session only with the very verifier that it was made with.
static SERVER_KEY_CHECK: LazyLock<Arc<KeyCheck>> =
    LazyLock::new(|| KeyCheck::of_server(x509::HANDSHAKE_SCHEMES.to_vec()));

type Checked = Result<HandshakeSignatureValid, Error>;

impl KeyCheck {
    fn of_server(schemes: Vec<SignatureScheme>) -> Arc<Self> {
        Arc::new(Self { schemes, hints: Vec::new(), is_mandatory: false })
    }

    fn check(&self, message: &[u8], leaf: &[u8], signed: &DigitallySignedStruct, is_tls13: bool) -> Checked {
        let was_offered = self.schemes.contains(&signed.scheme);
        if was_offered && x509::verify_handshake(leaf, signed.scheme, is_tls13, message, signed.signature()) {
            Ok(HandshakeSignatureValid::assertion())
        } else {
            Err(CertificateError::BadSignature.into())
        }
    }
}

impl ServerCertVerifier for KeyCheck {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        ocsp_response: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        SIGHTINGS
            .with_borrow_mut(|seen| seen.ocsp_response = (!ocsp_response.is_empty()).then(|| ocsp_response.to_vec()));
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked {
        self.check(message, leaf, signed, false)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked {
        self.check(message, leaf, signed, true)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.schemes.clone()
    }
}

impl ClientCertVerifier for KeyCheck {
    fn client_auth_mandatory(&self) -> bool {
        self.is_mandatory
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &self.hints
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Ok(ClientCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked {
        self.check(message, leaf, signed, false)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked {
        self.check(message, leaf, signed, true)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.schemes.clone()
    }
}

pub(super) fn client(
    options: &ClientOptions,
    identities: Arc<Identities>,
    store: Arc<Store>,
    secrets: Arc<Secrets>,
) -> Result<ClientConfig, Error> {
    let settings = &options.secure_context.0;
    let verifier = if settings.schemes == SERVER_KEY_CHECK.schemes {
        SERVER_KEY_CHECK.clone()
    } else {
        KeyCheck::of_server(settings.schemes.clone())
    };
    let mut config = ClientConfig::builder_with_provider(settings.provider.clone())
        .with_protocol_versions(ALL_VERSIONS)?
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_client_cert_resolver(identities);
    config.alpn_protocols = options.protocols.iter().map(Bytes::to_vec).collect();
    config.resumption = Resumption::store(store);
    config.key_log = secrets;
    Ok(config)
}

/// `verifier` is the context that a client's certificate will be checked against.
pub(super) fn server(
    options: &ServerOptions,
    verifier: &Settings,
    identity: &CertifiedKey,
    sessions: Arc<ProgramStore>,
    secrets: Arc<Secrets>,
) -> Result<ServerConfig, Error> {
    let settings = &options.secure_context.0;
    let builder =
        ServerConfig::builder_with_provider(settings.provider.clone()).with_protocol_versions(ALL_VERSIONS)?;
    let builder = if options.request_cert {
        builder.with_client_cert_verifier(Arc::new(KeyCheck {
            schemes: settings.schemes.clone(),
            hints: hints(verifier),
            is_mandatory: options.require_cert,
        }))
    } else {
        builder.with_no_client_auth()
    };
    let identity = CertifiedKey { ocsp: options.ocsp_response.as_ref().map(Bytes::to_vec), ..identity.clone() };
    let mut config = builder.with_cert_resolver(Arc::new(SingleCertAndKey::from(identity)));
    config.alpn_protocols = options.protocols.iter().map(Bytes::to_vec).collect();
    config.ignore_client_order = settings.honors_own_order;
    config.key_log = secrets;
    config.session_storage = sessions;
    let ticketer = |keys: &Bytes| Ticketer::new(&keys.to_vec(), options.session_timeout, super::now());
    if let Some(ticketer) = options.ticket_keys.as_ref().and_then(ticketer) {
        config.ticketer = Arc::new(ticketer);
    }
    Ok(config)
}

fn hints(settings: &Settings) -> Vec<DistinguishedName> {
    let authorities = settings.named_authorities.borrow();
    authorities.iter().filter_map(|der| Some(x509::parse(der)?.subject().as_raw().to_vec().into())).collect()
}
