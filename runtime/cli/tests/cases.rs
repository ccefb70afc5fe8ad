//! One test for each case in `conformance/`, named by its path: `cargo test cases/timers/` runs a folder.

mod support;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use minode_conformance::{Case, CaseResult, Palette, Verdict, check, find_cases};
use support::{root, runtime};

fn gives_an_output_of_nodes(case: &Case) -> Result<(), Failed> {
    match check::against_recording(case, &runtime(), 1)? {
        Verdict::Passed => Ok(()),
        verdict => {
            let result = CaseResult { script: case.script.display().to_string(), verdict };
            Err(result.describe(&Palette::new(false)).into())
        }
    }
}

fn main() -> ExitCode {
    let folder = root().join("conformance");
    let cases = find_cases(&[folder.join("cases"), folder.join("races")]).unwrap();
    let trials = cases.into_iter().map(|case| {
        let name = case.script.strip_prefix(&folder).unwrap().display().to_string();
        Trial::test(name, move || gives_an_output_of_nodes(&case))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
