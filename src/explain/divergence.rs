//! The first step at which a mistake differs from the right play.

use sharkfuzz_reference::Frame;

use super::board;
use super::text::heading;
use crate::case::Case;
use crate::problem::{Mistake, Story};

/// Beyond these, the frames are too many to keep and the boards too wide for a terminal.
const MOST_FRAMES: usize = 4000;
const MOST_CELLS: usize = 4_000_000;
const WIDEST_SIDE: usize = 10;

pub(crate) struct Divergence {
    right: Frame,
    /// `None` if the mistake crashes in this step.
    wrong: Option<Frame>,
    blank: i32,
}

impl Divergence {
    pub(crate) fn find(story: &Story, mistake: &Mistake, case: &Case) -> Option<Self> {
        let [right, wrong] = [&story.play, &mistake.play].map(|play| {
            let mut frames = Vec::new();
            play(case, &mut |frame| {
                let most = MOST_FRAMES.min(MOST_CELLS / frame.cells.len());
                frames.push(frame);
                frames.len() < most
            });
            frames
        });
        let mut wrong = wrong.into_iter();
        let same =
            |a: &Frame, b: &Frame| (a.step, &a.cells, a.score) == (b.step, &b.cells, b.score);
        let mut pairs = right.into_iter().map(|right| (right, wrong.next()));
        let (right, wrong) =
            pairs.find(|(right, wrong)| !wrong.as_ref().is_some_and(|wrong| same(right, wrong)))?;
        Some(Self {
            right,
            wrong,
            blank: story.blank,
        })
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let Self {
            right,
            wrong,
            blank,
        } = self;
        let step = heading(right);
        let mut lines = vec![match wrong {
            Some(_) => format!(
                "it parts from the right play at \"{step}\": {}",
                right.reason
            ),
            None => format!(
                "it crashes at \"{step}\". In the right play: {}",
                right.reason
            ),
        }];
        let column = |who: &str, frame: &Frame| {
            let rows = board::rows(frame, *blank, false)
                .into_iter()
                .filter(|_| frame.columns.max(frame.cells.len() / frame.columns) <= WIDEST_SIDE);
            std::iter::once(format!(" {who}: {}, score {}", frame.step, frame.score))
                .chain(rows)
                .collect::<Vec<_>>()
        };
        let left = column("right", right);
        let other = wrong.as_ref().map_or_else(
            || vec![" mistake: a crash".into()],
            |wrong| column("mistake", wrong),
        );
        let width = left.iter().map(String::len).max().unwrap_or(0);
        for (index, row) in left.iter().enumerate() {
            let beside = other.get(index).map_or("", String::as_str);
            lines.push(format!(" {row:width$}   {beside}").trim_end().to_owned());
        }
        lines
    }
}
