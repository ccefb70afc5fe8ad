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
    /// Reports each mark, and after each module the last one before the next choice. The function tells whether a
    /// fork is safe, given whether sockets may be open.
    Survey(Box<dyn Fn(bool) -> bool>),
    /// At this one, calls the function.
    Serve(Checkpoint, Serve),
}

/// Returns in each fork with its orders, and in the process itself if that is to go on to a later checkpoint.
pub(crate) type Serve = Box<dyn FnOnce() -> (Plan, Duty)>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    Plain,
    EndOfLoad,
    /// A test has started or ended. Every run takes a new poller there, so a fork may have sockets.
    Mark,
}

#[derive(Default)]
pub(super) struct Moments {
    pub(super) duty: Duty,
    passed: u32,
    /// `None` after a mark.
    last_load: Option<Checkpoint>,
}

impl World {
    /// Counts a moment. If it is the one to fork at, gives the function that does so.
    pub(super) fn pass_moment(&mut self, moment: Moment) -> Option<Serve> {
        let moments = &mut self.moments;
        moments.passed = moments.passed.saturating_add(1);
        let here = Checkpoint { moment: moments.passed, choices: self.choices.made, has_drawn: self.has_drawn };
        if moment != Moment::Plain || here.moment == 1 {
            moments.last_load = Some(here).filter(|_| moment != Moment::Mark);
        }
        let follows = |load: Checkpoint| here.choices == load.choices && here.moment - load.moment < MOST_AFTER_LOAD;
        let is_wanted = moment == Moment::Mark || moments.last_load.is_some_and(follows);
        match std::mem::take(&mut moments.duty) {
            Duty::Serve(checkpoint, serve) if checkpoint == here => return Some(serve),
            Duty::Serve(checkpoint, _) if checkpoint.moment <= here.moment => self.give_up(Record::Diverged),
            duty => moments.duty = duty,
        }
        if let Duty::Survey(can_fork) = &self.moments.duty
            && is_wanted
            && !self.outside
            && self.threads.is_empty()
            && can_fork(moment == Moment::Mark)
        {
            self.choices.record(|| Record::Checkpoint(here));
        }
        None
    }
}
