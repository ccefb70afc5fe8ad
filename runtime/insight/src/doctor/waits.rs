//! Chains of `await`s that cannot go on, each from the outermost to what it is stuck on.

use std::cmp::Reverse;

use minode_loop::examination::{Wait, WaitKind};
use minode_loop::trace::Position;
use rustc_hash::FxHashSet;

use super::Finale;
use super::deadlock::{self, Deadlock};
use super::finding::{Finding, Kind};
use super::site::Spot;
use crate::text::{grouped, milliseconds};
use crate::{Line, Places};

/// How many links of a chain are shown.
const MOST_LINKS: usize = 12;
const WIDEST_SOURCE: usize = 70;
/// The events for which code waits on a stream.
const STREAM_EVENTS: [&str; 6] = ["finish", "end", "close", "drain", "data", "error"];
/// For a promise of the runtime's own: what the awaiting line may have in it, what it is then stuck on, and the cure.
const CONSTRUCTS: [(&[&str], &str, &str); 3] = [
    (
        &["await import("],
        "the import() of a module that has not finished",
        "if that module imports this one, each waits for the other: move what both need into a third, or do not await \
         the import at the top level.",
    ),
    (
        &["for await"],
        "an iterator that has neither given another value nor ended",
        "end its source: a stream with end() or push(null), and events.on() with its close option or a signal. Or break \
         out of the loop.",
    ),
    (
        &[".read(", ".write(", ".ready", ".pipeTo(", ".close(", "pipeline(", "finished("],
        "a stream that has not answered",
        "make sure that its source ends, and that something reads what is written while it is being written.",
    ),
];

/// Waits that are linked, directly or not.
pub(super) struct Knot {
    /// From the oldest.
    pub members: Vec<usize>,
    /// The longest chain among them, from the outermost.
    pub path: Vec<usize>,
    /// Whether the last of that waits for one before it.
    pub is_cycle: bool,
}

/// The waits of a census.
pub(super) struct Chains<'a> {
    pub waits: &'a [Wait],
    /// The promises whose links come from the text, and so are not certain.
    pub inferred: &'a [usize],
    pub places: &'a Places,
    /// Those with an `await` of the user's. A package may leave its own waiting for ever.
    pub knots: Vec<Knot>,
}

fn is_own(at: Position) -> bool {
    at.own.is_some_and(|own| Line::from(own) == Line::from(at))
}

pub(super) fn is_own_await(wait: &Wait) -> bool {
    wait.kind == WaitKind::Await && wait.at.is_some_and(is_own)
}

/// How long the longest chain below each wait is. Those on a cycle, or above one, have `usize::MAX`.
fn depths(waits: &[Wait], waiters: &[Vec<usize>]) -> Vec<usize> {
    let mut depths = vec![usize::MAX; waits.len()];
    let mut unknown = Vec::from_iter(waits.iter().map(|wait| wait.on.len()));
    let mut ready = Vec::from_iter((0..waits.len()).filter(|&wait| unknown[wait] == 0));
    while let Some(wait) = ready.pop() {
        depths[wait] = waits[wait].on.iter().map(|&inner| depths[inner as usize] + 1).max().unwrap_or(0);
        for &waiter in &waiters[wait] {
            unknown[waiter] -= 1;
            ready.extend((unknown[waiter] == 0).then_some(waiter));
        }
    }
    depths
}

impl Knot {
    fn new(mut members: Vec<usize>, waits: &[Wait], waiters: &[Vec<usize>], depths: &[usize]) -> Self {
        members.sort_unstable();
        let rank = |&wait: &usize| (depths[wait], waiters[wait].is_empty(), is_own_await(&waits[wait]), Reverse(wait));
        let (mut path, mut passed) = (Vec::new(), FxHashSet::default());
        let mut next = members.iter().copied().max_by_key(rank);
        while let Some(wait) = next.filter(|wait| passed.insert(*wait)) {
            path.push(wait);
            next = waits[wait].on.iter().map(|&inner| inner as usize).max_by_key(rank);
        }
        Self { members, path, is_cycle: next.is_some() }
    }
}

impl<'a> Chains<'a> {
    pub(super) fn new(waits: &'a [Wait], inferred: &'a [usize], places: &'a Places) -> Self {
        let mut waiters = vec![Vec::new(); waits.len()];
        for (waiter, wait) in waits.iter().enumerate() {
            wait.on.iter().for_each(|&inner| waiters[inner as usize].push(waiter));
        }
        let (depths, mut is_taken, mut knots) = (depths(waits, &waiters), vec![false; waits.len()], Vec::new());
        for first in (0..waits.len()).filter(|&wait| is_own_await(&waits[wait])) {
            let (mut members, mut ahead) = (Vec::new(), vec![first]);
            while let Some(wait) = ahead.pop() {
                if !std::mem::replace(&mut is_taken[wait], true) {
                    members.push(wait);
                    ahead.extend(
                        waits[wait].on.iter().map(|&inner| inner as usize).chain(waiters[wait].iter().copied()),
                    );
                }
            }
            knots.extend((!members.is_empty()).then(|| Knot::new(members, waits, &waiters, &depths)));
        }
        Self { waits, inferred, places, knots }
    }

    /// Where a wait is, be that in a package.
    pub(super) fn spot(&self, wait: usize) -> Spot {
        Spot::of(self.places, self.waits[wait].at.map_or(Line::SCRIPT, Line::from))
    }

    fn ends_on_stream(&self, knot: &Knot) -> bool {
        knot.path.last().is_some_and(|&last| match &self.waits[last].kind {
            WaitKind::Event { event } => STREAM_EVENTS.contains(&event.as_str()),
            WaitKind::Call { .. } => false,
            _ => !knot.is_cycle,
        })
    }

    pub(super) fn may_wait_for_stream(&self) -> bool {
        self.knots.iter().any(|knot| self.ends_on_stream(knot))
    }

    /// `streams` are the findings about stuck streams, and `closed` the lines that wait for a closed `readline`.
    pub(super) fn findings(&self, finale: Finale, streams: &[Finding], closed: &[Spot]) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        let mut shapes: Vec<(Vec<Option<Position>>, Option<usize>)> = Vec::new();
        for knot in &self.knots {
            // Chains through the same places are one finding.
            let shape = Vec::from_iter(knot.path.iter().map(|&wait| self.waits[wait].at));
            if let Some((_, finding)) = shapes.iter().find(|(known, _)| *known == shape) {
                finding.iter().for_each(|&finding| findings[finding].count += 1);
                continue;
            }
            let deadlock = deadlock::find(self, knot, finale);
            let finding =
                (finale == Finale::Dry || deadlock.is_some()).then(|| self.describe(knot, deadlock, streams, closed));
            shapes.push((shape, finding.as_ref().map(|_| findings.len())));
            findings.extend(finding);
        }
        for finding in findings.iter_mut().filter(|finding| finding.count > 1) {
            finding.details.push(format!("{} chains are stuck in this way.", grouped(finding.count)));
        }
        for at in closed {
            if !findings.iter().any(|finding| finding.at == *at) {
                findings.push(closed_reader(at));
            }
        }
        findings
    }

    /// For a script that was stopped and would not exit: the chains that have long been left to other code to settle.
    /// They could yet go on, and so are no finding in a program that is meant to keep running.
    pub(super) fn long_parked(&self, finale: Finale) -> Vec<Finding> {
        let knots = self.knots.iter().filter(|knot| deadlock::is_parked(self, knot, finale));
        let describe = |knot: &Knot| {
            let finding = self.describe(knot, None, &[], &[]);
            let age = knot.path.last().map(|&last| self.waits[last].age).unwrap_or_default();
            let headline = format!("the await at {} has not resumed for {}", finding.at, milliseconds(age));
            let mut finding = Finding { headline, ..finding };
            finding.details.pop();
            finding.details.push("If the script cleans up after it, this is why it has not exited.".into());
            finding
        };
        let mut findings = Vec::from_iter(knots.map(describe));
        findings.sort_by(|one, other| one.at.cmp(&other.at));
        findings.dedup_by(|one, other| one.at == other.at);
        findings
    }

    /// The lines of the user's that wait in a knot: those of its path, and then the others.
    fn causes(&self, knot: &Knot) -> Vec<Spot> {
        let mut seen = FxHashSet::default();
        let lines = knot.path.iter().chain(&knot.members).filter_map(|&wait| self.waits[wait].at?.own.map(Line::from));
        lines.filter(|line| seen.insert(*line)).map(|line| Spot::of(self.places, line)).collect()
    }

    fn describe(&self, knot: &Knot, deadlock: Option<Deadlock>, streams: &[Finding], closed: &[Spot]) -> Finding {
        let mut awaits = knot.members.iter().chain(&knot.path).filter(|&&wait| is_own_await(&self.waits[wait]));
        let at = self.spot(*awaits.next_back().expect("a knot has an await of the user's"));
        let mut finding = match deadlock {
            Some(Deadlock { at, headline, reason, fix }) => {
                Finding { details: vec![reason], ..Finding::new(Kind::NeverSettled, at, 1, headline, fix) }
            }
            None if closed.contains(&at) => closed_reader(&at),
            None => {
                let stream = streams.first().filter(|_| self.ends_on_stream(knot));
                let (reason, fix) = self.reason(knot, &at, stream);
                let headline = format!("the await at {at} never resumed");
                let ended = "A pending promise does not hold the loop, so the process ended without the rest.";
                Finding {
                    details: vec![reason, ended.into()],
                    ..Finding::new(Kind::NeverSettled, at, 1, headline, fix)
                }
            }
        };
        finding.causes = self.causes(knot);
        finding.details.splice(..0, self.links(knot));
        finding
    }

    /// The chain as lines of text, unless it is one `await` alone.
    fn links(&self, knot: &Knot) -> Vec<String> {
        let is_shown = |&&wait: &&usize| self.waits[wait].kind == WaitKind::Await || !self.waits[wait].on.is_empty();
        let mut links = Vec::from_iter(knot.path.iter().filter(is_shown).copied());
        links.dedup_by_key(|wait| self.waits[*wait].at);
        let describe = |(place, &wait): (usize, &usize)| {
            let spot = self.spot(wait);
            let source =
                spot.excerpt(WIDEST_SOURCE).filter(|_| self.waits[wait].at.is_some_and(is_own)).unwrap_or_default();
            let verb = if place == 0 { "         " } else { "waits for" };
            format!("  {verb} {spot}  {source}").trim_end().to_owned()
        };
        let skipped = links.len().saturating_sub(MOST_LINKS);
        links.drain((MOST_LINKS / 2).min(links.len())..(MOST_LINKS / 2).min(links.len()) + skipped);
        let mut lines = Vec::from_iter(links.iter().enumerate().filter(|_| links.len() > 1).map(describe));
        if skipped > 0 {
            lines.insert(MOST_LINKS / 2, format!("  … {} more", grouped(skipped as u64)));
        }
        lines
    }

    /// What the last link is stuck on, and what to do about it. `at` is the user's innermost `await`.
    fn reason(&self, knot: &Knot, at: &Spot, stream: Option<&Finding>) -> (String, String) {
        const SETTLE: &str = "make sure that every path calls resolve or reject, the error paths too.";
        const GIVE_BACK: &str =
            "if that is a lock or a pool's slot, an earlier holder has kept it: give it back in a finally.";
        const LISTEN: &str = "listen before whatever can emit it, with no await between, or check first whether it is \
                              over. Listen for 'error' and 'close' too.";
        const DRAIN: &str = "wait for 'drain' only if write() has returned false, and for 'error' and 'close' too.";
        if let Some(stream) = stream {
            return (format!("The likely cause: {}.", stream.headline), format!("mend the stream at {}.", stream.at));
        }
        let last = *knot.path.last().expect("a path has a wait");
        let (made, source) = (self.spot(last), at.source().unwrap_or_default());
        let (reason, fix) = match &self.waits[last].kind {
            WaitKind::Parked => (
                format!("It is stuck on the promise made at {made}, which nothing has settled."),
                if deadlock::takes(&source) { GIVE_BACK } else { SETTLE },
            ),
            WaitKind::Call { label } => {
                (format!("It is stuck on the promise made at {made}, which its {label} did not settle."), SETTLE)
            }
            WaitKind::Event { event } => (
                format!("It is stuck on the event '{event}', which did not come after {made} began to listen."),
                if event == "drain" { DRAIN } else { LISTEN },
            ),
            WaitKind::Library | WaitKind::Await => {
                let known = CONSTRUCTS.iter().find(|(signs, ..)| signs.iter().any(|sign| source.contains(sign)));
                let (reason, fix) = known.map_or(("a promise that nothing has settled", SETTLE), |it| (it.1, it.2));
                (format!("It is stuck on {reason}."), fix)
            }
        };
        (reason, fix.into())
    }
}

fn closed_reader(at: &Spot) -> Finding {
    let headline = format!("the for await at {at} reads a readline that had already closed");
    let fix = "start the loop right after createInterface(), with no await between the two.";
    let mut finding = Finding::new(Kind::NeverSettled, at.clone(), 1, headline, fix);
    finding
        .details
        .push("An interface reads from when it is made, and keeps neither its lines nor its end for later.".into());
    finding
}
