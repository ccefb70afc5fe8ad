//! Writes a pattern in another way that means the same, where the matcher's parser is wrong or slow on the given one.
//!
//! | Given | Fault | Written as |
//! |---|---|---|
//! | `[:;]` under `v` | any two punctuators are refused, not only a doubled one | `[\:\;]` |
//! | `[\b]` under `v` | matches `b` | `[\x08]` |
//! | `\k<x>` with two groups named `x` | the one that did not take part is tried first, and matches nothing | `(?:\1\2)` |
//! | a name with a character past U+FFFF, without `u` | its surrogates are refused | the character |
//! | thousands of alternatives | compiling takes quadratic time | groups of them |

use std::ops::Range;

use boa_engine::JsString;
use boa_engine::string::CodePoint;

/// What must not be doubled in a class under `v`.
const PUNCTUATORS: &[u8] = b"&!#$%*+,.:;<=>?@^`~";
const ALTERNATIVES_IN_A_GROUP: usize = 64;

/// Code points under `u` or `v`, and otherwise code units.
type Text = Vec<u32>;

fn ascii(text: &str) -> Text {
    text.bytes().map(u32::from).collect()
}

struct Speller {
    given: Text,
    at: usize,
    has_sets: bool,
    edits: Vec<(Range<usize>, Text)>,
    /// For the pattern and each open group, where its alternatives start.
    alternatives: Vec<Vec<usize>>,
    /// For each capturing group, its name if it has one.
    groups: Vec<Option<Text>>,
    /// Each `\k<name>`.
    references: Vec<(Range<usize>, Text)>,
}

/// The pattern to give the matcher. One that is invalid stays so.
pub(super) fn spell(source: &JsString, flags: &JsString) -> Text {
    let has_sets = flags.contains(b'v');
    let given = if has_sets || flags.contains(b'u') {
        source.code_points().map(CodePoint::as_u32).collect()
    } else {
        source.iter().map(u32::from).collect()
    };
    let mut speller = Speller {
        given,
        at: 0,
        has_sets,
        edits: Vec::new(),
        alternatives: vec![vec![0]],
        groups: Vec::new(),
        references: Vec::new(),
    };
    speller.read_pattern();
    speller.edit_references();
    speller.finish()
}

impl Speller {
    /// The character `ahead` places on, or 0xff for any that is not ASCII.
    fn peek(&self, ahead: usize) -> Option<u8> {
        self.given.get(self.at + ahead).map(|&character| character.min(0xff) as u8)
    }

    fn insert(&mut self, at: usize, text: &str) {
        self.edits.push((at..at, ascii(text)));
    }

    fn read_pattern(&mut self) {
        while let Some(character) = self.peek(0) {
            self.at += 1;
            match character {
                b'\\' if self.peek(0) == Some(b'k') && self.peek(1) == Some(b'<') => {
                    let start = self.at - 1;
                    self.at += 1;
                    if let Some(name) = self.read_name() {
                        self.references.push((start..self.at, name));
                    }
                }
                b'\\' => self.at += 1,
                b'[' => self.read_class(),
                b'(' => self.open_group(),
                b'|' => self.alternatives.last_mut().into_iter().for_each(|starts| starts.push(self.at)),
                b')' if self.alternatives.len() > 1 => self.close_group(),
                _ => {}
            }
        }
        self.close_group();
    }

    /// Reads `<name>`. It reads nothing if that is not what follows, as after a `\k` that is only a letter.
    fn read_name(&mut self) -> Option<Text> {
        let start = self.at + 1;
        let is_syntax = |character: &u32| u8::try_from(*character).is_ok_and(|byte| b"()[|>".contains(&byte));
        let end = start + self.given.get(start..)?.iter().position(is_syntax)?;
        (self.given[end] == u32::from(b'>')).then_some(())?;
        self.at = end + 1;
        let units = self.given[start..end].iter().map(|&unit| u16::try_from(unit).ok()).collect::<Option<Vec<_>>>();
        let joined = units.and_then(|units| String::from_utf16(&units).ok());
        Some(joined.map_or_else(|| self.given[start..end].to_vec(), |name| name.chars().map(u32::from).collect()))
    }

    fn open_group(&mut self) {
        match [self.peek(0), self.peek(1), self.peek(2)] {
            [Some(b'?'), Some(b'<'), Some(first)] if first != b'=' && first != b'!' => {
                self.at += 1;
                let start = self.at + 1;
                let name = self.read_name();
                self.edits.extend(name.clone().map(|name| (start..self.at - 1, name)));
                self.groups.push(name);
            }
            [Some(b'?'), ..] => {}
            _ => self.groups.push(None),
        }
        self.alternatives.push(vec![self.at]);
    }

    /// Wraps runs of alternatives. The first stays as it is, since it may begin with the rest of its group's opening.
    fn close_group(&mut self) {
        let starts = self.alternatives.pop().unwrap_or_default();
        if starts.len() <= 2 * ALTERNATIVES_IN_A_GROUP {
            return;
        }
        for run in starts[1..].chunks_exact(ALTERNATIVES_IN_A_GROUP) {
            // The run's last alternative is left outside, so that its start tells where the one before it ends.
            self.insert(run[0], "(?:");
            self.insert(run[run.len() - 1] - 1, ")");
        }
    }

    fn read_class(&mut self) {
        let mut depth = 1;
        self.at += usize::from(self.peek(0) == Some(b'^'));
        while depth > 0
            && let Some(character) = self.peek(0)
        {
            self.at += 1;
            match character {
                b']' => depth -= 1,
                b'\\' if self.has_sets => self.read_escape_in_set(),
                b'\\' => self.at += 1,
                _ if !self.has_sets => {}
                b'[' => {
                    depth += 1;
                    self.at += usize::from(self.peek(0) == Some(b'^'));
                }
                _ if !PUNCTUATORS.contains(&character) => {}
                _ if self.peek(0) == Some(character) => self.at += 1,
                _ => self.insert(self.at - 1, "\\"),
            }
        }
    }

    fn read_escape_in_set(&mut self) {
        match self.peek(0) {
            Some(b'b') => self.edits.push((self.at..self.at + 1, ascii("x08"))),
            Some(b'p' | b'P') => {
                while self.peek(0).is_some_and(|character| character != b'}') {
                    self.at += 1;
                }
            }
            _ => {}
        }
        self.at += 1;
    }

    /// Of the groups that share a name at most one has taken part, and a reference to any other matches nothing.
    fn edit_references(&mut self) {
        for (place, name) in std::mem::take(&mut self.references) {
            let numbers = (1..).zip(&self.groups).filter(|(_, group)| group.as_ref() == Some(&name));
            let references: String = numbers.map(|(number, _)| format!("\\{number}")).collect();
            if !references.is_empty() {
                self.edits.push((place, ascii(&format!("(?:{references})"))));
            }
        }
    }

    fn finish(mut self) -> Text {
        self.edits.sort_by_key(|(place, _)| (place.start, place.end));
        let (mut spelt, mut copied) = (Text::new(), 0);
        for (place, text) in self.edits {
            spelt.extend(&self.given[copied..place.start]);
            spelt.extend(text);
            copied = place.end;
        }
        spelt.extend(&self.given[copied..]);
        spelt
    }
}
