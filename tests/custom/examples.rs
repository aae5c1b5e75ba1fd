//! The problems in `examples/problems`.

use super::found;
use crate::support::{Desk, has_tool, in_checkout};

#[test]
fn each_wrong_example_shrinks_to_its_smallest_input() {
    if !has_tool("python3") || !has_tool("g++") {
        return;
    }
    for (name, wrong, smallest) in [
        ("maze", "wrong.cpp", "2 3\n.#.\n.#.\n"),
        ("receipt", "wrong.py", "1\n00:00 0.29\n"),
        ("stack", "wrong.py", "4\npush 1\npush 1\npop\nmin\n"),
    ] {
        let folder = in_checkout(&format!("examples/problems/{name}"));
        for seed in 1..=3 {
            let search = format!(
                "stress '{folder}' '{folder}/{wrong}' --seed {seed} --cases 2000 --first --no-corpus"
            );
            assert_eq!(found(&Desk::new().report(&search, 1)), smallest);
        }
    }
}
