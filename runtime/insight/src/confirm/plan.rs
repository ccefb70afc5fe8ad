//! From the causes of a failure to the delays that could give Node the same order, and the file that makes them.

use std::path::Path;

use serde::Serialize;

use crate::explore::{Cause, Operation, Shift};
use crate::places::read_source;

const PRELOAD: &str = include_str!("preload.cjs");
const EMPTY_TABLE: &str = "const DELAYS = [];";

/// The most that a call waits for the one that is to overtake it.
const PATIENCE_MS: u32 = 1000;
/// Fixed delays: a little over the default slack, and enough for a slow machine.
const SHORT_MS: u32 = 60;
const LONG_MS: u32 = 300;

/// The parts of the preload file. Each knows how to delay some calls.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Calls,
    Timers,
    Traffic,
}

impl Part {
    fn of(call: &str) -> Option<Self> {
        match call {
            "setTimeout" | "setInterval" | "setImmediate" => Some(Self::Timers),
            "net.connect"
            | "net.listen"
            | "connection"
            | "socket.connect"
            | "tls.TLSSocket"
            | "dgram.createSocket"
            | "child_process.spawn"
            | "child.stdio"
            | "new Worker"
            | "port.on('message')" => Some(Self::Traffic),
            _ => {
                ["fs.", "dns.", "crypto.", "zlib."].iter().any(|module| call.starts_with(module)).then_some(Self::Calls)
            }
        }
    }

    fn marker(self) -> &'static str {
        match self {
            Self::Calls => "// #part calls",
            Self::Timers => "// #part timers",
            Self::Traffic => "// #part traffic",
        }
    }
}

/// How a call is told from others on Node, where its count may not be the same as here.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// By the user's line, and its number among that line's calls.
    Exact,
    /// By the line in the package that made it.
    InPackage,
    /// Every such call of the user's line.
    WholeLine,
}

/// One way to read a set of causes.
#[derive(Clone, Copy)]
struct Reading {
    aim: Aim,
    /// `None` waits for the overtaking operation.
    ms: Option<u32>,
    /// Whether a call is held at the other end than its cause suggests.
    swaps_ends: bool,
    /// How many events of a socket pass before one is held. A cause does not say, since Node may split them otherwise.
    skips: u32,
}

const FAITHFUL: Reading = Reading { aim: Aim::Exact, ms: None, swaps_ends: false, skips: 0 };

/// The most faithful comes first.
const READINGS: [Reading; 8] = [
    FAITHFUL,
    Reading { ms: Some(SHORT_MS), ..FAITHFUL },
    Reading { swaps_ends: true, ..FAITHFUL },
    Reading { ms: Some(LONG_MS), swaps_ends: true, ..FAITHFUL },
    Reading { ms: Some(LONG_MS), skips: 1, ..FAITHFUL },
    Reading { ms: Some(LONG_MS), skips: 2, ..FAITHFUL },
    Reading { aim: Aim::InPackage, ms: Some(SHORT_MS), ..FAITHFUL },
    Reading { aim: Aim::WholeLine, ms: Some(LONG_MS), ..FAITHFUL },
];

/// A call, as the preload file names it.
#[derive(Clone, PartialEq, Eq, Serialize)]
struct Target {
    call: String,
    at: Option<String>,
    nth: Option<u32>,
    via: Option<String>,
    source: Option<String>,
}

impl Target {
    fn new(operation: &Operation, aim: Aim, folder: &Path) -> Option<Self> {
        Part::of(&operation.call)?;
        let (call, nth) = (operation.call.clone(), (aim != Aim::WholeLine).then_some(operation.earlier + 1));
        if aim == Aim::InPackage && operation.via.is_some() {
            return Some(Self { call, at: operation.via.clone(), nth, via: None, source: None });
        }
        let source = operation.at.as_deref().and_then(|at| {
            let (file, line) = at.rsplit_once(':')?;
            let index = line.parse::<usize>().ok()?.checked_sub(1)?;
            Some(read_source(&folder.join(file))?.lines().nth(index)?.trim().to_owned())
        });
        // Code from `--eval` has no file by which to know it.
        let at = operation.at.clone().filter(|_| source.is_some());
        Some(Self { call, at, nth, via: operation.via.clone(), source })
    }

    fn fields(&self) -> Vec<String> {
        let Self { call, at, nth, via, source } = self;
        let all = [field("call", Some(call)), field("at", at.as_ref()), field("nth", *nth)];
        all.into_iter().chain([field("via", via.as_ref()), field("source", source.as_ref())]).flatten().collect()
    }
}

/// A property of an object in JavaScript.
fn field(name: &str, value: Option<impl Serialize>) -> Option<String> {
    Some(format!("{name}: {}", serde_json::to_string(&value?).ok()?))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Means {
    HoldStart,
    HoldEnd,
    StallBefore,
    StallAfter,
}

#[derive(Clone, PartialEq, Eq)]
struct Delay {
    /// The cause, in words.
    reason: String,
    target: Target,
    means: Means,
    ms: u32,
    skips: u32,
    until: Option<Target>,
}

impl Delay {
    fn new(cause: &Cause, reading: Reading, folder: &Path) -> Option<Self> {
        let target = |operation| Target::new(operation, reading.aim, folder);
        let (what, rival) = (&cause.what, cause.overtaken_by.as_ref());
        let can_be_late = Part::of(&what.call).is_some() && what.call != "setImmediate";
        let (subject, means) = match cause.shift {
            Shift::AheadOfDate => return None,
            Shift::Quick | Shift::Due => (what, Means::StallAfter),
            // Code and immediates keep their turn, so the other has to be ready sooner.
            Shift::Late if !can_be_late => (rival?, Means::StallAfter),
            Shift::Late if what.is_timer() || what.call.ends_with("Sync") => (what, Means::StallBefore),
            Shift::Late => {
                let loses_a_file = rival.is_some_and(|rival| rival.path.is_some());
                (what, if loses_a_file == reading.swaps_ends { Means::HoldEnd } else { Means::HoldStart })
            }
        };
        let can_wait = match means {
            Means::HoldStart | Means::HoldEnd => true,
            Means::StallBefore => what.is_timer() && rival.is_some_and(Operation::is_timer),
            Means::StallAfter => false,
        };
        let until = rival.filter(|_| can_wait && reading.ms.is_none()).and_then(target);
        let ms = reading.ms.unwrap_or(if until.is_some() { PATIENCE_MS } else { SHORT_MS });
        let holds_traffic = can_wait && Part::of(&subject.call) == Some(Part::Traffic);
        let skips = if holds_traffic { reading.skips } else { 0 };
        Some(Self { reason: cause.to_string(), target: target(subject)?, means, ms, skips, until })
    }

    fn entry(&self) -> String {
        let means = match self.means {
            Means::HoldStart => "hold: \"start\"",
            Means::HoldEnd => "hold: \"end\"",
            Means::StallBefore => "stall: \"before\"",
            Means::StallAfter => "stall: \"after\"",
        };
        let mut fields = self.target.fields();
        fields.extend([means.to_owned(), format!("ms: {}", self.ms)]);
        fields.extend(field("skip", Some(self.skips).filter(|&skips| skips > 0)));
        fields.extend(self.until.as_ref().map(|until| format!("until: {{ {} }}", until.fields().join(", "))));
        format!("{}  {{\n    {},\n  }},\n", comment("  ", &self.reason), fields.join(",\n    "))
    }
}

/// A line of comment that nothing in `text` can end.
fn comment(indent: &str, text: &str) -> String {
    let ends_line = |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
    format!("{indent}// {}\n", text.replace(ends_line, " "))
}

/// Delays to make together in one run.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Plan(Vec<Delay>);

impl Plan {
    /// The different plans for these causes, whose places are named from `folder`.
    pub(super) fn all(causes: &[Cause], folder: &Path) -> Vec<Self> {
        let mut plans = Vec::new();
        for reading in READINGS {
            let plan = Self(causes.iter().filter_map(|cause| Delay::new(cause, reading, folder)).collect());
            if !plan.0.is_empty() && !plans.contains(&plan) {
                plans.push(plan);
            }
        }
        plans
    }

    /// The preload file, with only the parts that it needs. `heading` opens it, as a comment.
    pub(super) fn preload(&self, heading: &[String]) -> String {
        let targets = self.0.iter().flat_map(|delay| std::iter::once(&delay.target).chain(&delay.until));
        let markers: Vec<_> = targets.filter_map(|target| Part::of(&target.call)).map(Part::marker).collect();
        let mut text: String = heading.iter().map(|line| comment("", line)).collect();
        text.push('\n');
        let mut is_wanted = true;
        for line in PRELOAD.lines() {
            match line {
                "// #end" => is_wanted = true,
                _ if line.starts_with("// #part") => is_wanted = markers.contains(&line),
                "" if text.ends_with("\n\n") => {}
                EMPTY_TABLE => {
                    text += &format!("const DELAYS = [\n{}];\n", self.0.iter().map(Delay::entry).collect::<String>());
                }
                _ if is_wanted => text.extend([line, "\n"]),
                _ => {}
            }
        }
        text
    }
}

/// What has to be late for the opposite of each cause to hold.
pub(super) fn opposites(cures: &[Cause]) -> Vec<Cause> {
    let opposite = |cure: &Cause| {
        let (what, overtaken_by) = match (cure.shift, &cure.overtaken_by) {
            (Shift::Late, rival) => (rival.clone()?, Some(cure.what.clone())),
            (_, rival) => (cure.what.clone(), rival.clone()),
        };
        Some(Cause { what, shift: Shift::Late, overtaken_by })
    };
    cures.iter().filter_map(opposite).collect()
}
