//! Which write a read of a connection goes back to, when both of its ends are in the script.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::ancestry::Birth;

/// What goes to a peer outside is never read here. So only this many writes are kept, of the latest directions.
const MOST_UNREAD: usize = 4096;
const MOST_LINKS: usize = 50_000;

struct Unread {
    /// Zero stands for the end.
    bytes: u64,
    birth: Birth,
}

/// One direction of a connection.
struct Link {
    first: Birth,
    unread: VecDeque<Unread>,
    has_ended: bool,
}

/// Where what was read comes from.
#[derive(Clone, Copy)]
pub(super) struct Sender {
    /// The write of its first byte.
    pub write: Birth,
    /// The first write in that direction, which tells the connection from others however its bytes were split.
    pub opening: Birth,
}

#[derive(Default)]
pub(super) struct Links(FxHashMap<u64, Link>);

impl Links {
    pub fn sent(&mut self, link: u64, bytes: u64, birth: Birth) {
        if self.0.len() == MOST_LINKS {
            self.0.clear();
        }
        let fresh = || Link { first: birth, unread: VecDeque::new(), has_ended: false };
        let link = self.0.entry(link).or_insert_with(fresh);
        match (link.has_ended, bytes) {
            (true, 0) => return,
            // A new connection has got the same ports.
            (true, _) => *link = fresh(),
            (false, _) => link.has_ended = bytes == 0,
        }
        if link.unread.len() < MOST_UNREAD {
            link.unread.push_back(Unread { bytes, birth });
        }
    }

    pub fn received(&mut self, link: u64, mut bytes: u64) -> Option<Sender> {
        let link = self.0.get_mut(&link)?;
        let sender = Sender { write: link.unread.front()?.birth, opening: link.first };
        while let Some(first) = link.unread.front_mut().filter(|first| first.bytes > 0 && bytes > 0) {
            let taken = bytes.min(first.bytes);
            bytes -= taken;
            first.bytes -= taken;
            link.unread.pop_front_if(|first| first.bytes == 0);
        }
        Some(sender)
    }
}
