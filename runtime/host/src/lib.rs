//! Node's scheduling rules and module loading, on minode's loop and engine.
//!
//! A [`Runtime`] is one thread's Boa context and its [`Host`], which [`host()`] returns anywhere on that thread.
//! Native code calls back into JavaScript only through a [`Task`], and reaches the pool only through [`pool`].

mod async_context;
pub mod builtins;
mod drain;
mod engine_jobs;
pub mod errors;
pub mod exit;
mod exports;
mod hooks;
mod host;
mod lazy;
pub mod modules;
pub mod pool;
mod process;
mod rejections;
mod runtime;
mod task;
pub mod timers;
pub mod uncaught;
pub mod validate;

pub use drain::{drain, next_tick, next_tick_native, queue_microtask};
pub use engine_jobs::run_engine_job;
pub use errors::SystemError;
pub use exports::{Binding, Exports, RawFunction, native_function, new_object};
pub use hooks::NextGlobal;
pub use host::{Gate, Host, Options, Services, Side, host, try_host};
pub use lazy::{define_lazy, lazy_functions, lazy_values};
pub use minode_loop::trace::TaskKind;
pub use rejections::RejectionMode;
pub use runtime::{Runtime, Setup, run_loop};
pub use task::{SyncCall, Task, Thrown};
