//! Which events of sockets could matter to each other.
//!
//! A run is cut into episodes: each event of a socket is one, and so is what a phase does between them. An event is
//! quiet if it runs none of the program's code, as an accept or a connect inside the HTTP library does. It *floats*
//! for as long as it could as well have come later: until a loud event needs it, or its slack runs out.
//!
//! A floating event is reported as contended when something runs that could tell whether it has happened:
//!
//! - a timer, or any of the program's code that is not called by a socket;
//! - anything else that reads, writes or closes its descriptor;
//! - an event at the other end of its connection that was ready at the same time.

use std::os::fd::{BorrowedFd, RawFd};
use std::time::Duration;

use minode_loop::trace::Phase;
use minode_loop::{HandleId, Interest};
use rustix::net::{SocketType, getpeername, getsockname, sockopt};
use slotmap::SecondaryMap;

use super::journal::{Episode, EpisodeKind, Fact};
use super::overtaking::Arrival;
use super::poll::Delivery;
use super::{Record, Step, World, digest};

/// A run with more episodes than this between two choices is too long to search.
const MOST_EPISODES: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Listener,
    /// One end of a connection. The number is the same at both ends; one that was reset at once has none.
    End(Option<u64>),
}

impl Role {
    /// `None` for anything but a stream socket.
    fn of(fd: RawFd) -> Option<Self> {
        // SAFETY: the loop is about to call the descriptor's owner, who keeps it open while it is watched.
        let socket = unsafe { BorrowedFd::borrow_raw(fd) };
        sockopt::socket_type(socket).ok().filter(|&kind| kind == SocketType::STREAM)?;
        if sockopt::socket_acceptconn(socket).ok()? {
            return Some(Self::Listener);
        }
        let ends = getsockname(socket).ok().zip(getpeername(socket).ok().flatten());
        Some(Self::End(ends.map(|(own, peer)| digest(own).wrapping_add(digest(peer)))))
    }

    fn may_be_peer_of(self, other: Self) -> bool {
        matches!((self, other), (Self::End(one), Self::End(other)) if one == other || one.is_none() || other.is_none())
    }
}

#[derive(Clone, Copy)]
struct SocketEvent {
    delivery: Delivery,
    role: Role,
    readiness: Interest,
}

impl SocketEvent {
    fn is_connect(&self) -> bool {
        self.readiness.writable && self.delivery.step.number == 0
    }

    /// Whether it goes on with a write that did not fit, of which the other end may have read any part.
    fn is_flush(&self) -> bool {
        self.readiness.writable && !self.is_connect()
    }
}

struct Floating {
    event: SocketEvent,
    /// The connection that it accepted.
    opened: Vec<HandleId>,
    /// The number of the poll that delivered it.
    poll: u64,
}

impl Floating {
    fn concerns(&self, handle: HandleId) -> bool {
        self.event.delivery.handle == handle || self.opened.contains(&handle)
    }
}

#[derive(Default)]
struct OpenEpisode {
    event: Option<SocketEvent>,
    /// The meter's count when it began.
    steps_before: u64,
    /// It has printed, or ended the process.
    was_noticed: bool,
    opened: Vec<HandleId>,
    used: Vec<HandleId>,
}

#[derive(Default)]
pub(super) struct Connections {
    /// Until a descriptor is opened, the run is all one episode.
    has_descriptors: bool,
    roles: SecondaryMap<HandleId, Role>,
    phase: Option<Phase>,
    current: OpenEpisode,
    /// The events of the last poll.
    batch: Vec<Step>,
    floating: Vec<Floating>,
    /// The episodes since the last choice.
    pub(super) episodes: Vec<Episode>,
}

impl Connections {
    pub(super) fn is_delivering(&self) -> bool {
        self.current.event.is_some()
    }

    pub(super) fn note_opened(&mut self, handle: HandleId) {
        self.current.opened.push(handle);
    }

    pub(super) fn note_use(&mut self, handle: HandleId) {
        self.has_descriptors = true;
        if !self.current.used.contains(&handle) {
            self.current.used.push(handle);
        }
    }

    pub(super) fn note_visible(&mut self) {
        self.current.was_noticed = true;
    }
}

impl World {
    pub(super) fn begin_phase(&mut self, phase: Phase) {
        self.end_episode();
        self.connections.phase = Some(phase);
        if phase == Phase::Poll {
            self.connections.batch.clear();
        }
    }

    pub(super) fn begin_event(&mut self, handle: HandleId, fd: RawFd, readiness: Interest) {
        self.end_episode();
        let Some(delivery) = self.sources.take_delivery(handle) else { return };
        self.see_arrival(Arrival::Step(delivery.step), |names| names.of(delivery.task));
        self.lineage.enter_native(digest(delivery.step));
        // Native code may consume it without calling the program, which would leave no mark otherwise.
        self.remember(delivery.step);
        let connections = &mut self.connections;
        if let Some(role) = connections.roles.get(handle).copied().or_else(|| Role::of(fd)) {
            connections.roles.insert(handle, role);
            connections.current.event = Some(SocketEvent { delivery, role, readiness });
            connections.batch.push(delivery.step);
        }
    }

    pub(super) fn end_episode(&mut self) {
        let steps = (self.meter.steps)();
        let next = OpenEpisode { steps_before: steps, ..OpenEpisode::default() };
        let episode = std::mem::replace(&mut self.connections.current, next);
        let is_loud = episode.was_noticed || steps != episode.steps_before;
        let is_empty = self.history == 0 && !is_loud;
        if is_empty || !self.connections.has_descriptors || !self.choices.is_recording() {
            return;
        }
        self.sink_overdue(self.clock.now());
        let kind = match episode.event {
            Some(event) => self.end_event(event, episode, is_loud),
            None => self.end_other(&episode, is_loud),
        };
        let episodes = &mut self.connections.episodes;
        episodes.push(Episode { seen: std::mem::take(&mut self.history), kind });
        if episodes.len() == MOST_EPISODES {
            episodes.clear();
            self.choices.record(|| Record::TooLong);
        }
    }

    fn sink_overdue(&mut self, now: Duration) {
        self.connections.floating.retain(|floating| floating.event.delivery.latest >= now);
    }

    /// Reports the floating events that `is_rival` picks. Returns whether there were any.
    fn contend(&mut self, is_rival: impl Fn(&Floating) -> bool) -> bool {
        let rivals: Vec<_> = self.connections.floating.extract_if(.., |floating| is_rival(floating)).collect();
        rivals.iter().for_each(|rival| self.report(Fact::Contended(rival.event.delivery.step)));
        !rivals.is_empty()
    }

    fn end_event(&mut self, event: SocketEvent, episode: OpenEpisode, is_loud: bool) -> EpisodeKind {
        let Delivery { handle, step, ready_since, .. } = event.delivery;
        let is_accept = event.role == Role::Listener;
        let is_quiet = !is_loud && !event.is_flush() && (is_accept || episode.opened.is_empty());
        self.report(if is_quiet { Fact::QuietEvent(step) } else { Fact::Loud(step) });

        let is_peer =
            |floating: &Floating| !floating.concerns(handle) && floating.event.role.may_be_peer_of(event.role);
        if self.contend(|floating| is_peer(floating) && ready_since <= floating.poll) {
            self.report(Fact::Contended(step));
        }
        if is_accept && is_loud {
            self.contend(|floating| floating.event.is_connect());
        }
        if !is_quiet {
            let is_needed =
                |floating: &Floating| floating.concerns(handle) || (is_peer(floating) && floating.event.is_connect());
            self.connections.floating.retain(|floating| !is_needed(floating));
        }
        self.contend_for_used(&episode, Some(handle));
        if is_quiet {
            self.connections.floating.push(Floating { event, opened: episode.opened, poll: self.sources.polls });
        }
        EpisodeKind::Socket(step)
    }

    fn end_other(&mut self, episode: &OpenEpisode, is_loud: bool) -> EpisodeKind {
        let phase = self.connections.phase;
        if matches!(phase, Some(Phase::Pending | Phase::Close)) {
            if !is_loud {
                return EpisodeKind::Aftermath;
            }
            // Any event of the last poll may have led to this.
            self.connections.batch.iter().for_each(|&step| self.report(Fact::Loud(step)));
        }
        if phase == Some(Phase::Timers) || (is_loud && phase != Some(Phase::Exit)) {
            self.contend(|_| true);
        }
        self.contend_for_used(episode, None);
        EpisodeKind::Other
    }

    /// A connection that is used from elsewhere may be so in other runs too, where it has closed by then and the
    /// attempt never reaches its descriptor. So all of its events are contended.
    fn contend_for_used(&mut self, episode: &OpenEpisode, own: Option<HandleId>) {
        for &handle in episode.used.iter().filter(|&&handle| Some(handle) != own && !episode.opened.contains(&handle)) {
            self.contend(|floating| floating.concerns(handle));
            if self.connections.roles.get(handle) != Some(&Role::Listener) {
                self.report(Fact::Contended(self.sources.next_step(handle).and_its_like()));
            }
        }
    }
}
