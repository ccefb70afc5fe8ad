//! Source text: parsing it, asking questions of it, and mapping what Boa ran back to what was written.

mod edits;
mod exports;
mod masks;
mod outline;
mod parse;
mod record;
pub(crate) mod registry;
mod repl;
mod stubs;

pub(crate) use edits::{Edits, OffsetMap};
pub use exports::{CommonJsExports, commonjs_exports};
pub use outline::{ImportRequest, ImportStatement, ImportedName, ModuleOutline, module_outline};
pub(crate) use outline::{SOURCE_PHASE, first_top_level_await};
pub(crate) use parse::{Goal, SyntaxProblem, parse};
pub use parse::{has_module_syntax, is_module_text};
pub use record::Origin;
pub(crate) use record::{ANONYMOUS, FunctionLabel, Place, Source, indentation, is_identifier_part};
pub use registry::source_name;
pub use repl::{is_incomplete, wrap_top_level_await};
pub(crate) use stubs::{Form, Stub, words_after};
