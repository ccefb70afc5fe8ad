//! The authenticating half of GCM and of ChaCha20-Poly1305, which their own crates cannot run a piece at a time.

use aes::cipher::KeyInit;
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use poly1305::Poly1305;

pub(super) const BLOCK: usize = 16;

enum Hash {
    Galois(GHash),
    Poly(Box<Poly1305>),
}

pub(super) struct Authenticator {
    hash: Hash,
    partial: Vec<u8>,
    associated: u64,
    /// `None` until the first ciphertext, after which no more associated data may come.
    ciphertext: Option<u64>,
    /// What GCM adds to the hash to make the tag.
    pub(super) mask: Vec<u8>,
}

impl Authenticator {
    fn new(hash: Hash) -> Self {
        Self { hash, partial: Vec::new(), associated: 0, ciphertext: None, mask: vec![0; BLOCK] }
    }

    pub(super) fn galois(key: &[u8]) -> Option<Self> {
        Some(Self::new(Hash::Galois(GHash::new_from_slice(key).ok()?)))
    }

    pub(super) fn poly(key: &[u8]) -> Option<Self> {
        Some(Self::new(Hash::Poly(Box::new(Poly1305::new_from_slice(key).ok()?))))
    }

    /// Zeroes fill up the last block.
    fn hash_padded(&mut self, data: &[u8]) {
        match &mut self.hash {
            Hash::Galois(hash) => hash.update_padded(data),
            Hash::Poly(hash) => hash.update_padded(data),
        }
    }

    fn absorb(&mut self, data: &[u8]) {
        let (head, rest) = data.split_at(data.len().min((BLOCK - self.partial.len()) % BLOCK));
        self.partial.extend_from_slice(head);
        if self.partial.len() == BLOCK {
            self.flush();
        }
        let (blocks, tail) = rest.split_at(rest.len() - rest.len() % BLOCK);
        self.hash_padded(blocks);
        self.partial.extend_from_slice(tail);
    }

    fn flush(&mut self) {
        let partial = std::mem::take(&mut self.partial);
        self.hash_padded(&partial);
    }

    /// Returns whether that was still possible.
    pub(super) fn add_associated(&mut self, data: &[u8]) -> bool {
        if self.ciphertext.is_none() {
            self.associated += data.len() as u64;
            self.absorb(data);
        }
        self.ciphertext.is_none()
    }

    pub(super) fn add_ciphertext(&mut self, data: &[u8]) {
        if self.ciphertext.is_none() {
            self.flush();
        }
        *self.ciphertext.get_or_insert(0) += data.len() as u64;
        self.absorb(data);
    }

    pub(super) fn tag(mut self) -> Vec<u8> {
        self.flush();
        let lengths = [self.associated, self.ciphertext.unwrap_or(0)].map(|bytes| match self.hash {
            Hash::Galois(_) => (bytes * 8).to_be_bytes(),
            Hash::Poly(_) => bytes.to_le_bytes(),
        });
        self.hash_padded(lengths.as_flattened());
        let sum = match self.hash {
            Hash::Galois(hash) => hash.finalize(),
            Hash::Poly(hash) => (*hash).finalize(),
        };
        sum.iter().zip(self.mask).map(|(byte, mask)| byte ^ mask).collect()
    }
}
