//! What a thread's program was started with.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::OnceLock;
use std::time::Duration;

use minode_host::modules::source_maps::{self, Support};
use minode_host::modules::typescript::Types;
use minode_host::modules::{self, Settings};
use minode_host::{RejectionMode, host};
use minode_loop::Reading;

use super::Flags;

/// A program's arguments and flags.
#[derive(Clone, Debug, Default)]
pub struct Startup {
    /// `process.argv` after the executable.
    pub args: Vec<String>,
    /// `process.execArgv`.
    pub exec_argv: Vec<String>,
    /// Those flags, after the ones in `NODE_OPTIONS`.
    pub flags: Flags,
}

#[derive(Default)]
struct Current(RefCell<Rc<Startup>>);

/// When the process began, on the monotonic clock and on the wall clock.
static ORIGIN: OnceLock<(Duration, Duration)> = OnceLock::new();

impl Startup {
    /// What `--unhandled-rejections` asks for.
    pub fn rejection_mode(&self) -> Result<RejectionMode, String> {
        let Some(mode) = self.flags.value("--unhandled-rejections") else { return Ok(RejectionMode::default()) };
        RejectionMode::parse(mode).ok_or_else(|| "invalid value for --unhandled-rejections".to_owned())
    }

    /// What becomes of TypeScript.
    pub(super) fn types(&self) -> Types {
        if self.flags.is_on("--experimental-transform-types") {
            Types::Transformed
        } else if self.flags.is_off("--strip-types") || self.flags.is_off("--experimental-strip-types") {
            Types::Refused
        } else {
            Types::Stripped
        }
    }

    /// Makes these the settings of this thread's runtime, before anything has used `process`.
    pub fn apply(self) {
        origin();
        modules::configure(Settings {
            conditions: self.flags.values("--conditions"),
            requires: self.flags.values("--require"),
            imports: self.flags.values("--import"),
            preserve_symlinks: self.flags.is_on("--preserve-symlinks"),
            preserve_symlinks_main: self.flags.is_on("--preserve-symlinks-main"),
            types: self.types(),
            loaders: [self.flags.values("--experimental-loader"), self.flags.values("--loader")].concat(),
            never_detects_modules: self.flags.is_off("--experimental-detect-module"),
            never_requires_modules: self.flags.is_off("--require-module")
                || self.flags.is_off("--experimental-require-module"),
            traces_required_modules: self.flags.value("--trace-require-module").map(str::to_owned),
            prints_required_awaits: self.flags.is_on("--experimental-print-required-tla"),
            refuses_addons: self.flags.is_off("--addons"),
            resolves_from_any_parent: self.flags.is_on("--experimental-import-meta-resolve"),
            has_input_type: self.flags.value("--input-type").is_some() && !host().options().is_worker,
            is_quiet: self.flags.is_off("--warnings"),
        });
        let maps_sources = self.types() == Types::Transformed && !self.flags.is_off("--enable-source-maps");
        if maps_sources || self.flags.is_on("--enable-source-maps") {
            source_maps::set_support(Support { is_enabled: true, covers_packages: true });
        }
        host().state::<Current>().0.replace(Rc::new(self));
    }
}

/// What this thread was started with.
pub fn startup() -> Rc<Startup> {
    host().state::<Current>().0.borrow().clone()
}

/// This thread's flags.
pub fn flags() -> Flags {
    startup().flags.clone()
}

/// When the process began, on the monotonic clock and on the wall clock.
pub(crate) fn origin() -> (Duration, Duration) {
    *ORIGIN.get_or_init(|| {
        let host = host();
        let schedule = host.event_loop().schedule();
        (schedule.now(Reading::Passive), schedule.wall_clock())
    })
}
