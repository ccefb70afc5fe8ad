//! `--cpu-prof`: where the time went, as a file for each thread.

use std::error::Error;
use std::io;
use std::path::Path;
use std::time::Duration;

use minode_insight::profile::Profiles;
use minode_insight::watch::{Ending, MAIN_THREAD, Stdout, Wants, Watched};

use crate::commands::{explain::watch_script, output};
use crate::launch::{self, Invocation};

/// The flags that only tune it.
const SETTINGS: [&str; 3] = ["--cpu-prof-dir", "--cpu-prof-name", "--cpu-prof-interval"];

/// An empty profile, if the command line asks for one.
pub fn wanted(invocation: &Invocation) -> Result<Option<Profiles>, String> {
    let flags = &invocation.startup.flags;
    if !flags.is_on("--cpu-prof") {
        let stray = SETTINGS.into_iter().find(|setting| flags.value(setting).is_some());
        return stray.map_or(Ok(None), |setting| Err(format!("{setting} must be used with --cpu-prof")));
    }
    if invocation.replay.is_some() || invocation.virtual_time {
        return Err("--cpu-prof needs the machine's clock, so it takes neither --replay nor --virtual-time".into());
    }
    let interval = flags.value("--cpu-prof-interval").map_or(Some(Wants::USUAL_INTERVAL), |text| {
        text.parse::<u32>().ok().filter(|&time| time > 0).map(|time| Duration::from_micros(time.into()))
    });
    interval.map(|it| Some(Profiles::new(it))).ok_or("--cpu-prof-interval takes a number of microseconds".into())
}

/// Writes the files of a run whose process had this id, under the names that Node gives them.
pub fn write(invocation: &Invocation, profiles: &Profiles, process: u32) -> io::Result<()> {
    let flags = &invocation.startup.flags;
    let folder = Path::new(flags.value("--cpu-prof-dir").unwrap_or("."));
    std::fs::create_dir_all(folder)
        .map_err(|error| io::Error::other(format!("cannot make {}: {}", folder.display(), error.kind())))?;
    let time = local_time();
    for (place, (&thread, profile)) in profiles.threads.iter().enumerate() {
        let name = match flags.value("--cpu-prof-name").map(|name| name.replace("${pid}", &process.to_string())) {
            Some(name) if thread == MAIN_THREAD => name,
            Some(name) => format!("{}.{thread}.cpuprofile", name.trim_end_matches(".cpuprofile")),
            None => format!("CPU.{time}.{process}.{thread}.{:03}.cpuprofile", place + 1),
        };
        output::write_whole(&folder.join(name), |out| profile.write_cpuprofile(out))?;
    }
    Ok(())
}

/// As in `20270102.193400`.
fn local_time() -> String {
    // SAFETY: all zeroes is a valid time, and both places outlive the calls.
    let time = unsafe {
        let mut time = std::mem::zeroed();
        libc::localtime_r(&libc::time(std::ptr::null_mut()), &mut time);
        time
    };
    let libc::tm { tm_year, tm_mon, tm_mday, tm_hour, tm_min, tm_sec, .. } = time;
    format!("{}{:02}{tm_mday:02}.{tm_hour:02}{tm_min:02}{tm_sec:02}", tm_year + 1900, tm_mon + 1)
}

/// Runs the program in a child process, so that its profile is written however it ends, and ends as it did.
pub fn run(invocation: &Invocation, mut profiles: Profiles) -> ! {
    let mut watch = || -> Result<Ending, Box<dyn Error>> {
        let Watched { ending, process, .. } = watch_script(invocation, Stdout::Shared, None, &mut profiles)?;
        write(invocation, &profiles, process)?;
        Ok(ending)
    };
    let ending = watch().unwrap_or_else(|problem| launch::refuse(&problem.to_string()));
    if let Ending::Killed(signal) = ending {
        minode_loop::take_default_action(signal);
    }
    std::process::exit(ending.exit_code().unwrap_or(1))
}
