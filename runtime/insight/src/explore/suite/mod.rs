//! `minode explore --test`: explores each test of a project by itself, after the earlier ones have run as usual.
//!
//! Each group of files that `--test` would give a process is explored in a process too. There, one run in the default
//! order gives the [baseline](baseline), which is cut into [stages](stage) at the starts and ends of tests. A search
//! of a stage forks its runs from a server that stands at its beginning, so loading and earlier tests are paid once.

mod baseline;
mod crew;
mod group;
mod junit;
mod progress;
mod report;
mod stage;
mod text;

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

pub use report::{Finding, SuiteReport, TestReport, Verdict};
pub(super) use stage::Stage;

use super::{Budget, Explorer, Gap, Options, Runner};
use crew::{Answer, Crew, Job};
use progress::Progress;
use report::GroupReport;

/// So many flaky tests are tried alone, for the sake of a shorter replay.
const MOST_TRIED_ALONE: usize = 40;

/// The tests of a project, as the command line has selected them.
pub trait Project {
    /// What follows `minode` to run the tests: only those in `files`, and with a name that matches `pattern`, if given.
    fn arguments(&self, files: Option<&[String]>, pattern: Option<&str>) -> Vec<String>;

    /// Builds a runtime for these arguments and hands it to `work`. It is called once in a process.
    fn open(
        &self,
        arguments: &[String],
        work: &mut dyn FnMut(&Explorer, &mut dyn Runner) -> io::Result<()>,
    ) -> io::Result<()>;
}

/// The bounds for each test, unless the user gives others.
pub fn usual_options() -> Options {
    Options {
        deeper: Some(Budget { runs: 100, time: Duration::from_millis(500) }),
        most_time: Duration::from_secs(10),
        run_timeout: Duration::from_secs(30),
        ..Options::default()
    }
}

/// Explores every test. The process must have one thread, and no runtime yet.
pub fn explore(project: &dyn Project, options: &Options) -> io::Result<SuiteReport> {
    let began = Instant::now();
    // Read here, so that every process has the same copy.
    minode_world::captured_stdin()?;
    let mut crew = Crew::new(project, options);
    let groups = find_groups(&mut crew, project)?;
    let mut progress = Progress::new(groups.len())?;
    let mut report = SuiteReport::new(options, groups.iter().map(Vec::len).sum());
    for group in explore_groups(&mut crew, project, &groups, &mut progress, options.fail_fast)? {
        report.schedules += group.schedules;
        report.tests.extend(group.tests);
    }
    shorten_replays(&mut crew, project, &mut report.tests)?;
    (report.was_interrupted, report.time) = (crew.was_interrupted(), began.elapsed());
    Ok(report)
}

fn find_groups(crew: &mut Crew<'_>, project: &dyn Project) -> io::Result<Vec<Vec<String>>> {
    let mut found = Err("the search was interrupted".to_owned());
    crew.work([(Job::List, project.arguments(None, None))].into(), |_, answer| {
        match answer {
            Answer::Groups(groups) => found = Ok(groups),
            Answer::Failed(why) => found = Err(why),
            _ => {}
        }
        true
    })?;
    let groups: Vec<_> = found.map_err(io::Error::other)?.into_iter().filter(|group| !group.is_empty()).collect();
    if groups.is_empty() { Err(io::Error::other("no test files were found")) } else { Ok(groups) }
}

/// The largest go first, so that the last to end is not a long one. The reports are in the order of `groups`.
fn explore_groups(
    crew: &mut Crew<'_>,
    project: &dyn Project,
    groups: &[Vec<String>],
    progress: &mut Progress,
    fail_fast: bool,
) -> io::Result<Vec<GroupReport>> {
    let size = |file: &String| std::fs::metadata(file).map_or(0, |found| found.len());
    let mut order: Vec<_> = (0..groups.len()).collect();
    order.sort_by_cached_key(|&index| std::cmp::Reverse(groups[index].iter().map(size).sum::<u64>()));
    let job = |&index: &usize| {
        // Files that all share one process need not be listed.
        let files = Some(&groups[index][..]).filter(|files| files.len() == 1 || groups.len() > 1);
        (Job::Explore(name_of(&groups[index])), project.arguments(files, None))
    };
    let mut reports: Vec<Option<GroupReport>> = groups.iter().map(|_| None).collect();
    crew.work(order.iter().map(job).collect(), |number, answer| {
        let (index, name) = (order[number], name_of(&groups[order[number]]));
        let report = match answer {
            Answer::Report(report) => report,
            Answer::Failed(why) => GroupReport::unexplored(&name, why),
            Answer::Progress(step) => {
                progress.show(&name, &step);
                return true;
            }
            Answer::Groups(_) | Answer::Repeated(_) => return true,
        };
        progress.finish_group(&name, &report);
        let has_failure = report.tests.iter().any(|test| test.verdict.is_bad());
        reports[index] = Some(report);
        !(fail_fast && has_failure)
    })?;
    let gap = if crew.was_interrupted() { Gap::Interrupted } else { Gap::FirstFailure };
    let or_unexplored = |(report, group): (Option<_>, &Vec<String>)| {
        report.unwrap_or_else(|| GroupReport::unexplored(&name_of(group), gap.to_string()))
    };
    Ok(reports.into_iter().zip(groups).map(or_unexplored).collect())
}

fn name_of(group: &[String]) -> String {
    match group {
        [file] => file.clone(),
        _ => format!("{} and {} more", group[0], group.len() - 1),
    }
}

/// Where a flaky test fails in the same way with no other test before it, its replay runs it alone.
fn shorten_replays(crew: &mut Crew<'_>, project: &dyn Project, tests: &mut [TestReport]) -> io::Result<()> {
    let has_company = |test: &TestReport| test.has_company && !test.path.is_empty();
    let flaky = tests.iter_mut().filter(|test| test.verdict == Verdict::Flaky && has_company(test));
    let mut flaky: Vec<_> = flaky.take(MOST_TRIED_ALONE).collect();
    let alone = |test: &TestReport| {
        project.arguments(Some(std::slice::from_ref(&test.file)), Some(&exact_pattern(&test.path.join(" "))))
    };
    let jobs: VecDeque<_> =
        flaky.iter().filter_map(|test| Some((Job::Repeat(test.finding.clone()?.into()), alone(test)))).collect();
    crew.work(jobs, |number, answer| {
        let arguments = alone(flaky[number]);
        if let (Answer::Repeated(Some(causes)), Some(finding)) = (answer, &mut flaky[number].finding) {
            finding.arguments = arguments;
            finding.causes = causes;
        }
        true
    })
}

/// A regular expression that matches just this text.
fn exact_pattern(text: &str) -> String {
    let escape = |character: char| match character {
        _ if r"\^$.|?*+()[]{}".contains(character) => format!("\\{character}"),
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("^{}$", text.chars().map(escape).collect::<String>())
}
