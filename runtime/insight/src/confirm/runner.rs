//! The command that runs a script or some tests on Node, and what a test runner says of each test.

use std::io;
use std::path::Path;

use serde::Deserialize;

use crate::text::shell_word;

const REPORTER: &str = include_str!("reporter.cjs");
/// Where a runner's report goes, beside the reporter.
const RESULTS: &str = "results.json";

/// Whose tests they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Runner {
    /// `node:test`.
    Node,
    /// jest.
    Jest,
    /// vitest.
    Vitest,
    /// mocha.
    Mocha,
}

/// What follows `node` on a command line, with the variables that it needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Launch {
    /// `None` for a script that has no tests.
    pub runner: Option<Runner>,
    /// Node's flags, the script or the runner's program, and its arguments.
    pub arguments: Vec<String>,
    /// Added to this process's own.
    pub variables: Vec<(String, String)>,
}

impl Launch {
    /// The same with a preload, which goes by `NODE_OPTIONS` so that it reaches the runner's own children.
    pub(super) fn preloading(&self, file: &Path) -> Self {
        let mut launch = self.clone();
        let given = launch.variables.extract_if(.., |(name, _)| name == "NODE_OPTIONS").last().map(|(_, value)| value);
        let given = given.or_else(|| std::env::var("NODE_OPTIONS").ok()).unwrap_or_default();
        let path = file.to_string_lossy();
        let is_plain = !path.contains([' ', '"']);
        let path =
            if is_plain { path } else { format!("\"{}\"", path.replace('\\', r"\\").replace('"', "\\\"")).into() };
        launch.variables.push(("NODE_OPTIONS".to_owned(), format!("--require {path} {given}").trim().to_owned()));
        launch
    }

    /// The same, made to leave a report in `folder`.
    pub(super) fn reporting(&self, folder: &Path) -> io::Result<Self> {
        let (mut launch, results) = (self.clone(), folder.join(RESULTS));
        let Some(runner) = self.runner else { return Ok(launch) };
        let reporter = folder.join(if runner == Runner::Mocha { "mocha.cjs" } else { "node.cjs" });
        std::fs::write(&reporter, REPORTER)?;
        std::fs::write(&results, "")?;
        let (reporter, results) = (reporter.display(), results.display());
        match runner {
            Runner::Node => launch.arguments.insert(0, format!("--test-reporter={reporter}")),
            Runner::Mocha => launch.arguments.extend([format!("--reporter={reporter}"), "--full-trace".to_owned()]),
            Runner::Jest => launch.arguments.extend(["--json".to_owned(), format!("--outputFile={results}")]),
            Runner::Vitest => {
                launch.arguments.extend(["--reporter=json".to_owned(), format!("--outputFile={results}")])
            }
        }
        Ok(launch)
    }

    /// As it would be typed in a shell, after the command `node`.
    pub(super) fn command(&self, node: &str) -> String {
        let variables = self.variables.iter().map(|(name, value)| format!("{name}={}", shell_word(value)));
        let arguments = self.arguments.iter().map(|argument| shell_word(argument));
        variables.chain([node.to_owned()]).chain(arguments).collect::<Vec<_>>().join(" ")
    }
}

/// One test, in the shape that jest and vitest give it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct TestResult {
    ancestor_titles: Vec<String>,
    title: String,
    pub(super) status: String,
    pub(super) failure_messages: Vec<String>,
}

impl TestResult {
    /// Whether it is the test with these names, or one inside that suite.
    pub(super) fn is_within(&self, path: &[String]) -> bool {
        let mut names = self.ancestor_titles.iter().chain([&self.title]).filter(|name| !name.is_empty());
        path.iter().filter(|name| !name.is_empty()).all(|name| names.next() == Some(name))
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct FileResult {
    assertion_results: Vec<TestResult>,
    message: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Results {
    test_results: Vec<FileResult>,
}

/// What the report in `folder` lists, if there is one. A file's own failure counts as a test with no name.
pub(super) fn read_results(folder: &Path) -> Vec<TestResult> {
    let text = std::fs::read(folder.join(RESULTS)).unwrap_or_default();
    let Results { test_results: files } = serde_json::from_slice(&text).unwrap_or_default();
    let tests = |FileResult { mut assertion_results, message }: FileResult| {
        if !message.is_empty() {
            let status = "failed".to_owned();
            assertion_results.push(TestResult { status, failure_messages: vec![message], ..TestResult::default() });
        }
        assertion_results
    };
    files.into_iter().flat_map(tests).collect()
}
