//! Node's scheduling rules and module loading, on minode's loop and engine.
//!
//! A [`Runtime`] is one thread's Boa context and its [`Host`], which [`host()`] returns anywhere on that thread.
//! Native code calls back into JavaScript only through a [`Task`], and reaches the pool only through [`pool`].

mod async_context;
mod boundary;
pub mod builtins;
mod drain;
mod engine_jobs;
pub mod examination;
pub mod exit;
mod hooks;
mod host;
pub mod modules;
pub mod narration;
pub mod pool;
mod positions;
mod process;
mod promise_hooks;
pub mod realms;
mod rejections;
mod repeatable;
mod resources;
mod runtime;
mod task;
pub mod timers;
pub mod uncaught;

pub use boundary::errors::SystemError;
pub use boundary::*;
pub use drain::{drain, next_tick, next_tick_native, queue_microtask, queue_microtask_native};
pub use engine_jobs::run_engine_job;
pub use host::{Gate, Host, Options, Services, Side, host, try_host};
pub use minode_loop::trace::TaskKind;
pub use rejections::RejectionMode;
pub use runtime::{Runtime, Setup, run_loop};
pub use task::{SyncCall, Task, Thrown};
