//! What each online judge gives a program. `docs/programs.md` shows the same table, with its
//! sources.

use sharkfuzz_engine::online_judge::{Extra, OnlineJudge};

/// What a program runs on, as far as judges tell that apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runtime {
    /// C, C++, and any executable or command.
    Native,
    Rust,
    Java,
    Node,
    CPython,
    PyPy,
}

/// What one judge gives a program.
pub(crate) struct JudgeTerms {
    pub(crate) c_flags: &'static [&'static str],
    pub(crate) java_flags: &'static [&'static str],
    pub(crate) python_flags: &'static [&'static str],
    /// Whether the judge's C compiler is older than GCC 14, which refuses much of old-style C.
    pub(crate) takes_old_c: bool,
    /// The stack of a process, which is also that of Python and of Rust's main thread.
    native_stack: Stack,
    java_stack: Stack,
    node_stack: Stack,
    extras: &'static [(Runtime, Extra)],
}

#[derive(Clone, Copy)]
enum Stack {
    Mebibytes(u64),
    /// The stack may fill the memory limit, or this many mebibytes where no limit is stated.
    MemoryOr(Option<u64>),
    Unknown,
}

#[rustfmt::skip]
impl JudgeTerms {
    pub(crate) fn of(judge: Option<OnlineJudge>) -> &'static JudgeTerms {
        use Stack::{Mebibytes, MemoryOr, Unknown};
        match judge {
            Some(OnlineJudge::Atcoder) => &JudgeTerms {
                c_flags: &["-DONLINE_JUDGE", "-DATCODER"],
                java_flags: &["-DONLINE_JUDGE=true"],
                python_flags: &["-X", "int_max_str_digits=0"],
                takes_old_c: false,
                native_stack: MemoryOr(Some(1024)), java_stack: MemoryOr(Some(1024)), node_stack: MemoryOr(Some(1024)),
                extras: &[],
            },
            Some(OnlineJudge::Boj) => &JudgeTerms {
                c_flags: &["-DONLINE_JUDGE", "-DBOJ"],
                java_flags: &["-DONLINE_JUDGE=1", "-DBOJ=1"],
                python_flags: &[],
                takes_old_c: true,
                native_stack: MemoryOr(Some(512)), java_stack: Mebibytes(512), node_stack: Mebibytes(64),
                extras: &[
                    (Runtime::Rust,    Extra { seconds: (1, 0), mebibytes: (1, 16) }),
                    (Runtime::Java,    Extra { seconds: (2, 1), mebibytes: (2, 16) }),
                    (Runtime::Node,    Extra { seconds: (3, 2), mebibytes: (2, 0) }),
                    (Runtime::CPython, Extra { seconds: (3, 2), mebibytes: (2, 32) }),
                    (Runtime::PyPy,    Extra { seconds: (3, 2), mebibytes: (2, 128) }),
                ],
            },
            Some(OnlineJudge::Codeforces) => &JudgeTerms {
                c_flags: &["-DONLINE_JUDGE"],
                java_flags: &["-DONLINE_JUDGE=true"],
                python_flags: &[],
                takes_old_c: true,
                native_stack: Mebibytes(256), java_stack: Mebibytes(64), node_stack: Unknown,
                extras: &[],
            },
            Some(OnlineJudge::Kattis) => &JudgeTerms {
                c_flags: &[],
                java_flags: &[],
                python_flags: &[],
                takes_old_c: false,
                native_stack: MemoryOr(Some(1024)), java_stack: Mebibytes(64), node_stack: Unknown,
                extras: &[],
            },
            None => &JudgeTerms {
                c_flags: &["-DONLINE_JUDGE", "-DBOJ"],
                java_flags: &["-DONLINE_JUDGE=true", "-DBOJ=1"],
                python_flags: &[],
                takes_old_c: false,
                native_stack: MemoryOr(None), java_stack: Unknown, node_stack: Unknown,
                extras: &[],
            },
        }
    }
}

impl JudgeTerms {
    /// The stack in bytes, if it is known.
    pub(crate) fn stack(&self, runtime: Runtime, memory_limit: Option<u64>) -> Option<u64> {
        let stack = match runtime {
            Runtime::Java => self.java_stack,
            Runtime::Node => self.node_stack,
            _ => self.native_stack,
        };
        match stack {
            Stack::Mebibytes(size) => Some(size << 20),
            // With room to spare, too deep a recursion shows as what it is: too much memory.
            Stack::MemoryOr(usual) => {
                (memory_limit.map(|limit| limit.max(256 << 20))).or(usual.map(|size| size << 20))
            }
            Stack::Unknown => None,
        }
    }

    pub(crate) fn extra(&self, runtime: Runtime) -> Extra {
        let row = self.extras.iter().find(|row| row.0 == runtime);
        row.map_or(Extra::NONE, |row| row.1)
    }
}
