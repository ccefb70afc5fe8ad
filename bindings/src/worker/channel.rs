//! Queues of messages between threads. Nothing here belongs to one thread's heap or loop.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use minode_loop::Waker;

use super::clone::Message;

/// The members of each `BroadcastChannel` name, oldest first.
static GROUPS: Mutex<BTreeMap<String, Vec<Arc<Mailbox>>>> = Mutex::new(BTreeMap::new());

/// No lock here is held while JavaScript runs or a message is dropped, so a poisoned one guards sound data.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) enum Item {
    Message(Message),
    /// The other end has gone. It comes after all that was sent from there.
    Close,
}

/// What waits for one endpoint.
#[derive(Default)]
pub(super) struct Mailbox(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    items: VecDeque<Item>,
    /// Absent while the endpoint is itself inside a message.
    waker: Option<Waker>,
    closed: bool,
}

impl Mailbox {
    /// Returns whether the endpoint was still there.
    pub fn push(&self, item: Item) -> bool {
        let mut contents = lock(&self.0);
        if contents.closed {
            // The item may hold an endpoint, whose end takes locks.
            drop(contents);
            return false;
        }
        contents.items.push_back(item);
        contents.waker.iter().for_each(Waker::wake);
        true
    }

    /// The first item, if it is `wanted`.
    pub fn pop_if(&self, wanted: impl FnOnce(&Item) -> bool) -> Option<Item> {
        lock(&self.0).items.pop_front_if(|item| wanted(item))
    }

    pub fn len(&self) -> usize {
        lock(&self.0).items.len()
    }

    pub fn set_waker(&self, waker: Option<Waker>) {
        lock(&self.0).waker = waker;
        self.wake_if_waiting();
    }

    pub fn wake_if_waiting(&self) {
        let contents = lock(&self.0);
        contents.waker.iter().filter(|_| !contents.items.is_empty()).for_each(Waker::wake);
    }
}

enum Link {
    Peer(Arc<Mailbox>),
    Group(String),
}

/// One end of a channel. Dropping it closes the channel.
pub(super) struct Endpoint {
    pub inbox: Arc<Mailbox>,
    link: Link,
}

impl Endpoint {
    pub fn pair() -> [Self; 2] {
        let (first, second) = (Arc::<Mailbox>::default(), Arc::<Mailbox>::default());
        [
            Self { inbox: first.clone(), link: Link::Peer(second.clone()) },
            Self { inbox: second, link: Link::Peer(first) },
        ]
    }

    /// An endpoint that hears every other one of the same name.
    pub fn join(name: String) -> Self {
        let inbox = Arc::<Mailbox>::default();
        lock(&GROUPS).entry(name.clone()).or_default().push(inbox.clone());
        Self { inbox, link: Link::Group(name) }
    }

    /// Whether `message` holds the very endpoint that it would be sent to.
    pub fn would_swallow_peer(&self, message: &Message) -> bool {
        matches!(&self.link, Link::Peer(peer) if message.ports.iter().any(|port| Arc::ptr_eq(&port.inbox, peer)))
    }

    pub fn send(&self, message: Message) {
        match &self.link {
            Link::Peer(peer) => drop(peer.push(Item::Message(message))),
            Link::Group(name) => {
                for member in members(name).iter().filter(|member| !Arc::ptr_eq(member, &self.inbox)) {
                    member.push(Item::Message(message.copy()));
                }
            }
        }
    }
}

/// The mailboxes of the endpoints that have joined `name`.
pub(super) fn members(name: &str) -> Vec<Arc<Mailbox>> {
    lock(&GROUPS).get(name).cloned().unwrap_or_default()
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        let unread = std::mem::replace(&mut *lock(&self.inbox.0), Contents { closed: true, ..Contents::default() });
        drop(unread);
        match &self.link {
            Link::Peer(peer) => drop(peer.push(Item::Close)),
            Link::Group(name) => {
                let mut groups = lock(&GROUPS);
                let members = groups.entry(name.clone()).or_default();
                members.retain(|member| !Arc::ptr_eq(member, &self.inbox));
                if members.is_empty() {
                    groups.remove(name);
                }
            }
        }
    }
}
