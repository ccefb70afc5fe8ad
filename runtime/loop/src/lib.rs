//! A libuv-style event loop and thread pool with a replaceable schedule. It knows no JavaScript.
//!
//! A [`Loop`] runs libuv 1.52's phases. Every callback receives `&mut C`, the state that the caller of
//! [`Loop::run`] lends it. Three things hold a loop open: a referenced active handle, an unfinished request
//! (pool jobs included), and work that waits for the pending or the close phase.
//!
//! Every outcome that timing decides goes through the loop's [`Schedule`], and what happens is reported to its
//! [`trace`].

pub mod environment;
mod event_loop;
pub mod examination;
mod handle;
mod idle;
mod job;
mod machine;
mod phases;
mod pool;
mod queue;
mod schedule;
mod signal;
mod sys;
mod timer;
pub mod trace;

pub use event_loop::{Loop, RequestId};
pub use handle::{HandleId, Interest, Tag, Waker};
pub use idle::IdleMeter;
pub use job::{Finished, Footprint, Job, JobClass, JobId, JobInfo, PoolJob, Resource};
pub use machine::{Machine, News, Ready};
pub use pool::configured_size as pool_size;
pub use queue::PoolQueue;
pub use schedule::{LiveSchedule, Note, Reading, Schedule, TestNote, TestResult, ThreadSchedule, Wait};
pub use signal::{survive_file_size_limit, take_default_action};
pub use sys::allow_huge_pages;
