//! `minode explore --confirm`: the Node that is asked, and the command lines that it gets.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use minode_conformance::{self as conformance, Runtime};
use minode_insight::confirm::{Confirmer, Launch, Node, Ran};
use minode_insight::explore::suite::SuiteReport;
use minode_insight::explore::{Ending, Report};
use minode_insight::text::harmless;

use super::explain::script_path;
use super::options::Options;
use crate::launch::Invocation;

/// After this long, a run of a script counts as hanging. A runner has to start, and may have many tests to run first.
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(20);
const RUNNER_TIMEOUT: Duration = Duration::from_secs(300);

/// The program that `--confirm` names.
pub struct RealNode {
    command: String,
    folder: Option<PathBuf>,
    timeout: Option<Duration>,
}

impl RealNode {
    /// Fails if the program cannot be started, which is better known before the search than after it.
    pub fn from_options(options: &Options) -> Result<Option<Self>, String> {
        let folder = options.text("--confirm-dir").map(PathBuf::from);
        let Some(command) = options.text("--confirm") else {
            return folder.map_or(Ok(None), |_| Err("--confirm-dir needs --confirm".to_owned()));
        };
        let words = shlex::split(command).unwrap_or_default();
        let (program, arguments) = words.split_first().ok_or("--confirm takes the command that starts Node")?;
        let version = Command::new(program).args(arguments).arg("--version").stdin(Stdio::null()).output();
        match version.map_err(|error| format!("--confirm cannot start {program}: {error}"))?.status.success() {
            true => Ok(Some(Self { command: command.to_owned(), folder, timeout: options.duration("--run-timeout")? })),
            false => Err(format!("--confirm takes the command that starts Node, but `{command} --version` fails")),
        }
    }

    fn confirmer(&self) -> io::Result<Confirmer<'_>> {
        conformance::stop_on_signals()?;
        Confirmer::new(self, self.folder.clone())
    }

    /// Adds Node's answer to each failing outcome.
    pub fn confirm_script(&self, report: &mut Report, invocation: &Invocation) -> io::Result<()> {
        let startup = &invocation.startup;
        let operands = invocation.script.iter().chain(startup.args.iter().skip(invocation.script.iter().len()));
        let arguments = startup.exec_argv.iter().chain(operands).cloned().collect();
        self.confirmer()?.confirm_script(report, &script_path(invocation), &Launch { arguments, ..Launch::default() })
    }

    /// Adds the answer of the project's own runner to each test that is flaky or fails.
    pub fn confirm_tests(&self, report: &mut SuiteReport) -> io::Result<()> {
        let mut known = HashMap::<Vec<String>, Launch>::new();
        self.confirmer()?.confirm_tests(report, &mut |arguments| {
            if !known.contains_key(arguments) {
                known.insert(arguments.to_vec(), own_runner(arguments)?);
            }
            Ok(known[arguments].clone())
        })
    }
}

/// How the project's own runner is started on the tests that `minode ARGUMENTS` runs.
fn own_runner(arguments: &[String]) -> io::Result<Launch> {
    let asked = Command::new(std::env::current_exe()?).arg("--test-print-runner").args(arguments).output()?;
    // A configuration file may print before it.
    let answer = String::from_utf8_lossy(&asked.stdout);
    serde_json::from_str(answer.lines().last().unwrap_or_default()).map_err(|_| {
        io::Error::other(format!(
            "cannot start the tests' own runner: {}",
            String::from_utf8_lossy(&asked.stderr).trim()
        ))
    })
}

impl Node for RealNode {
    fn command(&self) -> &str {
        &self.command
    }

    fn announce(&self, failure: &str) {
        // The report does not depend on anyone's reading this.
        let _ = writeln!(io::stderr(), "Asking Node: {}", harmless(failure));
    }

    fn run(&self, launch: &Launch, limit: Option<Duration>) -> io::Result<Ran> {
        let usual = if launch.runner.is_some() { RUNNER_TIMEOUT } else { SCRIPT_TIMEOUT };
        let timeout = limit.or(self.timeout.filter(|_| launch.runner.is_none())).unwrap_or(usual);
        let run = Runtime::parse(&self.command, timeout)?.run_with(&launch.arguments, &launch.variables)?;
        let ending = match run.ending {
            conformance::Ending::Exited(code) if code < 0 => Ending::Signal(-code),
            conformance::Ending::Exited(code) => Ending::Exit(code),
            conformance::Ending::TimedOut => Ending::TimedOut,
        };
        Ok(Ran { ending, stderr: run.stderr })
    }
}
