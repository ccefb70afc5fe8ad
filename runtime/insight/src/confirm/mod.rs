//! `explore --confirm`: runs Node with the named operations delayed, to see whether it fails in the same way.

mod likeness;
mod plan;
mod runner;

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::Places;
use crate::explore::suite::{SuiteReport, TestReport, Verdict};
use crate::explore::{Cause, Ending, Failure, Report};
use crate::text::counted;
use plan::Plan;
use runner::TestResult;
pub use runner::{Launch, Runner};

/// How often Node is run as it is, when no delay can be named.
const PLAIN_RUNS: u64 = 5;
/// A test hangs once its runner has taken this much longer than twice the time that it needs with no delays.
const HANG_MARGIN: Duration = Duration::from_secs(10);
/// A file's name has at most so many characters from its subject.
const LONGEST_NAME: usize = 60;

/// What one run of Node did.
#[derive(Clone, Debug)]
pub struct Ran {
    /// An exit, a signal, or a time-out.
    pub ending: Ending,
    /// What it wrote to standard error.
    pub stderr: String,
}

/// The Node that the user has named.
pub trait Node {
    /// The command, as it would be typed.
    fn command(&self) -> &str;

    /// Hears which failure the next runs are about.
    fn announce(&self, failure: &str);

    /// Runs it once, in the working folder. `limit` replaces the usual time after which it is stopped.
    fn run(&self, launch: &Launch, limit: Option<Duration>) -> io::Result<Ran>;
}

/// What Node made of a failure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confirmation {
    /// Whether it failed in the same way.
    #[serde(rename = "confirmed")]
    pub is_same: bool,
    /// What it did, in a line.
    pub account: String,
    /// The file of delays that made it fail, or else the likeliest.
    pub preload: Option<PathBuf>,
    /// Repeats that run.
    pub command: String,
}

impl Confirmation {
    /// Its lines in a report, each with a label nine columns wide.
    pub(crate) fn lines(&self) -> [String; 2] {
        let verdict = if self.is_same { "CONFIRMED" } else { "not confirmed" };
        [format!("on Node  {verdict}: {}", self.account), format!("run      {}", self.command)]
    }
}

/// A failure that Node may share.
struct Question<'a> {
    /// What its preload file is named after.
    subject: String,
    /// The failure, in words.
    failure: String,
    /// Where places are named from.
    script: &'a Path,
    launch: Launch,
    ending: Ending,
    /// One of these has to come.
    errors: &'a [Failure],
    /// The test in which it has to, as far as that is known.
    path: &'a [String],
    causes: Vec<Cause>,
    /// Whether any run here has gone differently.
    is_race: bool,
}

/// How a run of Node compares with the failure.
enum Answer {
    Same,
    Passes,
    /// In the words of its first line.
    Other(String),
}

struct Observation {
    ran: Ran,
    tests: Vec<TestResult>,
    /// Repeats the run.
    command: String,
    took: Duration,
}

impl Question<'_> {
    fn is_about_a_hang(&self) -> bool {
        self.ending.hangs() || self.errors.iter().any(likeness::is_endless_wait)
    }

    fn answer(&self, Observation { ran, tests, .. }: &Observation) -> Answer {
        let own: Vec<_> = tests.iter().filter(|test| test.is_within(self.path)).collect();
        let mut shown: Vec<&str> = own.iter().flat_map(|test| &test.failure_messages).map(String::as_str).collect();
        let has_verdict = !self.path.is_empty() && own.iter().any(|test| matches!(&*test.status, "passed" | "failed"));
        if !has_verdict && ran.ending != Ending::Exit(0) {
            shown.push(likeness::fatal_error(&ran.stderr));
        }
        let places = Places::new(self.script);
        let is_shown = |error| shown.iter().any(|text| likeness::is_same(error, text, &places));
        let is_same = match self.errors {
            _ if self.is_about_a_hang() && ran.ending.hangs() => true,
            _ if self.ending.hangs() => false,
            [] => ran.ending == self.ending && !ran.stderr.contains("\n    at "),
            errors => errors.iter().any(is_shown),
        };
        let first_line = shown.iter().flat_map(|text| text.lines()).find(|line| !line.trim().is_empty());
        match first_line {
            _ if is_same => Answer::Same,
            Some(line) => Answer::Other(line.trim().to_owned()),
            None if has_verdict || (self.path.is_empty() && ran.ending == Ending::Exit(0)) => Answer::Passes,
            None if ran.ending == Ending::Exit(0) => Answer::Other("its runner did not run this test".to_owned()),
            None => Answer::Other(ran.ending.to_string()),
        }
    }
}

/// Puts failures to Node.
pub struct Confirmer<'a> {
    node: &'a dyn Node,
    /// Where preload files are kept. Unless given, a new temporary folder once there is one to keep.
    folder: Option<PathBuf>,
    scratch: TempDir,
    names: Vec<String>,
    /// The latest run with no delays, which the tests of a file can share.
    control: Option<(Launch, Observation)>,
}

impl<'a> Confirmer<'a> {
    /// One that keeps its preload files in `folder`, if that is given.
    pub fn new(node: &'a dyn Node, folder: Option<PathBuf>) -> io::Result<Self> {
        Ok(Self { node, folder, scratch: tempfile::tempdir()?, names: Vec::new(), control: None })
    }

    /// Asks about each way in which `script` fails.
    pub fn confirm_script(&mut self, report: &mut Report, script: &Path, launch: &Launch) -> io::Result<()> {
        if report.load_failure().is_some() {
            return Ok(());
        }
        for group in report.failure_groups() {
            let outcome = &report.outcomes[group[0]];
            let cure = outcome.change.as_ref().filter(|change| change.cures);
            let has_tests = outcome.errors.iter().any(Failure::names_a_test);
            let confirmation = self.ask(&Question {
                subject: script.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                failure: outcome.failure(),
                script,
                launch: Launch { runner: has_tests.then_some(Runner::Node), ..launch.clone() },
                ending: outcome.ending,
                errors: &outcome.errors,
                path: &[],
                causes: match cure {
                    Some(cure) => plan::opposites(&report.outcomes[cure.passing].causes),
                    None => outcome.causes.clone(),
                },
                is_race: report.outcomes.len() > group.len(),
            })?;
            group.iter().for_each(|&index| report.outcomes[index].confirmation = Some(confirmation.clone()));
        }
        Ok(())
    }

    /// Asks about each test that is flaky or fails. `launch` turns the arguments of a replay into its runner's.
    pub fn confirm_tests(
        &mut self,
        report: &mut SuiteReport,
        launch: &mut dyn FnMut(&[String]) -> io::Result<Launch>,
    ) -> io::Result<()> {
        for test in &mut report.tests {
            let TestReport { finding: Some(finding), path, file, verdict, .. } = &*test else { continue };
            // A file that cannot load is a test of its own name here, which jest and vitest do not list.
            let path = if path == std::slice::from_ref(file) { &[] } else { path.as_slice() };
            test.confirmation = Some(self.ask(&Question {
                subject: test.name(),
                failure: format!("{}: {}", test.name(), finding.failure),
                script: Path::new("[test]"),
                launch: launch(&finding.arguments)?,
                ending: Ending::Exit(1),
                errors: std::slice::from_ref(&finding.failure),
                path,
                causes: if finding.cures() { plan::opposites(&finding.causes) } else { finding.causes.clone() },
                is_race: *verdict == Verdict::Flaky,
            })?);
        }
        Ok(())
    }

    /// Makes one run. Like a sealed one, it starts with an empty temporary folder.
    fn observe(&self, launch: &Launch, limit: Option<Duration>) -> io::Result<Observation> {
        let (mut reporting, temporary) = (launch.reporting(self.scratch.path())?, tempfile::tempdir()?);
        reporting.variables.push(("TMPDIR".to_owned(), temporary.path().to_string_lossy().into_owned()));
        let began = Instant::now();
        let ran = self.node.run(&reporting, limit)?;
        let has_left_files = temporary.path().read_dir().is_ok_and(|mut files| files.next().is_some());
        let prefix = if has_left_files { "TMPDIR=$(mktemp -d) " } else { "" };
        Ok(Observation {
            ran,
            took: began.elapsed(),
            command: format!("{prefix}{}", launch.command(self.node.command())),
            tests: launch.runner.map(|_| runner::read_results(self.scratch.path())).unwrap_or_default(),
        })
    }

    fn control(&mut self, question: &Question) -> io::Result<Answer> {
        let observation = match self.control.take().filter(|(launch, _)| *launch == question.launch) {
            Some((_, observation)) => observation,
            None => self.observe(&question.launch, None)?,
        };
        let answer = question.answer(&observation);
        self.control = Some((question.launch.clone(), observation));
        Ok(answer)
    }

    fn ask(&mut self, question: &Question) -> io::Result<Confirmation> {
        self.node.announce(&question.failure);
        let plans = Plan::all(&question.causes, question.script.parent().unwrap_or(Path::new("")));
        // A runner is given minutes, so only a run with no delays can tell how long to wait for one that may hang.
        let needs_a_limit = question.is_about_a_hang() && question.launch.runner.is_some();
        let mut limit = None;
        if plans.is_empty() || needs_a_limit {
            let control = self.control(question)?;
            if plans.is_empty() || matches!(control, Answer::Same) {
                return self.ask_plainly(question, control);
            }
            limit = self.control.as_ref().map(|(_, control)| 2 * control.took + HANG_MARGIN);
        }
        let file = self.new_file(&question.subject)?;
        let launch = question.launch.preloading(&file);
        let command = launch.command(self.node.command());
        let heading = [
            format!("Written by `minode explore --confirm`, to bring about this failure: {}", question.failure),
            format!("Keep it as a regression test: {command}"),
        ];
        let mut other = None;
        for plan in &plans {
            std::fs::write(&file, plan.preload(&heading))?;
            let observation = self.observe(&launch, limit)?;
            match question.answer(&observation) {
                Answer::Same => {
                    // The run with no delays comes second, since a file that it left behind could hide the race.
                    let account = match self.control(question)? {
                        Answer::Same => "it fails in the same way with the delays, and did without them too",
                        Answer::Passes => "it fails in the same way with the delays, and passed without them",
                        Answer::Other(_) => "it fails in the same way with the delays, and in another without them",
                    };
                    return Ok(Confirmation {
                        is_same: true,
                        account: account.to_owned(),
                        preload: Some(file),
                        command: observation.command,
                    });
                }
                Answer::Other(line) => other = other.or(Some(line)),
                Answer::Passes => {}
            }
        }
        let control = self.control(question)?;
        if matches!(control, Answer::Same) {
            std::fs::remove_file(file)?;
            return self.ask_plainly(question, control);
        }
        std::fs::write(&file, plans[0].preload(&heading))?;
        let account = match other {
            Some(line) => format!("with the delays it fails in another way: {line}"),
            None => format!("it passed in {} with delays", counted(plans.len() as u64, "run")),
        };
        Ok(Confirmation { is_same: false, account, preload: Some(file), command })
    }

    /// With nothing to delay, a race gets a few more chances to show by itself.
    fn ask_plainly(&self, question: &Question, mut answer: Answer) -> io::Result<Confirmation> {
        let mut runs = 1;
        while question.is_race && runs < PLAIN_RUNS && !matches!(answer, Answer::Same) {
            answer = question.answer(&self.observe(&question.launch, None)?);
            runs += 1;
        }
        let account = match &answer {
            Answer::Same => "it fails in the same way with no delay".to_owned(),
            Answer::Other(line) => format!("it fails in another way: {line}"),
            Answer::Passes if runs == 1 => "it passes, so this may be a fault of minode's".to_owned(),
            Answer::Passes => format!("no delay can bring this order about, and it passed in {runs} runs with none"),
        };
        let command = question.launch.command(self.node.command());
        Ok(Confirmation { is_same: matches!(answer, Answer::Same), account, preload: None, command })
    }

    /// A path for a preload file, by which no test runner would take it for a test.
    fn new_file(&mut self, subject: &str) -> io::Result<PathBuf> {
        let folder = match &self.folder {
            Some(folder) => folder,
            None => self.folder.insert(tempfile::Builder::new().prefix("minode-confirm-").tempdir()?.keep()),
        };
        std::fs::create_dir_all(folder)?;
        let words = subject.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut name = words.collect::<Vec<_>>().join("-").to_lowercase();
        name.truncate(LONGEST_NAME);
        self.names.push(name.clone());
        let number = self.names.iter().filter(|other| **other == name).count();
        let suffix = if number > 1 { format!("-{number}") } else { String::new() };
        let file = folder.join(format!("delay-{name}{suffix}.preload.cjs"));
        // `--require` takes a bare name for that of a package.
        Ok(if file.is_absolute() || file.starts_with(".") { file } else { Path::new(".").join(file) })
    }
}
