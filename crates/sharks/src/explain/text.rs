//! A play as text.

use std::io::{self, Write};

use anstyle::Style;
use sharkfuzz_reference::Frame;

use super::board;
use crate::game::CellStyle;

const HEADING: Style = Style::new().bold();

/// A frame's heading, such as "Round 2, explode".
pub(super) fn heading(frame: &Frame) -> String {
    match frame.round {
        0 => frame.step[..1].to_uppercase() + &frame.step[1..],
        round => format!("Round {round}, {}", frame.step),
    }
}

/// Marked cells are in brackets, so that nothing depends on colour.
pub(crate) fn write_frame(
    out: &mut dyn Write,
    frame: &Frame,
    cell_style: CellStyle,
) -> io::Result<()> {
    writeln!(
        out,
        "{HEADING}{}{HEADING:#} · score {}\n{}",
        heading(frame),
        frame.score,
        frame.reason
    )?;
    for row in board::rows(frame, cell_style, true) {
        writeln!(out, "  {}", row.trim_end())?;
    }
    writeln!(out)
}

/// Writes only the numbers, as a debug print would have them, under a line that starts with `#`.
pub(crate) fn write_plain_frame(out: &mut dyn Write, frame: &Frame) -> io::Result<()> {
    writeln!(
        out,
        "# {}, score {}",
        heading(frame).to_lowercase(),
        frame.score
    )?;
    frame.cells.chunks(frame.columns).try_for_each(|row| {
        writeln!(
            out,
            "{}",
            row.iter().map(i32::to_string).collect::<Vec<_>>().join(" ")
        )
    })
}
