//! Moments in the default order at which the process can be forked, so that later runs need not load the script again.

use serde::{Deserialize, Serialize};

use super::{Plan, Record, World};

/// After so many moments since the last module, a survey stops looking.
const MOST_AFTER_LOAD: u32 = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    /// Counts the moments from 1. With 0, the script has not begun.
    pub(crate) moment: u32,
    /// How many choices lie before it.
    pub(crate) choices: u32,
    /// Whether `Math.random` was called before it.
    pub(crate) has_drawn: bool,
}

/// What a process does at the moments that it passes.
#[derive(Default)]
pub(crate) enum Duty {
    #[default]
    None,
    /// Reports the last one before the next choice, after each module. The function tells whether a fork is safe.
    Survey(Box<dyn Fn() -> bool>),
    /// At this one, calls the function, which returns in each fork with its plan.
    Serve(Checkpoint, Box<dyn FnOnce() -> Plan>),
}

#[derive(Default)]
pub(super) struct Moments {
    pub(super) duty: Duty,
    passed: u32,
    last_load: Checkpoint,
}

impl World {
    /// Counts a moment. If it is the one to fork at, gives the function that does so.
    pub(super) fn pass_moment(&mut self, ends_load: bool) -> Option<Box<dyn FnOnce() -> Plan>> {
        let moments = &mut self.moments;
        moments.passed = moments.passed.saturating_add(1);
        let here = Checkpoint { moment: moments.passed, choices: self.choices.made, has_drawn: self.has_drawn };
        if ends_load {
            moments.last_load = here;
        }
        let is_wanted =
            here.choices == moments.last_load.choices && here.moment - moments.last_load.moment < MOST_AFTER_LOAD;
        match std::mem::take(&mut moments.duty) {
            Duty::Serve(checkpoint, serve) if checkpoint == here => return Some(serve),
            duty => moments.duty = duty,
        }
        if matches!(&moments.duty, Duty::Survey(can_fork) if is_wanted && !self.outside && can_fork()) {
            self.choices.record(|| Record::Checkpoint(here));
        }
        None
    }
}
