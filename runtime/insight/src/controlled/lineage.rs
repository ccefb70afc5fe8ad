//! Names for tasks that stay the same from one order to another.
//!
//! A task's id counts all the tasks before it, so it changes whenever two callbacks swap. Its name says only which
//! callback made it, and how many that one had made before.

use minode_loop::trace::TaskId;

use super::digest;

#[derive(Clone, Copy)]
struct Named {
    name: u64,
    callbacks: u32,
}

#[derive(Default)]
pub(super) struct Lineage {
    /// By id. It stays empty unless the run is explored: within one run, ids do as names.
    tasks: Vec<Named>,
    /// The name of the callback that is running.
    parent: u64,
    children: u32,
}

impl Lineage {
    pub(super) fn add(&mut self, task: TaskId) {
        let unnamed = (self.tasks.len() as u64..task.0).map(|id| Named { name: digest(id), callbacks: 0 });
        self.tasks.extend(unnamed);
        self.tasks.push(Named { name: self.new_name(), callbacks: 0 });
        self.children += 1;
    }

    /// The name for whatever the running callback does next.
    pub(super) fn new_name(&self) -> u64 {
        digest((self.parent, self.children))
    }

    pub(super) fn next_task(&self) -> TaskId {
        TaskId(self.tasks.len() as u64)
    }

    /// A callback of the task begins.
    pub(super) fn enter(&mut self, task: TaskId) {
        if let Some(named) = self.tasks.get_mut(task.0 as usize) {
            named.callbacks += 1;
        }
        self.enter_native(self.of_next_callback(task));
    }

    /// Native code that may make tasks begins.
    pub(super) fn enter_native(&mut self, name: u64) {
        (self.parent, self.children) = (name, 0);
    }

    pub(super) fn of(&self, task: TaskId) -> u64 {
        self.tasks.get(task.0 as usize).map_or_else(|| digest(task), |named| named.name)
    }

    /// A name that changes with each callback of the task, so that each round of an interval has its own.
    pub(super) fn of_next_callback(&self, task: TaskId) -> u64 {
        digest((self.of(task), self.tasks.get(task.0 as usize).map(|named| named.callbacks)))
    }
}
