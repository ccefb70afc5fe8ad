//! Random bytes: the kernel's, or in a sealed run the same ones every time. Those are no secret.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use getrandom::Error;
use getrandom::rand_core::{TryCryptoRng, TryRng};

use crate::is_sealed;

/// Far from the small seeds that `Math.random` is given.
static NEXT_SEED: AtomicU64 = AtomicU64::new(u64::from_be_bytes(*b"minode\0\0"));

thread_local! {
    static STREAM: RefCell<Rng> = RefCell::new(Rng::with_seed(NEXT_SEED.fetch_add(1, Ordering::Relaxed)));
}

/// Gives the calling thread the first stream.
pub(crate) fn begin() {
    STREAM.with(|_| ());
}

/// Fills `bytes`.
pub fn fill(bytes: &mut [u8]) -> Result<(), Error> {
    if !is_sealed() {
        return getrandom::fill(bytes);
    }
    STREAM.with_borrow_mut(|stream| stream.fill(bytes));
    Ok(())
}

/// Gives `work` a stream of its own, so that its bytes depend on when it was asked for and not on when it runs.
pub fn with_own_stream<T>(work: impl FnOnce() -> T + Send) -> impl FnOnce() -> T + Send {
    let own = is_sealed().then(|| STREAM.with_borrow_mut(Rng::fork));
    move || {
        let Some(own) = own else { return work() };
        let usual = STREAM.replace(own);
        let result = work();
        STREAM.set(usual);
        result
    }
}

/// [`fill`] as a generator, for the crates that make keys and primes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entropy;

impl Entropy {
    fn array<const N: usize>() -> Result<[u8; N], Error> {
        let mut bytes = [0; N];
        fill(&mut bytes).map(|()| bytes)
    }
}

impl TryRng for Entropy {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        Self::array().map(u32::from_le_bytes)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        Self::array().map(u64::from_le_bytes)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        fill(bytes)
    }
}

impl TryCryptoRng for Entropy {}
