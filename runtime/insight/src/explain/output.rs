//! What the script writes, on its way to the step that wrote it.

use std::mem::take;

/// What one step has written.
#[derive(Clone, Debug, Default)]
pub struct Output {
    /// To standard output.
    pub printed: String,
    /// To standard error, each piece with how much of `printed` came before it.
    errors: Vec<(usize, String)>,
}

impl Output {
    pub(super) fn is_empty(&self) -> bool {
        self.printed.is_empty() && self.errors.is_empty()
    }

    /// All that it has written to standard error.
    pub fn stderr(&self) -> Option<String> {
        (!self.errors.is_empty()).then(|| self.errors.iter().map(|(_, text)| text.as_str()).collect())
    }

    /// The pieces in the order in which they were written, each with its descriptor.
    pub fn writes(&self) -> Vec<(i32, &str)> {
        let (mut writes, mut start) = (Vec::new(), 0);
        for (end, text) in &self.errors {
            writes.extend([(1, &self.printed[start..*end]), (2, text.as_str())]);
            start = *end;
        }
        writes.push((1, &self.printed[start..]));
        writes.retain(|(_, text)| !text.is_empty());
        writes
    }

    pub(super) fn append(&mut self, later: Self) {
        let before = self.printed.len();
        self.errors.extend(later.errors.into_iter().map(|(offset, text)| (before + offset, text)));
        self.printed.push_str(&later.printed);
    }
}

/// The output that no step has taken yet.
#[derive(Default)]
pub(super) struct Collector {
    output: Output,
    /// For each stream, a last character whose other bytes are still to come.
    unfinished: [Vec<u8>; 2],
    /// In bytes, over the whole run.
    pub total: usize,
}

impl Collector {
    pub fn add(&mut self, fd: i32, bytes: &[u8]) {
        self.total += bytes.len();
        let waiting = &mut self.unfinished[usize::from(fd != 1)];
        waiting.extend_from_slice(bytes);
        let Some(last) = waiting.utf8_chunks().last() else { return };
        let is_cut = str::from_utf8(last.invalid()).is_err_and(|error| error.error_len().is_none());
        let whole = waiting.len() - if is_cut { last.invalid().len() } else { 0 };
        let text = String::from_utf8_lossy(&waiting[..whole]);
        let Output { printed, errors } = &mut self.output;
        match errors.last_mut() {
            _ if fd == 1 => printed.push_str(&text),
            Some((offset, last)) if *offset == printed.len() => last.push_str(&text),
            _ => errors.push((printed.len(), text.into_owned())),
        }
        waiting.drain(..whole);
    }

    pub fn take(&mut self) -> Output {
        take(&mut self.output)
    }

    /// The same at the end of the run, with whatever character was never finished.
    pub fn take_rest(&mut self) -> Output {
        self.output.printed.push_str(&String::from_utf8_lossy(&take(&mut self.unfinished[0])));
        self.take()
    }
}
