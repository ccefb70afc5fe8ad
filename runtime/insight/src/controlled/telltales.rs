//! The names by which a program could look at how far a connection has got.
//!
//! Reading a property leaves no trace, so a [quiet event](super::connections) cannot be watched for that. A program
//! whose text has none of these names has no ordinary way to do it.

/// Properties that no program has for a purpose of its own.
const ANYWHERE: &[&str] = &[
    "_connections",
    "_getActiveHandles",
    "_handle",
    "_readableState",
    "_writableState",
    "bufferSize",
    "bytesRead",
    "bytesWritten",
    "freeSockets",
    "getActiveResourcesInfo",
    "getConnections",
    "maxConnections",
    "readableEnded",
    "readableLength",
    "readyState",
    "remoteAddress",
    "remoteFamily",
    "remotePort",
    "reusedSocket",
    "totalSocketCount",
    "writableEnded",
    "writableFinished",
    "writableLength",
    "writableNeedDrain",
];

/// Properties that are also everyday words, and so count only after a dot or inside braces.
const AS_PROPERTY: &[&str] = &[
    "aborted",
    "authorized",
    "closed",
    "complete",
    "connecting",
    "destroyed",
    "errored",
    "pending",
    "read",
    "readable",
    "requests",
    "sockets",
    "writable",
];

/// Events that a listener which comes late would miss.
const AS_STRING: &[&str] = &["close", "connect", "connection", "ready", "secureConnect", "secureConnection"];

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub(super) fn are_in(source: &str) -> bool {
    let has = |name: &str, fits: fn(&str, &str) -> bool| {
        source.match_indices(name).any(|(at, _)| {
            let (before, after) = (&source[..at], &source[at + name.len()..]);
            !before.ends_with(is_in_name) && !after.starts_with(is_in_name) && fits(before, after)
        })
    };
    ANYWHERE.iter().any(|name| has(name, |_, _| true))
        || AS_PROPERTY.iter().any(|name| has(name, |before, after| is_quoted(before, after) || is_key(before, after)))
        || AS_STRING.iter().any(|name| has(name, is_quoted))
}

fn is_quoted(before: &str, after: &str) -> bool {
    const QUOTES: [char; 3] = ['\'', '"', '`'];
    before.ends_with(QUOTES) && after.starts_with(QUOTES)
}

/// Whether the name between these follows a dot, or could be part of a pattern such as `{ a, name }`.
fn is_key(before: &str, after: &str) -> bool {
    let before = before.trim_end();
    before.ends_with('.') || (before.ends_with(['{', ',']) && after.trim_start().starts_with(['}', ',', ':']))
}

#[cfg(test)]
mod tests {
    use super::are_in;

    #[test]
    fn a_name_counts_where_it_could_be_a_sockets() {
        for source in ["a.connecting", "a?.pending", "const { x, closed } = a", "a['destroyed']", "a.on('connect')"] {
            assert!(are_in(source), "{source}");
        }
        for source in ["let pending = 2;", "// Three requests", "net.connect(1).close()", "a.connectingFlight"] {
            assert!(!are_in(source), "{source}");
        }
    }
}
