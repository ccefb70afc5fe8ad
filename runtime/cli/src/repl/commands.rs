//! The commands that start with a dot.

use std::path::Path;
use std::time::Duration;

use boa_engine::{Context, JsString};
use minode_host::Exports;
use minode_host::modules::absolute_path;
use minode_loop::{JobId, Reading, Schedule};

use super::session::Session;
use super::stepping::Goal;
use crate::commands::options::parse_duration;
use crate::commands::output;

/// The longest `.advance`, which is more than any timer's delay.
const LONGEST_ADVANCE: Duration = Duration::from_secs(366 * 24 * 3600);

/// What to print: an answer or a complaint.
type Reply = Result<String, String>;

pub struct Command {
    pub name: &'static str,
    argument: &'static str,
    help: &'static str,
    run: fn(&Session, &str, &mut Context) -> Reply,
}

const fn command(
    name: &'static str,
    argument: &'static str,
    help: &'static str,
    run: fn(&Session, &str, &mut Context) -> Reply,
) -> Command {
    Command { name, argument, help, run }
}

pub const COMMANDS: [Command; 18] = [
    command("break", "", "Give up on an unfinished input", discard),
    command("clear", "", "The same as .break", discard),
    command("editor", "", "Type several lines, and run them with Ctrl+D", editor),
    command("exit", "", "Exit the REPL", exit),
    command("help", "", "Print this help", help),
    command("load", "FILE", "Run a file; while paused, stop before its first callback", load),
    command("save", "FILE", "Save the code run so far", save),
    command("pause", "", "Freeze the loop, the clock and the drain", pause),
    command("resume", "", "Let them go on", resume),
    command("step", "[N]", "Run the next callback, or N of them", step),
    command("phase", "", "Run to the end of the phase", |session, _, _| run_to(session, Goal::Phase)),
    command("turn", "", "Run to the end of the turn", |session, _, _| run_to(session, Goal::Turn)),
    command("queues", "", "Show what waits to be called", queues),
    command("pool", "", "Show what each thread does, and what waits for one", pool),
    command("alive", "", "Show what holds the process open", |session, _, _| {
        Ok(session.watcher.readers().board.alive())
    }),
    command("advance", "TIME", "Move the clock forward by 5ms, 2s, ...", advance),
    command("hold", "JOB...", "Keep pool jobs from finishing: their numbers in .pool, or `all`", hold),
    command("finish", "JOB...", "Complete pool jobs", finish),
];

/// Runs the line if it is a command, and returns whether it was one.
pub fn run(session: &Session, line: &str, context: &mut Context) -> bool {
    let line =
        line.trim().strip_prefix('.').filter(|rest| rest.starts_with(char::is_alphabetic) && !rest.contains('\n'));
    let Some((name, argument)) = line.map(|line| line.split_once(char::is_whitespace).unwrap_or((line, ""))) else {
        return false;
    };
    let reply = match COMMANDS.iter().find(|command| command.name == name) {
        Some(command) if command.argument.starts_with(char::is_alphabetic) && argument.is_empty() => {
            Err(format!("Usage: .{name} {}", command.argument))
        }
        Some(command) => (command.run)(session, argument.trim(), context),
        // Such as `.then(…)` on a line of its own.
        None if !session.unfinished.borrow().is_empty() => return false,
        None => Err("Invalid REPL keyword".to_owned()),
    };
    let (Ok(text) | Err(text)) = reply;
    if !text.is_empty() {
        session.say(&text, context);
    }
    true
}

fn discard(session: &Session, _: &str, _: &mut Context) -> Reply {
    session.unfinished.take();
    Ok(String::new())
}

fn editor(session: &Session, _: &str, _: &mut Context) -> Reply {
    session.in_editor.set(true);
    Ok("// Entering editor mode (Ctrl+D to finish, Ctrl+C to cancel)".to_owned())
}

fn exit(session: &Session, _: &str, context: &mut Context) -> Reply {
    session.exit(context);
    Ok(String::new())
}

fn help(_: &Session, _: &str, _: &mut Context) -> Reply {
    let lines =
        COMMANDS.map(|command| format!("{:<17}{}\n", format!(".{} {}", command.name, command.argument), command.help));
    Ok(lines.concat() + "\nPress Ctrl+C to abort the current expression, Ctrl+D to exit the REPL")
}

fn load(session: &Session, file: &str, context: &mut Context) -> Reply {
    let bytes = std::fs::read(file).map_err(|error| format!("Failed to load: {file}: {}", error.kind()))?;
    let path = absolute_path(file);
    let folder = Path::new(&path).parent().unwrap_or(Path::new("/")).to_string_lossy();
    Exports::on(&context.global_object(), context)
        .value("__filename", JsString::from(&*path))
        .value("__dirname", JsString::from(&*folder));
    session.run_code(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'), Some(&path), context);
    Ok(String::new())
}

fn save(session: &Session, file: &str, _: &mut Context) -> Reply {
    let entered = session.entered.borrow();
    output::write_whole(Path::new(file), |out| entered.iter().try_for_each(|code| writeln!(out, "{code}")))
        .map(|()| format!("Session saved to: {file}"))
        .map_err(|error| format!("Failed to save: {error}"))
}

fn pause(session: &Session, _: &str, _: &mut Context) -> Reply {
    session.pause();
    Ok("Paused. What you type now runs as a main script does; .step runs its callbacks.".to_owned())
}

fn resume(session: &Session, _: &str, _: &mut Context) -> Reply {
    session.resume();
    Ok(String::new())
}

fn step(session: &Session, count: &str, _: &mut Context) -> Reply {
    let count = if count.is_empty() { Some(1) } else { count.parse().ok().filter(|&count| count > 0) };
    run_to(session, Goal::Steps(count.ok_or(".step takes a whole number above 0")?))
}

fn run_to(session: &Session, goal: Goal) -> Reply {
    if !session.schedule.is_paused() {
        return Err("The loop is running; .pause it first.".to_owned());
    }
    session.run_to(goal);
    Ok(String::new())
}

fn queues(session: &Session, _: &str, _: &mut Context) -> Reply {
    Ok(session.watcher.readers().board.queues(session.schedule.now(Reading::Passive)))
}

fn pool(session: &Session, _: &str, _: &mut Context) -> Reply {
    Ok(session.watcher.readers().board.pool(|job| session.schedule.is_held(job)))
}

fn advance(session: &Session, time: &str, _: &mut Context) -> Reply {
    let time = parse_duration(time).filter(|&time| time <= LONGEST_ADVANCE);
    let time = time.ok_or(".advance takes a time such as 5ms or 2s, of a year at most")?;
    session.schedule.advance(time);
    Ok(format!("The clock has moved on by {time:?}."))
}

fn hold(session: &Session, jobs: &str, _: &mut Context) -> Reply {
    for_jobs(session, jobs, "is held", |job| session.schedule.hold(job))
}

fn finish(session: &Session, jobs: &str, _: &mut Context) -> Reply {
    for_jobs(session, jobs, "has finished; the next poll delivers it", |job| session.schedule.finish(job))
}

/// Acts on each job that `names` lists, and says how it went.
fn for_jobs(session: &Session, names: &str, done: &str, act: impl Fn(JobId) -> Result<(), &'static str>) -> Reply {
    let mut jobs = session.watcher.readers().board.unfinished_jobs();
    if names != "all" {
        let find = |name: &str| {
            let job = jobs.iter().find(|(number, _)| name.trim_start_matches('#').parse() == Ok(*number));
            job.copied().ok_or_else(|| format!("The pool has no unfinished job {name}; see .pool."))
        };
        jobs = names.split([' ', ',']).filter(|name| !name.is_empty()).map(find).collect::<Result<_, _>>()?;
    }
    let lines: Vec<_> =
        jobs.into_iter().map(|(number, job)| format!("#{number} {}.", act(job).err().unwrap_or(done))).collect();
    if lines.is_empty() { Err("The pool has no unfinished job.".to_owned()) } else { Ok(lines.join("\n")) }
}
