//! Why a run left the default order, in the user's terms.

use std::fmt;
use std::path::Path;

use minode_loop::trace::TaskKind;
use serde::{Deserialize, Serialize};

/// What an operation does when its turn comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Verb {
    Fires,
    Runs,
    Finishes,
    Arrives,
}

impl From<TaskKind> for Verb {
    fn from(kind: TaskKind) -> Self {
        match kind {
            TaskKind::Timeout | TaskKind::Interval => Self::Fires,
            TaskKind::Io => Self::Finishes,
            kind if kind.is_handle() => Self::Arrives,
            _ => Self::Runs,
        }
    }
}

/// A call, a timer, a socket or a worker of the program's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operation {
    /// What was called, such as `fs.stat`.
    pub call: String,
    /// The user's own line, as `file:line`.
    pub at: Option<String>,
    /// The line in a package that made the call.
    pub via: Option<String>,
    /// The file that it uses.
    pub path: Option<String>,
    /// How many such calls that line had made before.
    pub(crate) earlier: u32,
    pub(super) verb: Verb,
}

impl Operation {
    /// Names the file: from the working folder if it is in there, and otherwise by its last two parts.
    pub(crate) fn on(self, path: Option<&Path>) -> Self {
        let folder = minode_world::files::current_dir().unwrap_or_default();
        let shorten = |path: &Path| match path.strip_prefix(&folder) {
            Ok(inner) if inner.as_os_str().is_empty() => ".".to_owned(),
            Ok(inner) => Path::new(".").join(inner).display().to_string(),
            Err(_) => match path.ancestors().nth(2).filter(|rest| rest.parent().is_some()) {
                Some(rest) => Path::new("…").join(path.strip_prefix(rest).unwrap_or(path)).display().to_string(),
                None => path.display().to_string(),
            },
        };
        Self { path: path.map(shorten), ..self }
    }

    /// Names something that this worker does.
    pub(crate) fn inside(self, what: &str) -> Self {
        Self { call: format!("{what} in {}", self.call), verb: Verb::Runs, ..self }
    }

    pub(crate) fn is_timer(&self) -> bool {
        self.verb == Verb::Fires
    }

    fn reads_like(&self, other: &Self) -> bool {
        self.call == other.call && self.at == other.at && self.earlier != other.earlier
    }

    fn show(&self, numbered: bool) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            if self.verb == Verb::Arrives {
                out.write_str("traffic on ")?;
            }
            out.write_str(&self.call)?;
            if numbered {
                write!(out, " #{}", self.earlier + 1)?;
            }
            if let Some(path) = &self.path {
                write!(out, " of {path}")?;
            }
            match (&self.at, &self.via) {
                (Some(at), Some(via)) => write!(out, " ({at}, via {via})"),
                (Some(at), None) => write!(out, " ({at})"),
                (None, _) => Ok(()),
            }
        })
    }
}

/// How an operation has left its default place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Shift {
    Late,
    /// It computes faster than its estimate.
    Quick,
    /// It is a timer, and the loop stalls until it is due.
    Due,
    /// It is a timer, and fires before `Date` has counted its last millisecond.
    AheadOfDate,
}

/// One operation out of its default place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// The operation.
    pub what: Operation,
    pub(crate) shift: Shift,
    /// The last thing to get ahead of it.
    pub overtaken_by: Option<Operation>,
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbered = self.overtaken_by.as_ref().is_some_and(|other| other.reads_like(&self.what));
        let what = self.what.show(numbered);
        match self.shift {
            Shift::Late => write!(out, "{what} is late")?,
            Shift::Quick => write!(out, "{what} is quick")?,
            Shift::Due => write!(out, "the loop stalls until {what} is due")?,
            Shift::AheadOfDate => write!(out, "{what} fires before Date has counted its last millisecond")?,
        }
        let Some(other) = &self.overtaken_by else { return Ok(()) };
        let verb = match other.verb {
            _ if other.path.is_some() => "gets there",
            Verb::Fires => "fires",
            Verb::Runs => "runs",
            Verb::Finishes => "finishes",
            Verb::Arrives => "arrives",
        };
        write!(out, ": {} {verb} first", other.show(numbered))
    }
}
