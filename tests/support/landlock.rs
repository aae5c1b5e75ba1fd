//! Tells whether the kernel has Landlock, and hides Landlock from a process.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::Command;

use landlock::{ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};

/// Landlock cannot be installed, so on a kernel without it a test is skipped even in CI.
pub(crate) fn is_offered() -> bool {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let is_offered = ruleset
        .handle_access(AccessFs::from_write(ABI::V3))
        .and_then(Ruleset::create)
        .is_ok();
    if !is_offered {
        io::stderr()
            .write_all(b"skipped: the kernel has no Landlock\n")
            .unwrap();
    }
    is_offered
}

/// Gives the command a seccomp filter that refuses to make a Landlock ruleset, as an older kernel does.
#[allow(unsafe_code)]
pub(super) fn take_away(command: &mut Command) {
    let step = |code: u32, jf, k| libc::sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let mut filter = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(
            libc::BPF_JMP | libc::BPF_JEQ,
            1,
            libc::SYS_landlock_create_ruleset as u32,
        ),
        step(
            libc::BPF_RET,
            0,
            libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
        ),
        step(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
    ];
    // SAFETY: the child only makes two system calls, on a filter that the closure owns.
    unsafe {
        command.pre_exec(move || {
            let program = libc::sock_fprog {
                len: filter.len() as u16,
                filter: filter.as_mut_ptr(),
            };
            rustix::thread::set_no_new_privs(true)?;
            match libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            }
        });
    }
}
