//! Compares a JavaScript runtime's output with Node's.
//!
//! A [`Case`] is a script. A [`Runtime`] runs it, giving a [`Run`]. The functions in [`check`] hold that run against
//! the [`Outputs`] that Node gives, recorded or live, and return a [`Verdict`]. [`run_suite`] does so for many cases
//! and gathers a [`Report`].

mod case;
pub mod check;
mod diff;
mod outputs;
mod report;
mod runtime;
mod suite;

pub use case::{Case, find_cases};
pub use outputs::Outputs;
pub use report::{CaseResult, Mismatch, Palette, Report, Verdict};
pub use runtime::{Ending, Run, Runtime, stop_on_signals};
pub use suite::{Progress, run_suite};

use std::io;
use std::path::Path;

/// Adds the file's name to an error, which the standard library leaves out.
fn about_file(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
