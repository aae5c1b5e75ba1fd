//! `explain`: the right play on one input.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use sharkfuzz_engine::input::file;
use sharkfuzz_engine::system::save;
use sharkfuzz_engine::text::one_line;
use sharkfuzz_reference::{Frame, Log};

use super::html::WebPage;
use super::text::{write_frame, write_plain_frame};
use crate::registry::Builtin;

#[derive(Clone, Copy)]
pub enum Medium<'a> {
    Text,
    Plain,
    Html(&'a Path),
}

pub fn explain(builtin: &'static Builtin, input: &Path, form: Medium<'_>) -> Result<()> {
    let (problem, game) = (builtin.problem(), builtin.game());
    let case = file::read(&*problem.inputs.format, input)?;
    let answer = one_line(
        &problem
            .reference()?
            .confirmed_answer(&case)?
            .unwrap_or_default(),
    );

    let play = |tell: &mut dyn FnMut(Frame) -> bool| {
        game.solvers(case.instance())
            .reference(None, &mut Log::Story(tell, 0));
    };
    if let Medium::Html(path) = form {
        let mut page = WebPage::new(
            format!(
                "{}: {}, whose answer is {answer}",
                problem.name,
                input.display()
            ),
            game.cell_style,
        );
        play(&mut |frame| page.add(frame));
        return save::write(path, &page.html()?);
    }

    let (mut out, mut written) = (BufWriter::new(anstream::stdout().lock()), Ok(()));
    play(&mut |frame| {
        written = match form {
            Medium::Plain => write_plain_frame(&mut out, &frame),
            _ => write_frame(&mut out, &frame, game.cell_style),
        };
        written.is_ok()
    });
    written?;
    writeln!(
        out,
        "{} {answer}",
        if let Medium::Plain = form {
            "# answer"
        } else {
            "Answer:"
        }
    )?;
    Ok(out.flush()?)
}
