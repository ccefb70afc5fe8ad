//! The order in which jobs get a pool thread.

use std::collections::VecDeque;

use crate::JobClass;

#[derive(Clone)]
enum Entry<T> {
    Job(T),
    /// Stands for the whole slow queue.
    SlowMarker,
}

/// One FIFO, in which the slow jobs have a single place between them. The real pool and every model of it use this.
#[derive(Clone)]
pub struct PoolQueue<T> {
    main: VecDeque<Entry<T>>,
    slow: VecDeque<T>,
    slow_running: usize,
    slow_cap: usize,
}

impl<T> PoolQueue<T> {
    /// An empty queue for a pool of `threads`.
    pub fn new(threads: usize) -> Self {
        Self { main: VecDeque::new(), slow: VecDeque::new(), slow_running: 0, slow_cap: threads.div_ceil(2) }
    }

    /// Adds a job at the back.
    pub fn push(&mut self, job: T, class: JobClass) {
        match class {
            JobClass::Fast => self.main.push_back(Entry::Job(job)),
            JobClass::Slow => {
                if self.slow.is_empty() {
                    self.main.push_back(Entry::SlowMarker);
                }
                self.slow.push_back(job);
            }
        }
    }

    /// Whether a free thread would find a job.
    pub fn has_work(&self) -> bool {
        let capped_marker = !self.slow.is_empty() && self.slow_running >= self.slow_cap;
        self.main.len() > usize::from(capped_marker)
    }

    /// Gives a free thread its next job.
    pub fn take(&mut self) -> Option<T> {
        while self.has_work() {
            match self.main.pop_front()? {
                Entry::Job(job) => return Some(job),
                Entry::SlowMarker if self.slow_running >= self.slow_cap => self.main.push_back(Entry::SlowMarker),
                Entry::SlowMarker => {
                    self.slow_running += 1;
                    if self.slow.len() > 1 {
                        self.main.push_back(Entry::SlowMarker);
                    }
                    return self.slow.pop_front();
                }
            }
        }
        None
    }

    /// Records that a job taken earlier has left its thread.
    pub fn release(&mut self, class: JobClass) {
        if class == JobClass::Slow {
            self.slow_running -= 1;
        }
    }

    /// The waiting jobs: the fast ones, then the slow ones, each oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        let fast = self.main.iter().filter_map(|entry| match entry {
            Entry::Job(job) => Some(job),
            Entry::SlowMarker => None,
        });
        fast.chain(&self.slow)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use JobClass::{Fast, Slow};

    #[test]
    fn slow_jobs_share_one_place() {
        let mut queue = PoolQueue::new(1);
        for job in [("lookup1", Slow), ("lookup2", Slow), ("stat1", Fast), ("lookup3", Slow), ("stat2", Fast)] {
            queue.push(job, job.1);
        }
        let mut order = Vec::new();
        while let Some((name, class)) = queue.take() {
            order.push(name);
            queue.release(class);
        }
        assert_eq!(order, ["lookup1", "stat1", "stat2", "lookup2", "lookup3"]);
    }

    #[test]
    fn slow_jobs_get_half_of_the_threads() {
        let mut queue = PoolQueue::new(4);
        (1..=3).for_each(|lookup| queue.push(lookup, Slow));
        assert_eq!([queue.take(), queue.take(), queue.take()], [Some(1), Some(2), None]);
        queue.push(4, Fast);
        assert_eq!(queue.take(), Some(4));
        queue.release(Slow);
        assert_eq!(queue.take(), Some(3));
    }
}
