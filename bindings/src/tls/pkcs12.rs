//! A key and its certificates out of a PKCS #12 file (RFC 7292), which is what the `pfx` option takes.

use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockModeDecrypt, KeyIvInit};
use minode_host::errors::{ERR_CRYPTO_OPERATION_FAILED, ERR_CRYPTO_UNSUPPORTED_OPERATION, Failure, Outcome};
use pkcs8::der::Decode;
use pkcs8::pkcs5::pbes2;
use ring::{digest, hmac};
use x509_parser::asn1_rs::{Any, ToDer};

use super::identity::Certificates;
use super::x509::{self, der};
use crate::crypto::PrivateKey;

const DATA: &str = "1.2.840.113549.1.7.1";
const ENCRYPTED_DATA: &str = "1.2.840.113549.1.7.6";
const KEY_BAG: &str = "1.2.840.113549.1.12.10.1.1";
const SHROUDED_KEY_BAG: &str = "1.2.840.113549.1.12.10.1.2";
const CERTIFICATE_BAG: &str = "1.2.840.113549.1.12.10.1.3";
const PBES2: &str = "1.2.840.113549.1.5.13";
const SHA1_WITH_TRIPLE_DES: &str = "1.2.840.113549.1.12.1.3";

const MALFORMED: Failure = Failure::fixed("not enough data", &[]);
const WRONG_PASSPHRASE: Failure = Failure::fixed("mac verify failure", &[]);

fn unsupported() -> Failure {
    Failure::plain("Unsupported PKCS12 PFX data").field("code", ERR_CRYPTO_UNSUPPORTED_OPERATION.name())
}

/// The key, and its certificate followed by all the others.
pub(super) fn read(file: &[u8], passphrase: &str) -> Outcome<(PrivateKey, Certificates)> {
    let fields = der::fields(file).ok_or(MALFORMED)?;
    let [_version, contents, seal @ ..] = &fields[..] else { return Err(MALFORMED) };
    let (_, contents) = typed(contents)?;
    seal.first().map_or(Ok(()), |seal| check_seal(seal, contents.data, passphrase))?;

    let (mut key, mut certificates) = (None, Certificates::new());
    for section in der::fields(contents.data).ok_or(MALFORMED)? {
        for bag in der::fields(&open_section(&section, passphrase)?).ok_or(MALFORMED)? {
            let (kind, value) = typed(&bag)?;
            match kind.as_str() {
                KEY_BAG => key = key.or(Some(whole(&value)?)),
                SHROUDED_KEY_BAG => {
                    let [scheme, sealed] = parts(&value)?;
                    key = key.or(Some(decrypt(&scheme, sealed.data, passphrase)?));
                }
                CERTIFICATE_BAG => certificates.push(typed(&value)?.1.data.to_vec().into()),
                _ => {}
            }
        }
    }
    let incomplete = || ERR_CRYPTO_OPERATION_FAILED.with([&"Unable to load PFX certificate"]);
    let key = PrivateKey::from_pkcs8(&key.ok_or_else(incomplete)?)?;
    let spki = key.spki();
    let own = certificates.iter().position(|der| x509::parse(der).is_some_and(|found| found.public_key().raw == spki));
    certificates[..=own.ok_or_else(incomplete)?].rotate_right(1);
    Ok((key, certificates))
}

/// The first `N` values inside `value`.
fn parts<'a, const N: usize>(value: &Any<'a>) -> Outcome<[Any<'a>; N]> {
    der::values(value.data).and_then(|values| values.first_chunk().cloned()).ok_or(MALFORMED)
}

/// An identifier, and the explicitly tagged value that follows it.
fn typed<'a>(value: &Any<'a>) -> Outcome<(String, Any<'a>)> {
    let [kind, wrapper] = parts(value)?;
    let [inner] = parts(&wrapper)?;
    Ok((identifier(&kind)?, inner))
}

fn identifier(value: &Any<'_>) -> Outcome<String> {
    Ok(value.as_oid().map_err(|_| MALFORMED)?.to_id_string())
}

fn whole(value: &Any<'_>) -> Outcome<Vec<u8>> {
    value.to_der_vec().map_err(|_| MALFORMED)
}

fn open_section(section: &Any<'_>, passphrase: &str) -> Outcome<Vec<u8>> {
    let (kind, value) = typed(section)?;
    match kind.as_str() {
        DATA => Ok(value.data.to_vec()),
        ENCRYPTED_DATA => {
            let [_version, encrypted] = parts(&value)?;
            let [_kind, scheme, sealed] = parts(&encrypted)?;
            decrypt(&scheme, sealed.data, passphrase)
        }
        _ => Err(unsupported()),
    }
}

fn decrypt(scheme: &Any<'_>, sealed: &[u8], passphrase: &str) -> Outcome<Vec<u8>> {
    let [kind, parameters] = parts(scheme)?;
    let mut buffer = sealed.to_vec();
    let opened = match identifier(&kind)?.as_str() {
        PBES2 => {
            let parameters = pbes2::Parameters::from_der(&whole(&parameters)?).map_err(|_| unsupported())?;
            parameters.decrypt_in_place(passphrase, &mut buffer).ok()
        }
        SHA1_WITH_TRIPLE_DES => {
            let [salt, rounds] = parts(&parameters)?;
            let rounds = rounds.as_u32().map_err(|_| MALFORMED)?;
            let source = Derivation { digest: &digest::SHA1_FOR_LEGACY_USE_ONLY, passphrase, salt: salt.data, rounds };
            let cipher = cbc::Decryptor::<des::TdesEde3>::new_from_slices(
                &source.bytes(Use::Key, 24),
                &source.bytes(Use::Iv, 8),
            );
            cipher.ok().and_then(|cipher| cipher.decrypt_padded::<Pkcs7>(&mut buffer).ok())
        }
        _ => return Err(unsupported()),
    };
    opened.map(<[u8]>::to_vec).ok_or(WRONG_PASSPHRASE)
}

fn check_seal(seal: &Any<'_>, contents: &[u8], passphrase: &str) -> Outcome<()> {
    let [mac, salt] = parts(seal)?;
    let rounds = parts(seal).map_or(Ok(1), |[_, _, rounds]| rounds.as_u32()).map_err(|_| MALFORMED)?;
    let [algorithm, tag] = parts(&mac)?;
    let [algorithm] = parts(&algorithm)?;
    let algorithm = match identifier(&algorithm)?.as_str() {
        "1.3.14.3.2.26" => hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
        "2.16.840.1.101.3.4.2.1" => hmac::HMAC_SHA256,
        "2.16.840.1.101.3.4.2.2" => hmac::HMAC_SHA384,
        "2.16.840.1.101.3.4.2.3" => hmac::HMAC_SHA512,
        _ => return Err(unsupported()),
    };
    let digest = algorithm.digest_algorithm();
    let key = Derivation { digest, passphrase, salt: salt.data, rounds }.bytes(Use::Seal, digest.output_len());
    hmac::verify(&hmac::Key::new(algorithm, &key), contents, tag.data).map_err(|_| WRONG_PASSPHRASE)
}

#[derive(Clone, Copy)]
enum Use {
    Key = 1,
    Iv = 2,
    Seal = 3,
}

/// The format's own way from a passphrase to keys (appendix B).
struct Derivation<'a> {
    digest: &'static digest::Algorithm,
    passphrase: &'a str,
    salt: &'a [u8],
    rounds: u32,
}

impl Derivation<'_> {
    fn bytes(&self, purpose: Use, length: usize) -> Vec<u8> {
        let block = self.digest.block_len();
        let fill =
            |bytes: &[u8]| bytes.iter().copied().cycle().take(bytes.len().next_multiple_of(block)).collect::<Vec<_>>();
        let passphrase: Vec<_> = self.passphrase.encode_utf16().chain([0]).flat_map(u16::to_be_bytes).collect();
        let mut input = [vec![purpose as u8; block], fill(self.salt), fill(&passphrase)].concat();
        let mut output = Vec::new();
        while output.len() < length {
            let hash = (1..self.rounds)
                .fold(digest::digest(self.digest, &input), |hash, _| digest::digest(self.digest, hash.as_ref()));
            output.extend_from_slice(hash.as_ref());
            let addend = fill(hash.as_ref());
            for number in input[block..].chunks_mut(block) {
                let mut carry = 1;
                for (byte, &more) in number.iter_mut().zip(&addend).rev() {
                    carry += u16::from(*byte) + u16::from(more);
                    *byte = carry as u8;
                    carry >>= 8;
                }
            }
        }
        output.truncate(length);
        output
    }
}
