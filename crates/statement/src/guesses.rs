//! What a statement may mean without saying so in a known way.

use std::collections::BTreeSet;

use crate::expr::{Expr, call, name};
use crate::facts::{Fact, field};
use crate::layout::Layout;
use crate::layout::prose::Meaning;

/// What may hold though the statement does not say so in a known way. A word may be as long as an
/// earlier field says, and of the `letters` that are quoted. There may be at least one test, and N-1
/// edges may be a tree. The samples must bear these out.
pub(crate) fn guesses(layout: &Layout, letters: &[Vec<Expr>; 2]) -> Vec<Meaning> {
    let mut guesses = Vec::new();
    for id in layout
        .fields()
        .filter(|it| !layout.nodes[*it].seen.is_empty())
    {
        let counts = layout
            .fields()
            .rev()
            .filter(|it| *it < id && layout.encloses(layout.parent(*it), id));
        guesses.extend(
            counts
                .take(3)
                .map(|it| call("=", [call("len", [field(id)]), field(it)])),
        );
        let seen: Vec<Expr> = layout.nodes[id]
            .seen
            .concat()
            .chars()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(|it| Expr::Text(it.into()))
            .collect();
        let covers = |quoted: &[Expr]| seen.iter().all(|it| quoted.contains(it));
        // The story quotes other letters too, so there only those of the samples count.
        if covers(&letters.concat()) {
            let all = if covers(&letters[0]) {
                &letters[0]
            } else {
                &seen
            };
            guesses.push(call(
                "among",
                [&[call("letter", [field(id)])], &all[..]].concat(),
            ));
        }
    }
    guesses.extend(
        layout
            .fields()
            .next()
            .filter(|it| layout.is_count(*it))
            .map(|it| call("<=", [Expr::Number(1), field(it)])),
    );
    guesses.push(call("graph", [name("tree")]));
    guesses
        .into_iter()
        .map(|it| (usize::MAX, call("otherwise", [it])))
        .collect()
}

/// "All strings" surely means the last word. Its letters may also be those of each earlier word that
/// has none of its own.
pub(crate) fn of_all_words(layout: &Layout, facts: &[Fact]) -> Vec<Fact> {
    let words = call("the", [name("words")]);
    let is_alphabet = |it: &&Fact| it.says.is("among") && it.says.all().any(|it| *it == words);
    let mut guesses = Vec::new();
    for Fact { says, sentence } in facts.iter().filter(is_alphabet) {
        let before = layout
            .fields()
            .filter(|it| layout.nodes[*it].sentence <= Some(*sentence));
        guesses.extend(before.map(|id| Fact {
            says: call("otherwise", [says.replace(&words, &field(id))]),
            sentence: *sentence,
        }));
    }
    guesses
}
