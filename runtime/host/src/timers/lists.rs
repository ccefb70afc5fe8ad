//! Node's timer structure: one first-in, first-out list per delay, and the lists ordered by expiry.
//!
//! It is not a heap of deadlines, and the difference shows: a late loop empties one list before it starts the next.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use slotmap::SlotMap;

slotmap::new_key_type! {
    pub(super) struct EntryKey;
    pub(super) struct ListKey;
}

struct Entry<T> {
    timer: T,
    start: u64,
    list: ListKey,
    previous: Option<EntryKey>,
    next: Option<EntryKey>,
}

struct List {
    delay: u64,
    /// The expiry, and an id that settles ties. The expiry is not corrected when the head is removed.
    rank: (u64, u64),
    head: Option<EntryKey>,
    tail: Option<EntryKey>,
}

pub(super) struct Lists<T> {
    entries: SlotMap<EntryKey, Entry<T>>,
    lists: SlotMap<ListKey, List>,
    by_delay: FxHashMap<u64, ListKey>,
    by_rank: BTreeMap<(u64, u64), ListKey>,
    last_id: u64,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        let (entries, lists) = (SlotMap::default(), SlotMap::default());
        Self { entries, lists, by_delay: FxHashMap::default(), by_rank: BTreeMap::new(), last_id: 0 }
    }
}

impl<T: Clone> Lists<T> {
    /// Adds a timer at the tail of its delay's list. Also returns whether that list is new.
    pub(super) fn push(&mut self, timer: T, start: u64, delay: u64) -> (EntryKey, bool) {
        let known = self.by_delay.get(&delay).copied();
        let list = known.unwrap_or_else(|| self.add_list(delay, start + delay));
        let previous = self.lists[list].tail;
        let key = self.entries.insert(Entry { timer, start, list, previous, next: None });
        match previous {
            Some(previous) => self.entries[previous].next = Some(key),
            None => self.lists[list].head = Some(key),
        }
        self.lists[list].tail = Some(key);
        (key, known.is_none())
    }

    fn add_list(&mut self, delay: u64, expiry: u64) -> ListKey {
        self.last_id += 1;
        let rank = (expiry, self.last_id);
        let list = self.lists.insert(List { delay, rank, head: None, tail: None });
        self.by_delay.insert(delay, list);
        self.by_rank.insert(rank, list);
        list
    }

    /// Takes a timer out of its list, which stays even if that empties it.
    pub(super) fn unlink(&mut self, key: EntryKey) {
        let Some(Entry { list, previous, next, .. }) = self.entries.remove(key) else { return };
        match previous {
            Some(previous) => self.entries[previous].next = next,
            None => self.lists[list].head = next,
        }
        match next {
            Some(next) => self.entries[next].previous = previous,
            None => self.lists[list].tail = previous,
        }
    }

    pub(super) fn drop_if_empty(&mut self, delay: u64) {
        if let Some(&list) = self.by_delay.get(&delay)
            && self.lists[list].head.is_none()
        {
            self.by_delay.remove(&delay);
            self.by_rank.remove(&self.lists[list].rank);
            self.lists.remove(list);
        }
    }

    /// The list that expires first, with its expiry.
    pub(super) fn first(&self) -> Option<(ListKey, u64)> {
        self.by_rank.first_key_value().map(|(&(expiry, _), &list)| (list, expiry))
    }

    /// The list's head, if it is due at `now`. If not, the list is dropped or ranked anew, behind its equals.
    pub(super) fn due_head(&mut self, key: ListKey, now: u64) -> Option<T> {
        let list = self.lists.get_mut(key)?;
        let Some(head) = list.head else {
            let delay = list.delay;
            self.drop_if_empty(delay);
            return None;
        };
        let due = self.entries[head].start + list.delay;
        if due <= now {
            return Some(self.entries[head].timer.clone());
        }
        self.by_rank.remove(&list.rank);
        self.last_id += 1;
        list.rank = (due, self.last_id);
        self.by_rank.insert(list.rank, key);
        None
    }

    /// The timer after the list's head, whose turn is next.
    pub(super) fn second(&self, key: ListKey) -> Option<&T> {
        let second = &self.entries[self.entries[self.lists.get(key)?.head?].next?];
        if let Some(third) = second.next {
            prefetch(&self.entries[third]);
        }
        Some(&second.timer)
    }

    /// When the last timer with this delay is due.
    pub(super) fn last_due(&self, delay: u64) -> Option<u64> {
        let tail = self.lists[*self.by_delay.get(&delay)?].tail?;
        Some(self.entries[tail].start + delay)
    }
}

/// Asks the processor to fetch `value`. The timers of one list lie far apart, and waiting for each costs a fifth of a pass.
pub(super) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch is only a hint.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset)) };
    }
    let _ = value;
}
