//! Collects a stream of any length in bounded memory.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::mem;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

use memchr::memmem::Finder;
use sharkfuzz_engine::subject::execution::Output;

const CHUNK: usize = 64 << 10;
/// The most reads in one go. They empty a full pipe, yet an endless writer cannot keep us from the
/// clock.
const CHUNKS_AT_ONCE: usize = 17;

/// What divides a stream into parts: `length` bytes that begin with `mark`.
#[derive(Clone, Copy)]
pub(crate) struct Separator {
    pub(crate) mark: &'static [u8],
    pub(crate) length: usize,
}

pub(crate) struct StreamPart {
    pub(crate) output: Output,
    pub(crate) separator: Vec<u8>,
}

/// Reads a pipe, and keeps both ends of each part that came through it.
pub(crate) struct Capture {
    /// The pipe, or `None` once every writer has closed it.
    pipe: Option<PipeReader>,
    chunk: Vec<u8>,
    parts: StreamSplitter,
}

impl Capture {
    pub(crate) fn new(pipe: PipeReader, separator: Option<Separator>) -> Self {
        Self {
            pipe: Some(pipe),
            chunk: vec![0; CHUNK],
            parts: StreamSplitter::new(separator),
        }
    }

    pub(crate) fn fd(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    /// Reads what is waiting in the pipe.
    pub(crate) fn drain(&mut self, keep: usize) -> io::Result<()> {
        for _ in 0..CHUNKS_AT_ONCE {
            let Some(pipe) = &mut self.pipe else { break };
            match pipe.read(&mut self.chunk) {
                Ok(0) => self.pipe = None,
                Ok(length) => {
                    self.parts.push(&self.chunk[..length], keep);
                    if length < CHUNK {
                        break;
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The parts that have ended since the last call.
    pub(crate) fn take_parts(&mut self) -> Vec<StreamPart> {
        mem::take(&mut self.parts.ended)
    }

    /// Takes all that has been read since the last separator.
    pub(crate) fn take(&mut self, keep: usize) -> Output {
        self.parts.take_rest(keep)
    }
}

struct StreamSplitter {
    separator: Option<(Finder<'static>, usize)>,
    ended: Vec<StreamPart>,
    current: Ends,
    /// The latest bytes, which may turn out to begin a separator.
    held: Vec<u8>,
}

impl StreamSplitter {
    fn new(separator: Option<Separator>) -> Self {
        Self {
            separator: separator.map(|it| (Finder::new(it.mark), it.length)),
            ended: Vec::new(),
            current: Ends::default(),
            held: Vec::new(),
        }
    }

    fn push(&mut self, bytes: &[u8], keep: usize) {
        let Some((mark, length)) = &self.separator else {
            return self.current.push(bytes, keep);
        };
        self.held.extend(bytes);
        let mut rest = &self.held[..];
        while let Some(at) = mark.find(rest)
            && let Some(separator) = rest.get(at..at + length)
        {
            self.current.push(&rest[..at], keep);
            self.ended.push(StreamPart {
                output: mem::take(&mut self.current).into_output(),
                separator: separator.to_vec(),
            });
            rest = &rest[at + length..];
        }
        let (plain, held) = rest.split_at(rest.len().saturating_sub(length - 1));
        self.current.push(plain, keep);
        self.held.drain(..self.held.len() - held.len());
    }

    fn take_rest(&mut self, keep: usize) -> Output {
        self.current.push(&self.held, keep);
        self.held.clear();
        mem::take(&mut self.current).into_output()
    }
}

/// Both ends of a file, as if it had come through a pipe.
pub(crate) fn of_file(path: &Path, keep: usize) -> io::Result<Output> {
    let (mut file, mut chunk, mut ends) = (File::open(path)?, vec![0; CHUNK], Ends::default());
    loop {
        match file.read(&mut chunk)? {
            0 => return Ok(ends.into_output()),
            length => ends.push(&chunk[..length], keep),
        }
    }
}

#[derive(Default)]
struct Ends {
    head: Vec<u8>,
    omitted: u64,
    tail: VecDeque<u8>,
}

impl Ends {
    fn push(&mut self, bytes: &[u8], keep: usize) {
        let (head, rest) = bytes.split_at(keep.saturating_sub(self.head.len()).min(bytes.len()));
        self.head.extend(head);
        self.tail.extend(rest);
        let excess = self.tail.len().saturating_sub(keep);
        self.tail.drain(..excess);
        self.omitted += excess as u64;
    }

    fn into_output(mut self) -> Output {
        if self.omitted == 0 {
            self.head.extend(self.tail.drain(..));
        }
        Output {
            head: lossy(self.head),
            omitted: self.omitted,
            tail: lossy(self.tail.into()),
        }
    }
}

/// Makes text of any bytes. An invalid byte keeps its value, or else two different outputs would be
/// equal.
fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|bad| {
        let mut text = String::new();
        for chunk in bad.as_bytes().utf8_chunks() {
            text += chunk.valid();
            for byte in chunk.invalid() {
                text += &format!("\u{fffd}{byte:02x}");
            }
        }
        text
    })
}

#[cfg(test)]
mod tests {
    use super::{Ends, Separator, StreamSplitter};

    #[test]
    fn parts_are_found_however_the_stream_is_cut() {
        let stream = b"one<>1<>2a long one, <<>3rest<>";
        let (mark, length) = (b"<>", 3);
        for piece in 1..=stream.len() {
            let mut parts = StreamSplitter::new(Some(Separator { mark, length }));
            stream.chunks(piece).for_each(|bytes| parts.push(bytes, 4));
            let found: Vec<_> = (parts.ended.iter())
                .map(|it| (&*it.output.head, &*it.output.tail, it.separator[2]))
                .collect();
            assert_eq!(
                found,
                [("one", "", b'1'), ("", "", b'2'), ("a lo", "e, <", b'3')]
            );
            assert_eq!(parts.take_rest(4).head, "rest<>");
        }
    }

    #[test]
    fn both_ends_are_kept_however_the_stream_is_cut() {
        let stream = "abcdefghijkl";
        for (length, piece) in (0..=12).flat_map(|length| (1..=12).map(move |n| (length, n))) {
            let mut ends = Ends::default();
            let written = &stream[..length];
            (written.as_bytes().chunks(piece)).for_each(|bytes| ends.push(bytes, 4));
            let output = ends.into_output();
            let expected = match length {
                ..=8 => (written, 0, ""),
                _ => ("abcd", length as u64 - 8, &written[length - 4..]),
            };
            assert_eq!((&*output.head, output.omitted, &*output.tail), expected);
        }
    }
}
