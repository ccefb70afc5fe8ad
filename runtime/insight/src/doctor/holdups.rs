//! Why something that holds the process does not end: a request with no answer, unread data, or an input left open.
//!
//! A healthy program has all of these for a while, so they only explain a process that would not exit.

use minode_loop::examination::{Ailment, Trouble};

use super::finding::{Finding, Kind};
use super::site::NamedSite;
use crate::text::milliseconds;

/// The ailments of one kind on one line, by the oldest.
pub(super) struct Holdup {
    pub ailment: Ailment,
    pub made: NamedSite,
    pub count: u64,
}

pub(super) fn is_holdup(trouble: Trouble) -> bool {
    matches!(trouble, Trouble::SocketUnread | Trouble::RequestUnended | Trouble::Unanswered | Trouble::InputOpen)
}

impl Holdup {
    /// Whether the script is still waiting for this, and so has not come to close its servers.
    pub(super) fn is_request(&self) -> bool {
        matches!(self.ailment.trouble, Trouble::RequestUnended | Trouble::Unanswered)
    }

    /// Puts its cause and its cure among the findings about what holds the process.
    pub(super) fn explain(&self, holders: &mut Vec<Finding>) {
        let (Ailment { trouble, name, age, .. }, at) = (&self.ailment, &self.made.at);
        let (headline, detail, fix) = match trouble {
            Trouble::InputOpen => {
                let detail = format!("The {name} is still open. A child that reads it waits for its end.");
                for child in holders.iter_mut().filter(|holder| holder.at == *at) {
                    child.details.push(detail.clone());
                    child.fix = format!("if it reads its input, call stdin.end() on it. Else {}", child.fix);
                }
                return;
            }
            Trouble::RequestUnended => (
                format!("the request {name} at {at} was never ended"),
                "Until end() is called, a server may not have it or waits for the rest of it, and no response comes.",
                "call end() on the request, also if it has no body. http.get() does so by itself.",
            ),
            Trouble::Unanswered => (
                format!("{name} at {at} has had no response for {}", milliseconds(*age)),
                "Its connection keeps the process alive.",
                "make the server's handler end its response, or call next(), on every path. Give the request a limit too, \
                 with signal: AbortSignal.timeout(ms).",
            ),
            _ => (
                format!("nothing reads the connection from {at}"),
                "Data is waiting in it. Until that is read, it emits neither 'end' nor 'close'.",
                "listen for 'data', or call resume() on the socket to discard what comes.",
            ),
        };
        holders.retain(|holder| holder.at != *at);
        let mut finding = Finding::about(Kind::WillNotExit, &self.made, self.count, headline, fix);
        finding.details.push(detail.into());
        holders.insert(0, finding);
    }
}
