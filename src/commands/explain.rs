use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::{files, rules_for};
use crate::explain::{Page, write_frame, write_plain_frame};
use crate::problem::Problem;
use crate::verdict::one_line;

#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    Text,
    Plain,
    Html(&'a Path),
}

pub(super) fn explain<P: Problem>(problem: &P, file: &Path, form: Form<'_>) -> Result<()> {
    let rules = rules_for(problem, "explain")?;
    let case = files::read(problem, file)?;
    let answer = one_line(&problem.confirmed_answer(&case)?.unwrap_or_default());

    if let Form::Html(path) = form {
        let mut page = Page::new(
            format!(
                "{}: {}, whose answer is {answer}",
                problem.name(),
                file.display()
            ),
            rules.blank(),
        );
        rules.story(None, &case, &mut |frame| page.add(frame));
        return std::fs::write(path, page.html()?)
            .with_context(|| format!("cannot write {}", path.display()));
    }

    let (mut out, mut written) = (BufWriter::new(anstream::stdout().lock()), Ok(()));
    rules.story(None, &case, &mut |frame| {
        if written.is_ok() {
            written = match form {
                Form::Plain => write_plain_frame(&mut out, &frame),
                _ => write_frame(&mut out, &frame, rules.blank()),
            };
        }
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
