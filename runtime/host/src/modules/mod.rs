//! Loading the user's modules: CommonJS and ES modules, with Node's resolution.
//!
//! All of it is native, so that running a program compiles nothing but the program.

mod commonjs;
mod entry;
mod esm;
mod failure;
mod once;
mod paths;
mod resolve;
mod source;

use std::cell::RefCell;
use std::rc::Rc;

pub use commonjs::{builtin, main_module, module_class};
pub use entry::{Entry, absolute_path, install_script_globals, run_entry};
pub(crate) use esm::Loader;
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
}

/// The two kinds of JavaScript module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `require` and `module.exports`.
    CommonJs,
    /// `import` and `export`.
    Module,
}

impl Format {
    /// Reads the `type` of a `package.json`, or `--input-type`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "commonjs" => Some(Self::CommonJs),
            "module" => Some(Self::Module),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Configured(RefCell<Rc<Settings>>);

/// Sets how this thread loads modules.
pub fn configure(settings: Settings) {
    host().state::<Configured>().0.replace(Rc::new(settings));
}

fn settings() -> Rc<Settings> {
    host().state::<Configured>().0.borrow().clone()
}
