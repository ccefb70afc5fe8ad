//! Loading the user's modules: CommonJS and ES modules, with Node's resolution.
//!
//! All of it is native, so that running a program compiles nothing but the program.

mod commonjs;
mod entry;
mod esm;
mod failure;
mod format;
pub mod hooks;
pub mod notices;
mod once;
mod paths;
mod resolve;
mod source;
pub mod source_maps;
pub mod typescript;

use std::cell::RefCell;
use std::rc::Rc;

pub use commonjs::{builtin, main_module, module_class};
pub use entry::{Entry, absolute_path, after_preloads, install_script_globals, run_entry};
pub(crate) use esm::{Loader, after_job, is_evaluating};
pub use esm::{Standalone, delegates, import};
pub use format::Format;
pub use once::function_once;

use crate::host;

/// What the command line says about loading.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Conditions that `exports` and `imports` match besides the usual ones.
    pub conditions: Vec<String>,
    /// Modules to `require` before the entry.
    pub requires: Vec<String>,
    /// Modules to `import` before the entry.
    pub imports: Vec<String>,
    /// A module keeps the path by which it was found, with links unresolved.
    pub preserve_symlinks: bool,
    /// The same, for the entry file.
    pub preserve_symlinks_main: bool,
    /// What becomes of TypeScript.
    pub types: typescript::Types,
    /// Modules of hooks to register before the entry.
    pub loaders: Vec<String>,
    /// Code of no declared kind is CommonJS, whatever its syntax.
    pub never_detects_modules: bool,
    /// `require` refuses ES modules.
    pub never_requires_modules: bool,
    /// Which requirers of an ES module are warned: `all`, or `no-node-modules`.
    pub traces_required_modules: Option<String>,
    /// The error for requiring a module that awaits shows where.
    pub prints_required_awaits: bool,
    /// The condition `node-addons` does not hold.
    pub refuses_addons: bool,
    /// `import.meta.resolve` takes a second argument.
    pub resolves_from_any_parent: bool,
    /// `--input-type` was given, which an ES module as the entry refuses.
    pub has_input_type: bool,
    /// No warnings are printed.
    pub is_quiet: bool,
}

#[derive(Default)]
struct Configured(RefCell<Rc<Settings>>);

/// Sets how this thread loads modules.
pub fn configure(settings: Settings) {
    host().state::<Configured>().0.replace(Rc::new(settings));
}

/// How this thread loads modules.
pub fn settings() -> Rc<Settings> {
    host().state::<Configured>().0.borrow().clone()
}
