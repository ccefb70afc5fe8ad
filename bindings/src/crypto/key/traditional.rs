//! The header-based encryption that OpenSSL uses for its traditional key formats.

use crate::crypto::cipher::{Cipher, Direction, Spec};
use crate::crypto::digest::Algorithm;
use crate::crypto::failure::{NO_PASSPHRASE, UNREADABLE_KEY};
use crate::crypto::random::random_bytes;
use crate::pem;
use minode_host::errors::Outcome;

const SALT: usize = 8;

/// The bytes of a section, decrypted if its headers say so.
pub(super) fn decode(block: &pem::Block<'_>, passphrase: Option<&[u8]>) -> Outcome<Vec<u8>> {
    let bytes = block.contents().ok_or(UNREADABLE_KEY)?;
    let Some((name, iv)) = block.header("DEK-Info").and_then(|info| info.split_once(',')) else { return Ok(bytes) };
    let iv = hex_simd::decode_to_vec(iv).map_err(|_| UNREADABLE_KEY)?;
    cipher(Spec::named(name)?, passphrase.ok_or(NO_PASSPHRASE)?, &iv, Direction::Decrypt)?.run(&bytes)
}

/// The key is a chain of MD5 digests over the passphrase and the start of the IV.
fn cipher(spec: &'static Spec, passphrase: &[u8], iv: &[u8], direction: Direction) -> Outcome<Cipher> {
    let (md5, _) = Algorithm::fixed("md5")?;
    let salt = iv.get(..SALT).ok_or(UNREADABLE_KEY)?;
    let next = |previous: &[u8]| md5.digest(&[previous, passphrase, salt].concat());
    let digests = std::iter::successors(Some(next(&[])), |previous| Some(next(previous)));
    Cipher::new(spec, &digests.flatten().take(spec.key_length).collect::<Vec<u8>>(), iv, direction)
}

pub(super) fn encrypt(label: &str, der: &[u8], spec: &'static Spec, passphrase: &[u8]) -> Outcome<String> {
    let iv = random_bytes(spec.iv_length)?;
    let encrypted = cipher(spec, passphrase, &iv, Direction::Encrypt)?.run(der)?;
    let iv = hex_simd::encode_to_string(iv, hex_simd::AsciiCase::Upper);
    Ok(pem::encode(
        label,
        &format!("Proc-Type: 4,ENCRYPTED\nDEK-Info: {},{iv}\n\n", spec.names[0].to_uppercase()),
        &encrypted,
    ))
}
