//! Shows the first step at which a mistake differs from the right play.

use sharkfuzz_describe::Instance;
use sharkfuzz_engine::subject::panic;
use sharkfuzz_reference::{Frame, Log};

use super::board;
use super::text::heading;
use crate::game::{CellStyle, Game, MistakeVariant};

/// Beyond these limits, the frames are too many to keep and the boards too wide for a terminal.
const MOST_FRAMES: usize = 4000;
const MOST_CELLS: usize = 4_000_000;
const WIDEST_SIDE: usize = 10;

/// The lines for a report. There are none if the two plays do not differ soon enough.
pub(crate) fn lines(game: &Game, instance: &Instance, mistake: MistakeVariant) -> Vec<String> {
    let [right, mut wrong] = [None, Some(mistake)].map(|mistake| {
        let mut frames = Vec::new();
        let mut keep = |frame: Frame| {
            let most = MOST_FRAMES.min(MOST_CELLS / frame.cells.len());
            frames.push(frame);
            frames.len() < most
        };
        // If the mistake crashes, the frames before the crash are still shown.
        _ = panic::catch(|| {
            game.solvers(instance)
                .reference(mistake, &mut Log::Story(&mut keep, 0))
        });
        frames.into_iter()
    });
    let same = |a: &Frame, b: &Frame| (a.step, &a.cells, a.score) == (b.step, &b.cells, b.score);
    let mut pairs = right.map(|right| (right, wrong.next()));
    let first =
        pairs.find(|(right, wrong)| !wrong.as_ref().is_some_and(|wrong| same(right, wrong)));
    first.map_or(Vec::new(), |(right, wrong)| {
        side_by_side(&right, wrong.as_ref(), game.cell_style)
    })
}

/// `wrong` is `None` if the mistake crashes in this step.
fn side_by_side(right: &Frame, wrong: Option<&Frame>, cell_style: CellStyle) -> Vec<String> {
    let (step, reason) = (heading(right), &right.reason);
    let mut lines = vec![match wrong {
        Some(_) => format!("it parts from the right play at \"{step}\": {reason}"),
        None => format!("it crashes at \"{step}\". In the right play: {reason}"),
    }];
    let column = |who: &str, frame: &Frame| {
        let mut rows = board::rows(frame, cell_style, false);
        rows.retain(|_| frame.columns.max(frame.cells.len() / frame.columns) <= WIDEST_SIDE);
        rows.insert(0, format!(" {who}: {}, score {}", frame.step, frame.score));
        rows
    };
    let left = column("right", right);
    let other = wrong.map_or_else(
        || vec![" mistake: a crash".into()],
        |it| column("mistake", it),
    );
    let width = left.iter().map(|it| it.chars().count()).max().unwrap_or(0);
    for (index, row) in left.iter().enumerate() {
        let beside = other.get(index).map_or("", String::as_str);
        lines.push(format!(" {row:width$}   {beside}").trim_end().to_owned());
    }
    lines
}
