//! Keeps the program's output clear of the line being typed: the line is rubbed out first, and drawn again after.
//!
//! The editor repaints the whole line at each key, and says here first what it is about to draw. So whichever of the
//! two threads writes last, the line ends up right.

use std::fmt::Write as _;
use std::io::Write as _;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthChar;

/// After a key the editor may move to another row or list completions, so output waits this long for it.
const KEY_TIME: Duration = Duration::from_millis(8);

/// The line as the editor draws it.
#[derive(Default)]
struct Line {
    prompt: String,
    text: String,
    painted: String,
    cursor: usize,
}

#[derive(Default)]
struct Shown {
    /// `None` unless the editor is reading.
    line: Option<Line>,
    rubbed_out: bool,
    /// The program's last output did not end its row.
    mid_row: bool,
    last_key: Option<Instant>,
}

#[derive(Default)]
pub struct Screen(Mutex<Shown>);

fn write(text: &str) {
    // A terminal that has gone away is noticed by the editor's next read.
    let _ = std::io::stdout().write_all(text.as_bytes()).and_then(|()| std::io::stdout().flush());
}

/// The row and column at which the terminal is after writing `text`.
fn position(text: &str) -> (usize, usize) {
    let size = rustix::termios::tcgetwinsize(std::io::stdout());
    let columns = size.ok().map(|size| usize::from(size.ws_col)).filter(|&columns| columns > 0).unwrap_or(80);
    let (row, column) = text.chars().fold((0, 0), |(row, column), letter| match letter.width() {
        _ if letter == '\n' => (row + 1, 0),
        Some(width) if column + width > columns => (row + 1, width),
        width => (row, column + width.unwrap_or(0)),
    });
    if column == columns { (row + 1, 0) } else { (row, column) }
}

impl Line {
    fn cursor_position(&self) -> (usize, usize) {
        position(&format!("{}{}", self.prompt, self.text.get(..self.cursor).unwrap_or(&self.text)))
    }

    fn rubbing_out(&self) -> String {
        match self.cursor_position().0 {
            0 => "\r\x1b[J".to_owned(),
            rows => format!("\r\x1b[{rows}A\x1b[J"),
        }
    }

    fn drawing(&self) -> String {
        let ((end_row, end_column), (row, column)) =
            (position(&format!("{}{}", self.prompt, self.text)), self.cursor_position());
        let mut out = format!("{}{}", self.prompt, self.painted);
        // A terminal leaves the cursor on a row that was filled exactly.
        if end_row > 0 && end_column == 0 && !self.text.ends_with('\n') {
            out.push('\n');
        }
        out.push('\r');
        for (count, direction) in [(end_row - row, 'A'), (column, 'C')].into_iter().filter(|&(count, _)| count > 0) {
            let _ = write!(out, "\x1b[{count}{direction}");
        }
        out
    }
}

impl Screen {
    fn state(&self) -> MutexGuard<'_, Shown> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The editor is about to show `prompt`.
    pub fn begin_line(&self, prompt: &str) {
        let mut state = self.state();
        if state.mid_row {
            write("\n");
        }
        let line = Some(Line { prompt: prompt.to_owned(), ..Line::default() });
        *state = Shown { line, last_key: Some(Instant::now()), ..Shown::default() };
    }

    /// The editor has a key to act on.
    pub fn note_key(&self) {
        self.restore_line();
        self.state().last_key = Some(Instant::now());
    }

    /// The editor is about to draw this.
    pub fn set_line(&self, text: &str, painted: &str, cursor: usize) {
        if let Some(line) = &mut self.state().line {
            (line.text, line.painted, line.cursor) = (text.to_owned(), painted.to_owned(), cursor);
        }
    }

    /// The editor has stopped reading.
    pub fn end_line(&self) {
        self.state().line = None;
    }

    /// The program is about to write `bytes`.
    pub fn make_room(&self, bytes: &[u8]) {
        let since_key = self.state().last_key.map(|key| key.elapsed());
        std::thread::sleep(KEY_TIME.saturating_sub(since_key.unwrap_or(KEY_TIME)));
        let state = &mut *self.state();
        if let Some(line) = state.line.as_ref().filter(|_| !state.rubbed_out) {
            write(&line.rubbing_out());
            state.rubbed_out = true;
        }
        state.mid_row = bytes.last().map_or(state.mid_row, |&last| last != b'\n');
    }

    /// The program has written all that it will for now.
    pub fn restore_line(&self) {
        let state = &mut *self.state();
        if let Some(line) = state.line.as_ref().filter(|_| state.rubbed_out) {
            write(&format!("{}{}", if state.mid_row { "\n" } else { "" }, line.drawing()));
            (state.rubbed_out, state.mid_row) = (false, false);
        }
    }
}
