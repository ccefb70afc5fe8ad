//! The command line that runs a program.

mod support;

use std::io::Write;
use std::process::Stdio;

use support::{Folder, minode};

fn printed(folder: &Folder, args: &[&str]) -> String {
    let run = folder.run(args);
    assert_eq!(run.code, 0, "{args:?}: {}", run.stderr);
    run.stdout
}

#[test]
fn arguments_after_the_script_are_the_scripts() {
    let folder = Folder::with(&[("a.js", "console.log(process.argv.slice(2).join(), process.execArgv.join())")]);
    assert_eq!(printed(&folder, &["--no-warnings", "a", "-e", "--help"]), "-e,--help --no-warnings\n");
}

#[test]
fn code_is_evaluated_and_printed() {
    let folder = Folder::with(&[]);
    assert_eq!(printed(&folder, &["-p", "path.sep + process.argv[1]", "x"]), "/x\n");
    assert_eq!(printed(&folder, &["-pe", "Promise.resolve().then(() => 1)"]), "Promise { 1 }\n");
    assert_eq!(printed(&folder, &["-e", "import { sep } from 'path'; console.log(await sep)"]), "/\n");
    assert_eq!(printed(&folder, &["--input-type=module", "-e", "console.log(this)"]), "undefined\n");
}

#[test]
fn a_script_can_come_on_standard_input() {
    let folder = Folder::with(&[]);
    let mut child =
        minode(folder.path()).args(["-", "x"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all("\u{FEFF}console.log(__filename, process.argv[2])\r\n".as_bytes()).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"[stdin] x\n");
}

#[test]
fn preloads_run_first_with_those_of_node_options_ahead() {
    let folder = Folder::with(&[
        ("from env.cjs", "console.log('env')"),
        ("required.cjs", "console.log('required')"),
        ("imported.mjs", "await new Promise(setImmediate); console.log('imported')"),
        ("main.cjs", "console.log(require.main === module)"),
    ]);
    let mut command = minode(folder.path());
    command.env("NODE_OPTIONS", "-r \"./from env.cjs\"").args([
        "--import",
        "./imported.mjs",
        "-r",
        "./required.cjs",
        "main.cjs",
    ]);
    assert_eq!(command.output().unwrap().stdout, b"env\nrequired\nimported\ntrue\n");
}

#[test]
fn checking_runs_nothing() {
    let folder = Folder::with(&[("good.js", "console.log(1); return"), ("bad.mjs", "return")]);
    assert_eq!(printed(&folder, &["-c", "good.js"]), "");
    let run = folder.run(&["--check", "bad.mjs"]);
    assert!(run.code == 1 && run.stderr.contains("SyntaxError"), "{}", run.stderr);
}

#[test]
fn checking_goes_through_the_functions_of_a_package() {
    let source = format!("function f() {{ let a, a; return '{}'; }}", "long ".repeat(50));
    let folder = Folder::with(&[("node_modules/bad.js", &source)]);
    let run = folder.run(&["--check", "node_modules/bad.js"]);
    assert!(run.code == 1 && run.stderr.contains("SyntaxError"), "{}", run.stderr);
}

#[test]
fn an_env_file_is_read_before_the_script() {
    let folder = Folder::with(&[(".env", "\u{FEFF}FROM_FILE='a b'\r\n")]);
    assert_eq!(printed(&folder, &["--env-file=.env", "-p", "process.env.FROM_FILE"]), "a b\n");
}

#[test]
fn a_bad_command_line_exits_with_9() {
    let folder = Folder::with(&[]);
    for (args, message) in [
        (&["--nothing"][..], "bad option: --nothing"),
        (&["-e"], "-e requires an argument"),
        (&["-c", "-e", "1"], "either --check or --eval can be used, not both"),
        (&["--unhandled-rejections=never", "a.js"], "invalid value for --unhandled-rejections"),
    ] {
        let run = folder.run(args);
        assert_eq!((run.code, run.stderr), (9, format!("minode: {message}\n")));
    }
    let output = minode(folder.path()).env("NODE_OPTIONS", "-e 1").output().unwrap();
    assert_eq!(output.stderr, b"minode: -e is not allowed in NODE_OPTIONS\n");
}

#[test]
fn what_cannot_be_loaded_is_named() {
    let folder = Folder::with(&[
        ("wide.js", "1\0;\0"),
        ("typed.ts", "enum A {}"),
        ("wasi.js", "new (require('node:wasi').WASI)()"),
    ]);
    for (script, message) in [
        ("missing.js", "Cannot find module"),
        ("wide.js", "saved as UTF-16"),
        ("typed.ts", "TypeScript enum is not supported"),
        ("wasi.js", "wasi.WASI is not implemented in minode"),
    ] {
        let run = folder.run(&[script]);
        assert!(run.code == 1 && run.stderr.contains(message), "{script}: {}", run.stderr);
    }
}

#[test]
fn an_unsettled_top_level_await_is_reported() {
    let run = Folder::with(&[("stuck.mjs", "\nawait new Promise(() => {})")]).run(&["stuck.mjs"]);
    assert!(run.code == 13 && run.stderr.contains("stuck.mjs:2"), "{}", run.stderr);
}

#[test]
fn help_and_completions_know_the_flags_and_the_commands() {
    let folder = Folder::with(&[]);
    assert_eq!(printed(&folder, &["-v"]), format!("minode {}\n", env!("CARGO_PKG_VERSION")));
    for args in [&["--help"][..], &["--completion", "bash"], &["--completion", "zsh"], &["--completion", "fish"]] {
        let text = printed(&folder, args);
        assert!(text.contains("input-type") && text.contains("explain"), "{args:?}");
    }
}
