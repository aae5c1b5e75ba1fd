//! Tells a full disk from a fault of whatever was writing to it.

use std::io::{ErrorKind, Write};
use std::path::Path;

/// Whether the disk of `folder` is full, or was so for a process that failed with `complaint`.
/// That process may have removed its files since.
pub(crate) fn is_full(folder: &Path, complaint: &str) -> bool {
    let causes = ["No space left on device", "Disk quota exceeded"];
    causes.iter().any(|cause| complaint.contains(cause))
        || (looks_full(folder) && refuses_a_write(folder))
}

/// Whether the disk reports little room. That is cheap to ask, but some file systems report none
/// and yet have it.
fn looks_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| {
        disk.f_bavail.saturating_mul(disk.f_frsize) < 1 << 20
            || (disk.f_files > 0 && disk.f_favail == 0)
    })
}

fn refuses_a_write(folder: &Path) -> bool {
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; 8 << 10]));
    written.is_err_and(|it| matches!(it.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
}
