mod constraints;
mod formats;
mod pages;

use crate::phrasing::Matcher;
use crate::token::tokens;
use crate::{Extras, Statement};

#[track_caller]
fn read(text: &str) -> Statement {
    Statement::read(text.as_bytes(), Extras::default()).unwrap()
}

/// A statement with these sections, and one sample.
fn statement(story: &str, constraints: &str, input: &str, sample: &str) -> Statement {
    read(&format!(
        "{story}\nConstraints\n{constraints}\nInput\n{input}\nOutput\nPrint it.\nSample Input 1\n{sample}\nSample Output 1\n0\n"
    ))
}

/// The description on one line, after checking that nothing is unread.
#[track_caller]
fn whole(statement: &Statement) -> String {
    assert_eq!(statement.unread, [""; 0]);
    statement
        .summary()
        .split("      ")
        .next()
        .unwrap()
        .to_owned()
}

#[test]
fn each_phrase_of_the_table_is_defined_and_used() {
    let lines = || {
        include_str!("../phrasing/phrasings.txt")
            .lines()
            .filter(|it| !it.starts_with('#'))
    };
    let uses = lines().flat_map(|it| crate::regex!(r"[{<][a-z-]+[}>]").find_iter(it));
    let used: Vec<&str> = uses.map(|it| &it.as_str()[1..it.len() - 1]).collect();
    // A phrase that is neither in the table nor built in makes the matcher panic.
    used.iter()
        .for_each(|it| _ = Matcher::new(&tokens("n")).start(it));
    let code = [
        include_str!("../said.rs"),
        include_str!("../judging.rs"),
        include_str!("../phrasing/mod.rs"),
    ]
    .concat();
    for phrase in lines()
        .filter(|it| !it.starts_with(' '))
        .filter_map(|it| it.strip_suffix(':'))
    {
        assert!(
            used.contains(&phrase) || code.contains(&format!("\"{phrase}\"")),
            "{phrase} is not used"
        );
    }
}

#[test]
fn a_meaning_uses_every_phrase_that_its_pattern_keeps() {
    let lines = include_str!("../phrasing/phrasings.txt").lines();
    for (pattern, meaning) in lines
        .filter(|it| it.starts_with(' '))
        .filter_map(|it| it.split_once(" => "))
    {
        let kept = crate::regex!(r"\{[a-z-]+\}").find_iter(pattern).count();
        assert!(
            (1..=kept).all(|it| meaning.contains(&format!("#{it}"))),
            "{pattern}"
        );
    }
}
