//! Streams that stand still: a hook that never calls back, and data that nothing reads.

use std::collections::BTreeMap;
use std::time::Duration;

use minode_loop::examination::{Ailment, Observation, Trouble};
use rustc_hash::FxHashMap;

use super::finding::{Finding, Kind};
use super::holdups::{self, Holdup};
use super::site::{Site, Spot};
use super::{Finale, PATIENCE_AT_LEAST, Tracker};
use crate::Line;
use crate::text::{counted, grouped, milliseconds};

/// This many unread responses from one line are a finding, whatever waits: each keeps a connection.
const MANY_UNREAD: u64 = 10;

/// The ailments of one kind on one line.
#[derive(Clone)]
struct Case {
    /// The oldest, with the longest queue that was behind any of them.
    ailment: Ailment,
    made: Site,
    count: u64,
}

type Cases = BTreeMap<(Line, Trouble), Case>;

#[derive(Default)]
pub(super) struct StreamWatch {
    /// Where each subject was made.
    made: FxHashMap<u64, Site>,
    /// Those of the latest census, by subject.
    ill: FxHashMap<u64, Case>,
    /// Those that have ended without getting better.
    lost: Cases,
}

impl Case {
    /// The hook if the user has written it, and else the line that made the stream.
    fn line(&self) -> Line {
        self.ailment.at.and_then(|at| at.own).map_or(self.made.at, Line::from)
    }

    fn join(self, cases: &mut Cases) {
        let Some(known) = cases.get_mut(&(self.line(), self.ailment.trouble)) else {
            return drop(cases.insert((self.line(), self.ailment.trouble), self));
        };
        let (count, behind) = (known.count + self.count, known.ailment.count.max(self.ailment.count));
        if self.ailment.age > known.ailment.age {
            *known = self;
        }
        (known.count, known.ailment.count) = (count, behind);
    }
}

impl StreamWatch {
    pub(super) fn observation(&mut self, tracker: &Tracker, observation: &Observation) {
        match observation {
            Observation::Watching { subject, at } => {
                self.made.insert(*subject, Site::new(tracker.lines_for(*at), "stream"));
            }
            Observation::Census { ailments, forgotten, .. } => {
                let before = std::mem::take(&mut self.ill);
                for ailment in ailments.iter().filter(|ailment| ailment.trouble != Trouble::ManyListeners) {
                    let Some(&made) = self.made.get(&ailment.subject) else { continue };
                    let behind = before.get(&ailment.subject).map_or(0, |case| case.ailment.count).max(ailment.count);
                    let ailment = Ailment { count: behind, ..ailment.clone() };
                    self.ill.insert(ailment.subject, Case { ailment, made, count: 1 });
                }
                for subject in forgotten {
                    self.made.remove(subject);
                    // A body is lost only to the garbage collector, which on Node may not come for a long time.
                    let counts = |it: &Ailment| it.age >= PATIENCE_AT_LEAST || it.trouble == Trouble::BodyUnread;
                    if let Some(case) = self.ill.remove(subject).filter(|case| counts(&case.ailment)) {
                        case.join(&mut self.lost);
                    }
                }
            }
            _ => {}
        }
    }

    /// The lines that wait for a `readline` which had closed before.
    pub(super) fn closed_readers(&self, tracker: &Tracker, finale: Finale) -> Vec<Spot> {
        let is_closed =
            |case: &&Case| case.ailment.trouble == Trouble::LinesOver && finale.has_outlasted(case.ailment.age);
        self.ill.values().filter(is_closed).map(|case| Spot::of(&tracker.places, case.line())).collect()
    }

    /// What has long been waiting for its other end, from the first line.
    pub(super) fn holdups(&self, tracker: &Tracker, finale: Finale) -> Vec<Holdup> {
        let is_long = |it: &Ailment| holdups::is_holdup(it.trouble) && finale.has_outlasted(it.age);
        let mut cases = Cases::new();
        self.ill.values().filter(|case| is_long(&case.ailment)).for_each(|case| case.clone().join(&mut cases));
        let holdup = |Case { ailment, made, count }| Holdup { ailment, made: made.named(&tracker.places), count };
        cases.into_values().map(holdup).collect()
    }

    /// `is_late` says that something idle has held the exit, and `is_awaited` that an `await` may be stuck on a stream.
    pub(super) fn findings(&self, tracker: &Tracker, finale: Finale, is_late: bool, is_awaited: bool) -> Vec<Finding> {
        let mut cases = Cases::new();
        let is_stuck = |Ailment { trouble, age, count, .. }: &Ailment| match trouble {
            Trouble::HookOwes => finale.has_outlasted(*age),
            Trouble::ReadOwes => finale == Finale::Dry && is_awaited,
            Trouble::OutputUnread => finale == Finale::Dry || (finale.has_outlasted(*age) && is_awaited),
            Trouble::LinesOver | Trouble::ManyListeners => false,
            trouble if holdups::is_holdup(*trouble) => false,
            _ if *age < PATIENCE_AT_LEAST => false,
            _ if finale == Finale::Dry => is_late || *count > 0,
            _ => finale.has_outlasted(*age) || *count > 0,
        };
        self.ill.values().filter(|case| is_stuck(&case.ailment)).for_each(|case| case.clone().join(&mut cases));
        let has_mattered = |case: &&Case| {
            matches!(case.ailment.trouble, Trouble::HookOwes | Trouble::PipeUnread | Trouble::BodyUnread)
                || (is_late || case.ailment.count > 0 || case.count >= MANY_UNREAD)
        };
        self.lost.values().filter(has_mattered).for_each(|case| case.clone().join(&mut cases));
        // Whatever stands before or after a hook that owes its answer is only waiting for that.
        if cases.keys().any(|(_, trouble)| *trouble == Trouble::HookOwes) {
            cases.retain(|(_, trouble), _| !matches!(trouble, Trouble::ReadOwes | Trouble::OutputUnread));
        }
        cases.values().map(|case| describe(tracker, case, finale)).collect()
    }
}

impl Finale {
    /// Whether what has stood still for this long is stuck.
    pub(super) fn has_outlasted(self, age: Duration) -> bool {
        match self {
            Self::Dry => true,
            Self::Cut { patience } => age >= patience,
        }
    }
}

fn describe(tracker: &Tracker, case: &Case, finale: Finale) -> Finding {
    let Ailment { trouble, ref name, at: hook, count: behind, age, .. } = case.ailment;
    let (at, made) = (Spot::of(&tracker.places, case.line()), case.made.named(&tracker.places));
    let behind = |noun| (behind > 0).then(|| counted(u64::from(behind), noun).to_string());
    let never = |never: &str, not_yet: &str| match finale {
        Finale::Dry => never.to_owned(),
        Finale::Cut { .. } => format!("{not_yet} for {}", milliseconds(age)),
    };
    let (headline, detail, fix) = match trouble {
        Trouble::HookOwes => (
            format!("{name}() of the stream at {at} {}", never("never called back", "has not called back")),
            match behind("write") {
                Some(writes) => format!("The stream does nothing more until it does, and has {writes} waiting."),
                None => "The stream does nothing more until it does, and so never finishes.".into(),
            },
            "call its callback exactly once on every path: before each early return, and with the error if it fails.",
        ),
        Trouble::ReadOwes => (
            format!("read() of the stream at {at} never pushed again"),
            "It is not called again until it has, and the stream never ends.".into(),
            "push something on every path, and push(null) at the end of the data.",
        ),
        Trouble::OutputUnread => (
            format!("nothing reads the output of the transform made at {at}"),
            "Its buffer is full, so it takes no more input and never finishes.".into(),
            "pipe it on to a destination, or call resume() on it if its output is not wanted.",
        ),
        Trouble::PipeUnread => (
            format!("nothing reads the {name}, started at {at}"),
            format!("The pipe has been full for {}. A child that writes to a full pipe waits, and cannot exit.", milliseconds(age)),
            "read the stream or call resume() on it, or start the child with 'ignore' or 'inherit' in its stdio.",
        ),
        Trouble::BodyUnread => (
            format!("the body of the fetch at {at} is never read"),
            "It keeps its connection, and the server cannot finish sending, until the response is collected as garbage.".into(),
            "read the body on every path, as with await response.text(), or call response.body.cancel().",
        ),
        _ => (
            format!("the response to {name} at {at} is never read"),
            match behind("request") {
                Some(queue) => format!("It keeps its socket until it is. The agent has no other to spare, and had {queue} waiting."),
                None => format!("It keeps its socket until it is, and has done so for {}.", milliseconds(age)),
            },
            "read the response to its end on every path, or call response.resume() to discard it.",
        ),
    };
    let mut finding = Finding::new(Kind::StreamStuck, at, case.count, headline, fix);
    let package_hook = hook.filter(|hook| hook.own.is_none()).map(|hook| Spot::of(&tracker.places, hook.into()));
    finding.via = if made.at == finding.at { package_hook.or(made.via) } else { None };
    finding.causes.extend(Some(made.at).filter(|made| *made != finding.at && case.made.at != Line::SCRIPT));
    finding.details.push(detail);
    finding.details.extend((case.count > 1).then(|| format!("{} from that line are stuck so.", grouped(case.count))));
    finding
}
