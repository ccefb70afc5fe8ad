//! `minode explore`, and the flags that put any run on the controlled schedule.

use std::io;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use minode_host::{Runtime, Setup, builtins, exit, host};
use minode_insight::controlled::{Controlled, Meter, ReplayId, Slack};
use minode_insight::explore::{self, Explorer, Report, Retraced, Runner, suite};
use minode_insight::text::Palette;
use minode_loop::trace::Trace;

use super::confirm::RealNode;
use super::explain::{invocation_of, script_path};
use super::options::{self, Options, Outcome};
use super::{Command, explore_tests, output, viewer};
use crate::launch::{self, Invocation};

/// `minode explore`.
pub const COMMAND: Command = Command {
    name: "explore",
    summary: "list every output of a racy script, or with --test a project's flaky tests",
    flags: &[
        "--json",
        "--html",
        "--test",
        "--junit",
        "--confirm",
        "--confirm-dir",
        "--late",
        "--runs",
        "--time",
        "--run-timeout",
        "--fail-fast",
        "--jobs",
        "--slack",
        "--stall",
        "--slow-step",
        "--io-slack",
        "--seed",
        "--unreduced",
        "--allow-child",
        "--allow-net",
    ],
    run: |args| options::exit_code("explore", run(args)),
};

const HELP: &str = "\
Runs a script once for each order that timing could give it, and lists its outputs.
Each run is sealed: it starts from the same files, and leaves them as they were.

With --test, it finds the flaky tests of a node:test, jest, vitest or mocha suite. Each
test is tried with every one late operation, and then with more for a moment.

Usage: minode explore [options] script [arguments]
       minode explore --test [options] [files]

Options:
  --json              print the report as JSON
  --html FILE         write a viewer with every output
  --junit FILE        with --test, write JUnit XML
  --confirm NODE      run this Node with each failure's operations delayed, to see whether it fails too.
                      Those runs are not sealed: what they write or send is real
  --confirm-dir DIR   keep the files that make those delays here, and not in a temporary folder
  --late N            try only the runs with up to N late operations, and give a verdict on those
  --runs N            stop after N schedules (100000; with --test, for each test)
  --time TIME         stop after this long (30s; with --test, 10s for each test)
  --run-timeout TIME  count a run as hanging after this long (5s; with --test, give up a test after 30s)
  --fail-fast         stop at the first failing run
  --jobs N            run N schedules at once (one for each core; 1 with --allow-child or --allow-net)
  --stall TIME        how long JavaScript may stall between two clock readings (2ms)
  --slow-step TIME    the same at the first output and at a module load (10ms)
  --io-slack TIME     how late a call's I/O may be (50ms)
  --slack N           multiply all three by N
  --seed N            the first seed of Math.random (0)
  --unreduced         also try the orders that cannot show anything new
  --allow-child       let the script start programs, which are not sealed
  --allow-net         let it reach peers outside itself, on loopback too

Exit codes: 0 no failure, 1 a run fails, 2 bad usage or a script that cannot load, 3 cut off with no failure found.
With --test, a test that could not be covered is listed, and gives 3 only under --late.

Examples:
  minode explore --test
  minode explore --test --junit flaky.xml test/cache.test.js
  minode explore --test --confirm node
  minode explore examples/quiz-1.cjs
  minode explore --html orders.html examples/quiz-3.cjs
  minode explore --late 2 --fail-fast server.js
";

const SWITCHES: [&str; 3] = ["--json", "--fail-fast", "--unreduced"];
/// These are flags of any run, so they stay with the script, and are repeated in the command for a replay.
const RUN_FLAGS: [&str; 3] = ["--test", "--allow-child", "--allow-net"];
const MOST_JOBS: usize = 256;
/// The longest slack or timeout.
const MOST_TIME: Duration = Duration::from_secs(24 * 3600);

const METER: Meter = Meter { start: minode_engine::count_steps, steps: minode_engine::steps };

/// Puts the run on the controlled schedule if `--replay` or `--virtual-time` asks for it.
pub fn apply_schedule(invocation: &Invocation, setup: &mut Setup) -> Result<(), String> {
    if let Some(id) = &invocation.replay {
        let id: ReplayId = id.parse()?;
        (setup.schedule, setup.options.seed) = (Rc::new(Controlled::replay(&id, METER)), Some(id.seed()));
    } else if invocation.virtual_time {
        (setup.schedule, setup.options.seed) = (Rc::new(Controlled::virtual_time(METER)), Some(0));
    }
    Ok(())
}

fn run(args: &[String]) -> Outcome {
    let takes_value = |flag: &&str| !SWITCHES.contains(flag) && !RUN_FLAGS.contains(flag);
    let valued: Vec<_> = COMMAND.flags.iter().copied().filter(takes_value).collect();
    let options = Options::split(args, &SWITCHES, &valued)?;
    if options.wants_help() {
        return options::help(HELP);
    }
    let invocation = Invocation { sealed: true, ..invocation_of(&options)? };
    let bounds = bounds(&options, &invocation)?;
    if invocation.replay.is_some() || invocation.virtual_time {
        return Err("it chooses its own schedules, so it takes neither --replay nor --virtual-time".into());
    }
    if invocation.seal().is_some_and(|rules| rules.keep.is_some()) {
        return Err("--keep saves what one run wrote; give it to a replay".into());
    }
    let node = RealNode::from_options(&options)?;
    if invocation.is_test() {
        return explore_tests::run(&options, &invocation, &bounds, node.as_ref());
    }
    if options.has("--junit") {
        return Err("--junit reports on tests, so it needs --test".into());
    }
    let mut report = search(&invocation, &bounds)?;
    if let Some(node) = node {
        node.confirm_script(&mut report, &invocation)?;
    }

    let command = shlex::try_join(options.rest.iter().map(String::as_str))?;
    output::print(|out| match options.has("--json") {
        true => writeln!(out, "{:#}", report.to_json()),
        false => report.write_text(out, &command, &Palette::new(output::colour_wanted())),
    })?;
    if let Some(path) = options.text("--html") {
        viewer::write_search(Path::new(path), &report, invocation, &options.rest, &bounds)?;
    }
    Ok(report.exit_code().into())
}

fn bounds(options: &Options, invocation: &Invocation) -> Result<explore::Options, String> {
    let usual = if invocation.is_test() { suite::usual_options() } else { explore::Options::default() };
    // Children and peers are outside the seal, so runs that have them could meet there.
    let are_independent = invocation.seal().is_some_and(|rules| !rules.is_open());
    let cores = std::thread::available_parallelism().ok().filter(|_| are_independent).map_or(1, usize::from);
    let factor = options.count("--slack")?.map_or(1, |factor| factor.try_into().unwrap_or(u32::MAX));
    // In whole milliseconds, as a replay id holds it.
    let slack = |name, usual: Duration| {
        let time = options.duration(name)?.unwrap_or(usual).saturating_mul(factor).min(MOST_TIME);
        Ok::<_, String>(Duration::from_millis(time.as_millis() as u64))
    };
    Ok(explore::Options {
        slack: Slack {
            stall: slack("--stall", usual.slack.stall)?,
            slow_step: slack("--slow-step", usual.slack.slow_step)?,
            io: slack("--io-slack", usual.slack.io)?,
        },
        seed: options.parsed("--seed", "a whole number", |text| text.parse().ok())?.unwrap_or(usual.seed),
        most_late: options.count("--late")?,
        deeper: usual.deeper.filter(|_| !options.has("--late")),
        reduces: !options.has("--unreduced"),
        most_runs: options.count("--runs")?.map_or(usual.most_runs, |runs| runs as u64),
        most_time: options.duration("--time")?.unwrap_or(usual.most_time),
        run_timeout: options.duration("--run-timeout")?.unwrap_or(usual.run_timeout).min(MOST_TIME),
        jobs: options.count("--jobs")?.unwrap_or(cores).min(MOST_JOBS),
        overlaps: are_independent && !options.has("--jobs") && !invocation.is_test(),
        fail_fast: options.has("--fail-fast"),
    })
}

fn search(invocation: &Invocation, bounds: &explore::Options) -> io::Result<Report> {
    with_runner(invocation, &script_path(invocation), bounds.seed, |explorer, runner| explorer.explore(runner, bounds))
}

/// Builds the runtime that runs are forked from. Places are named from the folder of `script`.
pub(super) fn with_runner<T>(
    invocation: &Invocation,
    script: &Path,
    seed: u64,
    work: impl FnOnce(&Explorer, &mut dyn Runner) -> T,
) -> T {
    with_prepared(invocation, Explorer::new(script, METER), launch::setup(), seed, work)
}

fn with_prepared<T>(
    invocation: &Invocation,
    explorer: Explorer,
    mut setup: Setup,
    seed: u64,
    work: impl FnOnce(&Explorer, &mut dyn Runner) -> T,
) -> T {
    minode_engine::on_big_stack(|| {
        (setup.schedule, setup.trace) = (explorer.schedule(), Trace::to(explorer.sink()));
        setup.options.seed = Some(seed);
        let runtime = launch::prepare(invocation, setup);
        work(&explorer, &mut Prepared { runtime, invocation, schedule: explorer.schedule() })
    })
}

/// Finds what else could have run at each step of `route`, in sealed runs that reach nothing outside.
pub fn retrace(invocation: &Invocation, route: Vec<u64>, time: Duration) -> io::Result<Retraced> {
    let replay: Option<ReplayId> = invocation.replay.as_deref().and_then(|id| id.parse().ok());
    if replay.is_none() {
        // The run has had the input, and what is left of that is not ours to take.
        rustix::stdio::dup2_stdin(std::fs::File::open("/dev/null")?)?;
    }
    let (explorer, replay) = (Explorer::following(&script_path(invocation), METER, route), replay.as_ref());
    let retrace = |explorer: &Explorer, runner: &mut dyn Runner| explorer.retrace(runner, replay, time);
    with_prepared(&invocation.repeated(), explorer, launch::narrating(), replay.map_or(0, ReplayId::seed), retrace)
}

/// The runtime that every run is a fork of.
struct Prepared<'a> {
    runtime: Runtime,
    invocation: &'a Invocation,
    schedule: Rc<Controlled>,
}

impl Runner for Prepared<'_> {
    fn run(&mut self) -> ! {
        let schedule = Rc::clone(&self.schedule);
        exit::at_exit(move |_| schedule.suggest_warm_up(builtins::loaded));
        launch::run(&mut self.runtime, self.invocation)
    }

    fn after_fork(&self) -> fn() {
        || {
            host().event_loop().forget_signals();
            if let Err(error) = host().event_loop().renew_poller() {
                launch::refuse(&format!("cannot start a run: {error}"));
            }
        }
    }

    fn shareable_descriptors(&self) -> fn() -> Option<usize> {
        || host().event_loop().idle_signal_descriptors()
    }

    fn before_forks(&self) -> fn() {
        minode_engine::make_room
    }

    fn warm_up(&mut self, files: &[String]) {
        for id in files {
            // A file that cannot be compiled now fails again in the run, which reports it.
            let _ = builtins::precompile(id, self.runtime.context());
        }
    }
}
