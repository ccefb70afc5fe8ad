//! An ordered hash table that can be changed while it is iterated, with every operation in amortised constant time.

use std::hash::BuildHasher;

use boa_engine::{Finalize, JsValue, Trace};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
struct Entry {
    /// Counts insertions, so that a cursor can find its place after entries have moved.
    serial: u64,
    /// The key's, so that growing the table reads no string.
    hash: u64,
    /// `None` once deleted.
    pair: Option<(JsValue, JsValue)>,
}

#[derive(Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Table {
    entries: Vec<Entry>,
    /// Where the live entries are.
    #[unsafe_ignore_trace]
    positions: HashTable<usize>,
    /// No entry before this one is live, which keeps a queue's first entry cheap to find.
    first_live: usize,
    next_serial: u64,
}

/// A place in a table's order.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    serial: u64,
    /// Where the last entry returned was.
    hint: usize,
}

fn without_negative_zero(key: &JsValue) -> JsValue {
    if key.as_number() == Some(0.0) { 0.into() } else { key.clone() }
}

/// A key as it is stored, and its hash.
fn normalize(key: &JsValue) -> (JsValue, u64) {
    let key = without_negative_zero(key);
    let hash = FxBuildHasher.hash_one(&key);
    (key, hash)
}

impl Entry {
    fn has_key(&self, key: &JsValue, hash: u64) -> bool {
        self.hash == hash && self.pair.as_ref().is_some_and(|(own, _)| own == key)
    }
}

impl Table {
    pub(super) fn len(&self) -> usize {
        self.positions.len()
    }

    fn position(&self, key: &JsValue, hash: u64) -> Option<usize> {
        self.positions.find(hash, |&at| self.entries[at].has_key(key, hash)).copied()
    }

    pub(super) fn get(&self, key: &JsValue) -> Option<&JsValue> {
        let (key, hash) = normalize(key);
        self.entries[self.position(&key, hash)?].pair.as_ref().map(|(_, value)| value)
    }

    pub(super) fn contains(&self, key: &JsValue) -> bool {
        self.get(key).is_some()
    }

    pub(super) fn insert(&mut self, key: &JsValue, value: JsValue) {
        let (key, hash) = normalize(key);
        if let Some((_, old)) = self.position(&key, hash).and_then(|at| self.entries[at].pair.as_mut()) {
            *old = value;
            return;
        }
        self.entries.push(Entry { serial: self.next_serial, hash, pair: Some((key, value)) });
        self.positions.insert_unique(hash, self.entries.len() - 1, |&at| self.entries[at].hash);
        self.next_serial += 1;
    }

    /// Inserts a set's member, which is its own value.
    pub(super) fn add(&mut self, member: &JsValue) {
        self.insert(member, without_negative_zero(member));
    }

    pub(super) fn remove(&mut self, key: &JsValue) -> bool {
        let (key, hash) = normalize(key);
        let Ok(found) = self.positions.find_entry(hash, |&at| self.entries[at].has_key(&key, hash)) else {
            return false;
        };
        let (position, _) = found.remove();
        self.entries[position].pair = None;
        self.first_live += self.entries[self.first_live..].iter().take_while(|entry| entry.pair.is_none()).count();
        if self.entries.len() > 2 * self.len() + 8 {
            self.compact();
        }
        true
    }

    fn compact(&mut self) {
        self.entries.retain(|entry| entry.pair.is_some());
        self.entries.shrink_to(2 * self.entries.len());
        self.positions = HashTable::with_capacity(self.entries.len());
        for (position, entry) in self.entries.iter().enumerate() {
            self.positions.insert_unique(entry.hash, position, |&at| self.entries[at].hash);
        }
        self.first_live = 0;
    }

    pub(super) fn clear(&mut self) {
        *self = Self { next_serial: self.next_serial, ..Self::default() };
    }

    /// The first entry at or after `cursor`, which moves past it.
    pub(super) fn next(&self, cursor: &mut Cursor) -> Option<(JsValue, JsValue)> {
        let start = match self.entries.get(cursor.hint) {
            Some(last) if last.serial + 1 == cursor.serial => cursor.hint + 1,
            _ => self.entries.partition_point(|entry| entry.serial < cursor.serial),
        };
        let position = (start.max(self.first_live)..self.entries.len()).find(|&at| self.entries[at].pair.is_some())?;
        *cursor = Cursor { serial: self.entries[position].serial + 1, hint: position };
        self.entries[position].pair.clone()
    }

    pub(super) fn rest(&self, mut cursor: Cursor) -> Vec<(JsValue, JsValue)> {
        std::iter::from_fn(|| self.next(&mut cursor)).collect()
    }
}
