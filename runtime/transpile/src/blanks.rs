//! A text in which parts are blanked out, so that all the rest keeps its line and column.

use oxc_span::Span;

/// A character that stays as it is.
const KEPT: u8 = 0;

pub(crate) struct Blanks<'a> {
    text: &'a str,
    /// For each byte, [`KEPT`] or the ASCII character that stands in for it.
    replacements: Vec<u8>,
}

fn is_line_break(letter: char) -> bool {
    matches!(letter, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

impl<'a> Blanks<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, replacements: vec![KEPT; text.len()] }
    }

    pub(crate) fn blank(&mut self, span: Span) {
        self.replacements[span.start as usize..span.end as usize].fill(b' ');
    }

    /// Writes `letter` over a character that has been blanked.
    pub(crate) fn put(&mut self, offset: u32, letter: u8) {
        self.replacements[self.text.floor_char_boundary(offset as usize)] = letter;
    }

    pub(crate) fn is_blank(&self, offset: u32) -> bool {
        self.replacements[offset as usize] != KEPT
    }

    pub(crate) fn text_of(&self, span: Span) -> &'a str {
        span.source_text(self.text)
    }

    pub(crate) fn has_line_break(&self, span: Span) -> bool {
        self.text_of(span).contains(is_line_break)
    }

    /// The words and single marks from `offset` on, without comments. It is for the gaps between nodes, which hold
    /// no literals.
    pub(crate) fn tokens(&self, offset: u32) -> impl Iterator<Item = (Span, &'a str)> + use<'a> {
        let text = self.text;
        let mut rest = &text[offset as usize..];
        std::iter::from_fn(move || {
            loop {
                rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
                if rest.starts_with("//") {
                    rest = rest.trim_start_matches(|letter| !is_line_break(letter));
                } else if let Some(comment) = rest.strip_prefix("/*") {
                    rest = comment.split_once("*/")?.1;
                } else {
                    break;
                }
            }
            let word = rest.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(rest.len());
            let (token, after) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
            let span = Span::sized((text.len() - rest.len()) as u32, token.len() as u32);
            rest = after;
            Some((span, token))
        })
    }

    /// The first token from `offset` on.
    pub(crate) fn token_at(&self, offset: u32) -> (Span, &'a str) {
        self.tokens(offset).next().unwrap_or((Span::empty(offset), ""))
    }

    /// The result. Columns count UTF-16 units, so a character that takes two becomes two spaces.
    pub(crate) fn finish(self) -> String {
        let mut result = String::with_capacity(self.text.len());
        for (offset, letter) in self.text.char_indices() {
            match self.replacements[offset] {
                KEPT => result.push(letter),
                _ if is_line_break(letter) => result.push(letter),
                replacement => {
                    result.push(replacement.into());
                    result.extend(std::iter::repeat_n(' ', letter.len_utf16() - 1));
                }
            }
        }
        result
    }
}
