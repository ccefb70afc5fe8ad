//! PEM armour, with the header-based encryption that OpenSSL uses for its traditional key formats.

use crate::crypto::cipher::{Cipher, Direction, Spec};
use crate::crypto::digest::Algorithm;
use crate::crypto::failure::{NO_PASSPHRASE, Outcome, UNREADABLE_KEY};
use crate::crypto::random::random_bytes;

const LINE: usize = 64;
const SALT: usize = 8;

/// One `-----BEGIN` section.
pub(super) struct Block<'a> {
    pub(super) label: &'a str,
    body: &'a str,
}

/// The sections of `text`. What stands between them is ignored.
pub(super) fn blocks(text: &str) -> impl Iterator<Item = Block<'_>> {
    text.split("-----BEGIN ").skip(1).filter_map(|section| {
        let (label, rest) = section.split_once("-----")?;
        Some(Block { label, body: rest.split_once("-----END ")?.0 })
    })
}

impl Block<'_> {
    pub(super) fn decode(&self, passphrase: Option<&[u8]>) -> Outcome<Vec<u8>> {
        let lines = || self.body.lines().map(str::trim);
        let base64: String = lines().filter(|line| !line.contains(':')).collect();
        let bytes = base64_simd::forgiving_decode_to_vec(base64.as_bytes()).map_err(|_| UNREADABLE_KEY)?;
        let Some((name, iv)) = lines().find_map(|line| line.strip_prefix("DEK-Info: ")?.split_once(',')) else {
            return Ok(bytes);
        };
        let iv = hex_simd::decode_to_vec(iv).map_err(|_| UNREADABLE_KEY)?;
        cipher(Spec::named(name)?, passphrase.ok_or(NO_PASSPHRASE)?, &iv, Direction::Decrypt)?.run(&bytes)
    }
}

/// The key is a chain of MD5 digests over the passphrase and the start of the IV.
fn cipher(spec: &'static Spec, passphrase: &[u8], iv: &[u8], direction: Direction) -> Outcome<Cipher> {
    let (md5, _) = Algorithm::fixed("md5")?;
    let salt = iv.get(..SALT).ok_or(UNREADABLE_KEY)?;
    let next = |previous: &[u8]| md5.digest(&[previous, passphrase, salt].concat());
    let digests = std::iter::successors(Some(next(&[])), |previous| Some(next(previous)));
    Cipher::new(spec, &digests.flatten().take(spec.key_length).collect::<Vec<u8>>(), iv, direction)
}

fn armour(label: &str, headers: &str, der: &[u8]) -> String {
    let base64 = base64_simd::STANDARD.encode_to_string(der);
    let lines: Vec<_> = base64.as_bytes().chunks(LINE).map(String::from_utf8_lossy).collect();
    format!("-----BEGIN {label}-----\n{headers}{}\n-----END {label}-----\n", lines.join("\n"))
}

pub(super) fn encode(label: &str, der: &[u8]) -> String {
    armour(label, "", der)
}

pub(super) fn encrypt(label: &str, der: &[u8], spec: &'static Spec, passphrase: &[u8]) -> Outcome<String> {
    let iv = random_bytes(spec.iv_length)?;
    let encrypted = cipher(spec, passphrase, &iv, Direction::Encrypt)?.run(der)?;
    let iv = hex_simd::encode_to_string(iv, hex_simd::AsciiCase::Upper);
    Ok(armour(
        label,
        &format!("Proc-Type: 4,ENCRYPTED\nDEK-Info: {},{iv}\n\n", spec.names[0].to_uppercase()),
        &encrypted,
    ))
}
