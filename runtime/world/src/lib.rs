//! Everything besides time that a program can read or change: files, ports, process ids and randomness.
//!
//! Each function here has two sides. The live side is the system call. After [`seal`], the same function gives every
//! run the same world and leaves the user's as it was. This crate knows neither JavaScript nor the loop.

pub mod calendar;
mod descriptors;
pub mod files;
pub mod janitor;
mod layer;
pub mod process;
pub mod random;
mod seal;
pub mod sockets;

pub use descriptors::{captured_stdin, set_aside};
pub use seal::{Seal, finish, forkable_descriptors, is_sealed, rules, seal};

/// A panic on another thread ends the process, so what it left half done is never seen for long.
fn lock<T>(shared: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
