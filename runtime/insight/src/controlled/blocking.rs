//! Jobs that may block, such as a read of a named pipe. Each gets a real thread, which is watched until it rests.

use std::sync::mpsc::{Receiver, channel};

use minode_loop::{Finished, Footprint, PoolJob, Resource};
use minode_world::files;
use rustix::fs::FileType;

/// Whether the job touches a pipe, a terminal or a socket. All others run on the loop's own thread.
pub(super) fn may_block(footprint: &Footprint) -> bool {
    footprint.reads.iter().chain(&footprint.writes).any(|resource| {
        let status = match *resource {
            Resource::Path(ref path) => files::stat(path),
            Resource::Descriptor(fd) => files::Descriptor(fd).stat(),
        };
        status
            .is_ok_and(|status| matches!(status.kind(), FileType::Fifo | FileType::CharacterDevice | FileType::Socket))
    })
}

pub(super) struct Blocking {
    /// The file in which the kernel gives the thread's state.
    stat: String,
    result: Receiver<Finished>,
}

impl Blocking {
    pub(super) fn start(job: PoolJob) -> Self {
        let (send_id, id) = channel();
        let (send_result, result) = channel();
        std::thread::spawn(move || {
            let _ = send_id.send(rustix::thread::gettid());
            let _ = send_result.send(job.run());
        });
        let id = id.recv().map_or(0, |id| id.as_raw_nonzero().get());
        Self { stat: format!("/proc/self/task/{id}/stat"), result }
    }

    /// Waits until the job has either ended or gone to sleep in the kernel. Whatever unblocks it makes it runnable at
    /// once, so the answer does not depend on the machine's speed.
    pub(super) fn settle(&self) -> Option<Finished> {
        // A thread can also sleep on a lock for a moment, so it has to be found asleep several times running.
        let mut asleep = 0;
        while asleep < 3 {
            if let Ok(finished) = self.result.try_recv() {
                return Some(finished);
            }
            asleep = if self.is_asleep() { asleep + 1 } else { 0 };
            std::thread::yield_now();
        }
        self.result.try_recv().ok()
    }

    fn is_asleep(&self) -> bool {
        let stat = std::fs::read_to_string(&self.stat);
        stat.ok().is_none_or(|stat| stat.rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with('S')))
    }
}
