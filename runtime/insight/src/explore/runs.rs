//! Running the script: each plan goes to an idle [server](super::server) at the latest checkpoint that it allows.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::fs::{DirEntry, File};
use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use minode_world::sockets;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::run::{Exit, Run};
use super::server::{Forked, Post, Served, Server};
use super::suite::Stage;
use super::{Ending, Explorer, Names, Options, Runner};
use crate::controlled::{Checkpoint, Duty, Gauge, Journal, Plan};
use crate::watch::sys::{BlockedSignals, has_one_thread};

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
    /// The part of a file of tests that all runs are about for now.
    pub(super) stage: Option<Rc<Stage>>,
    /// Time that a stage has spent waiting for the tests before it, which it is not charged for.
    pub(super) lead_time: Duration,
}

pub(super) fn becomes_readable(fd: impl AsFd, patience: Duration) -> bool {
    let patience = Timespec::try_from(patience).ok();
    poll(&mut [PollFd::new(&fd, PollFlags::IN)], patience.as_ref()).is_ok_and(|ready| ready > 0)
}

/// How many descriptors the process has. The one for the root folder, which servers keep in reserve, holds nothing.
fn count_descriptors() -> Option<usize> {
    let is_reserve = |entry: &DirEntry| entry.path().read_link().is_ok_and(|target| target == Path::new("/"));
    Some(std::fs::read_dir("/proc/self/fd").ok()?.flatten().filter(|entry| !is_reserve(entry)).count())
}

/// Makes a test of whether a fork would be a run of its own. It would lose threads, and share descriptors. So it may
/// have no more of those than when it is first asked, which is before the script begins, but for the ones that the
/// seal and the runtime can answer for.
fn fork_test(shareable: fn() -> Option<usize>) -> impl Fn(bool) -> bool {
    let at_first = OnceCell::new();
    move |may_have_sockets| {
        let others = || count_descriptors()?.checked_sub(minode_world::forkable_descriptors()? + shareable()?);
        (may_have_sockets || !sockets::are_any_open())
            && has_one_thread()
            && others().is_some_and(|others| *at_first.get_or_init(|| others) == others)
    }
}

/// What a server has to call around its forks.
#[derive(Clone, Copy)]
struct ForkHooks {
    before: fn(),
    after: fn(),
    shareable: fn() -> Option<usize>,
}

fn serve(post: Post, here: Checkpoint, hooks: ForkHooks) -> (Plan, Duty) {
    match post.serve(here, hooks.before) {
        Served::Onward(post, there, plan) => {
            (hooks.after)();
            (plan, Duty::Serve(there, Box::new(move || serve(post, there, hooks))))
        }
        Served::Run(plan) => {
            if let Err(error) = sockets::renew() {
                eprintln!("minode: cannot start a run: {error}");
                std::process::exit(1);
            }
            (hooks.after)();
            let duty = if plan.surveys { Duty::Survey(Box::new(fork_test(hooks.shareable))) } else { Duty::None };
            (plan, duty)
        }
    }
}

impl<'a> Runs<'a> {
    pub(super) fn new(explorer: &'a Explorer, runner: &'a mut dyn Runner, options: &'a Options) -> io::Result<Self> {
        let (stdin, signals) = (Some(minode_world::captured_stdin()?), Some(BlockedSignals::new()));
        let (checkpoints, idle, started, stage, lead_time) = Default::default();
        Ok(Self { explorer, runner, options, stdin, signals, checkpoints, idle, started, stage, lead_time })
    }

    /// Makes later runs cheaper by what the first has shown.
    pub(super) fn prepare(&mut self, first: &Run) {
        self.runner.warm_up(&first.warm_up);
        self.idle.clear();
        self.checkpoints = first.checkpoints.clone();
        // The first suits every plan, and the last ones save the most. Stages share servers, which move on.
        let surplus = self.checkpoints.len().saturating_sub(MOST_CHECKPOINTS);
        if surplus > 0 && first.marks.is_empty() {
            self.checkpoints.drain(1..=surplus);
        }
    }

    pub(super) fn start(&mut self, plan: &Plan) -> io::Result<()> {
        let plan = self.stage.as_ref().map_or_else(|| plan.clone(), |stage| stage.confine(plan));
        let started = self.send(plan)?;
        self.started.push_back(started);
        Ok(())
    }

    /// Makes one run while no other is under way.
    pub(super) fn run(&mut self, plan: &Plan, deadline: Option<Instant>) -> io::Result<Result<Run, Stop>> {
        self.start(plan)?;
        self.wait(deadline)
    }

    fn send(&mut self, plan: Plan) -> io::Result<Started> {
        let usual_choices = self.stage.as_ref().map_or(Some(plan.usual_choices()), |stage| stage.usual_choices());
        let suits = |checkpoint: &&Checkpoint| {
            Some(checkpoint.choices) <= usual_choices && (plan.seed == self.options.seed || !checkpoint.has_drawn)
        };
        let checkpoint = self.checkpoints.iter().rfind(suits).copied().unwrap_or_default();
        let can_serve = |at: &usize| match self.stage {
            Some(_) => self.idle[*at].checkpoint.moment <= checkpoint.moment,
            None => self.idle[*at].checkpoint == checkpoint,
        };
        let mut server = match (0..self.idle.len()).filter(can_serve).max_by_key(|&at| self.idle[at].checkpoint.moment)
        {
            Some(at) => self.idle.swap_remove(at),
            None => match Server::fork(self.stdin.as_ref().ok_or(io::ErrorKind::NotFound)?)? {
                Forked::Explorer(server) => server,
                Forked::Server(post) => self.become_server(post),
            },
        };
        server.send(checkpoint, &plan)?;
        Ok(Started { server, plan, at: Gauge::now() })
    }

    fn become_server(&mut self, post: Post) -> ! {
        self.idle.drain(..).chain(self.started.drain(..).map(|started| started.server)).for_each(Server::disown);
        self.stdin = None;
        self.signals = None;
        let Explorer { schedule, observer } = self.explorer;
        let journal =
            observer.journal.get_or_init(|| Journal::new(Arc::clone(&post.journal), Names::new(&observer.script)));
        schedule.report_to(journal.clone(), self.options.slack);
        let hooks = ForkHooks {
            before: self.runner.before_forks(),
            after: self.runner.after_fork(),
            shareable: self.runner.shareable_descriptors(),
        };
        let (plan, duty) = serve(post, Checkpoint::default(), hooks);
        schedule.follow(plan, duty);
        self.runner.run()
    }

    /// Waits for the oldest of the runs under way, until `deadline` at the latest.
    pub(super) fn wait(&mut self, mut deadline: Option<Instant>) -> io::Result<Result<Run, Stop>> {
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
            if !has_ended && self.stage.is_some() && started.server.gauge(Gauge::Process)? == 0 {
                self.lead_time += WATCH_TIME;
                deadline = deadline.and_then(|deadline| deadline.checked_add(WATCH_TIME));
            }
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
                // The script has not come to the checkpoint this time, and may have strayed well before it.
                None => {
                    self.checkpoints.retain(|checkpoint| checkpoint.moment <= started.server.checkpoint.moment / 2);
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
        let output = if self.stage.is_some() { Default::default() } else { server.output()? };
        let mut run =
            Run::new(plan.seed, self.explorer.schedule.epoch(), exit, output, Journal::read(&server.records()?));
        if let Some(stage) = &self.stage {
            stage.judge(&mut run);
        }
        self.idle.push(server);
        Ok(run)
    }

    /// Ends the servers that have not left the top, which a stage would rather not have to bring up to itself.
    pub(super) fn drop_servers_at_the_top(&mut self) {
        self.idle.retain(|server| server.checkpoint != Checkpoint::default());
    }

    /// Ends the runs under way.
    pub(super) fn abandon(&mut self) {
        self.started.clear();
    }
}
