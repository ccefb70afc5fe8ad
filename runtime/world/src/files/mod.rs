//! Files. In a sealed run, each function acts on the private layer.

mod copy;
mod listing;
mod notices;
mod open;
mod paths;
mod status;

pub use copy::{CopyOptions, copy};
pub use listing::{Entry, Listing, list};
pub use notices::{Notice, Notices, Watch};
pub use open::Descriptor;
pub(crate) use open::borrow;
pub use paths::*;
pub use status::Status;
