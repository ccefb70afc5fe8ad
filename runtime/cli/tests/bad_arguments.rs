//! No function panics, aborts or hangs on a bad argument. `conformance/checks/bad-arguments/run.cjs` takes more seeds.

mod support;

use support::{Folder, root};

#[test]
fn every_function_survives_bad_arguments() {
    let script = root().join("conformance/checks/bad-arguments/run.cjs");
    let run = Folder::with(&[]).run(&[script.to_str().unwrap()]);
    assert_eq!(run.code, 0, "\n{}{}", run.stdout, run.stderr);

    let calls: u32 = run.stdout.split(' ').next().unwrap().parse().unwrap();
    assert!(calls > 30_000, "too few functions were found: {}", run.stdout);
}
