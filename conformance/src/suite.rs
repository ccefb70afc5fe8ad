//! Checking many cases, several at a time.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{Case, CaseResult, Report, Verdict};

/// Whether a suite draws a progress bar. It appears on standard error, and only when that is a terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Draw it.
    Shown,
    /// Do not.
    Hidden,
}

impl Progress {
    fn bar(self, cases: usize) -> ProgressBar {
        if self == Self::Hidden {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}").expect("the template is valid");
        ProgressBar::new(cases as u64).with_style(style).with_finish(ProgressFinish::AndClear)
    }
}

/// Judges every case with `check`, on `jobs` threads, and passes each result to `announce` as it comes.
///
/// Fails only when `announce` does or the run is interrupted. Any other error is that case's verdict.
pub fn run_suite(
    cases: &[Case],
    jobs: usize,
    progress: Progress,
    check: impl Fn(&Case) -> io::Result<Verdict> + Sync,
    mut announce: impl FnMut(&CaseResult) -> io::Result<()>,
) -> io::Result<Report> {
    let bar = progress.bar(cases.len());
    let next = AtomicUsize::new(0);
    let mut results = Vec::with_capacity(cases.len());
    thread::scope(|scope| {
        let (sender, verdicts) = mpsc::sync_channel(0);
        for _ in 0..jobs.min(cases.len()) {
            let (sender, next, bar, check) = (sender.clone(), &next, &bar, &check);
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(case) = cases.get(index) else { break };
                    bar.set_message(case.script.display().to_string());
                    if sender.send((index, check(case))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        for (index, verdict) in verdicts {
            let result = CaseResult { script: cases[index].script.display().to_string(), verdict: settle(verdict)? };
            bar.inc(1);
            bar.suspend(|| announce(&result))?;
            results.push((index, result));
        }
        io::Result::Ok(())
    })?;
    results.sort_by_key(|(index, _)| *index);
    Ok(Report::new(results.into_iter().map(|(_, result)| result).collect()))
}

fn settle(verdict: io::Result<Verdict>) -> io::Result<Verdict> {
    match verdict {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Ok(Verdict::Error { message: error.to_string() }),
        other => other,
    }
}
