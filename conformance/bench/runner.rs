//! Runs the scripts in `conformance/bench` on minode, Node, Bun and Deno in turn, checks that their outputs agree,
//! and prints how minode's time and peak memory compare. `docs/performance.md` says how to use it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use lexopt::prelude::*;

/// A script that takes less than this is repeated until its runs add up to it.
const LEAST_TIME: Duration = Duration::from_millis(300);
/// At ten times the work, time or memory may grow this much before it counts as more than linear.
const MOST_GROWTH: f64 = 15.0;

struct Options {
    /// Command lines: minode's, Node's, Bun's and Deno's.
    runtimes: [String; 4],
    runs: usize,
    only: String,
    growth: bool,
}

struct Sample {
    /// For a server, the time a request.
    seconds: f64,
    megabytes: f64,
    /// A digest of it, since what this process holds counts towards each child's peak.
    output: u64,
}

fn parse_options() -> Result<Options, lexopt::Error> {
    let runtimes = ["target/release/minode", "node", "bun", "deno run -A --quiet"].map(String::from);
    let mut options = Options { runtimes, runs: 5, only: String::new(), growth: false };
    let mut parser = lexopt::Parser::from_env();
    while let Some(arg) = parser.next()? {
        match arg {
            Long("minode") => options.runtimes[0] = parser.value()?.string()?,
            Long("node") => options.runtimes[1] = parser.value()?.string()?,
            Long("bun") => options.runtimes[2] = parser.value()?.string()?,
            Long("deno") => options.runtimes[3] = parser.value()?.string()?,
            Long("runs") => options.runs = parser.value()?.parse::<usize>()?.max(1),
            Long("growth") => options.growth = true,
            Value(only) => options.only = only.string()?,
            _ => return Err(arg.unexpected()),
        }
    }
    Ok(options)
}

/// Reaps the child. Gives its peak resident size, and whether it exited with 0.
fn reap(child: &Child) -> (f64, bool) {
    let mut status = 0;
    // SAFETY: zero is a valid `rusage`, and both pointers are to live locals.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
        usage
    };
    (usage.ru_maxrss as f64 / 1024.0, status == 0)
}

fn measure(runtime: &str, script: &Path, scale: u32) -> io::Result<Sample> {
    let words = shlex::split(runtime).unwrap_or_default();
    let (program, args) = words.split_first().ok_or(io::ErrorKind::NotFound)?;
    let mut command = Command::new(program);
    command.args(args).arg(script).env("BENCH_SCALE", scale.to_string()).env("NO_COLOR", "1");
    // A child starts with this process's peak resident size as its own, so that is reset first.
    std::fs::write("/proc/self/clear_refs", "5")?;
    let began = Instant::now();
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut stdout = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
    let mut output = String::new();
    if script.to_string_lossy().ends_with("-wrk.cjs") {
        let seconds = stdout.read_line(&mut output).and_then(|_| load_server(output.trim(), scale));
        child.kill()?;
        return Ok(Sample { megabytes: reap(&child).0, seconds: seconds?, output: 0 });
    }
    stdout.read_to_string(&mut output)?;
    let (megabytes, succeeded) = reap(&child);
    let seconds = began.elapsed().as_secs_f64();
    let output = BuildHasherDefault::<DefaultHasher>::new().hash_one(output);
    if succeeded { Ok(Sample { seconds, megabytes, output }) } else { Err(io::Error::other("it failed")) }
}

fn load_server(port: &str, scale: u32) -> io::Result<f64> {
    let port: u16 = port.parse().map_err(io::Error::other)?;
    let args = ["-t1", "-c32", &format!("-d{}s", 2 * scale), &format!("http://127.0.0.1:{port}/")];
    let report = String::from_utf8_lossy(&Command::new("wrk").args(args).output()?.stdout).into_owned();
    let rate = report.lines().find_map(|line| line.strip_prefix("Requests/sec:")?.trim().parse::<f64>().ok());
    let clean = !report.contains("Non-2xx") && !report.contains("Socket errors");
    rate.filter(|_| clean).map(|rate| 1.0 / rate).ok_or_else(|| io::Error::other("requests failed"))
}

fn median(samples: &[Sample]) -> Option<Sample> {
    let middle = |field: fn(&Sample) -> f64| {
        let mut values: Vec<_> = samples.iter().map(field).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let output = samples.first()?.output;
    Some(Sample { seconds: middle(|sample| sample.seconds)?, megabytes: middle(|sample| sample.megabytes)?, output })
}

/// The runtimes take turns, so that a slow spell of the machine falls on all of them.
fn compare(options: &Options, script: &Path) -> [Option<Sample>; 4] {
    let mut samples: [Vec<Sample>; 4] = Default::default();
    let mut able = [true; 4];
    let (began, mut rounds) = (Instant::now(), 0);
    while rounds < options.runs || (began.elapsed() < LEAST_TIME * 4 && able.contains(&true)) {
        for (index, runtime) in options.runtimes.iter().enumerate() {
            able[index] = able[index] && measure(runtime, script, 1).map(|sample| samples[index].push(sample)).is_ok();
        }
        rounds += 1;
    }
    samples.map(|samples| median(&samples))
}

/// Prints a row, and returns whether minode ran and agreed with Node.
fn print_comparison(name: &str, [minode, node, bun, deno]: &[Option<Sample>; 4]) -> bool {
    let (Some(minode), Some(node)) = (minode, node) else {
        println!("| {name} | {} failed | | | | | |", if minode.is_none() { "minode" } else { "Node" });
        return false;
    };
    let time = |sample: &Sample| match sample.seconds {
        seconds if name.ends_with("-wrk") => format!("{:.0}/s", 1.0 / seconds),
        seconds => format!("{:.*} ms", usize::from(seconds < 0.1), seconds * 1e3),
    };
    let speed = |peer: Option<&Sample>| match peer {
        Some(peer) if peer.output == minode.output => format!("{:.2}", peer.seconds / minode.seconds),
        Some(_) => "differs".to_owned(),
        None => "failed".to_owned(),
    };
    let speeds = [Some(node), bun.as_ref(), deno.as_ref()].map(speed).join(" | ");
    println!("| {name} | {} | {} | {speeds} | {:.2} |", time(minode), time(node), minode.megabytes / node.megabytes);
    minode.output == node.output
}

/// Prints a row, and returns whether minode's time and memory grew no faster than the work.
fn print_growth(name: &str, options: &Options, script: &Path) -> bool {
    let [Ok(small), Ok(large)] = [1, 10].map(|scale| measure(&options.runtimes[0], script, scale)) else {
        println!("| {name} | failed | |");
        return false;
    };
    let (time, memory) = (large.seconds / small.seconds, large.megabytes / small.megabytes);
    println!("| {name} | {time:.1} | {memory:.1} |");
    time.max(memory) <= MOST_GROWTH
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let options = parse_options()?;
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("bench");
    let mut scripts: Vec<PathBuf> = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    scripts.retain(|script| script.extension().is_some_and(|ending| ending != "rs"));
    scripts.sort();
    if options.growth {
        println!("| Script | Time at 10× the work | Memory |\n|---|--:|--:|");
    } else {
        println!(
            "| Script | minode | Node | Speed ÷ Node's | ÷ Bun's | ÷ Deno's | Memory ÷ Node's |\n|---|{}",
            "--:|".repeat(6)
        );
    }
    let mut all_well = true;
    for script in scripts.iter().filter(|script| script.is_file()) {
        let name = script.file_stem().unwrap_or_default().to_string_lossy();
        if name.contains(&options.only) {
            all_well &= match options.growth {
                true => print_growth(&name, &options, script),
                false => print_comparison(&name, &compare(&options, script)),
            };
        }
    }
    Ok(if all_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
