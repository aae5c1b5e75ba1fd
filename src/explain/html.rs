//! A play as a web page.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use sharkfuzz_reference::Frame;

use super::board;
use super::text::heading;

const TEMPLATE: &str = include_str!("page.html");
/// Added to a cell's value to make it a byte. The top bit is the mark.
const OFFSET: i32 = 2;

/// A self-contained page that steps through a play.
#[derive(Serialize)]
pub(crate) struct Page {
    title: String,
    offset: i32,
    blank: i32,
    frames: Vec<PageFrame>,
}

#[derive(Serialize)]
struct PageFrame {
    round: usize,
    heading: String,
    reason: String,
    score: i64,
    /// A byte for each cell, in base64, so that the page decodes only the frame that it shows.
    cells: String,
}

impl Page {
    pub(crate) fn new(title: String, blank: i32) -> Self {
        Self {
            title,
            offset: OFFSET,
            blank,
            frames: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, frame: Frame) {
        let byte = |(value, marked): (i32, bool)| (value + OFFSET) as u8 | u8::from(marked) << 7;
        let cells = BASE64_STANDARD.encode(
            board::shown(&frame)
                .into_iter()
                .map(byte)
                .collect::<Vec<u8>>(),
        );
        self.frames.push(PageFrame {
            round: frame.round,
            heading: heading(&frame),
            reason: frame.reason,
            score: frame.score,
            cells,
        });
    }

    pub(crate) fn html(&self) -> serde_json::Result<String> {
        // Without a `<`, no text in the data can end the script element.
        Ok(TEMPLATE.replace(
            "@PLAY@",
            &serde_json::to_string(self)?.replace('<', "\\u003c"),
        ))
    }
}
