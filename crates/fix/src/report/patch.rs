//! Compares two texts line by line, for the report, the edited copy and the patch.

use std::path::{Component, Path};

use sharkfuzz_engine::regex;
use similar::{DiffTag, TextDiff};

/// A run of lines that an edit replaces.
pub(crate) struct Hunk {
    /// The number of the first line.
    pub(crate) line: usize,
    pub(crate) before: Vec<String>,
    pub(crate) after: Vec<String>,
}

/// The runs of lines in which two texts differ.
pub(crate) fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    let [old, new] = [old, new].map(|it| Vec::from_iter(it.lines()));
    let diff = TextDiff::from_slices(&old, &new);
    let changes = diff.ops().iter().filter(|it| it.tag() != DiffTag::Equal);
    let owned = |lines: &[&str]| lines.iter().map(|&it| it.to_owned()).collect();
    let hunks = changes.map(|it| Hunk {
        line: it.old_range().start + 1,
        before: owned(&old[it.old_range()]),
        after: owned(&new[it.new_range()]),
    });
    hunks.collect()
}

/// Gives the edited text the line ends of the file. `original` is the file with plain line ends.
pub(super) fn with_line_ends(file: &str, original: &str, edited: &str) -> String {
    let ends = Vec::from_iter(regex!("\r\n|\r|\n").find_iter(file).map(|it| it.as_str()));
    let [old, new] = [original, edited].map(|it| Vec::from_iter(it.split_inclusive('\n')));
    let mut text = String::new();
    for run in TextDiff::from_slices(&old, &new).ops() {
        for (place, line) in (run.old_range().start..).zip(&new[run.new_range()]) {
            let end = ends.get(place).or(ends.last()).unwrap_or(&"\n");
            text += &line.replace('\n', end);
        }
    }
    text
}

/// A unified diff, for `patch -p1` or `patch FILE`. JSON holds only UTF-8, so there is no diff if a
/// changed line is in another encoding.
pub(super) fn unified(path: &Path, old: &[u8], new: &[u8]) -> Option<String> {
    // The `patch` command takes no path that leads out of its folder.
    let is_below = |it| matches!(it, Component::Normal(_) | Component::CurDir);
    let name = match path.components().all(is_below) {
        true => path.to_string_lossy(),
        false => path.file_name()?.to_string_lossy(),
    };
    let escaped = regex!(r#"["\\]"#).replace_all(&name, r"\$0");
    let [a, b] = ["a", "b"].map(|side| match regex!(r#"[\s"\\]"#).is_match(&name) {
        true => format!("\"{side}/{}\"", escaped.replace('\n', r"\n")),
        false => format!("{side}/{name}"),
    });
    let [old, new] = [old, new].map(|it| Vec::from_iter(it.split_inclusive(|&byte| byte == b'\n')));
    let changes = similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new);
    let with_context = |lines| {
        let mut patch = format!("--- {a}\n+++ {b}\n").into_bytes();
        for hunk in similar::group_diff_ops(changes.clone(), lines) {
            patch.extend(format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk)).bytes());
            for change in hunk.iter().flat_map(|it| it.iter_changes(&old, &new)) {
                patch.extend([change.tag().to_string().as_bytes(), change.value()].concat());
                if !patch.ends_with(b"\n") {
                    patch.extend(b"\n\\ No newline at end of file\n");
                }
            }
        }
        let patch = String::from_utf8(patch).ok();
        patch.filter(|it| !it.contains('\0'))
    };
    // Lines of context may be in another encoding too, so fewer are tried until the patch is UTF-8.
    (0..=3).rev().find_map(with_context)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_keeps_its_end_and_a_new_one_gets_that_of_its_place() {
        let edited = with_line_ends("a\r\nb\nc\r\nd", "a\nb\nc\nd", "a\nB\nc\nx\nd");
        assert_eq!(edited, "a\r\nB\nc\r\nx\r\nd");
    }

    #[test]
    fn a_patch_leaves_out_context_that_is_not_utf8() {
        let patch = |path: &str, old: &[u8], new: &[u8]| unified(Path::new(path), old, new);
        assert_eq!(
            patch("../a b.py", b"#\xb0\xa1\nx\ny", b"#\xb0\xa1\nx\nz").unwrap(),
            "--- \"a/a b.py\"\n+++ \"b/a b.py\"\n@@ -2,2 +2,2 @@\n x\n-y\n\\ No newline at end of file\n+z\n\\ No newline at end of file\n"
        );
        assert_eq!(patch("a.py", b"x #\xb0\xa1\n", b"y #\xb0\xa1\n"), None);
    }
}
