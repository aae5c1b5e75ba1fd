//! What sharkfuzz and a warm host say to each other. Numbers are in the machine's byte order.
//!
//! A host has the same standard streams as a fresh process, so a program may reach them in any way
//! it likes. `SHARKFUZZ_HOST` holds the numbers of two more pipes, for requests and for replies.
//!
//! **A request** is a batch of cases. The host runs them in order, and stops early when the time is
//! up or a case has left something behind that it cannot undo.
//!
//! | Bytes | Meaning |
//! | --- | --- |
//! | 4 | The length of the request |
//! | 4 | The microseconds after which no further case is begun |
//! | 4, 4, ... | For each case: the length of its arguments and of its input, and then both |
//!
//! Each argument ends in a zero byte. The host puts each input into the file that is its stdin, but
//! for the first, which is there already and may be of any size.
//!
//! **A record** follows each case's output, on both stdout and stderr. So all that was finished is
//! known, whatever becomes of the host.
//!
//! | Bytes | Meaning |
//! | --- | --- |
//! | 12 | [`MARK`] |
//! | 1 | The exit code |
//! | 1 | The fatal signal, or 0 |
//! | 2 | Not 0 if this ends no case, and the output before it is to be thrown away |
//! | 4 | The microseconds that the case took |
//! | 4 | Its peak memory in KiB, if it had a process of its own |
//!
//! **A reply** comes once at the start, and then after each batch.
//!
//! | Bytes | Meaning |
//! | --- | --- |
//! | 4 | The number of cases that were run |
//! | 4 | Not 0 if the last one left something behind |
//! | 8 | The CPU time of all children that the host has had, in microseconds |

use std::time::Duration;

use crate::process::capture::Separator;
use crate::process::os::ProcessStatus;

/// The start of a record. No text holds these bytes, since they are not UTF-8.
const MARK: &[u8] = b"\xffsharkfuzz\xfe\xfd";
pub(super) const RECORD: Separator = Separator {
    mark: MARK,
    length: 24,
};
pub(super) const REPLY_LENGTH: usize = 16;
/// Hosts have room for a request of this length.
const LONGEST_REQUEST: usize = 60 << 10;

pub(super) struct BatchRequest(Vec<u8>);

impl BatchRequest {
    pub(super) fn new(time: Duration) -> Self {
        Self([[0; 4], (time.as_micros() as u32).to_ne_bytes()].concat())
    }

    /// Adds a case, unless there is no room for it.
    pub(super) fn add(&mut self, args: &[impl AsRef<[u8]>], input: &str) -> bool {
        let args_length = args.iter().map(|arg| arg.as_ref().len() + 1).sum();
        if self.0.len() + 8 + args_length + input.len() > LONGEST_REQUEST {
            return false;
        }
        for length in [args_length, input.len()] {
            self.0.extend((length as u32).to_ne_bytes());
        }
        for arg in args {
            self.0.extend(arg.as_ref());
            self.0.push(0);
        }
        self.0.extend(input.as_bytes());
        true
    }

    pub(super) fn into_bytes(mut self) -> Vec<u8> {
        let length = (self.0.len() as u32).to_ne_bytes();
        self.0[..4].copy_from_slice(&length);
        self.0
    }
}

pub(super) struct CaseRecord {
    pub(super) status: ProcessStatus,
    pub(super) elapsed: Duration,
    pub(super) memory: u64,
}

impl CaseRecord {
    /// Gives `None` for a record that ends no case.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let &[[code, signal, 0, 0], micros, kibibytes] = bytes[MARK.len()..].as_chunks().0 else {
            return None;
        };
        Some(Self {
            status: match signal {
                0 => ProcessStatus::Exited(code.into()),
                _ => ProcessStatus::Killed(signal.into()),
            },
            elapsed: Duration::from_micros(u32::from_ne_bytes(micros).max(1).into()),
            memory: u64::from(u32::from_ne_bytes(kibibytes)) << 10,
        })
    }
}

pub(super) struct Reply {
    pub(super) count: usize,
    pub(super) is_dirty: bool,
    pub(super) children_cpu: Duration,
}

impl Reply {
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let (count, rest) = bytes.split_first_chunk()?;
        let (dirty, micros) = rest.split_first_chunk()?;
        Some(Self {
            count: u32::from_ne_bytes(*count) as usize,
            is_dirty: *dirty != [0; 4],
            children_cpu: Duration::from_micros(u64::from_ne_bytes(micros.try_into().ok()?)),
        })
    }
}
