use super::transcript::{Entry, transcript};
use super::{Rules, Side};

const REQUESTS: &[&str] = &[
    "GET /a?b#c HTTP/1.1\r\nHost: x\r\nAccept:  a, b \t\r\nEmpty:\r\n\r\n",
    "POST http://host:1/p HTTP/1.1\r\nContent-Length: 5\r\n\r\nhello\r\n",
    "PUT / HTTP/1.1\r\nTransfer-Encoding: gzip, chunked\r\n\r\n\
     3;a=\"b\\\"\";c\r\nabc\r\nA\r\n0123456789\r\n0\r\nT: 1\r\n\r\n",
    "CONNECT host:443 HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: ws\r\n\r\n",
    "M-SEARCH * HTTP/1.0\nFolded: a\n  b\nConnection: keep-alive\n\n",
    "GET / HTTP/1.1\r\nConnection: close\r\n\r\n",
];

const RESPONSES: &[&str] = &[
    "HTTP/1.1 100 Continue\r\n\r\n",
    "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi",
    "HTTP/1.1 304\r\nContent-Length: 9\r\n\r\n",
    "HTTP/1.1 200 Very fine\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n",
    "HTTP/1.0 500 \r\n\r\nuntil the end",
];

fn strict(side: Side) -> Rules {
    Rules { side, max_head_bytes: 16 * 1024, lenient: false, relaxed: false }
}

/// A few messages in a row, with a few bytes replaced, inserted or removed.
fn damaged_stream(samples: &[&str], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut stream: Vec<u8> =
        (0..random.usize(1..4)).flat_map(|_| samples[random.usize(..samples.len())].bytes()).collect();
    for _ in 0..random.usize(0..3) {
        let position = random.usize(..stream.len());
        let byte = if random.bool() { random.u8(..) } else { b"\r\n :;,0f"[random.usize(..8)] };
        match random.u8(..3) {
            0 => stream[position] = byte,
            1 => stream.insert(position, byte),
            _ => drop(stream.remove(position)),
        }
    }
    stream
}

#[test]
fn splitting_the_input_at_any_byte_changes_nothing() {
    let (mut complete, mut refused) = (0, 0);
    for seed in 0..600 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (side, samples) = if random.bool() { (Side::Requests, REQUESTS) } else { (Side::Responses, RESPONSES) };
        let rules =
            Rules { side, max_head_bytes: random.usize(20..200), lenient: random.bool(), relaxed: random.bool() };
        let stream = damaged_stream(samples, random);
        let whole = transcript(rules, [&stream[..]]);
        assert_eq!(transcript(rules, stream.chunks(1)), whole, "seed {seed}, a byte at a time");
        for cut in 0..=stream.len() {
            assert_eq!(transcript(rules, [&stream[..cut], &stream[cut..]]), whole, "seed {seed}, cut at {cut}");
        }
        match whole.last() {
            Some(Entry::End(_)) => complete += 1,
            _ => refused += 1,
        }
    }
    assert!(complete > 100 && refused > 100, "{complete} complete and {refused} refused is too one-sided");
}

#[test]
fn a_chunked_request_gives_its_head_body_and_trailers() {
    let entries = transcript(strict(Side::Requests), [REQUESTS[2].as_bytes()]);
    let [Entry::Head(head), Entry::Body(body), Entry::End(trailers)] = &entries[..] else { panic!("{entries:?}") };
    assert_eq!((head.method, &head.text[..], head.version, head.keep_alive), ("PUT", &b"/"[..], (1, 1), true));
    assert_eq!(body, b"abc0123456789");
    assert_eq!(trailers.iter().collect::<Vec<_>>(), [(&b"T"[..], &b"1"[..])]);
}

#[test]
fn a_response_without_a_length_ends_with_the_input() {
    let entries = transcript(strict(Side::Responses), [RESPONSES[4].as_bytes()]);
    let [Entry::Head(head), Entry::Body(body), Entry::End(_)] = &entries[..] else { panic!("{entries:?}") };
    assert_eq!((head.status, head.keep_alive), (500, false));
    assert_eq!(body, b"until the end");
}
