//! What each callback descends from: the step that is its cause, and a name that holds from one run to another.
//!
//! Two runs that have shown the same steps can differ in the callbacks that they have folded: a stream may have needed
//! another tick, or a request another read. So a name is made only of the steps among a callback's causes.

use std::hash::{BuildHasher, Hash};

use minode_loop::trace::Position;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::controlled::digest;

/// Where a task, a promise's handler or a write comes from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Birth {
    /// The number of the callback that made it.
    callback: Option<u32>,
    /// Stands for the call and its place.
    site: u64,
    /// How many that callback had made there before.
    earlier: u32,
}

impl Birth {
    /// The same, counted as one with the others from its place.
    pub fn among_its_like(self) -> Self {
        Self { earlier: 0, ..self }
    }

    pub fn is_before(self, callback: u32) -> bool {
        self.callback.is_none_or(|own| own < callback)
    }
}

/// What a callback has from its causes, or hands on to what it makes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Descent {
    /// The index of the nearest step among them.
    pub step: Option<u32>,
    /// How many folded callbacks lie between.
    pub folded: u32,
    /// Whether one of those came from the loop.
    pub has_waited: bool,
    /// Whether the name is a step's own, to which its children add theirs.
    is_fresh: bool,
    pub name: u64,
}

impl Descent {
    /// The same, as if the step had done what the folded callbacks after it did.
    pub fn past_folded(self) -> Self {
        Self { folded: 0, ..self }
    }
}

#[derive(Default)]
pub(super) struct Ancestry {
    /// By the callback's number.
    finished: Vec<Descent>,
    is_in_callback: bool,
    /// How many the running callback has made at each site.
    made: FxHashMap<u64, u32>,
    /// How many steps have had each name.
    namesakes: FxHashMap<u64, u32>,
}

impl Ancestry {
    /// How many callbacks have finished, which is the number of the running one.
    pub fn count(&self) -> u32 {
        self.finished.len() as u32
    }

    pub fn begin(&mut self) {
        self.is_in_callback = true;
        // Clearing takes as long as the table has ever been large.
        if self.made.capacity() > 64 { self.made = FxHashMap::default() } else { self.made.clear() }
    }

    /// The birth of what the running callback makes now.
    pub fn birth(&mut self, call: impl Hash, at: Option<Position>) -> Birth {
        let site = FxBuildHasher.hash_one((call, at.map(|at| (at.line, at.column, at.own.map(|own| own.line)))));
        let made = self.made.entry(site).or_default();
        let earlier = std::mem::replace(made, *made + 1);
        Birth { callback: self.is_in_callback.then_some(self.count()), site, earlier }
    }

    /// What descends from a finished callback.
    pub fn of(&self, birth: Birth) -> Descent {
        let parent = birth.callback.and_then(|number| self.finished.get(number as usize)).copied().unwrap_or_default();
        let name = match (parent.is_fresh, birth.earlier) {
            (true, earlier) => digest((parent.name, birth.site, earlier)),
            (false, 0) => parent.name,
            (false, earlier) => digest((parent.name, earlier)),
        };
        Descent { name, is_fresh: false, ..parent }
    }

    /// A name that no other step of this run has.
    pub fn new_id(&mut self, traits: impl Hash) -> u64 {
        let name = digest(traits);
        let namesakes = self.namesakes.entry(name).or_default();
        *namesakes += 1;
        if *namesakes == 1 { name } else { digest((name, *namesakes)) }
    }

    /// Ends a callback that is shown as `step`, or that needs no row. `id` is set unless it is folded by default.
    pub fn finish_shown(&mut self, step: Option<usize>, id: Option<u64>, descent: Descent) {
        let (step, name) = (step.map(|index| index as u32), id.unwrap_or(descent.name));
        self.finish(Descent { step, folded: 0, has_waited: false, is_fresh: id.is_some(), name });
    }

    pub fn finish_folded(&mut self, descent: Descent, is_from_loop: bool) {
        let folded = descent.folded.saturating_add(1);
        self.finish(Descent { folded, has_waited: descent.has_waited || is_from_loop, ..descent });
    }

    fn finish(&mut self, descent: Descent) {
        self.is_in_callback = false;
        self.finished.push(descent);
    }
}
