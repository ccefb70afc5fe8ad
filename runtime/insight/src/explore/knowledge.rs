//! What all the runs so far have shown of each step, and so which steps need not be permuted.
//!
//! It only ever grows more careful about a step that it has seen.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::controlled::{Fact, Step};

#[derive(Default)]
pub(super) struct Knowledge {
    facts: FxHashSet<Fact>,
    /// The owners of contended steps.
    contended: FxHashSet<u64>,
    /// The owners of quiet events.
    sockets: FxHashSet<u64>,
    crowded: Vec<u64>,
    /// The order of crowded calls' trips has to be tried, since it decides which of them gets a thread.
    crowds_matter: bool,
    /// No event of a socket counts as quiet.
    sockets_matter: bool,
    /// No step counts as quiet.
    everything_matters: bool,
    /// The unobserved steps, until something is learnt.
    unobserved: Option<Rc<FxHashSet<Step>>>,
}

/// What has to be looked at again.
#[derive(Default)]
pub(super) struct News {
    /// These may have steps that are not as they seemed.
    pub(super) owners: FxHashSet<u64>,
    /// Runs that seemed to be in one state may not have been.
    pub(super) splits_states: bool,
}

impl Knowledge {
    /// With `reduces` off, every option is tried.
    pub(super) fn new(reduces: bool) -> Self {
        Self { everything_matters: !reduces, sockets_matter: !reduces, ..Self::default() }
    }

    pub(super) fn learn(&mut self, facts: &[Fact]) -> News {
        let mut news = News::default();
        let aftermaths_commuted = self.aftermaths_commute();
        let fresh: Vec<_> = facts.iter().copied().filter(|fact| !self.facts.contains(fact)).collect();
        for &fact in &fresh {
            if let Fact::Loud(step) | Fact::Contended(step) = fact {
                news.owners.insert(step.owner);
                let is_sweeping = step == step.and_its_like() && self.sockets.contains(&step.owner);
                news.splits_states |= self.commutes(step) || (is_sweeping && !self.sockets_matter);
            }
        }
        for fact in fresh {
            match fact {
                Fact::Contended(step) => drop(self.contended.insert(step.owner)),
                Fact::QuietEvent(step) => drop(self.sockets.insert(step.owner)),
                Fact::Crowded(owner) if !self.facts.contains(&fact) => {
                    news.owners.insert(owner);
                    self.crowded.push(owner);
                }
                _ => {}
            }
            self.facts.insert(fact);
            self.unobserved = None;
        }
        news.splits_states |= aftermaths_commuted && !self.aftermaths_commute();
        if self.facts.contains(&Fact::Telltales) && !self.sockets_matter {
            news.splits_states |= self.heed_sockets();
        }
        if self.facts.contains(&Fact::Jammed) || self.crowded.iter().any(|owner| self.contended.contains(owner)) {
            news.owners.extend(self.heed_crowds().owners);
        }
        news
    }

    pub(super) fn heed_crowds(&mut self) -> News {
        if std::mem::replace(&mut self.crowds_matter, true) {
            return News::default();
        }
        self.unobserved = None;
        News { owners: self.crowded.iter().copied().collect(), splits_states: false }
    }

    /// Returns whether that changes anything.
    pub(super) fn heed_sockets(&mut self) -> bool {
        self.unobserved = None;
        !std::mem::replace(&mut self.sockets_matter, true) && !self.sockets.is_empty()
    }

    pub(super) fn crowds_matter(&self) -> bool {
        self.crowds_matter || self.everything_matters
    }

    pub(super) fn is_crowded(&self, step: Step) -> bool {
        self.facts.contains(&Fact::Crowded(step.owner))
    }

    pub(super) fn is_contended(&self, step: Step) -> bool {
        self.everything_matters || self.facts.contains(&Fact::Contended(step))
    }

    /// Whether it is a trip that only leads to its call's next one.
    pub(super) fn is_quiet_trip(&self, step: Step) -> bool {
        let matters = self.everything_matters || (self.crowds_matter && self.is_crowded(step));
        self.facts.contains(&Fact::QuietTrip(step)) && !self.facts.contains(&Fact::Loud(step)) && !matters
    }

    pub(super) fn is_unobserved_trip(&self, step: Step) -> bool {
        self.is_quiet_trip(step) && !self.is_contended(step)
    }

    /// Whether it is an event of a socket whose place among other sockets' events cannot be seen.
    pub(super) fn commutes(&self, step: Step) -> bool {
        self.facts.contains(&Fact::QuietEvent(step))
            && !self.sockets_matter
            && !self.facts.contains(&Fact::Loud(step))
            && !self.is_contended(step)
            && (step.number == 0 || !self.is_contended(step.and_its_like()))
    }

    /// Whether the same holds for what the pending and close phases do after such events.
    pub(super) fn aftermaths_commute(&self) -> bool {
        !self.sockets_matter && self.sockets.is_disjoint(&self.contended)
    }

    pub(super) fn is_unobserved(&self, step: Step) -> bool {
        self.is_unobserved_trip(step) || self.commutes(step)
    }

    pub(super) fn all_unobserved(&mut self) -> Rc<FxHashSet<Step>> {
        let steps = self.unobserved.take().unwrap_or_else(|| {
            let quiet = self.facts.iter().filter_map(|fact| match *fact {
                Fact::QuietTrip(step) | Fact::QuietEvent(step) => Some(step),
                _ => None,
            });
            Rc::new(quiet.filter(|&step| self.is_unobserved(step)).collect())
        });
        Rc::clone(self.unobserved.insert(steps))
    }
}
