//! Sealed runs: each starts from the same world, and leaves the user's as it was.

mod support;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use support::{Folder, Run, minode, root};

const NOBODY: &str = "65534";

/// Everything about the files under `folder` that a run could change.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, String> {
    let status = folder.symlink_metadata().unwrap();
    let bytes = if status.is_file() { fs::read(folder).unwrap() } else { Vec::new() };
    let about = format!("{:?}", (status.mode(), status.ino(), status.ctime(), status.ctime_nsec(), bytes));
    let mut files = BTreeMap::from([(folder.to_owned(), about)]);
    if status.is_dir() {
        files.extend(folder.read_dir().unwrap().flat_map(|entry| snapshot(&entry.unwrap().path())));
    }
    files
}

/// Runs minode in `folder`, which must stay as it was.
fn run_harmlessly(folder: &Folder, args: &[&str]) -> Run {
    let before = snapshot(folder.path());
    let run = folder.run(args);
    assert_eq!(snapshot(folder.path()), before, "{}", run.stderr);
    run
}

/// The one output that `script` has. Its replay must give it too.
fn only_output(script: &str, files: &[(&str, &str)], flags: &[&str]) -> String {
    let folder = Folder::with(files);
    // The timer gives the search more than one run to make.
    folder.write("script.cjs", &format!("setTimeout(() => {{}}, 0);\n{script}"));
    let report =
        run_harmlessly(&folder, &[&["explore", "--json", "--runs", "40"], flags, &["script.cjs"]].concat()).json();
    let [outcome] = &report["outcomes"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert!(outcome["exitCode"] == 0 && report["schedules"].as_u64() > Some(1), "{report:#}");
    let flags: Vec<_> = flags.iter().copied().filter(|flag| flag.starts_with("--allow")).collect();
    let id = outcome["replay"].as_str().unwrap();
    let replay = run_harmlessly(&folder, &[&["--replay", id], &flags[..], &["script.cjs"]].concat());
    assert_eq!(replay.stdout, outcome["stdout"], "{}", replay.stderr);
    replay.stdout
}

fn compare_random_operations(seed: u32, user: Option<&str>) {
    let script = root().join("conformance/checks/random-file-operations.cjs");
    let operate = |folder: &Folder, flags: &[&str], seed: u32, count: &str, role: Option<&str>| {
        let mut command = minode(folder.path());
        let run = Run::from(command.args(flags).arg(&script).args([".", &seed.to_string(), count]).args(role));
        assert_eq!(run.code, 0, "{}", run.stderr);
        run.stdout
    };
    let [real, sealed] = [(); 2].map(|()| {
        let folder = Folder::with(&[]);
        fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o777)).unwrap();
        operate(&folder, &[], !seed, "300", Some("prepare"));
        folder
    });
    let before = snapshot(sealed.path());
    let (expected, actual) =
        (operate(&real, &[], seed, "1000", user), operate(&sealed, &["--sealed"], seed, "1000", user));
    for (number, (expected, actual)) in expected.lines().zip(actual.lines()).enumerate() {
        assert_eq!(actual, expected, "seed {seed}, line {}", number + 1);
    }
    assert!(actual.len() == expected.len() && actual.lines().count() >= 1000);
    assert_eq!(snapshot(sealed.path()), before);
}

#[test]
fn random_operations_go_as_on_a_real_folder() {
    let seeds = std::env::var("MINODE_SEEDS").map_or(3, |count| count.parse().unwrap());
    for seed in 0..seeds {
        compare_random_operations(seed, None);
        if rustix::process::geteuid().is_root() {
            compare_random_operations(seed, Some(NOBODY));
        }
    }
}

#[test]
fn every_form_of_fs_and_the_loader_see_the_layer() {
    let script = "
        const fs = require('fs'), fsp = require('fs/promises'), { pipeline } = require('stream/promises');
        (async () => {
          await fsp.rename('old', 'new');
          await pipeline(fs.createReadStream('new'), fs.createWriteStream('copy'));
          const handle = await fsp.open('copy', 'a');
          await handle.write('!');
          await handle.close();
          fs.mkdirSync('node_modules/made', { recursive: true });
          fs.writeFileSync('node_modules/made/package.json', '{\"main\": \"main.js\"}');
          fs.writeFileSync('node_modules/made/main.js', 'module.exports = \"required\"');
          fs.cpSync('node_modules', 'tree', { recursive: true });
          fs.writeFileSync('tree/late.mjs', 'export default \"imported\"');
          process.chdir('tree');
          console.log(require('made'), (await import('./tree/late.mjs')).default, fs.globSync('**/*js').sort().join());
          console.log(fs.readFileSync('../copy', 'utf8'), fs.existsSync('../old'), process.cwd() === __dirname + '/tree');
          console.log(fs.readdirSync(require('os').tmpdir()));
        })();";
    let output = only_output(script, &[("old", "precious")], &[]);
    assert_eq!(output, "required imported late.mjs,made/main.js\nprecious! false true\n[]\n");
}

#[test]
fn a_worker_shares_the_layer() {
    let script = "
        const fs = require('fs');
        fs.writeFileSync('worker.cjs', 'require(\"fs\").appendFileSync(\"notes\", \" and the worker\")');
        new (require('worker_threads').Worker)('./worker.cjs').on('exit', () => console.log(fs.readFileSync('notes', 'utf8')));";
    let folder = Folder::with(&[("script.cjs", script), ("notes", "the user")]);
    assert_eq!(run_harmlessly(&folder, &["--sealed", "script.cjs"]).stdout, "the user and the worker\n");
}

#[test]
fn ids_names_and_randomness_repeat_in_sealed_runs_only() {
    let script = "
        const fs = require('fs'), os = require('os'), crypto = require('crypto');
        const server = require('net').createServer((socket) => socket.end(`${socket.remotePort}`)).listen(0, () => {
          const client = require('net').connect(server.address().port, '127.0.0.1').on('data', (port) => {
            console.log(process.pid, process.ppid, server.address().port, client.localPort, `${port}`, process.execArgv);
            console.log(fs.realpathSync(fs.mkdtempSync(`${os.tmpdir()}/x`)), fs.openSync(__filename), process.stdout.isTTY);
            console.log(crypto.randomUUID(), crypto.randomInt(1e9), crypto.generateKeyPairSync('ed25519').publicKey.export({ format: 'jwk' }).x);
            server.close();
          });
        });";
    assert_eq!(only_output(script, &[], &["--jobs", "3"]), only_output(script, &[], &[]));

    let folder =
        Folder::with(&[("script.cjs", "console.log(crypto.randomUUID()); require('fs').appendFileSync('log', 'x')")]);
    let run = || folder.run(&["--virtual-time", "script.cjs"]).stdout;
    assert_ne!(run(), run());
    assert_eq!(folder.read("log"), "xx");
}

#[test]
fn writing_to_standard_output_by_its_path_loses_nothing() {
    let script = "console.log('one'); require('fs').writeFileSync('/dev/stdout', 'two\\n'); console.log('three')";
    assert_eq!(only_output(script, &[], &[]), "one\ntwo\nthree\n");
}

#[test]
fn file_times_follow_the_date() {
    let script = "
        const fs = require('fs');
        const age = (file) => Date.now() - fs.statSync(file).ctimeMs;
        fs.writeFileSync('lock', '');
        console.log(Math.abs(age('lock')) < 100, age(__filename) >= 0 && age(__filename) < 600_000);
        setTimeout(() => console.log(Math.round(age('lock') / 60_000)), 3_600_000);";
    assert_eq!(only_output(script, &[], &[]), "true true\n60\n");
}

#[test]
fn parallel_runs_each_have_the_fixed_port_and_the_socket_file() {
    // The machine's own port of that number is taken, too.
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let script = "
        const net = require('net'), { once } = require('events');
        async function greet(...address) {
          const server = net.createServer((socket) => socket.end('hello')).listen(...address);
          await once(server, 'listening');
          const [taken] = await once(net.createServer().listen(...address), 'error');
          const [greeting] = await once(net.connect(...address), 'data');
          await once(server.close(), 'close');
          const [closed] = await once(net.connect(...address), 'error');
          console.log(taken.code, `${greeting}`, closed.code);
        }
        greet(PORT, '127.0.0.1').then(() => greet('app.sock')).then(() => greet('\\0app'));";
    let output =
        only_output(&script.replace("PORT", &taken.local_addr().unwrap().port().to_string()), &[], &["--jobs", "4"]);
    assert_eq!(output, "EADDRINUSE hello ECONNREFUSED\nEADDRINUSE hello ENOENT\nEADDRINUSE hello ECONNREFUSED\n");
}

#[test]
fn a_certificate_is_valid_by_the_date_of_an_explored_run() {
    let script = format!(
        "const {{ handshake, identity }} = require({:?});
         handshake(identity('good'), {{}}, (socket) => socket.authorized).then((sides) => console.log(sides.client));",
        root().join("conformance/helpers/tls.cjs")
    );
    assert_eq!(only_output(&script, &[], &[]), "true\n");
}

#[test]
fn datagrams_stay_within_the_run() {
    let script = "
        const dgram = require('dgram');
        const [server, client] = [dgram.createSocket('udp4'), dgram.createSocket('udp4')];
        server.on('message', (_, from) => server.send('pong', from.port, from.address, () => server.close()));
        client.on('message', (text, from) => console.log(`${text}`, from.port, client.remoteAddress().port) || client.close());
        server.bind(5300, '127.0.0.1', () => client.connect(5300, '127.0.0.1', () => client.send('ping')));";
    assert_eq!(only_output(script, &[], &["--jobs", "4"]), "pong 5300 5300\n");
}

#[test]
fn a_peer_outside_the_script_is_refused_before_it_is_reached() {
    let folder = Folder::with(&[]);
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let unix = UnixListener::bind(folder.path().join("db.sock")).unwrap();
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).and(unix.set_nonblocking(true)).unwrap();
    let script = format!(
        "const net = require('net'), udp = require('dgram').createSocket('udp4');
         const reach = (...address) => new Promise((done) => {{
           const socket = net.connect(...address, () => socket.destroy() && done('reached')).on('error', ({{ code }}) => done(code));
         }});
         const sent = new Promise((done) => udp.send('x', {}, '127.0.0.1', (error) => udp.close() && done(error?.code ?? 'reached')));
         Promise.all([reach({}, '127.0.0.1'), reach('db.sock'), sent]).then((results) => console.log(...results));",
        udp.local_addr().unwrap().port(),
        tcp.local_addr().unwrap().port(),
    );
    folder.write("script.cjs", &script);
    let was_reached = || {
        [tcp.accept().err(), unix.accept().err(), udp.recv(&mut [0]).err()]
            .map(|error| error.is_none_or(|error| error.kind() != ErrorKind::WouldBlock))
    };

    let explored = folder.run(&["explore", "--json", "--runs", "20", "script.cjs"]);
    let report = explored.json();
    assert!(explored.code == 3 && report["incompleteBecause"].to_string().contains("--allow-net"), "{report:#}");
    let replay = folder.run(&["--replay", report["outcomes"][0]["replay"].as_str().unwrap(), "script.cjs"]);
    assert_eq!(replay.stdout, "ERR_SEALED ERR_SEALED ERR_SEALED\n");
    assert!(replay.stderr.contains("--allow-net"));
    assert_eq!(was_reached(), [false; 3]);

    let allowed = folder.run(&["explore", "--json", "--runs", "1", "--allow-net", "script.cjs"]).json();
    assert_eq!(allowed["outcomes"][0]["stdout"], "reached reached reached\n");
    assert_eq!(was_reached(), [true; 3]);
}

#[test]
fn a_child_is_refused_before_it_starts() {
    for call in ["execSync('touch made')", "spawn('touch', ['made'])"] {
        let folder = Folder::with(&[("script.cjs", &format!("require('child_process').{call}"))]);
        let run = run_harmlessly(&folder, &["explore", "script.cjs"]);
        assert!(run.code == 1 && run.stdout.contains("--allow-child"), "{}", run.stdout);
    }
}

#[test]
fn an_allowed_child_shares_the_temporary_folder_and_the_descriptors_that_it_is_given() {
    let script = "
        const fs = require('fs'), { execSync } = require('child_process'), tmp = require('os').tmpdir();
        fs.writeFileSync('notes', 'changed');
        fs.writeFileSync(`${tmp}/in`, 'shared ');
        fs.symlinkSync(`${__dirname}/notes`, `${tmp}/link`);
        fs.appendFileSync(`${tmp}/link`, '!');
        execSync('cat $TMPDIR/in notes; echo moved > $TMPDIR/out', { stdio: ['ignore', fs.openSync('log', 'a')] });
        fs.renameSync(`${tmp}/out`, 'out');
        console.log(['log', 'notes', 'out'].map((file) => fs.readFileSync(file, 'utf8')).join('|'));";
    let (folder, temporary) =
        (Folder::with(&[("script.cjs", script), ("notes", "real"), ("log", "log: ")]), Folder::with(&[]));
    let before = snapshot(folder.path());
    let args = ["explore", "--json", "--allow-child", "script.cjs"];
    let report = Run::from(minode(folder.path()).env("TMPDIR", temporary.path()).args(args)).json();
    assert_eq!(report["outcomes"][0]["stdout"], "log: shared real|changed!|moved\n\n", "{report:#}");
    assert_eq!(snapshot(folder.path()), before);
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
fn keep_saves_what_was_written_and_overwrites_nothing() {
    let script = "
        const fs = require('fs');
        fs.appendFileSync('log', ' more');
        fs.readFileSync('untouched');
        fs.mkdirSync('out/empty', { recursive: true });
        fs.renameSync('moved', 'out/moved');
        fs.writeFileSync(`${require('os').tmpdir()}/scratch`, 'far');";
    let folder = Folder::with(&[("script.cjs", script), ("log", "some"), ("untouched", ""), ("moved", "m")]);
    let kept = Folder::with(&[]);
    let id = folder.run(&["explore", "--json", "script.cjs"]).json()["outcomes"][0]["replay"].take();
    let args = ["--replay", id.as_str().unwrap(), "--keep", kept.path().to_str().unwrap(), "script.cjs"];
    assert_eq!(run_harmlessly(&folder, &args).code, 0);
    let far = "_elsewhere/tmp/minode-sealed/tmp/scratch";
    assert_eq!(["log", "out/moved", far].map(|file| kept.read(file)), ["some more", "m", "far"]);
    assert!(kept.path().join("out/empty").is_dir() && !kept.path().join("untouched").exists());
    assert!(run_harmlessly(&folder, &args).stderr.contains("not empty"));
}

#[test]
fn a_killed_tool_leaves_no_process_and_no_folder() {
    for tool in [
        &["explore", "--allow-child", "--run-timeout", "100s"][..],
        &["explain"],
        &["doctor"],
        &["conform", "--timeout", "100s"],
    ] {
        // The script and its child both hold the pipe, so it ends when they have both gone.
        let script = "
            const pipe = require('fs').openSync('pipe', 'w');
            require('child_process').spawn('sh', ['-c', 'echo started; exec sleep 600'], { stdio: ['ignore', pipe, 'ignore'] });";
        let (folder, temporary) = (Folder::with(&[("script.cjs", script), ("script.expected", "")]), Folder::with(&[]));
        let pipe = folder.path().join("pipe");
        rustix::fs::mkfifoat(rustix::fs::CWD, &pipe, rustix::fs::Mode::RWXU).unwrap();
        let mut command = minode(folder.path());
        command
            .env("TMPDIR", temporary.path())
            .args(tool)
            .arg("script.cjs")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut running = command.spawn().unwrap();
        let mut reader = BufReader::new(fs::File::open(pipe).unwrap());
        reader.read_line(&mut String::new()).unwrap();
        running.kill().and_then(|()| running.wait()).unwrap();
        reader.read_to_end(&mut Vec::new()).unwrap();

        let deadline = Instant::now() + Duration::from_secs(60);
        while temporary.path().read_dir().unwrap().next().is_some() {
            assert!(Instant::now() < deadline, "{tool:?} left a folder");
            thread::yield_now();
        }
    }
}
