//! Ciphers in their modes, fed a piece at a time.

use aes::cipher::array::Array;
use aes::cipher::consts::U16;
use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit, StreamCipher,
};
use aes::{Aes128, Aes192, Aes256};
use aes_kw::AesKw;
use subtle::{ConstantTimeEq, ConstantTimeGreater};

use super::authenticator::{self, Authenticator};
use super::failure::{BAD_DECRYPT, WRONG_BLOCK_LENGTH};
use minode_host::errors;
use minode_host::errors::{Failure, Outcome};

const CHACHA_BLOCK: usize = 64;
const GCM_USUAL_IV: usize = 12;
const GCM_LONGEST_IV: usize = 128;
/// The initial value of RFC 3394.
pub(super) const WRAP_IV: [u8; 8] = [0xa6; 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Ecb,
    Cbc,
    Ctr,
    Cfb,
    Ofb,
    Gcm,
    Wrap,
    /// ChaCha20 by itself, whose IV is a block counter and then the nonce.
    Stream,
    Poly1305,
}

impl Mode {
    /// As `getCipherInfo` gives it.
    pub(super) fn name(self) -> String {
        format!("{:?}", if self == Self::Poly1305 { Self::Stream } else { self }).to_lowercase()
    }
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
        Mode::Ctr | Mode::Cfb | Mode::Ofb | Mode::Stream => (16, 1),
        Mode::Gcm | Mode::Poly1305 => (GCM_USUAL_IV, 1),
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
pub(super) static SPECS: [Spec; 25] = [
    aes(&["aes-128-ecb"], 418, Mode::Ecb, 128),
    aes(&["aes-192-ecb"], 422, Mode::Ecb, 192),
    aes(&["aes-256-ecb"], 426, Mode::Ecb, 256),
    aes(&["aes-128-cbc", "aes128"], 419, Mode::Cbc, 128),
    aes(&["aes-192-cbc", "aes192"], 423, Mode::Cbc, 192),
    aes(&["aes-256-cbc", "aes256"], 427, Mode::Cbc, 256),
    aes(&["aes-128-ctr"], 904, Mode::Ctr, 128),
    aes(&["aes-192-ctr"], 905, Mode::Ctr, 192),
    aes(&["aes-256-ctr"], 906, Mode::Ctr, 256),
    aes(&["aes-128-cfb"], 421, Mode::Cfb, 128),
    aes(&["aes-192-cfb"], 425, Mode::Cfb, 192),
    aes(&["aes-256-cfb"], 429, Mode::Cfb, 256),
    aes(&["aes-128-ofb"], 420, Mode::Ofb, 128),
    aes(&["aes-192-ofb"], 424, Mode::Ofb, 192),
    aes(&["aes-256-ofb"], 428, Mode::Ofb, 256),
    aes(&["id-aes128-gcm", "aes-128-gcm"], 895, Mode::Gcm, 128),
    aes(&["id-aes192-gcm", "aes-192-gcm"], 898, Mode::Gcm, 192),
    aes(&["id-aes256-gcm", "aes-256-gcm"], 901, Mode::Gcm, 256),
    aes(&["id-aes128-wrap", "aes128-wrap"], 788, Mode::Wrap, 128),
    aes(&["id-aes192-wrap", "aes192-wrap"], 789, Mode::Wrap, 192),
    aes(&["id-aes256-wrap", "aes256-wrap"], 790, Mode::Wrap, 256),
    Spec { names: &["chacha20"], nid: 1019, mode: Mode::Stream, key_length: 32, iv_length: 16, block: 1, start: start_chacha },
    Spec { names: &["chacha20-poly1305"], nid: 1018, mode: Mode::Poly1305, key_length: 32, iv_length: 12, block: 1, start: start_chacha },
    Spec { names: &["des-ede3", "des-ede3-ecb"], nid: 33, mode: Mode::Ecb, key_length: 24, iv_length: 0, block: 8, start: start_blocks::<des::TdesEde3> },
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
        Mode::Ofb => stream(ofb::Ofb::<C>::new_from_slices(key, iv).ok()?),
        Mode::Cfb if direction == Direction::Encrypt => {
            let mut cipher = cfb_mode::BufEncryptor::<C>::new_from_slices(key, iv).ok()?;
            infallible(move |data| cipher.encrypt(data))
        }
        Mode::Cfb => {
            let mut cipher = cfb_mode::BufDecryptor::<C>::new_from_slices(key, iv).ok()?;
            infallible(move |data| cipher.decrypt(data))
        }
        Mode::Stream | Mode::Poly1305 => None,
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

/// What comes before the last twelve bytes of `iv` is the number of the first block.
fn start_chacha(_: Mode, key: &[u8], iv: &[u8], _: Direction) -> Option<Transform> {
    use chacha20::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
    let (first, nonce) = iv.split_last_chunk::<12>()?;
    let mut cipher = chacha20::ChaCha20::new_from_slices(key, nonce).ok()?;
    cipher.try_seek(u64::from(first.try_into().map_or(0, u32::from_le_bytes)) * CHACHA_BLOCK as u64).ok()?;
    Some(Box::new(move |data| cipher.try_apply_keystream(data).is_ok()))
}

/// Gives the counter mode, positioned after the block that masks the tag.
fn start_gcm(spec: &Spec, key: &[u8], iv: &[u8]) -> Option<(Option<Authenticator>, Transform)> {
    let mut subkey = vec![0; authenticator::BLOCK];
    (spec.start)(Mode::Ecb, key, &[], Direction::Encrypt)?(&mut subkey);
    let counter = if iv.len() == GCM_USUAL_IV {
        [iv, &[0, 0, 0, 1]].concat()
    } else {
        let mut condensed = Authenticator::galois(&subkey)?;
        condensed.add_ciphertext(iv);
        condensed.tag()
    };
    let mut authenticator = Authenticator::galois(&subkey)?;
    let mut transform = (spec.start)(Mode::Gcm, key, &counter, Direction::Encrypt)?;
    transform(&mut authenticator.mask);
    Some((Some(authenticator), transform))
}

/// Gives the stream, positioned after the block that keys the authenticator.
fn start_poly1305(key: &[u8], iv: &[u8]) -> Option<(Option<Authenticator>, Transform)> {
    let mut transform = start_chacha(Mode::Poly1305, key, iv, Direction::Encrypt)?;
    let mut first = vec![0; CHACHA_BLOCK];
    transform(&mut first);
    Some((Some(Authenticator::poly(&first[..poly1305::KEY_SIZE])?), transform))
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
            Mode::Gcm => start_gcm(spec, key, iv),
            Mode::Poly1305 => start_poly1305(key, iv),
            mode => (spec.start)(mode, key, iv, direction).map(|transform| (None, transform)),
        };
        let (authenticator, transform) = started.ok_or_else(|| errors::ERR_CRYPTO_INVALID_KEYLEN.failure())?;
        Ok(Self { spec, direction, transform, held: Vec::new(), pads: true, authenticator })
    }

    /// Whether it is still possible to add associated data.
    pub(super) fn add_associated(&mut self, data: &[u8]) -> bool {
        self.authenticator.as_mut().is_some_and(|authenticator| authenticator.add_associated(data))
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

    /// The last output, and the full tag if the mode has one.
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
