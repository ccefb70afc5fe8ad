//! Listeners, timers, handles and open files that pile up.
//!
//! Many of them are no leak, and nor are many at once. A pile leaks if it is added to by one callback after another, if
//! the least that it holds keeps rising, and if it is still there at the end.

use std::cmp::Reverse;

use minode_loop::examination::{Observation, Trouble};
use minode_loop::trace::{Event, TaskId, TaskKind};
use rustc_hash::FxHashMap;

use super::Tracker;
use super::finding::{Finding, Kind};
use super::site::Site;
use crate::text::grouped;
use crate::tracker::Origin;

const SMALLEST_LEAK: u64 = 20;
const FEWEST_CALLBACKS: u64 = 10;
/// Each client from outside that is still connected may account for this many in a pile.
const FOR_EACH_CLIENT: u64 = 2;
/// A pile's history is kept in between half this many parts and this many.
const MOST_PARTS: usize = 64;
/// The label of a file, whichever call has opened it.
const FILE: &str = "file opened";

#[derive(Clone, Default)]
struct Pile {
    size: u64,
    additions: u64,
    callbacks: u64,
    last_callback: u64,
    /// Its least size during each part of the additions. A part has two to the power of `halvings` of them.
    floors: Vec<u64>,
    halvings: u32,
}

impl Pile {
    /// Notes an addition by the callback with this number, after which it has `size`.
    fn grow_to(&mut self, size: u64, callback: u64) {
        self.size = size;
        self.callbacks += u64::from(std::mem::replace(&mut self.last_callback, callback) != callback);
        if (self.additions >> self.halvings) as usize == MOST_PARTS {
            self.floors = self.floors.chunks(2).map(|pair| pair[0].min(pair[1])).collect();
            self.halvings += 1;
        }
        match self.floors.get_mut((self.additions >> self.halvings) as usize) {
            Some(floor) => *floor = size.min(*floor),
            None => self.floors.push(size),
        }
        self.additions += 1;
    }

    fn leaks(&self, clients: u64) -> bool {
        let parts = self.floors.len();
        let floor = |quarter: usize| self.floors[quarter * parts / 4..(quarter + 1) * parts / 4].iter().min().copied();
        let rises =
            |quarter| floor(quarter - 1).zip(floor(quarter)).is_some_and(|(old, new)| new > old + self.size / 16);
        self.size >= SMALLEST_LEAK + FOR_EACH_CLIENT * clients
            && self.callbacks >= FEWEST_CALLBACKS
            && (1..4).all(rises)
            && floor(3).is_some_and(|floor| self.size >= floor)
    }
}

/// The listeners of one event of one emitter.
#[derive(Default)]
struct Listeners {
    pile: Pile,
    event: String,
    /// The code that most of them have. Other lines may add as many, and remove theirs again.
    code: Option<u64>,
    /// How many each line has added, by their code.
    sites: FxHashMap<(u64, Site), u64>,
}

/// What a pile is made of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Member {
    Task(TaskId),
    /// By its descriptor.
    File(i32),
}

#[derive(Default)]
pub(super) struct LeakWatch {
    callbacks: u64,
    listeners: FxHashMap<u64, Listeners>,
    piles: FxHashMap<(Site, TaskKind), Pile>,
    /// The timers that are set and the handles and files that are open.
    members: FxHashMap<Member, (Site, TaskKind)>,
    /// The idle connections that had piled up when a server was closed, which took them with it.
    pooled: FxHashMap<(Site, TaskKind), Pile>,
}

impl LeakWatch {
    pub(super) fn event(&mut self, tracker: &Tracker, event: &Event) {
        let task = |id| tracker.task(id);
        match *event {
            Event::Started { task: id } => {
                self.callbacks += 1;
                if task(id).is_some_and(|task| task.kind == TaskKind::Timeout) {
                    self.remove(Member::Task(id));
                }
            }
            // The library's own timers, such as a socket's, come and go with what they serve.
            Event::TimerSet { task: id, .. } if task(id).is_some_and(|it| it.origin == Origin::User) => {
                self.add(tracker, id)
            }
            Event::Holding { task: id, holds: true } if task(id).is_some_and(|it| it.kind.is_handle()) => {
                self.add(tracker, id)
            }
            // A watcher, a port or a worker is known only by its holding the loop.
            Event::Holding { task: id, holds } if task(id).is_some_and(|it| it.kind == TaskKind::Io) => match holds {
                true => self.add(tracker, id),
                false => self.remove(Member::Task(id)),
            },
            Event::Cancelled { task: id } => self.remove(Member::Task(id)),
            Event::Closed { task: id } => {
                if task(id).is_some_and(|task| task.kind == TaskKind::Server) {
                    self.note_pooled(tracker);
                }
                self.remove(Member::Task(id));
            }
            _ => {}
        }
    }

    fn add(&mut self, tracker: &Tracker, id: TaskId) {
        if let Some(task) = tracker.task(id) {
            self.add_member(Member::Task(id), (Site::of(task), task.kind));
        }
    }

    fn add_member(&mut self, member: Member, key: (Site, TaskKind)) {
        if self.members.insert(member, key).is_none() {
            let pile = self.piles.entry(key).or_default();
            pile.grow_to(pile.size + 1, self.callbacks);
        }
    }

    fn remove(&mut self, member: Member) {
        if let Some(pile) = self.members.remove(&member).and_then(|key| self.piles.get_mut(&key)) {
            pile.size -= 1;
        }
    }

    fn note_pooled(&mut self, tracker: &Tracker) {
        for (key, pile) in self.piles.iter().filter(|((_, kind), pile)| *kind == TaskKind::Client && pile.leaks(0)) {
            let is_member = |id| self.members.get(&Member::Task(id)) == Some(key);
            if !tracker.holders().any(|(id, _)| is_member(id)) {
                self.pooled.insert(*key, pile.clone());
            }
        }
    }

    pub(super) fn observation(&mut self, tracker: &Tracker, observation: &Observation) {
        match observation {
            Observation::Listening { subject, count, code, at } => {
                let listeners = self.listeners.entry(*subject).or_default();
                listeners.pile.grow_to(u64::from(*count), self.callbacks);
                *listeners.sites.entry((*code, Site::new(tracker.lines_for(*at), "listener"))).or_default() += 1;
            }
            Observation::FileOpened { fd, at } => {
                // A number that is given out again has been closed, by whatever means.
                self.remove(Member::File(*fd));
                self.add_member(Member::File(*fd), (Site::new(tracker.lines_for(*at), FILE), TaskKind::Io));
            }
            Observation::FileClosed { fd } => self.remove(Member::File(*fd)),
            Observation::Census { ailments, forgotten, .. } => {
                forgotten.iter().for_each(|subject| drop(self.listeners.remove(subject)));
                for ailment in ailments.iter().filter(|ailment| ailment.trouble == Trouble::ManyListeners) {
                    let listeners = self.listeners.entry(ailment.subject).or_default();
                    listeners.pile.size = u64::from(ailment.count);
                    listeners.event.clone_from(&ailment.name);
                    listeners.code = Some(ailment.code);
                }
            }
            _ => {}
        }
    }

    pub(super) fn findings(&self, tracker: &Tracker) -> Vec<Finding> {
        let open = |wanted| self.members.values().filter(|(_, kind)| *kind == wanted).count() as u64;
        let clients = open(TaskKind::Accepted).saturating_sub(open(TaskKind::Client));
        let leaking = self.piles.iter().filter(|((_, kind), pile)| *kind != TaskKind::Accepted && pile.leaks(clients));
        let tasks = leaking.chain(&self.pooled).map(|(key, pile)| describe_tasks(tracker, *key, pile));
        let listeners = self.listeners.values().filter(|listeners| listeners.pile.leaks(clients));
        let mut findings = Vec::from_iter(tasks.chain(listeners.filter_map(|it| describe_listeners(tracker, it))));
        // A line's other piles are parts of its largest, as a child's pipes are.
        findings.sort_by(|one, other| {
            (&one.at, Reverse(one.count), &one.headline).cmp(&(&other.at, Reverse(other.count), &other.headline))
        });
        findings.dedup_by(|one, other| one.at == other.at);
        findings
    }
}

fn growth(pile: &Pile) -> String {
    format!("They were added by {} callbacks, and their number kept rising.", grouped(pile.callbacks))
}

fn describe_tasks(tracker: &Tracker, (site, kind): (Site, TaskKind), pile: &Pile) -> Finding {
    let (state, fix) = match kind {
        TaskKind::Interval => ("running", "clear each with clearInterval when what it serves is over, or share one."),
        TaskKind::Timeout => ("pending", "clear each with clearTimeout when what it guards is over, as in a finally."),
        TaskKind::Client => {
            ("open", "end each connection when it is done with, or share one agent or pool among the calls.")
        }
        _ if site.label == FILE => (
            "open",
            "close each in a finally. A stream closes its file only when it ends or is destroyed, so destroy() one that is \
             left, or use pipeline() in place of pipe().",
        ),
        _ => ("open", "close each when it is done with, on the error paths too, or share one."),
    };
    let site = site.named(&tracker.places);
    let headline = format!("{} × {site} are still {state}", grouped(pile.size));
    let mut finding = Finding::about(Kind::Leak, &site, pile.size, headline, fix);
    finding.details.push(growth(pile));
    finding
}

fn describe_listeners(tracker: &Tracker, Listeners { pile, event, code, sites }: &Listeners) -> Option<Finding> {
    let ((_, site), _) =
        sites.iter().max_by_key(|((own, site), count)| (Some(*own) == *code, **count, Reverse(*site)))?;
    let site = site.named(&tracker.places);
    let event = if event.is_empty() { String::new() } else { format!(" for '{event}'") };
    let headline = format!("{} listeners{event} have piled up on one emitter, from {}", grouped(pile.size), site.at);
    let fix = "the emitter outlives what each listener is for. Remove the listener when that is over, or add it only once, \
               where the emitter is made. once() helps only if the event does come.";
    let mut finding = Finding::about(Kind::Leak, &site, pile.size, headline, fix);
    finding.details.push(growth(pile));
    Some(finding)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaks(size_after: impl Fn(u64) -> u64, per_callback: u64) -> bool {
        let mut pile = Pile::default();
        (1..=3000).for_each(|addition| pile.grow_to(size_after(addition), addition.div_ceil(per_callback)));
        assert!(pile.floors.len() <= MOST_PARTS);
        pile.leaks(0)
    }

    #[test]
    fn a_pile_leaks_if_its_floor_keeps_rising() {
        assert!(leaks(|additions| additions, 1));
        assert!(leaks(|additions| additions / 30 + additions % 16, 1));
        assert!(!leaks(|additions| additions, 1000));
        assert!(!leaks(|additions| additions.min(500), 1));
        assert!(!leaks(|additions| (additions - 1) % 300 + 1, 1));
    }
}
