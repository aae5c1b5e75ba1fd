use std::path::Path;

use sharkfuzz_describe::{Caps, Magnitude, Rng, Text};

use super::file::{STARTER, check_problem_file, parse};
use super::name::name_from;
use super::parts::ProblemParts;

fn parts(file: &[u8]) -> Result<ProblemParts, String> {
    let text = Text::decode("p.toml", file).map_err(|error| error.to_string())?;
    parse(Path::new("p.toml"), &text).map_err(|error| error.to_string())
}

#[test]
fn each_mistake_in_the_keys_has_a_place_and_a_cause() {
    for (file, start) in [
        (
            "input = 'a: 1'",
            "1:1: a problem file needs the line `format = 1`",
        ),
        (
            "format = 2\nnovelty = 1",
            "1:10: format 2 needs a newer sharkfuzz",
        ),
        (
            "format = 1\nrefrence = 'a.py'",
            "2:1: unknown key `refrence`, expected one of",
        ),
        (
            "format = 1",
            "1:1: a problem file needs an `input`, or else a `generator`",
        ),
        (
            "format = 1\ninput = 'a: 1'\nname = '../up'",
            "3:8: a name is up to 64 bytes",
        ),
        (
            "format = 1\ninput = 'a: 1'\nname = 'Middle_School'",
            "3:8: `Middle_School` is the name of a built-in",
        ),
        (
            "format = 1\ninput = 'a: 1'\ntolerance = nan",
            "3:13: `tolerance` must be from 0 to 1",
        ),
        (
            "format = 1\ninput = 'a: 1'\nrequire = ['a > 0', 'b > 0']",
            "3:22: no field before this is called b",
        ),
        (
            "format = 1\ninput = \"a: 1\\nb\"",
            "2:9: a field needs its range",
        ),
    ] {
        let error = parts(file.as_bytes())
            .err()
            .unwrap_or_else(|| panic!("{file} was accepted"));
        assert!(error.starts_with(&format!("p.toml:{start}")), "{error}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let generated = |file: &[u8]| {
        let description = parts(file).unwrap().description.unwrap();
        let draw =
            |seed| description.generate(&mut Rng::new(seed, 0), Magnitude::Small, &Caps::default());
        Vec::from_iter((0..5).map(|seed| draw(seed).unwrap().to_string()))
    };
    let utf16 = format!("\u{feff}{STARTER}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved = [
        STARTER.replace('\n', "\r\n"),
        STARTER.replace('\n', "\r"),
        format!("\u{feff}{STARTER}"),
        STARTER.replace(' ', "\t"),
        STARTER.replace(' ', "\u{a0}"),
        STARTER
            .replace('\n', "  \n\n   ")
            .replace("..", " .. ")
            .replace(':', " : "),
        STARTER
            .replace(": ", ":")
            .replace(", ", ",")
            .replace(" { ", "{"),
    ];
    let saved = saved.map(String::into_bytes);
    for file in saved.into_iter().chain([utf16]) {
        assert_eq!(generated(&file), generated(STARTER.as_bytes()));
    }
}

#[test]
fn any_file_name_gives_a_safe_name_that_is_not_reserved() {
    for (file, name) in [
        ("two sum", "two-sum"),
        ("..", "problem"),
        ("21611", "my-21611"),
        ("-구간 합", "구간-합"),
    ] {
        assert_eq!(name_from(&[file.as_ref()]), name);
    }
}

#[test]
fn an_error_in_the_description_points_into_the_file() {
    let error = parts(b"format = 1\ninput = '''\nN: 1..9\na[n]: 0..6\n'''")
        .err()
        .unwrap();
    assert!(
        error.starts_with("p.toml:4:3: no field before this is called n"),
        "{error}"
    );
}

/// This runs the check of the fuzz target for problem files.
#[test]
fn the_starter_file_is_refused_or_works_with_any_line_left_out() {
    let lines = Vec::from_iter(STARTER.lines());
    for gap in 0..lines.len() {
        let file = [&lines[..gap], &lines[gap + 1..]].concat().join("\n");
        check_problem_file(&Text::new("", &file).unwrap());
    }
}
