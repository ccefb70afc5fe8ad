//! What a small script makes the runtime compile.

use minode_host::modules::Entry;
use minode_host::{Runtime, Setup, builtins};

/// Runs `source` on this thread, and returns the js-lib files that it loaded.
fn files_loaded_by(source: &str) -> Vec<String> {
    minode_engine::on_big_stack(|| {
        let mut setup = Setup::new(minode_bindings::SERVICES);
        // So that its end is not the test's.
        setup.options.is_worker = true;
        let script = tempfile::Builder::new().suffix(".cjs").tempfile().unwrap();
        std::fs::write(&script, source).unwrap();
        let entry = Entry::File(script.path().to_str().unwrap().to_owned());
        let mut runtime = Runtime::new(setup).unwrap();
        assert_eq!(runtime.run(|context| minode_host::modules::run_entry(entry, context)), 0);
        builtins::loaded()
    })
}

#[test]
fn the_console_timers_ticks_and_promises_need_no_library_file() {
    let source = "console.log('hello', { a: 1 }); setTimeout(() => process.nextTick(async () => await 0)); setImmediate(() => {});";
    assert_eq!(files_loaded_by(source), [""; 0]);
    assert_eq!(files_loaded_by("require('fs').readFile(__filename, () => {});"), ["fs"]);
}
