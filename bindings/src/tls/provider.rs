//! The cryptography that rustls is given: ring's, with one more curve and with a view of the Finished messages.

use std::cell::RefCell;
use std::sync::LazyLock;

use p521::elliptic_curve::Generate;
use p521::elliptic_curve::sec1::ToSec1Point;
use rustls::crypto::tls12::Prf;
use rustls::crypto::tls13::{Hkdf, HkdfExpander, OkmBlock};
use rustls::crypto::{
    ActiveKeyExchange, CipherSuiteCommon, CryptoProvider, SharedSecret, SupportedKxGroup, hmac, ring,
};
use rustls::{Error, NamedGroup, PeerMisbehaved, SupportedCipherSuite, Tls12CipherSuite, Tls13CipherSuite};

/// What a handshake has shown that rustls keeps to itself.
#[derive(Default)]
pub(super) struct Sightings {
    pub(super) server_finished: Option<Vec<u8>>,
    pub(super) client_finished: Option<Vec<u8>>,
    pub(super) ocsp_response: Option<Vec<u8>>,
}

thread_local! {
    /// Those of the connection that is being driven. The hooks that fill them in are shared by all connections.
    pub(super) static SIGHTINGS: RefCell<Sightings> = RefCell::default();
}

impl Sightings {
    /// Adds whatever is seen during `step`.
    pub(super) fn during<T>(&mut self, step: impl FnOnce() -> T) -> T {
        SIGHTINGS.set(std::mem::take(self));
        let outcome = step();
        *self = SIGHTINGS.take();
        outcome
    }
}

/// Takes the IANA numbers of the cipher suites and of the key exchange groups, best first.
pub(super) fn with(suites: &[u16], groups: &[u16]) -> CryptoProvider {
    static SUITES: LazyLock<Vec<SupportedCipherSuite>> =
        LazyLock::new(|| ring::ALL_CIPHER_SUITES.iter().map(watched).collect());
    let suite = |&number: &u16| SUITES.iter().find(|suite| u16::from(suite.suite()) == number).copied();
    let known_groups = || ring::ALL_KX_GROUPS.iter().copied().chain([&P521 as &dyn SupportedKxGroup]);
    let group = |&number: &u16| known_groups().find(|group| u16::from(group.name()) == number);
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds with only a C compiler")]
    let defaults = ring::default_provider();
    CryptoProvider {
        cipher_suites: suites.iter().filter_map(suite).collect(),
        kx_groups: groups.iter().filter_map(group).collect(),
        ..defaults
    }
}

fn watched(suite: &SupportedCipherSuite) -> SupportedCipherSuite {
    fn keep<T>(value: T) -> &'static T {
        Box::leak(Box::new(value))
    }
    match *suite {
        SupportedCipherSuite::Tls12(suite) => SupportedCipherSuite::Tls12(keep(Tls12CipherSuite {
            common: CipherSuiteCommon { ..suite.common },
            prf_provider: keep(Watched(suite.prf_provider)),
            ..*suite
        })),
        SupportedCipherSuite::Tls13(suite) => SupportedCipherSuite::Tls13(keep(Tls13CipherSuite {
            common: CipherSuiteCommon { ..suite.common },
            hkdf_provider: keep(Watched(suite.hkdf_provider)),
            ..*suite
        })),
    }
}

struct Watched<T: ?Sized + 'static>(&'static T);

impl Prf for Watched<dyn Prf> {
    fn for_key_exchange(
        &self,
        output: &mut [u8; 48],
        exchange: Box<dyn ActiveKeyExchange>,
        peer_key: &[u8],
        label: &[u8],
        seed: &[u8],
    ) -> Result<(), Error> {
        self.0.for_key_exchange(output, exchange, peer_key, label, seed)
    }

    fn for_secret(&self, output: &mut [u8], secret: &[u8], label: &[u8], seed: &[u8]) {
        self.0.for_secret(output, secret, label, seed);
        SIGHTINGS.with_borrow_mut(|seen| match label {
            b"server finished" => seen.server_finished = Some(output.to_vec()),
            b"client finished" => seen.client_finished = Some(output.to_vec()),
            _ => {}
        });
    }
}

impl Hkdf for Watched<dyn Hkdf> {
    fn extract_from_zero_ikm(&self, salt: Option<&[u8]>) -> Box<dyn HkdfExpander> {
        self.0.extract_from_zero_ikm(salt)
    }

    fn extract_from_secret(&self, salt: Option<&[u8]>, secret: &[u8]) -> Box<dyn HkdfExpander> {
        self.0.extract_from_secret(salt, secret)
    }

    fn expander_for_okm(&self, okm: &OkmBlock) -> Box<dyn HkdfExpander> {
        self.0.expander_for_okm(okm)
    }

    /// The last two of these in a handshake are the server's Finished and the client's.
    fn hmac_sign(&self, key: &OkmBlock, message: &[u8]) -> hmac::Tag {
        let tag = self.0.hmac_sign(key, message);
        SIGHTINGS.with_borrow_mut(|seen| seen.server_finished = seen.client_finished.replace(tag.as_ref().to_vec()));
        tag
    }
}

#[derive(Debug)]
struct P521;

struct P521Exchange {
    secret: p521::SecretKey,
    point: Vec<u8>,
}

impl SupportedKxGroup for P521 {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let secret = p521::SecretKey::try_generate_from_rng(&mut getrandom::SysRng)
            .map_err(|_| Error::FailedToGetRandomBytes)?;
        Ok(Box::new(P521Exchange { point: secret.public_key().to_sec1_point(false).as_bytes().to_vec(), secret }))
    }

    fn name(&self) -> NamedGroup {
        NamedGroup::secp521r1
    }
}

impl ActiveKeyExchange for P521Exchange {
    fn complete(self: Box<Self>, peer_point: &[u8]) -> Result<SharedSecret, Error> {
        let peer = p521::PublicKey::from_sec1_bytes(peer_point).ok().filter(|_| peer_point.len() == self.point.len());
        Ok(self.secret.diffie_hellman(&peer.ok_or(PeerMisbehaved::InvalidKeyShare)?).raw_secret_bytes()[..].into())
    }

    fn pub_key(&self) -> &[u8] {
        &self.point
    }

    fn group(&self) -> NamedGroup {
        NamedGroup::secp521r1
    }
}
