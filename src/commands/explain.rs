//! `explain`: the right play on one input.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::explain::{Page, write_frame, write_plain_frame};
use crate::input::file;
use crate::problem::Problem;
use crate::save;
use crate::text::one_line;

#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    Text,
    Plain,
    Html(&'a Path),
}

pub(crate) fn explain(problem: &Problem, input: &Path, form: Form<'_>) -> Result<()> {
    let story = (problem.story.as_ref()).with_context(|| {
        format!(
            "explain needs a built-in problem, and {} is not one",
            problem.name
        )
    })?;
    let case = file::read(&*problem.inputs, input)?;
    let answer = one_line(
        &problem
            .reference()?
            .confirmed_answer(&case)?
            .unwrap_or_default(),
    );

    if let Form::Html(path) = form {
        let mut page = Page::new(
            format!(
                "{}: {}, whose answer is {answer}",
                problem.name,
                input.display()
            ),
            story.blank,
        );
        (story.play)(&case, &mut |frame| page.add(frame));
        return save::write(path, &page.html()?);
    }

    let (mut out, mut written) = (BufWriter::new(anstream::stdout().lock()), Ok(()));
    (story.play)(&case, &mut |frame| {
        written = match form {
            Form::Plain => write_plain_frame(&mut out, &frame),
            _ => write_frame(&mut out, &frame, story.blank),
        };
        written.is_ok()
    });
    written?;
    writeln!(
        out,
        "{} {answer}",
        if let Form::Plain = form {
            "# answer"
        } else {
            "Answer:"
        }
    )?;
    Ok(out.flush()?)
}
