//! Running the script: each plan goes to an idle [server](super::server) at the latest checkpoint that it allows.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::run::{Exit, Run};
use super::server::{Forked, Post, Server};
use super::{Ending, Explorer, Names, Options, Runner};
use crate::controlled::{Checkpoint, Duty, Gauge, Journal, Plan};
use crate::watch::sys::BlockedSignals;

/// How often a wait for a run looks for Ctrl-C and at the time.
const WATCH_TIME: Duration = Duration::from_millis(20);
/// Each checkpoint in use costs a process for each job.
const MOST_CHECKPOINTS: usize = 3;

/// Why a wait has ended without a run.
pub(super) enum Stop {
    Interrupted,
    OutOfTime,
}

struct Started {
    server: Server,
    plan: Plan,
    /// On the clock of [`Gauge::now`].
    at: u64,
}

pub(super) struct Runs<'a> {
    explorer: &'a Explorer,
    runner: &'a mut dyn Runner,
    options: &'a Options,
    /// Both are dropped in each server.
    stdin: Option<File>,
    signals: Option<BlockedSignals>,
    /// The earliest first. Any plan can start from the top of the script, which is not listed.
    checkpoints: Vec<Checkpoint>,
    idle: Vec<Server>,
    started: VecDeque<Started>,
}

fn becomes_readable(fd: BorrowedFd<'_>, patience: Duration) -> bool {
    let patience = Timespec::try_from(patience).ok();
    poll(&mut [PollFd::new(&fd, PollFlags::IN)], patience.as_ref()).is_ok_and(|ready| ready > 0)
}

/// Makes a test of whether a fork would be a run of its own. It would share descriptors and lose threads, so the
/// process may have no more of either than when it is first asked, which is before the script begins.
fn fork_test() -> impl Fn() -> bool {
    let count =
        || ["/proc/self/fd", "/proc/self/task"].map(|folder| std::fs::read_dir(folder).ok().map(Iterator::count));
    let at_first = OnceCell::new();
    move || minode_world::is_forkable() && *at_first.get_or_init(count) == count()
}

impl<'a> Runs<'a> {
    pub(super) fn new(explorer: &'a Explorer, runner: &'a mut dyn Runner, options: &'a Options) -> io::Result<Self> {
        let (stdin, signals) = (Some(minode_world::captured_stdin()?), Some(BlockedSignals::new()));
        let (checkpoints, idle, started) = Default::default();
        Ok(Self { explorer, runner, options, stdin, signals, checkpoints, idle, started })
    }

    /// Makes later runs cheaper by what the first has shown.
    pub(super) fn prepare(&mut self, first: &Run) {
        self.runner.warm_up(&first.warm_up);
        self.idle.clear();
        self.checkpoints = first.checkpoints.clone();
        // The first suits every plan, and the last ones save the most.
        let surplus = self.checkpoints.len().saturating_sub(MOST_CHECKPOINTS);
        if surplus > 0 {
            self.checkpoints.drain(1..=surplus);
        }
    }

    pub(super) fn start(&mut self, plan: &Plan) -> io::Result<()> {
        let started = self.send(plan.clone())?;
        self.started.push_back(started);
        Ok(())
    }

    fn send(&mut self, plan: Plan) -> io::Result<Started> {
        let suits = |checkpoint: &&Checkpoint| {
            checkpoint.choices <= plan.usual_choices() && (plan.seed == self.options.seed || !checkpoint.has_drawn)
        };
        let checkpoint = self.checkpoints.iter().rfind(suits).copied().unwrap_or_default();
        let mut server = match self.idle.iter().position(|server| server.checkpoint == checkpoint) {
            Some(at) => self.idle.swap_remove(at),
            None => match Server::fork(checkpoint, self.stdin.as_ref().ok_or(io::ErrorKind::NotFound)?)? {
                Forked::Explorer(server) => server,
                Forked::Server(post) => self.become_server(checkpoint, post),
            },
        };
        server.send(&plan)?;
        Ok(Started { server, plan, at: Gauge::now() })
    }

    fn become_server(&mut self, checkpoint: Checkpoint, post: Post) -> ! {
        self.idle.drain(..).chain(self.started.drain(..).map(|started| started.server)).for_each(Server::disown);
        self.stdin = None;
        self.signals = None;
        let Explorer { schedule, observer } = self.explorer;
        let journal =
            observer.journal.get_or_init(|| Journal::new(Arc::clone(&post.journal), Names::new(&observer.script)));
        schedule.report_to(journal.clone(), self.options.slack);
        let (before_forks, after_fork) = (self.runner.before_forks(), self.runner.after_fork());
        let serve = move || {
            before_forks();
            let plan = post.serve();
            after_fork();
            plan
        };
        if checkpoint == Checkpoint::default() {
            let plan = serve();
            let duty = if plan.surveys { Duty::Survey(Box::new(fork_test())) } else { Duty::None };
            schedule.follow(plan, duty);
        } else {
            after_fork();
            schedule.follow(Plan::usual(self.options.seed), Duty::Serve(checkpoint, Box::new(serve)));
        }
        self.runner.run()
    }

    /// Waits for the oldest of the runs under way, until `deadline` at the latest.
    pub(super) fn wait(&mut self, deadline: Option<Instant>) -> io::Result<Result<Run, Stop>> {
        let mut started = self.started.pop_front().ok_or(io::ErrorKind::NotFound)?;
        loop {
            // Also with a run at hand, so that a flood of quick runs cannot hide a Ctrl-C.
            if self.signals.as_ref().and_then(|signals| signals.wait(Duration::ZERO)).is_some() {
                return Ok(Err(Stop::Interrupted));
            }
            if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                return Ok(Err(Stop::OutOfTime));
            }
            let has_ended = becomes_readable(started.server.answer(), WATCH_TIME);
            if !has_ended && !self.is_overdue(&started)? {
                continue;
            }
            let has_run = has_ended || started.server.kill_run();
            match has_run.then(|| started.server.receive()).flatten() {
                Some(ending) => {
                    return self.collect(started, if has_ended { ending } else { Ending::TimedOut }).map(Ok);
                }
                None if started.server.checkpoint == Checkpoint::default() => {
                    return Err(io::Error::other("cannot start a run"));
                }
                // The script has not come to the checkpoint this time.
                None => {
                    self.checkpoints.retain(|&checkpoint| checkpoint != started.server.checkpoint);
                    let Started { server, plan, .. } = started;
                    drop(server);
                    started = self.send(plan)?;
                }
            }
        }
    }

    /// A run's time begins anew with each module that it loads, and stands still while one is compiled.
    fn is_overdue(&self, started: &Started) -> io::Result<bool> {
        let since = started.at.max(started.server.gauge(Gauge::LastLoad)?);
        let is_forking =
            started.server.checkpoint == Checkpoint::default() && started.server.gauge(Gauge::Process)? == 0;
        Ok(!is_forking && Duration::from_millis(Gauge::now().saturating_sub(since)) > self.options.run_timeout)
    }

    fn collect(&mut self, Started { server, plan, .. }: Started, ending: Ending) -> io::Result<Run> {
        let exit = Exit { ending, turns: server.gauge(Gauge::Turns)? };
        let run = Run::new(
            plan.seed,
            self.explorer.schedule.epoch(),
            exit,
            server.output()?,
            Journal::read(&server.records()?),
        );
        self.idle.push(server);
        Ok(run)
    }

    /// Ends the runs under way.
    pub(super) fn abandon(&mut self) {
        self.started.clear();
    }
}
