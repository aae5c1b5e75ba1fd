//! Checks a script's `#!` line. The system's own errors for a bad one name the wrong file, or look
//! like a crash of the script.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail};

use crate::build::tool;
use crate::process::os;

/// The system reads no more than this many bytes of a `#!` line.
const LONGEST_LINE: u64 = 256;

/// The start of a file. A file that cannot be read may still be run, and gives an empty text.
fn head(path: &Path) -> String {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(LONGEST_LINE).read_to_end(&mut head));
    String::from_utf8_lossy(&head).into_owned()
}

pub(super) fn is_script(path: &Path) -> bool {
    head(path).starts_with("#!")
}

/// Fails if the file is a script whose interpreter cannot be started.
pub(super) fn check(path: &Path) -> Result<()> {
    match objection(&head(path)) {
        Some(objection) => bail!("{} {objection}", path.display()),
        None => Ok(()),
    }
}

fn objection(script: &str) -> Option<String> {
    let line = script.strip_prefix("#!")?.split('\n').next()?;
    let words: Vec<_> = line.split_ascii_whitespace().collect();
    let (&first, arguments) = words.split_first()?;
    let is_env = first.ends_with("/env") && os::is_executable(first.as_ref());
    let interpreter = match arguments {
        ["-S", name, ..] | [name, ..] if is_env => name,
        _ => first,
    };
    // `env -S`, Perl and Ruby take a carriage return after their flags for a space.
    let forgives = |flags: &str| flags == "-S" || first.contains("perl") || first.contains("ruby");
    if line.ends_with('\r') && !arguments.first().is_some_and(|flags| forgives(flags)) {
        return Some(format!(
            "has Windows line ends, so its first line asks for the interpreter `{}\\r`, \
             which is missing; save it with LF line ends",
            line.trim()
        ));
    }
    let is_found = match is_env {
        // What `env` makes of other options and of variables is left to it.
        true if interpreter.starts_with('-') || interpreter.contains(['=', '$', '"', '\'']) => true,
        true => tool::locate(interpreter.as_ref()).is_some(),
        false => os::is_executable(interpreter.as_ref()),
    };
    (!is_found).then(|| {
        format!("needs the interpreter `{interpreter}`, which is missing; install it, or change the #! line")
    })
}

#[cfg(test)]
mod tests {
    use super::objection;

    #[test]
    fn a_missing_interpreter_is_named() {
        for (script, named) in [
            ("#!/no/such -u\n", "`/no/such`"),
            ("#! /usr/bin/env no-such\n", "`no-such`"),
            ("#!/usr/bin/env -S no-such -u\n", "`no-such`"),
            ("#!/no/env sh\n", "`/no/env`"),
            ("#!/bin/sh\r\n", "`/bin/sh\\r`"),
            ("#!/bin/sh -e\r\n", "`/bin/sh -e\\r`"),
            ("#!/usr/bin/env sh\r\n", "`/usr/bin/env sh\\r`"),
        ] {
            assert!(objection(script).unwrap().contains(named), "{script}");
        }
    }

    #[test]
    fn what_can_start_passes() {
        for script in [
            "\x7fELF",
            "#!/bin/sh -e\necho\r\n",
            "#!/usr/bin/env sh",
            "#!/usr/bin/env -S sh -e\r\n",
            "#!/usr/bin/env -S A=1 sh\n",
        ] {
            assert_eq!(objection(script), None, "{script}");
        }
    }
}
