//! Memory that a parent shares with its child: a queue of bytes from the child, and a count of its output.

use std::cell::UnsafeCell;
use std::io;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous, munmap};

const CAPACITY: usize = 1 << 21;
/// The most that one [`Ring::receive`] takes, so that the parent gets back to the output pipe and the clock soon.
pub(super) const BATCH: usize = 1 << 17;
const WAIT_FOR_ROOM: Duration = Duration::from_micros(200);

/// Keeps a counter off the cache line of the one that the other process writes.
#[repr(align(128))]
struct Apart<T>(T);

/// All zeroes is its starting state.
#[repr(C)]
struct Shared {
    sent: Apart<AtomicUsize>,
    received: Apart<AtomicUsize>,
    /// Twice the number of bytes that the parent has taken from the output pipe, plus one while it is taking more.
    output_taken: Apart<AtomicU64>,
    bytes: UnsafeCell<[u8; CAPACITY]>,
}

/// The shared memory. One thread at a time may send, and one may receive.
pub(super) struct Ring(NonNull<Shared>);

// SAFETY: the counters are atomic, and they give each stretch of `bytes` to one side at a time.
unsafe impl Send for Ring {}
// SAFETY: as above.
unsafe impl Sync for Ring {}

impl Ring {
    pub(super) fn new() -> io::Result<Self> {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the system chooses the address, so no existing memory is touched.
        let memory = unsafe { mmap_anonymous(ptr::null_mut(), size_of::<Shared>(), access, MapFlags::SHARED) }?;
        NonNull::new(memory.cast()).map(Self).ok_or_else(|| io::ErrorKind::OutOfMemory.into())
    }

    fn shared(&self) -> &Shared {
        // SAFETY: the mapping is page-aligned, starts zeroed, and lives as long as `self`.
        unsafe { self.0.as_ref() }
    }

    /// Where the byte with this running number is kept, and how many more lie before the end of the buffer.
    fn slot(&self, number: usize) -> (*mut u8, usize) {
        let offset = number % CAPACITY;
        (self.shared().bytes.get().cast::<u8>().wrapping_add(offset), CAPACITY - offset)
    }

    /// Queues bytes, waiting while the queue is full.
    pub(super) fn send(&self, mut bytes: &[u8]) {
        let Shared { sent, received, .. } = self.shared();
        while !bytes.is_empty() {
            let end = sent.0.load(Ordering::Relaxed);
            let room = CAPACITY - end.wrapping_sub(received.0.load(Ordering::Acquire));
            if room == 0 {
                thread::sleep(WAIT_FOR_ROOM);
            }
            let (slot, contiguous) = self.slot(end);
            let (part, rest) = bytes.split_at(bytes.len().min(room).min(contiguous));
            // SAFETY: the part fits in the buffer, in room that the receiver has finished with.
            unsafe { ptr::copy_nonoverlapping(part.as_ptr(), slot, part.len()) };
            sent.0.store(end.wrapping_add(part.len()), Ordering::Release);
            bytes = rest;
        }
    }

    /// Moves queued bytes to the end of `into`. Returns whether there were any.
    pub(super) fn receive(&self, into: &mut Vec<u8>) -> bool {
        let Shared { sent, received, .. } = self.shared();
        let start = received.0.load(Ordering::Relaxed);
        let (slot, contiguous) = self.slot(start);
        let count = sent.0.load(Ordering::Acquire).wrapping_sub(start).min(contiguous).min(BATCH);
        // SAFETY: the bytes lie in the buffer, and the sender leaves them alone until `received` has passed them.
        into.extend_from_slice(unsafe { std::slice::from_raw_parts(slot, count) });
        received.0.store(start.wrapping_add(count), Ordering::Release);
        count > 0
    }

    /// Runs `read`, which takes bytes from the output pipe, and adds them to the count.
    pub(super) fn count_output(&self, read: impl FnOnce() -> io::Result<usize>) -> io::Result<()> {
        let taken = &self.shared().output_taken.0;
        let before = taken.fetch_add(1, Ordering::SeqCst);
        let count = read();
        taken.store(before + 2 * count.as_ref().map_or(0, |count| *count as u64), Ordering::SeqCst);
        count.map(drop)
    }

    /// How many bytes have ever been written to the output pipe, given a way to ask how many it holds now.
    pub(super) fn output_total(&self, still_in_pipe: impl Fn() -> u64) -> u64 {
        let taken = &self.shared().output_taken.0;
        loop {
            let before = taken.load(Ordering::SeqCst);
            let waiting = still_in_pipe();
            if before.is_multiple_of(2) && taken.load(Ordering::SeqCst) == before {
                return before / 2 + waiting;
            }
            thread::yield_now();
        }
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        // SAFETY: this is the mapping made in `new`, and nothing borrows from it any more.
        let _ = unsafe { munmap(self.0.as_ptr().cast(), size_of::<Shared>()) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_than_fits_arrives_whole_and_in_order() {
        let ring = Ring::new().unwrap();
        let sent: Vec<u8> = (0..=250).collect::<Vec<u8>>().repeat(3 * CAPACITY / 251);
        let mut received = Vec::new();
        thread::scope(|scope| {
            scope.spawn(|| sent.chunks(100_003).for_each(|chunk| ring.send(chunk)));
            while received.len() < sent.len() {
                ring.receive(&mut received);
            }
        });
        assert!(received == sent);
    }
}
