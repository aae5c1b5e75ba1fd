//! Has the kernel keep a program's writes to its scratch folder, by Landlock.

use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

pub(crate) use native::restrict;

/// Whether the kernel refuses every way to change or delete a file. Linux 5.13 to 6.1 refuse all
/// but truncation.
pub fn is_confined() -> bool {
    static IS_ENFORCED: LazyLock<bool> = LazyLock::new(native::is_complete);
    *IS_ENFORCED
}

#[cfg(target_os = "linux")]
mod native {
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::os::unix::process::CommandExt;

    use landlock::{
        ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
        RulesetError, Scope, path_beneath_rules,
    };

    use super::{Command, Path, io};

    /// The first version of Landlock that can refuse truncation.
    const VERSION: ABI = ABI::V3;

    pub(super) fn is_complete() -> bool {
        let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let ruleset = ruleset.handle_access(AccessFs::from_write(VERSION));
        ruleset.and_then(Ruleset::create).is_ok()
    }

    /// The rules as a descriptor, or `None` where the kernel has no Landlock.
    fn ruleset(writable: &[&Path]) -> Result<Option<OwnedFd>, RulesetError> {
        let writes = AccessFs::from_write(VERSION);
        let sinks = ["/dev/null", "/dev/zero"].map(Path::new);
        let rules = path_beneath_rules(writable.iter().chain(&sinks), writes);
        // An edited program may also signal the wrong process, so signals are confined too.
        let ruleset = Ruleset::default()
            .handle_access(writes)?
            .scope(Scope::Signal)?;
        Ok(ruleset.create()?.add_rules(rules)?.into())
    }

    /// Lets the command and all that it starts write only below these paths, as far as the kernel
    /// can.
    #[allow(unsafe_code)]
    pub(crate) fn restrict(command: &mut Command, writable: &[&Path]) -> io::Result<()> {
        let Some(ruleset) = ruleset(writable).map_err(io::Error::other)? else {
            return Ok(());
        };
        // SAFETY: the child only makes two system calls, on a descriptor that the closure owns. The
        // crate's own `restrict_self` does not promise that it is safe between fork and exec.
        unsafe {
            command.pre_exec(move || {
                rustix::thread::set_no_new_privs(true)?;
                match libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) {
                    0 => Ok(()),
                    _ => Err(io::Error::last_os_error()),
                }
            });
        }
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
mod native {
    use super::{Command, Path, io};

    pub(super) fn is_complete() -> bool {
        false
    }

    pub(crate) fn restrict(_: &mut Command, _: &[&Path]) -> io::Result<()> {
        Ok(())
    }
}
