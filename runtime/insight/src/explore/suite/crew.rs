//! The processes that each explore one group of files, and sharing the cores among them.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use serde::{Deserialize, Serialize};

use super::progress::Step;
use super::report::GroupReport;
use super::{Finding, Project, group};
use crate::explore::runs::{Runs, becomes_readable};
use crate::explore::{Cause, Options};
use crate::watch::sys::{BlockedSignals, exit_at_once, fork_session};

/// How often the wait for answers looks for Ctrl-C.
const WATCH_TIME: Duration = Duration::from_millis(50);

pub(super) enum Job {
    /// Find the files of tests.
    List,
    /// Explore the group of this name.
    Explore(String),
    /// Say whether a replay shows this again.
    Repeat(Box<Finding>),
}

/// Any but the first is a job's last.
#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Progress(Step),
    Groups(Vec<Vec<String>>),
    Report(GroupReport),
    Repeated(Option<Vec<Cause>>),
    Failed(String),
}

/// A member's line to the crew. It sends answers, and hears in single bytes how many runs it may make at once.
pub(super) struct Line {
    socket: UnixStream,
    jobs: usize,
}

impl Line {
    pub(super) fn send(&mut self, answer: &Answer) -> io::Result<()> {
        let mut text = serde_json::to_vec(answer)?;
        text.push(b'\n');
        self.socket.write_all(&text)
    }

    pub(super) fn jobs(&mut self) -> usize {
        let mut byte = [0];
        while becomes_readable(&self.socket, Duration::ZERO) && self.socket.read_exact(&mut byte).is_ok() {
            self.jobs = byte[0].into();
        }
        self.jobs
    }
}

struct Member {
    number: usize,
    pid: Pid,
    socket: UnixStream,
    jobs: usize,
    unread: Vec<u8>,
    has_answered: bool,
}

impl Member {
    /// What has come in. `None` once the process has ended.
    fn read(&mut self) -> io::Result<Option<Vec<Answer>>> {
        let mut bytes = [0; 1 << 16];
        // It shows as a reset if the process has left a byte of ours unread.
        let Ok(count @ 1..) = self.socket.read(&mut bytes) else { return Ok(None) };
        self.unread.extend_from_slice(&bytes[..count]);
        let whole = self.unread.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let answers = serde_json::Deserializer::from_slice(&self.unread[..whole]).into_iter();
        let answers: Vec<Answer> = answers.collect::<Result<_, _>>()?;
        self.unread.drain(..whole);
        self.has_answered |= answers.iter().any(|answer| !matches!(answer, Answer::Progress(_)));
        Ok(Some(answers))
    }
}

pub(super) struct Crew<'a> {
    project: &'a dyn Project,
    options: &'a Options,
    /// Dropped in each member.
    signals: Option<BlockedSignals>,
    members: Vec<Member>,
    was_interrupted: bool,
}

impl<'a> Crew<'a> {
    pub(super) fn new(project: &'a dyn Project, options: &'a Options) -> Self {
        Self { project, options, signals: Some(BlockedSignals::new()), members: Vec::new(), was_interrupted: false }
    }

    pub(super) fn was_interrupted(&self) -> bool {
        self.was_interrupted
    }

    /// Does each job with the runtime that its arguments make. `hear` gets the job's number with each of its answers,
    /// and returns whether more jobs are to be begun.
    pub(super) fn work(
        &mut self,
        mut jobs: VecDeque<(Job, Vec<String>)>,
        mut hear: impl FnMut(usize, Answer) -> bool,
    ) -> io::Result<()> {
        let (mut begun, mut goes_on) = (0, true);
        loop {
            if self.signals.as_ref().and_then(|signals| signals.wait(Duration::ZERO)).is_some() {
                self.was_interrupted = true;
                // Each reports what it has. One that has ended is not reaped yet, so its id is still its own.
                self.members.iter().try_for_each(|member| kill_process(member.pid, Signal::INT))?;
            }
            if self.was_interrupted || !goes_on {
                jobs.clear();
            }
            let share = self.options.jobs.div_ceil((self.members.len() + jobs.len()).max(1));
            self.allow(share);
            while self.members.len() < self.options.jobs
                && let Some((job, arguments)) = jobs.pop_front()
            {
                self.begin(begun, job, &arguments, share)?;
                begun += 1;
            }
            if self.members.is_empty() {
                return Ok(());
            }
            for (number, answer) in self.receive()? {
                goes_on &= hear(number, answer);
            }
        }
    }

    fn allow(&mut self, jobs: usize) {
        for member in self.members.iter_mut().filter(|member| member.jobs != jobs) {
            member.jobs = jobs;
            // A member that has gone shows when it is read from.
            let _ = member.socket.write_all(&[jobs.try_into().unwrap_or(u8::MAX)]);
        }
    }

    fn receive(&mut self) -> io::Result<Vec<(usize, Answer)>> {
        let mut watched: Vec<_> =
            self.members.iter().map(|member| PollFd::new(&member.socket, PollFlags::IN)).collect();
        rustix::io::retry_on_intr(|| poll(&mut watched, Timespec::try_from(WATCH_TIME).ok().as_ref()))?;
        let Some(at) = watched.iter().position(|watched| !watched.revents().is_empty()) else { return Ok(Vec::new()) };
        let number = self.members[at].number;
        if let Some(answers) = self.members[at].read()? {
            return Ok(answers.into_iter().map(|answer| (number, answer)).collect());
        }
        let member = self.members.remove(at);
        rustix::io::retry_on_intr(|| waitpid(Some(member.pid), WaitOptions::empty()))?;
        let is_missed = !member.has_answered && !self.was_interrupted;
        Ok(Vec::from_iter(
            is_missed.then(|| (number, Answer::Failed("the process that explored it has died".to_owned()))),
        ))
    }

    fn begin(&mut self, number: usize, job: Job, arguments: &[String], jobs: usize) -> io::Result<()> {
        let (socket, other_end) = UnixStream::pair()?;
        if let Some(pid) = fork_session()? {
            self.members.push(Member { number, pid, socket, jobs, unread: Vec::new(), has_answered: false });
            return Ok(());
        }
        drop(socket);
        self.members.clear();
        self.signals = None;
        let mut line = Line { socket: minode_world::set_aside(other_end.into()).into(), jobs };
        let done = self.project.open(arguments, &mut |explorer, runner| {
            let runs = &mut Runs::new(explorer, runner, self.options)?;
            let answer = match &job {
                Job::List => group::list(runs, self.options)?,
                Job::Explore(name) => Answer::Report(group::explore(runs, self.options, name, arguments, &mut line)?),
                Job::Repeat(finding) => Answer::Repeated(group::repeats(runs, self.options, finding)?),
            };
            line.send(&answer)
        });
        if let Err(error) = done {
            // Nobody else could be told.
            let _ = line.send(&Answer::Failed(error.to_string()));
        }
        exit_at_once(0)
    }
}
