//! The brackets of an alphabet: whether a word balances them, and a word near it that does.

use indexmap::IndexSet;

/// For each letter of an alphabet that is a bracket, the opening and the closing letter of its pair.
pub(crate) struct Brackets(Vec<Option<[i128; 2]>>);

impl Brackets {
    /// `None` if the alphabet has no pair of brackets.
    pub(crate) fn new(alphabet: &IndexSet<String>) -> Option<Self> {
        let mut letters = vec![None; alphabet.len()];
        for pair in [["(", ")"], ["[", "]"], ["{", "}"]] {
            if let [Some(left), Some(right)] = pair.map(|it| alphabet.get_index_of(it)) {
                [letters[left], letters[right]] = [Some([left as i128, right as i128]); 2];
            }
        }
        letters.iter().any(Option::is_some).then_some(Self(letters))
    }

    /// The first letter that is no bracket. Without one, a balanced word has an even length.
    pub(crate) fn other(&self) -> Option<i128> {
        self.0.iter().position(Option::is_none).map(|it| it as i128)
    }

    /// How many brackets these letters leave open. `None` if one closes what is not open.
    pub(crate) fn left_open<'a>(&self, word: impl IntoIterator<Item = &'a i128>) -> Option<usize> {
        let mut awaited = Vec::new();
        for &letter in word {
            match self.0[letter as usize] {
                None => {}
                Some([opening, closing]) if letter == opening => awaited.push(closing),
                Some(_) => _ = awaited.pop_if(|it| *it == letter)?,
            }
        }
        Some(awaited.len())
    }

    /// Changes each bracket that could not be part of a balanced word, given those before it.
    pub(crate) fn balance(&self, word: &mut [i128]) -> Option<()> {
        let mut brackets = Vec::new();
        for letter in word {
            if let Some(pair) = self.0[*letter as usize] {
                brackets.push((letter, pair));
            }
        }
        if brackets.len() % 2 == 1 {
            // The other letter may be a space, which cannot stand at either end.
            *brackets.remove(brackets.len() / 2).0 = self.other()?;
        }
        let mut awaited = Vec::new();
        for (left, (letter, [opening, closing])) in (1..=brackets.len()).rev().zip(brackets) {
            let closes = *letter == closing || awaited.len() == left;
            *letter = awaited.pop_if(|_| closes).unwrap_or_else(|| {
                awaited.push(closing);
                opening
            });
        }
        Some(())
    }
}
