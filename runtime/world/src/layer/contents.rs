//! The bytes of a file that the run has written to.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use super::node::BLOCK_SIZE;
use crate::files::Status;

pub(super) enum Contents {
    Patched(Patches),
    /// A file in the kernel's memory, since a child process has a descriptor for it.
    Lent(File),
}

/// What has been written, over what is left of the real file. Appending to a huge file therefore copies nothing.
#[derive(Default)]
pub(super) struct Patches {
    len: u64,
    /// How much of the real file shows through. Beyond that, gaps are zeroes.
    real_len: u64,
    /// By offset. No two overlap.
    pieces: BTreeMap<u64, Vec<u8>>,
    stored_bytes: u64,
}

impl Default for Contents {
    fn default() -> Self {
        Self::over_real(0)
    }
}

impl Contents {
    pub(super) fn over_real(len: u64) -> Self {
        Self::Patched(Patches { len, real_len: len, ..Patches::default() })
    }

    pub(super) fn len(&self) -> u64 {
        match self {
            Self::Patched(patches) => patches.len,
            Self::Lent(file) => file.metadata().map_or(0, |file| file.len()),
        }
    }

    pub(super) fn stored_bytes(&self) -> u64 {
        if let Self::Patched(patches) = self { patches.stored_bytes } else { 0 }
    }

    pub(super) fn blocks(&self) -> u64 {
        let used = match self {
            Self::Patched(patches) => patches.len.min(patches.real_len + patches.stored_bytes),
            Self::Lent(_) => self.len(),
        };
        used.next_multiple_of(BLOCK_SIZE) / Status::BYTES_A_BLOCK
    }

    /// `read_real` reads from the real file.
    pub(super) fn read(
        &self,
        buffer: &mut [u8],
        offset: u64,
        read_real: impl FnOnce(&mut [u8], u64) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let patches = match self {
            Self::Patched(patches) => patches,
            Self::Lent(file) => return file.read_at(buffer, offset),
        };
        let within = |len: u64| len.saturating_sub(offset).min(buffer.len() as u64) as usize;
        let (count, real_count) = (within(patches.len), within(patches.real_len));
        buffer[..count].fill(0);
        if real_count > 0 {
            read_real(&mut buffer[..real_count], offset)?;
        }
        let end = offset + count as u64;
        for (&start, piece) in patches.pieces.range(..end).rev() {
            let (from, to) = (start.max(offset), end.min(start + piece.len() as u64));
            if to <= from {
                break;
            }
            let source = &piece[(from - start) as usize..(to - start) as usize];
            buffer[(from - offset) as usize..][..source.len()].copy_from_slice(source);
        }
        Ok(count)
    }

    pub(super) fn write(&mut self, mut bytes: &[u8], mut offset: u64) -> io::Result<()> {
        let patches = match self {
            Self::Patched(patches) => patches,
            Self::Lent(file) => return file.write_all_at(bytes, offset),
        };
        while !bytes.is_empty() {
            let room = patches.pieces.range(offset + 1..).next().map_or(u64::MAX, |(next, _)| next - offset);
            let part;
            (part, bytes) = bytes.split_at(room.min(bytes.len() as u64) as usize);
            patches.put(part, offset);
            offset += part.len() as u64;
        }
        patches.len = patches.len.max(offset);
        Ok(())
    }

    pub(super) fn set_len(&mut self, len: u64) -> io::Result<()> {
        let patches = match self {
            Self::Patched(patches) => patches,
            Self::Lent(file) => return file.set_len(len),
        };
        patches.pieces.split_off(&len);
        if let Some((start, piece)) = patches.pieces.iter_mut().next_back() {
            piece.truncate((len - start).try_into().unwrap_or(usize::MAX));
        }
        patches.stored_bytes = patches.pieces.values().map(|piece| piece.len() as u64).sum();
        patches.real_len = patches.real_len.min(len);
        patches.len = len;
        Ok(())
    }

    /// Writes it all to the empty file `target`, leaving gaps as gaps. `real` opens the real file.
    pub(super) fn copy_to(&self, mut target: &File, real: impl FnOnce() -> io::Result<File>) -> io::Result<()> {
        let patches = match self {
            Self::Patched(patches) => patches,
            Self::Lent(file) => {
                return io::copy(&mut File::open(crate::descriptors::path_of(file))?, &mut target).map(drop);
            }
        };
        if patches.real_len > 0 {
            io::copy(&mut io::Read::take(real()?, patches.real_len), &mut target)?;
        }
        patches.pieces.iter().try_for_each(|(&start, piece)| target.write_all_at(piece, start))?;
        target.set_len(patches.len)
    }
}

impl Patches {
    /// Stores bytes that do not reach into a later piece.
    fn put(&mut self, bytes: &[u8], offset: u64) {
        let before = self.pieces.range(..=offset).next_back();
        let start =
            before.filter(|&(start, piece)| start + piece.len() as u64 >= offset).map_or(offset, |(&start, _)| start);
        let piece = self.pieces.entry(start).or_default();
        let at = (offset - start) as usize;
        let (replacing, adding) = bytes.split_at(bytes.len().min(piece.len() - at));
        piece[at..][..replacing.len()].copy_from_slice(replacing);
        piece.extend_from_slice(adding);
        self.stored_bytes += adding.len() as u64;
    }
}
