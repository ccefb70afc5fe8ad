//! Feeds arbitrary bytes to the HTTP decoder. It must not panic, must report the same however the bytes are split, and
//! in strict mode must pass on nothing that could change the structure of a message if it were sent again.

#![no_main]

#[allow(dead_code, unused_imports, reason = "only the decoder is fuzzed")]
#[path = "../../../../bindings/src/http/framing/mod.rs"]
mod framing;
#[path = "../../../../bindings/src/http/framing/transcript.rs"]
mod transcript;

use framing::{Decoder, Event, Fault, Fields, Head, Rules, Side, is_field_byte, is_relaxed_field_byte, is_token_byte};
use transcript::{Entry, transcript};

fn check_fields(fields: &Fields, rules: Rules) {
    assert!(fields.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>() < rules.max_head_bytes);
    for (name, value) in fields.iter().filter(|_| !rules.lenient) {
        assert!(!name.is_empty() && name.iter().copied().all(is_token_byte));
        assert!(value.iter().copied().all(if rules.relaxed { is_relaxed_field_byte } else { is_field_byte }));
    }
}

fn check_head(head: &Head, rules: Rules) {
    check_fields(&head.fields, rules);
    let lengths = head.fields.named("content-length").count();
    assert!(lengths <= 1);
    assert!(rules.lenient || lengths == 0 || !head.fields.has("transfer-encoding"));
    assert!(rules.side == Side::Responses || head.text.iter().all(u8::is_ascii_graphic));
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [mode, piece_length, stream @ ..] = data else { return };
    let rules = Rules {
        side: if mode & 1 == 0 { Side::Requests } else { Side::Responses },
        lenient: mode & 2 != 0,
        relaxed: mode & 4 != 0,
        max_head_bytes: 32 * (1 + usize::from(mode >> 3)),
    };
    let whole = transcript(rules, [stream]);
    assert_eq!(transcript(rules, stream.chunks(1 + usize::from(*piece_length))), whole);
    for entry in &whole {
        match entry {
            Entry::Head(head) => check_head(head, rules),
            Entry::End(trailers) => check_fields(trailers, rules),
            Entry::Body(_) | Entry::Fault(_) => {}
        }
    }
});
