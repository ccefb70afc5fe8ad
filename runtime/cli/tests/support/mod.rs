//! What the tests of the subcommands share.

#![allow(dead_code, reason = "each test file uses its own part")]

pub mod pty;

use std::fs;
use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use minode_conformance::{Case, Palette, Progress, Runtime, Verdict, find_cases, run_suite};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_minode");

/// Long enough for a debug build on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// The top of the repository.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// The binary, to be run in `folder` with no input and no say of the user's in its colours.
pub fn minode(folder: &Path) -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(folder).stdin(Stdio::null()).env_remove("FORCE_COLOR").env_remove("NO_COLOR");
    command
}

/// The binary, as a runtime for cases.
pub fn runtime() -> Runtime {
    Runtime::new(BINARY, PATIENCE)
}

/// Judges the cases under `paths`, which start at the top of the repository, and fails with every mismatch.
pub fn assert_all_pass(paths: &[&str], check: impl Fn(&Case) -> io::Result<Verdict> + Sync) {
    let cases = find_cases(&paths.iter().map(|path| root().join(path)).collect::<Vec<_>>()).unwrap();
    let jobs = thread::available_parallelism().map_or(1, NonZero::get);
    let report = run_suite(&cases, jobs, Progress::Hidden, check, |_| Ok(())).unwrap();
    let palette = Palette::new(false);
    let mismatches: String = report.cases.iter().map(|case| case.describe(&palette)).collect();
    assert!(report.passed > 0 && report.failed == 0, "\n{mismatches}{}", report.summary(&palette));
}

/// A finished run of the binary.
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<&mut Command> for Run {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    pub fn of(folder: &Path, args: &[&str]) -> Self {
        Self::from(minode(folder).args(args))
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }
}

/// A scratch folder, removed when it is dropped.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(self.path(), args)
    }
}
