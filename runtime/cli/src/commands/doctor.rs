//! `minode doctor`: runs a script once and says why it is slow or stuck.

use std::io::{self, IsTerminal};

use minode_insight::doctor::Doctor;
use minode_insight::text::Palette;
use minode_insight::watch::{Stdout, Watched};

use super::explain::{invocation_of, script_path, watch_script};
use super::options::{self, Options, Outcome};
use super::{Command, output};
use crate::cpu_prof;

pub const COMMAND: Command = Command {
    name: "doctor",
    summary: "find why a script is slow or stuck",
    flags: &["--json", "--timeout", "--cpu-prof", "--replay", "--virtual-time"],
    run: |args| options::exit_code("doctor", run(args)),
};

const HELP: &str = "\
Runs a script and names the lines that block the loop, starve the thread pool, leak, hang, crash or hold up the exit.

Usage: minode doctor [options] script [arguments]

The report comes when the script exits, at Ctrl-C, or at the timeout.

Options:
  --timeout TIME    stop the script after 500ms, 2s, ...
  --json            print the findings as JSON; the script's output goes to standard error
  --cpu-prof        also write the samples of the stack to a .cpuprofile file
  --replay ID       run the order that `minode explore` gave this id
  --virtual-time    run on a virtual clock

The other flags of minode work too. Exits with 0 if it finds nothing, 1 if it does, and 2 on bad usage.

Examples:
  minode doctor examples/login-burst.cjs
  minode doctor --timeout 2s hangs.js
  minode doctor server.js --port 8080
";

fn run(args: &[String]) -> Outcome {
    let options = Options::split(args, &["--json"], &["--timeout"])?;
    if options.wants_help() {
        return options::help(HELP);
    }
    let invocation = invocation_of(&options)?;
    let (json, timeout) = (options.has("--json"), options.duration("--timeout")?);
    // These two remarks are for a person. To a program, no news is good news.
    let attended = io::stderr().is_terminal();
    if attended && timeout.is_none() {
        eprintln!("minode doctor: watching until the script ends; Ctrl-C reports now.");
    }

    let mut doctor = Doctor::new(&script_path(&invocation));
    doctor.profiles = cpu_prof::wanted(&invocation)?;
    let stdout = if json { Stdout::Diverted } else { Stdout::Shared };
    let Watched { ending, silence, process } = watch_script(&invocation, stdout, timeout, &mut doctor)?;
    let profiles = doctor.profiles.take();
    let diagnosis = doctor.finish(ending, silence);

    output::print(|out| match json {
        true => diagnosis.write_json(out),
        false => diagnosis.write(out, Palette::new(output::colour_wanted())),
    })?;
    if let Some(profiles) = profiles {
        cpu_prof::write(&invocation, &profiles, process)?;
    }
    if attended {
        eprintln!("minode doctor: {}", diagnosis.summary());
    }
    Ok(i32::from(!diagnosis.findings.is_empty()))
}
