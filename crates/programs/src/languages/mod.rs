//! The languages. Each is one [`Language`] in a module of its own, and one entry in [`ALL`].

mod c;
mod java;
mod javascript;
mod python;
mod rust;

use std::path::Path;

use crate::build::Language;
use crate::crash::fault::Fault;

pub(crate) use c::redirecting_library;

const ALL: [&Language; 6] = [
    &python::PYTHON,
    &c::C,
    &c::CPP,
    &java::JAVA,
    &javascript::JAVASCRIPT,
    &rust::RUST,
];

pub(crate) fn of(path: &Path) -> Option<&'static Language> {
    let extension = path.extension()?.to_str()?;
    let find = |wanted: &str| ALL.into_iter().find(|it| it.extensions.contains(&wanted));
    find(extension).or_else(|| find(&extension.to_lowercase()))
}

/// Whether the file's extension is that of a known language.
pub fn is_source(path: &Path) -> bool {
    of(path).is_some()
}

pub(crate) fn extensions() -> Vec<String> {
    Vec::from(ALL.map(|language| format!(".{}", language.extensions[0])))
}

/// Reads a crash from the stderr of a program in an unknown language.
pub(crate) fn any_fault(stderr: &str) -> Option<Fault> {
    ALL.iter().find_map(|language| (language.fault)(stderr))
}
