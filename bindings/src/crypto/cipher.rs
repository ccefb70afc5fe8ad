//! Block ciphers in their modes, fed a piece at a time.

use aes::cipher::array::Array;
use aes::cipher::consts::U16;
use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit, StreamCipher,
};
use aes::{Aes128, Aes192, Aes256};
use aes_kw::AesKw;
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use subtle::{ConstantTimeEq, ConstantTimeGreater};

use super::failure::{BAD_DECRYPT, WRONG_BLOCK_LENGTH};
use minode_host::errors;
use minode_host::errors::{Failure, Outcome};

const GCM_BLOCK: usize = 16;
const GCM_USUAL_IV: usize = 12;
const GCM_LONGEST_IV: usize = 128;
/// The initial value of RFC 3394.
pub(super) const WRAP_IV: [u8; 8] = [0xa6; 8];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Ecb,
    Cbc,
    Ctr,
    Gcm,
    Wrap,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Encrypt,
    Decrypt,
}

/// Turns input into output in place, and says whether it could. Block modes are given whole blocks only.
type Transform = Box<dyn FnMut(&mut Vec<u8>) -> bool>;
type Start = fn(Mode, key: &[u8], iv: &[u8], Direction) -> Option<Transform>;

/// One cipher in one mode.
pub(super) struct Spec {
    /// OpenSSL's own name first.
    pub(super) names: &'static [&'static str],
    /// OpenSSL's number.
    pub(super) nid: u32,
    pub(super) mode: Mode,
    pub(super) key_length: usize,
    pub(super) iv_length: usize,
    pub(super) block: usize,
    start: Start,
}

const fn aes(names: &'static [&'static str], nid: u32, mode: Mode, bits: usize) -> Spec {
    let (iv_length, block) = match mode {
        Mode::Ecb => (0, 16),
        Mode::Cbc => (16, 16),
        Mode::Ctr => (16, 1),
        Mode::Gcm => (GCM_USUAL_IV, 1),
        Mode::Wrap => (8, 8),
    };
    let start: Start = match bits {
        128 => start_aes::<Aes128>,
        192 => start_aes::<Aes192>,
        _ => start_aes::<Aes256>,
    };
    Spec { names, nid, mode, key_length: bits / 8, iv_length, block, start }
}

#[rustfmt::skip]
pub(super) static SPECS: [Spec; 16] = [
    aes(&["aes-128-ecb"], 418, Mode::Ecb, 128),
    aes(&["aes-192-ecb"], 422, Mode::Ecb, 192),
    aes(&["aes-256-ecb"], 426, Mode::Ecb, 256),
    aes(&["aes-128-cbc", "aes128"], 419, Mode::Cbc, 128),
    aes(&["aes-192-cbc", "aes192"], 423, Mode::Cbc, 192),
    aes(&["aes-256-cbc", "aes256"], 427, Mode::Cbc, 256),
    aes(&["aes-128-ctr"], 904, Mode::Ctr, 128),
    aes(&["aes-192-ctr"], 905, Mode::Ctr, 192),
    aes(&["aes-256-ctr"], 906, Mode::Ctr, 256),
    aes(&["id-aes128-gcm", "aes-128-gcm"], 895, Mode::Gcm, 128),
    aes(&["id-aes192-gcm", "aes-192-gcm"], 898, Mode::Gcm, 192),
    aes(&["id-aes256-gcm", "aes-256-gcm"], 901, Mode::Gcm, 256),
    aes(&["id-aes128-wrap", "aes128-wrap"], 788, Mode::Wrap, 128),
    aes(&["id-aes192-wrap", "aes192-wrap"], 789, Mode::Wrap, 192),
    aes(&["id-aes256-wrap", "aes256-wrap"], 790, Mode::Wrap, 256),
    Spec { names: &["des-ede3-cbc", "des3"], nid: 44, mode: Mode::Cbc, key_length: 24, iv_length: 8, block: 8, start: start_blocks::<des::TdesEde3> },
];

impl Spec {
    pub(super) fn named(name: &str) -> Outcome<&'static Self> {
        let found = SPECS.iter().find(|spec| spec.names.iter().any(|known| known.eq_ignore_ascii_case(name)));
        found.ok_or_else(|| errors::ERR_CRYPTO_UNKNOWN_CIPHER.failure())
    }

    pub(super) fn accepts_iv(&self, length: usize) -> bool {
        length == self.iv_length || (self.mode == Mode::Gcm && (1..=GCM_LONGEST_IV).contains(&length))
    }

    fn is_padded(&self) -> bool {
        matches!(self.mode, Mode::Ecb | Mode::Cbc)
    }
}

fn infallible(mut work: impl FnMut(&mut [u8]) + 'static) -> Option<Transform> {
    Some(Box::new(move |data| {
        work(data);
        true
    }))
}

fn start_blocks<C>(mode: Mode, key: &[u8], iv: &[u8], direction: Direction) -> Option<Transform>
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + KeyInit + 'static,
{
    match (mode, direction) {
        (Mode::Cbc, Direction::Encrypt) => {
            let mut chain = cbc::Encryptor::<C>::new_from_slices(key, iv).ok()?;
            infallible(move |data| chain.encrypt_blocks(Array::slice_as_chunks_mut(data).0))
        }
        (Mode::Cbc, Direction::Decrypt) => {
            let mut chain = cbc::Decryptor::<C>::new_from_slices(key, iv).ok()?;
            infallible(move |data| chain.decrypt_blocks(Array::slice_as_chunks_mut(data).0))
        }
        _ => {
            let cipher = C::new_from_slice(key).ok()?;
            infallible(move |data| match direction {
                Direction::Encrypt => cipher.encrypt_blocks(Array::slice_as_chunks_mut(data).0),
                Direction::Decrypt => cipher.decrypt_blocks(Array::slice_as_chunks_mut(data).0),
            })
        }
    }
}

fn start_aes<C>(mode: Mode, key: &[u8], iv: &[u8], direction: Direction) -> Option<Transform>
where
    C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + KeyInit + 'static,
{
    fn stream(mut cipher: impl StreamCipher + 'static) -> Option<Transform> {
        Some(Box::new(move |data| cipher.try_apply_keystream(data).is_ok()))
    }
    match mode {
        Mode::Ecb | Mode::Cbc => start_blocks::<C>(mode, key, iv, direction),
        Mode::Ctr => stream(ctr::Ctr128BE::<C>::new_from_slices(key, iv).ok()?),
        Mode::Gcm => stream(ctr::Ctr32BE::<C>::new_from_slices(key, iv).ok()?),
        Mode::Wrap => {
            let wrapper = AesKw::<C>::new_from_slice(key).ok()?;
            Some(Box::new(move |data| {
                let mut room = vec![0; data.len() + WRAP_IV.len()];
                let result = match direction {
                    Direction::Encrypt => wrapper.wrap_key(data, &mut room),
                    Direction::Decrypt => wrapper.unwrap_key(data, &mut room),
                };
                result.map(|output| *data = output.to_vec()).is_ok()
            }))
        }
    }
}

/// The authenticating half of GCM, which the `aes-gcm` crate cannot run a piece at a time.
struct Authenticator {
    hash: GHash,
    partial: Vec<u8>,
    associated: u64,
    /// `None` until the first ciphertext, after which no more associated data may come.
    ciphertext: Option<u64>,
    mask: Vec<u8>,
}

impl Authenticator {
    fn new(hash: GHash) -> Self {
        Self { hash, partial: Vec::new(), associated: 0, ciphertext: None, mask: vec![0; GCM_BLOCK] }
    }

    /// Also gives the counter mode, positioned after the block that masks the tag.
    fn start(spec: &Spec, key: &[u8], iv: &[u8]) -> Option<(Self, Transform)> {
        let mut subkey = vec![0; GCM_BLOCK];
        (spec.start)(Mode::Ecb, key, &[], Direction::Encrypt)?(&mut subkey);
        let hash = GHash::new_from_slice(&subkey).ok()?;
        let counter = if iv.len() == GCM_USUAL_IV {
            [iv, &[0, 0, 0, 1]].concat()
        } else {
            let mut condensed = Self::new(hash.clone());
            condensed.add_ciphertext(iv);
            condensed.tag()
        };
        let (mut this, mut transform) = (Self::new(hash), (spec.start)(Mode::Gcm, key, &counter, Direction::Encrypt)?);
        transform(&mut this.mask);
        Some((this, transform))
    }

    fn absorb(&mut self, data: &[u8]) {
        let (head, rest) = data.split_at(data.len().min((GCM_BLOCK - self.partial.len()) % GCM_BLOCK));
        self.partial.extend_from_slice(head);
        if self.partial.len() == GCM_BLOCK {
            self.flush();
        }
        let (blocks, tail) = Array::slice_as_chunks(rest);
        self.hash.update(blocks);
        self.partial.extend_from_slice(tail);
    }

    fn flush(&mut self) {
        self.hash.update_padded(&self.partial);
        self.partial.clear();
    }

    fn add_ciphertext(&mut self, data: &[u8]) {
        if self.ciphertext.is_none() {
            self.flush();
        }
        *self.ciphertext.get_or_insert(0) += data.len() as u64;
        self.absorb(data);
    }

    fn tag(mut self) -> Vec<u8> {
        self.flush();
        let bits = [self.associated, self.ciphertext.unwrap_or(0)].map(|bytes| (bytes * 8).to_be_bytes());
        self.hash.update_padded(bits.as_flattened());
        self.hash.finalize().iter().zip(self.mask).map(|(byte, mask)| byte ^ mask).collect()
    }
}

/// An encryption or decryption in progress.
pub(super) struct Cipher {
    spec: &'static Spec,
    direction: Direction,
    transform: Transform,
    /// Input that does not fill a block yet, or that may be the padded last one.
    held: Vec<u8>,
    pub(super) pads: bool,
    authenticator: Option<Authenticator>,
}

pub(super) fn unusable() -> Failure {
    Failure::plain("Trying to add data in unsupported state")
}

impl Cipher {
    pub(super) fn new(spec: &'static Spec, key: &[u8], iv: &[u8], direction: Direction) -> Outcome<Self> {
        if !spec.accepts_iv(iv.len()) {
            return Err(errors::ERR_CRYPTO_INVALID_IV.failure());
        }
        if spec.mode == Mode::Wrap && iv != WRAP_IV {
            return Err(errors::ERR_NOT_IMPLEMENTED.with([&"AES key wrap with an IV other than the default"]));
        }
        let started = match spec.mode {
            Mode::Gcm => {
                Authenticator::start(spec, key, iv).map(|(authenticator, transform)| (Some(authenticator), transform))
            }
            mode => (spec.start)(mode, key, iv, direction).map(|transform| (None, transform)),
        };
        let (authenticator, transform) = started.ok_or_else(|| errors::ERR_CRYPTO_INVALID_KEYLEN.failure())?;
        Ok(Self { spec, direction, transform, held: Vec::new(), pads: true, authenticator })
    }

    /// Whether it is still possible to add associated data.
    pub(super) fn add_associated(&mut self, data: &[u8]) -> bool {
        let Some(authenticator) = self.authenticator.as_mut().filter(|state| state.ciphertext.is_none()) else {
            return false;
        };
        authenticator.associated += data.len() as u64;
        authenticator.absorb(data);
        true
    }

    pub(super) fn update(&mut self, input: &[u8]) -> Outcome<Vec<u8>> {
        if input.len() + self.spec.block > i32::MAX as usize {
            return Err(unusable());
        }
        let mut data = std::mem::take(&mut self.held);
        data.try_reserve_exact(input.len()).map_err(|_| errors::ERR_MEMORY_ALLOCATION_FAILED)?;
        data.extend_from_slice(input);
        if self.spec.is_padded() {
            let may_be_padding = self.pads && self.direction == Direction::Decrypt;
            let ready = data.len().saturating_sub(usize::from(may_be_padding));
            self.held = data.split_off(ready - ready % self.spec.block);
        }
        if !(self.transform)(&mut data) {
            return Err(unusable());
        }
        if let Some(authenticator) = self.authenticator.as_mut().filter(|_| !input.is_empty()) {
            authenticator.add_ciphertext(if self.direction == Direction::Encrypt { &data } else { input });
        }
        Ok(data)
    }

    /// The last output, and for GCM the full tag.
    pub(super) fn finish(mut self) -> Outcome<(Vec<u8>, Option<Vec<u8>>)> {
        if !self.spec.is_padded() {
            return Ok((Vec::new(), self.authenticator.map(Authenticator::tag)));
        }
        let (mut data, block) = (self.held, self.spec.block);
        if self.pads && self.direction == Direction::Encrypt {
            data.resize(block, (block - data.len()) as u8);
        }
        if data.len() % block != 0 || (self.pads && data.is_empty()) {
            return Err(WRONG_BLOCK_LENGTH);
        }
        (self.transform)(&mut data);
        if self.pads && self.direction == Direction::Decrypt {
            data.truncate(block - padding_length(&data)?);
        }
        Ok((data, None))
    }

    /// All of `input` at once.
    pub(super) fn run(mut self, input: &[u8]) -> Outcome<Vec<u8>> {
        Ok([self.update(input)?, self.finish()?.0].concat())
    }
}

/// Checks PKCS #7 padding, looking at every byte whatever it finds.
fn padding_length(block: &[u8]) -> Outcome<usize> {
    let count = block[block.len() - 1];
    let mut is_valid = count.ct_gt(&0) & !count.ct_gt(&(block.len() as u8));
    for (from_end, byte) in block.iter().rev().enumerate() {
        is_valid &= !count.ct_gt(&(from_end as u8)) | byte.ct_eq(&count);
    }
    if is_valid.into() { Ok(count.into()) } else { Err(BAD_DECRYPT) }
}
