//! Explains, diagnoses and explores the order in which a script's callbacks run.
//!
//! Everything here is a reader of the loop's [trace](minode_loop::trace). [`watch`] runs a script in a child process
//! and hands its events to a [`Reader`](watch::Reader): an [`Explainer`](explain::Explainer) or a
//! [`Doctor`](doctor::Doctor).

pub mod board;
pub mod confirm;
pub mod controlled;
pub mod doctor;
pub mod explain;
pub mod explore;
mod places;
pub mod profile;
pub mod text;
mod tracker;
pub mod watch;

pub use places::{Line, Places};
