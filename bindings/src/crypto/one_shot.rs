//! A cipher over a whole message, laid out as Web Crypto has it.

use minode_host::errors::{Failure, Outcome};
use subtle::ConstantTimeEq;

use super::cipher::{Cipher, Direction, Spec, WRAP_IV};

const BLOCK: usize = 16;
const FAILED: Failure = Failure::fixed("Cipher job failed", &[]);

pub(super) struct OneShot<'a> {
    pub(super) key: &'a [u8],
    pub(super) direction: Direction,
}

impl OneShot<'_> {
    /// `mode` is one of AES, or the name of another cipher.
    fn start(&self, mode: &str, iv: &[u8]) -> Outcome<Cipher> {
        let spec = Spec::named(mode).or_else(|_| Spec::named(&format!("aes-{}-{mode}", 8 * self.key.len())))?;
        Cipher::new(spec, self.key, iv, self.direction)
    }

    pub(super) fn cbc(&self, iv: &[u8], data: &[u8]) -> Outcome<Vec<u8>> {
        self.start("cbc", iv)?.run(data)
    }

    /// Only the lowest `bits` of the counter block count. They may wrap around, but no value may be used twice.
    pub(super) fn ctr(&self, counter: &[u8], bits: u32, data: &[u8]) -> Outcome<Vec<u8>> {
        let block = u128::from_be_bytes(counter.try_into().map_err(|_| FAILED)?);
        let highest = u128::MAX >> (u128::BITS - bits.clamp(1, u128::BITS));
        if data.len().div_ceil(BLOCK).saturating_sub(1) as u128 > highest {
            return Err(FAILED);
        }
        let until_wrap = (highest - (block & highest)).saturating_add(1).saturating_mul(BLOCK as u128);
        let (before, after) = data.split_at(until_wrap.min(data.len() as u128) as usize);
        let mut output = self.start("ctr", counter)?.run(before)?;
        output.extend(self.start("ctr", &(block & !highest).to_be_bytes())?.run(after)?);
        Ok(output)
    }

    /// The tag follows the ciphertext.
    pub(super) fn aead(
        &self,
        mode: &str,
        iv: &[u8],
        associated: &[u8],
        tag_length: usize,
        data: &[u8],
    ) -> Outcome<Vec<u8>> {
        let given = if self.direction == Direction::Decrypt { tag_length } else { 0 };
        let (input, given_tag) = data.split_at(data.len().checked_sub(given).ok_or(FAILED)?);
        let mut cipher = self.start(mode, iv)?;
        cipher.add_associated(associated);
        let mut output = cipher.update(input)?;
        let tag = cipher.finish()?.1.unwrap_or_default();
        let tag = tag.get(..tag_length).ok_or(FAILED)?;
        match self.direction {
            Direction::Encrypt => output.extend(tag),
            Direction::Decrypt if tag.ct_eq(given_tag).into() => {}
            Direction::Decrypt => return Err(FAILED),
        }
        Ok(output)
    }

    /// RFC 3394, which wraps keys of at least 16 bytes.
    pub(super) fn wrap(&self, data: &[u8]) -> Outcome<Vec<u8>> {
        let overhead = if self.direction == Direction::Decrypt { WRAP_IV.len() } else { 0 };
        if data.len() < BLOCK + overhead {
            return Err(FAILED);
        }
        let spec = Spec::named(&format!("aes{}-wrap", 8 * self.key.len()))?;
        Cipher::new(spec, self.key, &WRAP_IV, self.direction)?.run(data).map_err(|_| FAILED)
    }
}
