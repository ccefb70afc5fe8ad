//! Single trips, each of which declares what it touches.

use std::cell::RefCell;
use std::io;
use std::os::fd::RawFd;
use std::path::Path;
use std::sync::Arc;

use minode_host::pool::{Job, Resource, Trips};
use minode_host::{SystemError, host};
use minode_world::files::{self, Descriptor as File, Status};
use rustc_hash::FxHashMap;
use rustix::fs::OFlags;

/// The result of one system call.
pub(super) type Step<T> = Result<T, SystemError>;

/// What a step does to a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Reads,
    Writes,
}

impl Access {
    fn declare<W>(self, job: Job<W>, resource: impl Into<Resource>) -> Job<W> {
        match self {
            Self::Reads => job.reads(resource),
            Self::Writes => job.writes(resource),
        }
    }
}

/// One system call on a path.
pub(super) async fn on_path<T: Send + 'static, E: Into<io::Error> + Send + 'static>(
    trips: &Trips,
    syscall: &'static str,
    access: Access,
    path: &Arc<Path>,
    work: impl FnOnce(&Path) -> Result<T, E> + Send + 'static,
) -> Step<T> {
    let shared = Arc::clone(path);
    let job = access.declare(Job::new(syscall, move || work(&shared)), &**path);
    trips.run(job).await.map_err(|error| SystemError::new(error, syscall).with_path(path))
}

/// One system call that makes `dest` out of `source`. `access` is what it does to the source, if anything.
pub(super) async fn on_two_paths(
    trips: &Trips,
    syscall: &'static str,
    access: Option<Access>,
    [source, dest]: [Arc<Path>; 2],
    work: impl FnOnce(&Path, &Path) -> io::Result<()> + Send + 'static,
) -> Step<()> {
    let shared = (Arc::clone(&source), Arc::clone(&dest));
    let mut job = Job::new(syscall, move || work(&shared.0, &shared.1)).writes(&*dest);
    if let Some(access) = access {
        job = access.declare(job, &*source);
    }
    trips.run(job).await.map_err(|error| SystemError::new(error, syscall).with_path(source).with_dest(dest))
}

pub(super) async fn stat(trips: &Trips, path: &Arc<Path>) -> Step<Status> {
    on_path(trips, "stat", Access::Reads, path, files::stat).await
}

pub(super) async fn lstat(trips: &Trips, path: &Arc<Path>) -> Step<Status> {
    on_path(trips, "lstat", Access::Reads, path, files::lstat).await
}

/// The paths that the program's descriptors were opened with.
#[derive(Default)]
struct OpenPaths(RefCell<FxHashMap<RawFd, Arc<Path>>>);

/// An open file.
pub(super) struct Descriptor {
    pub(super) fd: RawFd,
    path: Option<Arc<Path>>,
    /// Whether the program knows the number. If not, no other call can race for the descriptor itself.
    public: bool,
}

impl Descriptor {
    /// A descriptor that the program passed in.
    pub(super) fn public(fd: RawFd) -> Self {
        Self { fd, path: host().state::<OpenPaths>().0.borrow().get(&fd).cloned(), public: true }
    }

    pub(super) async fn open(trips: &Trips, path: Arc<Path>, flags: i32, mode: u32) -> Step<Self> {
        let flags = OFlags::from_bits_retain(flags.cast_unsigned());
        let access = if flags.intersects(OFlags::CREATE | OFlags::TRUNC) { Access::Writes } else { Access::Reads };
        let File(fd) = on_path(trips, "open", access, &path, move |path| File::open(path, flags, mode)).await?;
        Ok(Self { fd, path: Some(path), public: false })
    }

    /// Hands the descriptor to the program.
    pub(super) fn publish(self) -> RawFd {
        host().state::<OpenPaths>().0.borrow_mut().extend(self.path.map(|path| (self.fd, path)));
        self.fd
    }

    /// One system call that leaves the position alone.
    pub(super) async fn step<T: Send + 'static>(
        &self,
        trips: &Trips,
        syscall: &'static str,
        access: Access,
        work: impl FnOnce(File) -> io::Result<T> + Send + 'static,
    ) -> Step<T> {
        self.step_at(trips, syscall, access, Some(0), work).await
    }

    /// One system call at `position`. With none, it moves the descriptor's own.
    pub(super) async fn step_at<T: Send + 'static>(
        &self,
        trips: &Trips,
        syscall: &'static str,
        access: Access,
        position: Option<u64>,
        work: impl FnOnce(File) -> io::Result<T> + Send + 'static,
    ) -> Step<T> {
        let fd = self.fd;
        let mut job = Job::new(syscall, move || work(File(fd)));
        if let Some(path) = &self.path {
            job = access.declare(job, &**path);
        }
        if self.public {
            let changes = position.is_none() || (self.path.is_none() && access == Access::Writes);
            job = if changes { Access::Writes } else { Access::Reads }.declare(job, Resource::Descriptor(fd));
        }
        trips.run(job).await.map_err(|error| SystemError::new(error, syscall))
    }

    pub(super) async fn stat(&self, trips: &Trips) -> Step<Status> {
        self.step(trips, "fstat", Access::Reads, File::stat).await
    }

    pub(super) async fn sync(&self, trips: &Trips) -> Step<()> {
        self.step(trips, "fsync", Access::Reads, File::sync_all).await
    }

    pub(super) async fn truncate(&self, trips: &Trips, len: u64) -> Step<()> {
        self.step(trips, "ftruncate", Access::Writes, move |file| file.set_len(len)).await
    }

    pub(super) async fn close(self, trips: &Trips) -> Step<()> {
        let fd = self.fd;
        let mut job = Job::new("close", move || File(fd).close());
        if self.public {
            host().state::<OpenPaths>().0.borrow_mut().remove(&fd);
            job = job.closes(fd);
        }
        trips.run(job).await.map_err(|error| SystemError::new(error, "close"))
    }

    /// Closes the descriptor unless it is the program's, and then gives the first error.
    pub(super) async fn release<T, E: From<SystemError>>(self, trips: &Trips, result: Result<T, E>) -> Result<T, E> {
        let closed = if self.public { Ok(()) } else { self.close(trips).await };
        let value = result?;
        closed?;
        Ok(value)
    }
}
