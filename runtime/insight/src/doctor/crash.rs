//! A script that dies of an error or a signal.

use minode_loop::examination::Frame;
use minode_loop::trace::Event;

use super::Tracker;
use super::finding::{Finding, Kind};
use super::site::{Site, Spot};
use crate::Line;
use crate::profile::is_own;
use crate::text::shortened;
use crate::watch::Ending;

const LONGEST_GIST: usize = 160;

/// An error that nothing has caught.
struct Uncaught {
    message: String,
    at: Option<Line>,
    is_rejection: bool,
}

#[derive(Default)]
pub(super) struct CrashWatch {
    /// The latest, which a listener may have taken.
    uncaught: Option<Uncaught>,
    fatal: Option<Finding>,
    /// Where the running callback was last seen.
    last_seen: Option<Frame>,
}

impl CrashWatch {
    pub(super) fn event(&mut self, tracker: &Tracker, event: &Event) {
        match event {
            Event::Started { .. } if tracker.depth() == 1 => self.last_seen = None,
            Event::Threw { message, at, rejection } => {
                let (message, at) = (message.clone(), at.map(Line::from));
                self.uncaught = Some(Uncaught { message, at, is_rejection: rejection.is_some() });
            }
            Event::Fatal { message, frame } if self.fatal.is_none() => {
                self.fatal = Some(self.describe_error(tracker, message, frame));
            }
            _ => {}
        }
    }

    pub(super) fn sample(&mut self, stack: &[Frame]) {
        self.last_seen = stack.iter().find(|frame| is_own(frame)).cloned();
    }

    /// Where the latest error that nothing caught was thrown.
    pub(super) fn thrown_at(&self, tracker: &Tracker) -> Option<Spot> {
        Some(Spot::of(&tracker.places, self.uncaught.as_ref()?.at?))
    }

    /// `ending` is that of the process, for the main thread.
    pub(super) fn finding(&mut self, tracker: &Tracker, ending: Option<Ending>) -> Option<Finding> {
        let signalled = ending.filter(|ending| matches!(ending, Ending::Killed(_)));
        self.fatal.take().or_else(|| {
            let fix = "find what sends the signal: SIGKILL is often the system running out of memory. For a signal that \
                       asks for a shutdown, listen with process.on() and end in order.";
            Some(Finding::new(Kind::Crashed, self.running_line(tracker), 1, format!("the script was {}", signalled?), fix))
        })
    }

    fn running_line(&self, tracker: &Tracker) -> Spot {
        let scheduled = || Spot::of(&tracker.places, tracker.running().map_or(Line::SCRIPT, |task| Site::of(task).at));
        self.last_seen.as_ref().map_or_else(scheduled, |frame| Spot::of_frame(&tracker.places, frame))
    }

    /// `shown` is the error as it is printed, and `frame` the line of code above that.
    fn describe_error(&self, tracker: &Tracker, shown: &str, frame: &str) -> Finding {
        // A syntax error has no frame of its own, but starts with one.
        let framed = [frame, shown].into_iter().find_map(|text| {
            let (file, number) = text.lines().next()?.rsplit_once(':')?;
            Some(Spot::in_file(&tracker.places, file, number.parse().ok().filter(|_| file.contains('/'))?))
        });
        let uncaught = self.uncaught.as_ref();
        let at = self.thrown_at(tracker).or(framed).unwrap_or_else(|| self.running_line(tracker));
        let message = gist(uncaught.map_or(shown, |error| &error.message));
        let fix = match uncaught {
            _ if shown.contains("MODULE_NOT_FOUND") => "correct the name or the path, or install the package.",
            _ if shown.contains("\n\nSyntaxError: ") => "correct the syntax there.",
            _ if message.contains("Maximum call stack size") => {
                "give the recursion an end that it reaches, or make a loop of it."
            }
            Some(error) if error.is_rejection => {
                "await the promise inside a try, or give it a catch: a rejection that nothing handles ends the process."
            }
            _ if shown.contains("syscall: ") => {
                "handle the failure: catch it around the call, or listen for 'error' on the socket, server or stream."
            }
            _ => "mend what throws, or catch the error where the program can go on without it.",
        };
        Finding::new(Kind::Crashed, at.clone(), 1, format!("the script died at {at} of {message}"), fix)
    }
}

/// The first line of a message, and what follows if that only opens a list.
fn gist(message: &str) -> String {
    let first = message.lines().next().unwrap_or_default();
    if !first.ends_with(['[', '{', ':']) {
        return first.to_owned();
    }
    let whole = Vec::from_iter(message.split_whitespace()).join(" ");
    shortened(whole, LONGEST_GIST)
}
