//! The one boundary between Rust and JavaScript. Every binding is built from these parts.
//!
//! | Part | Where |
//! |---|---|
//! | Native functions, with typed arguments | [`Exports`], [`This`] and the other argument types, [`validate`] |
//! | Native state | [`Handle`] for an object that only js-lib sees, [`Hidden`] behind one that programs see |
//! | Failing | [`errors`]: a function throws, and a callback is given the error |
//! | Calls into js-lib | [`library`] |

mod arguments;
mod class;
pub mod errors;
mod exports;
mod handle;
mod hidden;
pub(crate) mod lazy;
pub mod library;
pub mod validate;
mod values;
mod warnings;

pub use arguments::{Callback, Receiver, Text, This, Truthy};
pub use class::{Class, instance_for, prototype_for};
pub use exports::{Binding, Closure, Exports, Method, RawFunction, closure, native_function, new_object, raw_function};
pub use handle::Handle;
pub use hidden::{Hidden, HiddenState};
pub use lazy::define_lazy;
pub use values::{call_method, caught, inspect_symbol, invoke, lossy, lossy_ref, method_of, string_array, text_of};
pub use warnings::{deprecate_once, emit_warning};
