//! `minode doctor` on sick scripts and their cured twins, in `fixtures/doctor`.
//!
//! A sick script's name starts with the kind of finding. A comment `// at` marks its line, and `// cause` a cause.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{Folder, Run, minode, root};

/// The scripts that never end by themselves, beside those whose finding says so.
const ENDLESS: &[&str] = &[
    "busy-server.cured.cjs",
    "loop-blocked-forever.sick.cjs",
    "loop-blocked-regex.sick.cjs",
    "loop-starved-await.sick.mjs",
    "loop-starved-promises.sick.cjs",
    "loop-starved-ticks.sick.cjs",
    "stuck-job.sick.cjs",
    "never-settled-slots.sick.cjs",
];

/// What the findings of the scripts with these names must say of their cause.
const SAYINGS: &[(&str, &str)] = &[
    ("crashed-worker", r#""worker":"'resize'""#),
    ("crashed-worker", "width"),
    ("leak-files", "40 × file opened"),
    ("never-settled-iterator", "an iterator"),
    ("never-settled-queue", "from inside it"),
    ("never-settled-slots", "give it back"),
    ("never-settled-worklist", "likely a deadlock"),
    ("will-not-exit-asleep", "Atomics.notify"),
    ("will-not-exit-input", "stdin.end()"),
    ("will-not-exit-parked", "the await at will-not-exit-parked.sick.cjs:4"),
    ("will-not-exit-unanswered", "no response"),
    ("will-not-exit-unended", "never ended"),
    ("will-not-exit-unread", "nothing reads"),
    ("crashed-signal", "SIGKILL"),
    ("crashed-rejection", "ENOENT"),
    ("late-exit.", "Promise.race"),
    ("leak-listeners", "61 listeners"),
    ("loop-blocked.", r#""stack":["loop-blocked.sick.cjs:3","loop-blocked.sick.cjs:6","node_modules/router.js:2"]"#),
    ("loop-blocked-regex", "a regular expression"),
    ("loop-blocked-sync", "pbkdf2Sync"),
    ("loop-blocked-worker", r#""worker":"'clock'""#),
    ("never-settled-chain", r#""causes":["never-settled-chain.sick.cjs:6","never-settled-chain.sick.cjs:2"]"#),
    ("never-settled-cycle", "deadlock"),
    ("never-settled-each-other", "deadlock"),
    ("never-settled-limiter", "deadlock"),
    ("never-settled-lock", "deadlock"),
    ("never-settled-readline", "already closed"),
    ("stream-stuck-response", "2 requests waiting"),
    ("will-not-exit-package", r#""via":"node_modules/router.js:5""#),
    ("never-settled.", "the event 'open'"),
];

fn fixtures() -> PathBuf {
    root().join("runtime/cli/tests/fixtures/doctor")
}

fn scripts(health: &str) -> Vec<String> {
    let names = fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.contains(health)).collect();
    assert!(names.len() > 7);
    names
}

fn examine(script: &str) -> (i32, Value) {
    // A script that is stopped cannot tidy up after itself.
    let source = fs::read_to_string(fixtures().join(script)).unwrap();
    let scratch = Folder::with(&[(script, &source)]);
    fs::create_dir(scratch.path().join("node_modules")).unwrap();
    for package in ["router.js", "limiter.js", "worklist.js"] {
        fs::copy(fixtures().join("packages").join(package), scratch.path().join("node_modules").join(package)).unwrap();
    }
    let is_endless = ENDLESS.contains(&script) || (script.starts_with("will-not-exit") && script.contains(".sick."));
    let timeout = if is_endless { "3s" } else { "2m" };
    let has_packages = source.contains("'router'") || source.contains("node_modules");
    let mut command = if has_packages { minode(scratch.path()) } else { minode(&fixtures()) };
    let run = Run::from(command.args(["doctor", "--json", "--timeout", timeout, script]).env("TMPDIR", scratch.path()));
    (run.code, run.json()["findings"].take())
}

/// Several at a time, since many of them mostly wait.
fn examine_all(health: &str) -> Vec<((i32, Value), String)> {
    let scripts = scripts(health);
    let examine_some = |some: &[String]| Vec::from_iter(some.iter().map(|script| (examine(script), script.clone())));
    std::thread::scope(|scope| {
        let parts = Vec::from_iter(
            scripts.chunks(scripts.len().div_ceil(3)).map(|some| scope.spawn(move || examine_some(some))),
        );
        parts.into_iter().flat_map(|part| part.join().unwrap()).collect()
    })
}

fn marked(script: &str, mark: &str) -> Vec<String> {
    let source = fs::read_to_string(fixtures().join(script)).unwrap();
    let has_mark =
        |line: &str| line.rsplit_once("// ").is_some_and(|(_, marks)| marks.split(", ").any(|each| each == mark));
    source
        .lines()
        .enumerate()
        .filter(|(_, line)| has_mark(line))
        .map(|(index, _)| format!("{script}:{}", index + 1))
        .collect()
}

#[test]
fn each_sick_script_gets_its_kind_and_line() {
    let mut wrong = Vec::new();
    for ((code, findings), script) in examine_all(".sick.") {
        let first = &findings[0];
        let right_kind = first["kind"].as_str().is_some_and(|kind| script.starts_with(kind));
        let causes = marked(&script, "cause");
        if code != 1
            || !right_kind
            || first["at"] != marked(&script, "at")[0]
            || !(causes.is_empty() || first["causes"] == json!(causes))
            || SAYINGS.iter().any(|(name, saying)| script.starts_with(name) && !first.to_string().contains(saying))
        {
            wrong.push(format!("{script}: {findings:#}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_cured_script_gets_no_finding() {
    let verdicts = examine_all(".cured.").into_iter();
    let wrong: Vec<_> = verdicts.filter(|(verdict, _)| *verdict != (0, json!([]))).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_text_report_separates_waiting_from_working() {
    let run = Run::of(&fixtures(), &["doctor", "pool-starved.sick.cjs"]);
    for part in
        ["POOL STARVED  fs.readFile at pool-starved.sick.cjs:4", "× crypto.scrypt at", "waiting", "working", "Fix:"]
    {
        assert!(run.stdout.contains(part), "{part} is missing from\n{}", run.stdout);
    }
}

#[test]
fn two_slow_lines_in_one_callback_are_two_findings_through_a_source_map() {
    let source = "enum Length { Long = 300_000 }
        interface Erased { field: number }
        function first(since = process.cpuUsage()) { while (process.cpuUsage(since).user < Length.Long); }
        function second(since = process.cpuUsage()) { while (process.cpuUsage(since).user < Length.Long); }
        setImmediate(() => [first(), second()]);";
    let run = Folder::with(&[("a.ts", source)]).run(&["doctor", "--json", "--experimental-transform-types", "a.ts"]);
    let report = run.json();
    let mut lines = Vec::from_iter(report["findings"].as_array().unwrap().iter().map(|it| it["at"].as_str().unwrap()));
    lines.sort_unstable();
    assert_eq!(lines, ["a.ts:3", "a.ts:4"]);
}

#[test]
fn a_cpu_profile_is_written_for_each_thread_however_the_script_ends() {
    let source = "const { Worker, isMainThread } = require('worker_threads');
        function spin(since = process.threadCpuUsage()) {
            while (process.threadCpuUsage(since).user < 200_000);
        }
        spin();
        if (isMainThread) new Worker(__filename).on('exit', () => process.exit(7));";
    let folder = Folder::with(&[("a.cjs", source)]);
    assert_eq!(folder.run(&["--cpu-prof", "--cpu-prof-dir=out", "--cpu-prof-name=p.cpuprofile", "a.cjs"]).code, 7);
    for name in ["out/p.cpuprofile", "out/p.1.cpuprofile"] {
        let profile: Value = serde_json::from_str(&folder.read(name)).unwrap();
        let list = |name: &str| profile[name].as_array().unwrap();
        let spin = list("nodes").iter().find(|node| node["callFrame"]["functionName"] == "spin").unwrap();
        assert_eq!(spin["callFrame"]["lineNumber"], 1);
        assert!(spin["callFrame"]["url"].as_str().unwrap().starts_with("file:///"));
        assert_eq!(list("samples").len(), list("timeDeltas").len());
        assert!(list("samples").iter().all(|id| list("nodes").iter().any(|node| node["id"] == *id)));
    }
    assert_eq!(folder.run(&["--cpu-prof-name=p", "a.cjs"]).code, 9);
}

#[test]
fn a_healthy_scripts_output_is_all_there_is() {
    let folder = Folder::with(&[("a.cjs", "console.log('hello')")]);
    let text = folder.run(&["doctor", "a.cjs"]);
    assert_eq!((text.code, text.stdout.as_str(), text.stderr.as_str()), (0, "hello\n", ""));
    let json = folder.run(&["doctor", "--json", "a.cjs"]);
    assert_eq!((&json.json()["findings"], json.stderr.as_str()), (&json!([]), "hello\n"));
}

/// Starts the doctor on a script, gives the script's first line of output to `meanwhile`, and presses Ctrl-C.
fn interrupt(source: &str, meanwhile: impl FnOnce(&str)) -> Value {
    let folder = Folder::with(&[("a.cjs", source)]);
    let mut command = minode(folder.path());
    let mut doctor =
        command.args(["doctor", "--json", "a.cjs"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut script_output = BufReader::new(doctor.stderr.take().unwrap());
    let mut line = String::new();
    script_output.read_line(&mut line).unwrap();
    meanwhile(line.trim());
    kill_process(Pid::from_child(&doctor), Signal::INT).unwrap();
    // The pipe closes only when the script and all of its children are gone.
    script_output.read_to_string(&mut line).unwrap();
    serde_json::from_slice::<Value>(&doctor.wait_with_output().unwrap().stdout).unwrap()["findings"].take()
}

#[test]
fn a_server_in_service_is_healthy_when_it_is_interrupted() {
    let source = "const server = require('net').createServer((socket) => socket.pipe(socket));
        server.listen(0, '127.0.0.1', () => console.log(server.address().port));
        setInterval(() => {}, 1000);";
    let findings = interrupt(source, |port| {
        let mut client = TcpStream::connect(("127.0.0.1", port.parse().unwrap())).unwrap();
        client.write_all(b"x").unwrap();
        client.read_exact(&mut [0]).unwrap();
    });
    assert!(findings.as_array().unwrap().iter().all(|finding| finding["kind"] != "will-not-exit"), "{findings:#}");
}

#[test]
fn a_shutdown_that_waits_on_a_connection_is_named() {
    let source = "const server = require('net').createServer((socket) => socket.write('x'))\
        .listen(0, '127.0.0.1', () => console.log(server.address().port));
        process.on('SIGINT', () => server.close());";
    let mut client = None;
    let findings = interrupt(source, |port| {
        let stream = TcpStream::connect(("127.0.0.1", port.parse().unwrap())).unwrap();
        client.insert(stream).read_exact(&mut [0]).unwrap();
    });
    let finding = findings.as_array().unwrap().iter().find(|finding| finding["kind"] == "will-not-exit").unwrap();
    assert_eq!(finding["at"], "a.cjs:1");
    assert!(finding["details"][0].as_str().unwrap().contains("server.close()"));
}

#[test]
fn an_interrupted_doctor_leaves_no_process_behind() {
    let source = r#"process.on('SIGINT', () => {});
        require('child_process').spawn('sh', ['-c', 'trap "" INT; echo $PPID; exec sleep 600'], { stdio: 'inherit' });"#;
    let mut script = String::new();
    let findings = interrupt(source, |pid| script = format!("/proc/{pid}"));
    assert!(!Path::new(&script).exists());
    assert!(findings.as_array().unwrap().iter().any(|finding| finding["at"] == "a.cjs:2"), "{findings:#}");
}
