//! A play as a web page.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use sharkfuzz_describe::grouped;
use sharkfuzz_reference::Frame;

use super::board;
use super::text::heading;
use crate::game::CellStyle;

const TEMPLATE: &str = include_str!("page.html");
/// The most cells in all frames together. More would make a page that no browser opens.
const MOST_CELLS: usize = 20_000_000;

/// A self-contained page that steps through a play.
#[derive(Serialize)]
pub(crate) struct WebPage {
    title: String,
    blank: i32,
    /// The text for each value that occurs.
    labels: BTreeMap<i32, String>,
    #[serde(skip)]
    label: fn(i32) -> String,
    columns: usize,
    frames: Vec<PageFrame>,
    #[serde(skip)]
    cells: usize,
}

#[derive(Serialize)]
struct PageFrame {
    round: usize,
    heading: String,
    reason: String,
    score: i64,
    /// For each cell, 4 × its absolute value + 2 if it is negative + 1 if it is marked, in LEB128.
    /// All is in base64, so that the page decodes only the frame that it shows.
    cells: String,
}

impl WebPage {
    pub(crate) fn new(title: String, CellStyle { blank, label }: CellStyle) -> Self {
        Self {
            title,
            blank,
            labels: BTreeMap::new(),
            label,
            columns: 0,
            frames: Vec::new(),
            cells: 0,
        }
    }

    /// Returns whether there is room for more.
    pub(crate) fn add(&mut self, frame: Frame) -> bool {
        let mut bytes = Vec::new();
        for (value, marked) in board::shown(&frame) {
            self.labels
                .entry(value)
                .or_insert_with(|| (self.label)(value));
            let mut rest =
                value.unsigned_abs() << 2 | u32::from(value < 0) << 1 | u32::from(marked);
            while rest >= 0x80 {
                bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            bytes.push(rest as u8);
        }
        self.columns = frame.columns;
        self.cells += frame.cells.len();
        self.frames.push(PageFrame {
            round: frame.round,
            heading: heading(&frame),
            reason: frame.reason,
            score: frame.score,
            cells: BASE64_STANDARD.encode(bytes),
        });
        self.cells <= MOST_CELLS
    }

    pub(crate) fn html(&self) -> Result<String> {
        ensure!(
            self.cells <= MOST_CELLS,
            "this play is too long for a page, whose boards hold at most {} cells in all; shrink the input, or leave out --html",
            grouped(MOST_CELLS as u64)
        );
        // Without a `<`, no text in the data can end the script element.
        Ok(TEMPLATE.replace(
            "@PLAY@",
            &serde_json::to_string(self)?.replace('<', "\\u003c"),
        ))
    }
}
