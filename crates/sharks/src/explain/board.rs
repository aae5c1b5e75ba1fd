//! A frame's board as rows of text.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use sharkfuzz_reference::Frame;

use crate::game::CellStyle;

const MARK: Style = AnsiColor::Yellow.on_default().bold();

/// Each cell's value as it is shown, and whether it is marked.
pub(super) fn shown(frame: &Frame) -> Vec<(i32, bool)> {
    let mut cells: Vec<(i32, bool)> = frame.cells.iter().map(|&value| (value, false)).collect();
    for &(at, value) in &frame.marks {
        cells[at] = (value, true);
    }
    cells
}

/// The board's rows, all of one width, with a dot for a blank cell and brackets round a marked one.
pub(super) fn rows(frame: &Frame, cell_style: CellStyle, styled: bool) -> Vec<String> {
    let text = |(value, marked): (i32, bool)| {
        if value == cell_style.blank && !marked {
            ".".into()
        } else {
            (cell_style.label)(value)
        }
    };
    let cells: Vec<(String, bool)> = shown(frame)
        .into_iter()
        .map(|cell| (text(cell), cell.1))
        .collect();
    let width = cells
        .iter()
        .map(|cell| cell.0.chars().count())
        .max()
        .unwrap_or(1);
    let style = if styled { MARK } else { Style::new() };
    let row = |cells: &[(String, bool)]| {
        let mut row = String::new();
        for (text, marked) in cells {
            _ = if *marked {
                write!(row, "{style}[{text:>width$}]{style:#}")
            } else {
                write!(row, " {text:>width$} ")
            };
        }
        row
    };
    cells.chunks(frame.columns).map(row).collect()
}
