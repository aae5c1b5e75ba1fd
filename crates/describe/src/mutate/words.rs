//! Makes words by joining strings from the programs' sources.

use super::rearrange::any_spot;
use super::sheet::Sheet;
use crate::rng::Rng;

impl Sheet<'_> {
    pub(crate) fn glue(&mut self, rng: &mut Rng) -> Option<()> {
        let place = self.any_place(rng)?;
        let pieces = Some(&self.editor.words[place.0]).filter(|it| !it.is_empty())?;
        let mut glued: Vec<i128> = Vec::new();
        for _ in 0..rng.pick(&[1, 1, 2, 2, 2, 3, 3, 4, 6]) {
            let piece = &pieces[rng.below(pieces.len())];
            let overlap = (1..piece.len()).rfind(|&it| glued.ends_with(&piece[..it]));
            let cut = rng.below(piece.len());
            glued.extend(match (rng.below(10), overlap) {
                (0..5, Some(overlap)) => &piece[overlap..],
                (8, _) => &piece[cut..],
                (9, _) => &piece[..=cut],
                _ => piece,
            });
        }

        let mut word = self.columns[place.0][self.list(place).1].to_vec();
        let at = any_spot(rng, word.len());
        match rng.below(6) {
            0..2 => word = glued,
            2..4 => drop(word.splice(at..at, glued)),
            4 => drop(word.splice(at..word.len().min(at + glued.len()), glued)),
            // The word is written over a run, which may go down or across a grid.
            _ => {
                let run = self
                    .any_run(rng)
                    .filter(|it| self.are_alike(it[0], place))?;
                let start = any_spot(rng, run.len().saturating_sub(glued.len()));
                self.set_all(&run[start..], glued);
                return Some(());
            }
        }
        self.replace_list(place, word);
        Some(())
    }
}
