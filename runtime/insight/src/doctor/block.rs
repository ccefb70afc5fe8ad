//! The finding for a callback that has held the loop: the line, what it was doing, and the cure for that.

use std::collections::BTreeSet;
use std::time::Duration;

use minode_loop::examination::Frame;

use super::cost::{Cost, Hot, Work, short_name};
use super::finding::{Finding, Kind, worst_of};
use super::site::{NamedSite, Site, Spot};
use crate::Places;
use crate::profile::{is_library, is_native, is_own};
use crate::text::milliseconds;

pub(super) const STILL_RUNNING: &str = "It was still running when the script was stopped.";
const MOST_FRAMES: usize = 8;

/// The sentence that owns up to an estimate.
pub(super) fn estimate_sentence(cost: Cost) -> String {
    format!("That is an estimate for V8. It took {} here, where JavaScript is interpreted.", milliseconds(cost.here))
}

/// One time that a line has held the loop.
pub(super) struct Block {
    pub at: Spot,
    /// The user's line that called its function.
    pub caller: Option<Spot>,
    /// Whether the line is on the stack, and has not merely set going a callback of a package's.
    is_on_stack: bool,
    via: Option<Spot>,
    callback: NamedSite,
    stack: Vec<(String, Spot)>,
    hot: Hot,
    /// Of the whole callback.
    total: Cost,
    /// How long it had been running when the script was stopped, if it still was.
    unfinished: Option<Duration>,
}

fn is_script(frame: &&Frame) -> bool {
    !is_native(frame) && !is_library(frame)
}

impl Block {
    pub(super) fn new(places: &Places, callback: Site, hot: Hot, total: Cost, unfinished: Option<Duration>) -> Self {
        let (callback, spot) = (callback.named(places), |frame| Spot::of_frame(places, frame));
        let at = hot.frame().map_or_else(|| callback.at.clone(), spot);
        let via = hot.stack.iter().find(is_script).filter(|frame| !is_own(frame)).map(spot);
        // Of each run of frames in packages, the one next to the user's code says enough.
        let mut frames = Vec::from_iter(hot.stack.iter().filter(is_script));
        frames.drain(..frames.iter().position(|frame| is_own(frame)).unwrap_or(0));
        frames.dedup_by(|outer, inner| outer == inner || (!is_own(outer) && !is_own(inner)));
        let other_function =
            |frame: &&&Frame| is_own(frame) && hot.frame().is_some_and(|own| own.start_line != frame.start_line);
        let caller = frames.iter().find(other_function).map(|frame| spot(frame));
        let stack = frames.into_iter().take(MOST_FRAMES).map(|frame| (frame.name.clone(), spot(frame))).collect();
        Self { at, caller, is_on_stack: hot.frame().is_some(), via, callback, stack, hot, total, unfinished }
    }

    /// What the program or a package has called of the runtime's.
    fn call(&self) -> Option<&Frame> {
        let runtime = self.hot.stack.iter().take_while(|frame| !is_script(frame));
        runtime.filter(|frame| !frame.name.is_empty()).last()
    }

    /// The `Sync` call on the line, if it has only one. Some of the library's have no name on the stack.
    fn written_call(&self) -> Option<String> {
        let line = self.via.as_ref().unwrap_or(&self.at).source()?;
        let mut calls = line.split(|it: char| !it.is_alphanumeric() && it != '.').filter(|word| word.ends_with("Sync"));
        calls.next().filter(|_| calls.next().is_none()).map(str::to_owned)
    }

    /// What has taken the time, and what to do about it.
    fn cause(&self) -> (String, &'static str) {
        let call = self.call().map_or("a native call", |call| call.name.trim_start_matches("Object."));
        let calls = |names: &[&str]| self.hot.stack.first().is_some_and(|leaf| names.contains(&short_name(leaf)));
        let function =
            self.hot.frame().map(|frame| frame.name.as_str()).filter(|name| !["", "Object.<anonymous>"].contains(name));
        let function = function.unwrap_or("the code");
        match self.hot.work {
            Work::Spinning => (
                "a loop that watches the clock".into(),
                "wait with a timer, as in await setTimeout(ms) from timers/promises. If the loop does real work, yield \
                 with setImmediate every few milliseconds, or move it to a worker thread.",
            ),
            Work::Blocking if calls(&["wait"]) => {
                ("Atomics.wait".into(), "await Atomics.waitAsync or a timer instead.")
            }
            Work::Blocking => {
                let has_name = self.hot.stack.iter().take_while(|frame| !is_script(frame)).last() == self.call();
                let call = self.written_call().filter(|_| !has_name).unwrap_or_else(|| call.into());
                (call, "use the call's asynchronous form, or make it once at start-up.")
            }
            Work::Native if calls(&["parse", "stringify", "structuredClone"]) => (
                call.into(),
                "limit the size of the data, or take it in pieces, such as a record a line. A worker thread helps only if \
                 what it sends back is small.",
            ),
            Work::Matching => (
                "a regular expression".into(),
                "if it can match one text in many ways, as (a+)+ and (\\w+\\s?)* can, it backtracks on a text that nearly \
                 matches: leave it only one way, and limit the length of its input.",
            ),
            Work::Native => (call.into(), "feed it in pieces through a stream, or use its asynchronous form."),
            Work::Script | Work::BuiltIn if self.unfinished.is_some() => (
                function.into(),
                "check that its loop can end: while it runs, no timer or callback can change what it tests. If it is just \
                 long, yield with setImmediate now and then, or move it to a worker thread.",
            ),
            Work::Script | Work::BuiltIn => (
                function.into(),
                "do less there, as with a Map in place of a search or by keeping the result. Or cut the work into slices \
                 that yield with setImmediate, or move it to a worker thread.",
            ),
        }
    }

    /// `callers` are those of every time that it has happened on this line.
    pub(super) fn describe(&self, count: u64, callers: &BTreeSet<Spot>) -> Finding {
        let Self { at, hot, total, unfinished, .. } = self;
        let (what, fix) = self.cause();
        let what = if self.is_on_stack { format!("{what} at {at}") } else { format!("{what}, for {},", self.callback) };
        let is_estimate = hot.work.is_estimated();
        let headline = match unfinished {
            Some(time) => format!("{what} held the loop for {}", milliseconds(*time)),
            None if is_estimate => format!("{what} would hold Node's loop for about {}", milliseconds(total.on_node)),
            None => format!("{what} held the loop for {}", milliseconds(hot.work_time)),
        };
        let mut finding = Finding::new(Kind::LoopBlocked, at.clone(), count, headline, fix);
        finding.via = self.via.clone();
        finding.stack = self.stack.clone();
        finding.causes = callers.iter().cloned().collect();
        finding.estimate = is_estimate.then_some(total.on_node);
        finding.details.extend(unfinished.map(|_| STILL_RUNNING.to_owned()));
        match (is_estimate, unfinished.is_some()) {
            (true, false) => finding.details.push(estimate_sentence(*total)),
            (true, true) => {
                let estimate = milliseconds(total.on_node);
                finding.details.push(format!(
                    "V8 would get this far in an estimated {estimate}, so it may be endless or only slow here."
                ));
            }
            (false, _) => {}
        }
        let part = if hot.work == Work::Blocking { ("sync", hot.work_time) } else { ("line", hot.cost.here) };
        finding.times = vec![part, ("other", total.here.saturating_sub(part.1))];
        let others = Vec::from_iter(callers.iter().filter(|it| Some(*it) != self.caller.as_ref()).map(Spot::to_string));
        finding.details.extend((!others.is_empty()).then(|| format!("It is also reached from {}.", others.join(", "))));
        finding.details.extend(worst_of(count, "callback"));
        finding
    }
}
