//! The trips that calls make to the pool.

use std::time::Duration;

use minode_loop::JobId;
use minode_loop::trace::{Event, TaskId};
use rustc_hash::FxHashMap;

use super::Job;
use super::why::Reason;
use crate::tracker::Tracker;

/// What a call has done since its last callback.
#[derive(Default)]
struct Call {
    trips: Vec<(&'static str, u64)>,
    waited: Duration,
}

#[derive(Default)]
pub(super) struct Pool {
    pub jobs: Vec<Job>,
    pub threads: usize,
    /// The index and the task of each job that has not been delivered.
    under_way: FxHashMap<JobId, (usize, TaskId)>,
    calls: FxHashMap<TaskId, Call>,
}

impl Pool {
    pub fn event<Notes: Default>(&mut self, tracker: &Tracker<Notes>, event: &Event) {
        let now = tracker.now;
        match *event {
            Event::PoolStarted { threads } => self.threads = threads,
            Event::JobQueued { job, task, label, .. } => {
                let trips = &mut self.calls.entry(task).or_default().trips;
                match trips.last_mut() {
                    Some((last, times)) if *last == label => *times += 1,
                    _ => trips.push((label, 1)),
                }
                self.under_way.insert(job, (self.jobs.len(), task));
                let (call, at) = tracker.task(task).map_or((label, None), |task| (task.label, task.lines().user()));
                let (thread, started, finished, delivered) = Default::default();
                self.jobs.push(Job { label, call, at, thread, queued: now, started, finished, delivered });
            }
            Event::JobStarted { job, thread } => {
                let Some(&(index, task)) = self.under_way.get(&job) else { return };
                let job = &mut self.jobs[index];
                job.started = Some(now);
                job.thread = Some(thread);
                self.calls.entry(task).or_default().waited += now - job.queued;
            }
            Event::JobFinished { job } => {
                let Some(&(index, _)) = self.under_way.get(&job) else { return };
                self.jobs[index].finished = Some(now);
            }
            Event::JobDelivered { job } => {
                let Some((index, _)) = self.under_way.remove(&job) else { return };
                self.jobs[index].delivered = Some(now);
            }
            _ => {}
        }
    }

    /// The trips that have led to a callback of `task`, if it is back from the pool.
    pub fn take_trips(&mut self, task: TaskId) -> Option<Reason> {
        let Call { trips, waited } = self.calls.remove(&task).filter(|call| !call.trips.is_empty())?;
        Some(Reason::Pool { trips: trips.into(), waited })
    }
}
