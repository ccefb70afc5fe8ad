//! Everything a decoder reports for some input, in a form that tests and the fuzz target can compare.

use super::{Decoder, Event, Fault, Fields, Head, Rules};

/// One entry of a transcript. Neighbouring pieces of a body are joined.
#[derive(Debug, PartialEq, Eq)]
pub enum Entry {
    /// A start line and headers.
    Head(Head),
    /// A whole body, or all of it that arrived.
    Body(Vec<u8>),
    /// The end of a message, with its trailers.
    End(Fields),
    /// The fault that ended the transcript.
    Fault(Fault),
}

/// Feeds `pieces` to a new decoder, and then the end of the input.
pub fn transcript<'a>(rules: Rules, pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<Entry> {
    let mut entries = Vec::new();
    if let Err(fault) = decode(Decoder::new(rules), pieces, &mut entries) {
        entries.push(Entry::Fault(fault));
    }
    entries
}

fn decode<'a>(
    mut decoder: Decoder,
    pieces: impl IntoIterator<Item = &'a [u8]>,
    entries: &mut Vec<Entry>,
) -> Result<(), Fault> {
    for mut piece in pieces {
        while let Some(event) = decoder.next(&mut piece)? {
            record(event, entries);
        }
        assert!(piece.is_empty(), "the decoder asked for more before using what it had");
    }
    if let Some(event) = decoder.finish()? {
        record(event, entries);
    }
    Ok(())
}

fn record(event: Event<'_>, entries: &mut Vec<Entry>) {
    match (event, entries.last_mut()) {
        (Event::Body(more), Some(Entry::Body(body))) => body.extend_from_slice(more),
        (Event::Body(body), _) => entries.push(Entry::Body(body.to_vec())),
        (Event::Head(head), _) => entries.push(Entry::Head(head)),
        (Event::End(trailers), _) => entries.push(Entry::End(trailers)),
    }
}
