//! Splits a statement into its sections and samples, in whatever form it was saved.

mod html;
mod paste;

use anyhow::{Result, ensure};

use crate::{Sample, regex};
use html::FENCE;
use paste::Paste;

/// The parts of a statement. Each section has a line for each paragraph.
#[derive(Default)]
pub(crate) struct Page {
    /// All that comes before the samples and has no section below, such as the limits and the story.
    pub(crate) story: String,
    pub(crate) constraints: String,
    pub(crate) input: String,
    pub(crate) output: String,
    /// What is said of the samples.
    pub(crate) explanations: String,
    pub(crate) is_interactive: bool,
    pub(crate) is_flattened: bool,
    pub(crate) samples: Vec<Sample>,
    /// Whether each sample's answer follows its input, with nothing to show where.
    pub(crate) has_joined_samples: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Story,
    Constraints,
    Input,
    Output,
    Interaction,
    Examples,
    SampleInput,
    SampleOutput,
    /// The two headings of a sample on one line, as a copy of a table has them.
    SampleTable,
}

fn heading(line: &str) -> Option<Heading> {
    let line = line.trim().trim_start_matches("\\section");
    let title = line.trim_matches(|it: char| "#*{}: ".contains(it) || it.is_ascii_digit());
    // Codeforces names the two files in lower case, and those lines are no headings.
    if title.len() > 40 || !title.starts_with(char::is_uppercase) {
        return None;
    }
    let title = title.to_lowercase();
    let words = title.split(|it: char| !it.is_alphabetic());
    let words = words.filter(|it| !matches!(*it, "" | "copy" | "format" | "specification"));
    let words: Vec<&str> = words.map(|it| it.trim_end_matches('s')).collect();
    Some(match words[..] {
        ["problem"]
        | ["problem", "statement"]
        | ["statement" | "description" | "note" | "scoring"] => Heading::Story,
        ["partial", "score"] => Heading::Story,
        ["constraint" | "limit"] | ["input", "constraint"] => Heading::Constraints,
        ["input"] | ["input", "style"] => Heading::Input,
        ["output" | "print"] | ["output", "style"] => Heading::Output,
        ["interaction"] | ["interaction", "protocol"] | ["input", "and", "output"] => {
            Heading::Interaction
        }
        ["example" | "sample"] => Heading::Examples,
        ["sample" | "example", "input"] | ["input", "example"] => Heading::SampleInput,
        ["sample" | "example", "output"] | ["output", "example"] => Heading::SampleOutput,
        ["sample", "input", "sample", "output"] => Heading::SampleTable,
        _ if line.starts_with("##") => Heading::Story,
        _ => return None,
    })
}

impl Page {
    /// `has_powers` says how to read the formulas of pasted text, where they are in doubt.
    pub(crate) fn new(source: &str, has_powers: bool) -> Result<Self> {
        let source = source.replace("\r\n", "\n").replace('\r', "\n");
        let is_page = regex!(r"(?i)<(?:html|body|h[1-4])\b|section-title").is_match(&source);
        let (text, paste) = match is_page {
            true => (html::from_page(&source), None),
            false => {
                let source: String = paste::unpadded(&source).chars().map(upright).collect();
                ensure!(
                    !paste::is_trimmed(&source),
                    "this pasted text has lost the spaces at its line ends, which its formulas need; save the web page, or paste into `sharkfuzz init --from -`"
                );
                (html::from_markdown(&source), Paste::of(&source, has_powers))
            }
        };
        let (mut page, mut in_samples) = (Self::default(), false);
        page.is_flattened = matches!(paste, Some(Paste::Flattened { .. }));
        for (heading, body) in sections(&text) {
            let prose = || paragraphs(&paste.map_or(body.clone(), |it| it.restore(&body)), heading);
            in_samples |= matches!(
                heading,
                Heading::Examples | Heading::SampleInput | Heading::SampleTable
            );
            if in_samples {
                page.explanations.extend(
                    body.lines()
                        .filter(|it| it.contains(char::is_lowercase))
                        .flat_map(|it| [it, " "]),
                );
            }
            match heading {
                Heading::Interaction => page.is_interactive = true,
                Heading::SampleInput | Heading::SampleTable => page.add_sample(heading, &body),
                Heading::Input if in_samples => page.add_sample(heading, &body),
                Heading::Output | Heading::SampleOutput if in_samples => {
                    page.add_answer(heading, &body)
                }
                // A second heading of this name, after the input's, is a slip.
                Heading::Constraints
                    if !page.constraints.is_empty()
                        && !page.input.is_empty()
                        && page.output.is_empty() =>
                {
                    page.output = prose()
                }
                Heading::Constraints => page.constraints += &prose(),
                _ if in_samples => {}
                Heading::Input => page.input = prose(),
                Heading::Output => page.output = prose(),
                _ => page.story += &prose(),
            }
        }
        Ok(page)
    }

    fn add_sample(&mut self, heading: Heading, body: &str) {
        self.has_joined_samples |= heading == Heading::SampleTable;
        let input = blocks(body).next().unwrap_or_else(|| {
            unfenced(body, |it| heading == Heading::SampleTable && is_prose(it))
        });
        self.samples.push(Sample {
            input,
            answer: None,
        });
    }

    fn add_answer(&mut self, heading: Heading, body: &str) {
        let mut blocks = blocks(body);
        let Some(sample) = self.samples.iter_mut().find(|it| it.answer.is_none()) else {
            return;
        };
        // A table has both of its headings first, and then both blocks.
        if sample.input.is_empty() {
            sample.input = blocks.next().unwrap_or_default();
        }
        // At AtCoder an explanation follows right away, and with no fence only its look tells it apart.
        let explanation = regex!(r"^$|[^\d] $|[a-z]{2}[,:]( |$)|[\w)}]\.$|[\u{80}-\u{ffff}\\]");
        let ends = |line: &str| {
            heading == Heading::SampleOutput
                && explanation.is_match(line)
                && !regex!(r"^[#.\w]+$").is_match(line)
        };
        // A pasted fraction is two lines that look like an answer, and then a mark.
        let body = regex!(r"\n\S+\n\S+\n\u{200b}").replace(body, "\n\u{200b}");
        sample.answer = blocks
            .next()
            .or_else(|| Some(unfenced(&body, |it| is_prose(it) || ends(it))));
    }
}

/// The plain letter for a mathematical italic one, which some browsers copy.
fn upright(letter: char) -> char {
    match u32::from(letter) {
        code @ 0x1d400..0x1d6a4 => {
            let place = ((code - 0x1d400) % 52) as u8;
            char::from(if place < 26 {
                b'A' + place
            } else {
                b'a' + place - 26
            })
        }
        0x210e => 'h',
        _ => letter,
    }
}

fn sections(text: &str) -> Vec<(Heading, String)> {
    let (mut sections, mut is_fenced) = (vec![(Heading::Story, String::new())], false);
    for line in text.split('\n') {
        is_fenced ^= line == FENCE;
        match (heading(line).filter(|_| !is_fenced), sections.last_mut()) {
            (None, Some((_, body))) => body.extend([line, "\n"]),
            (heading, _) => sections.extend(heading.map(|it| (it, String::new()))),
        }
    }
    sections
}

fn is_prose(line: &str) -> bool {
    regex!(r"^[A-Z].*( [a-z]+\b.*){3}|Copyright").is_match(line)
}

/// The preformatted blocks of a section.
fn blocks(body: &str) -> impl Iterator<Item = String> {
    let blocks = body.split("```\n").skip(1).step_by(2);
    blocks.map(|it| unfenced(it, |_| false))
}

/// The lines of a sample: from the first that has text, up to one for which `ends` holds.
fn unfenced(body: &str, ends: impl Fn(&str) -> bool) -> String {
    let lines = body
        .lines()
        .skip_while(|it| matches!(it.trim(), "" | "Copy"));
    let lines = lines.take_while(|it| !ends(it));
    let text = lines
        .map(|it| it.trim_end().replace('\u{a0}', " "))
        .collect::<Vec<_>>()
        .join("\n");
    let text = text.trim_end();
    if text.is_empty() {
        String::new()
    } else {
        format!("{text}\n")
    }
}

/// Drops the marks of lists and quotes, and joins the lines of a paragraph that was wrapped.
fn paragraphs(body: &str, heading: Heading) -> String {
    let (mut text, mut is_open) = (String::new(), false);
    for line in body.lines().filter(|it| *it != FENCE) {
        let line = line
            .replace('\u{a0}', " ")
            .replace("**", "")
            .replace("$$$", "$")
            .replace("$ $000", " 000");
        let content = regex!(r"^(?:\s*(?:[-*•>]|\\item|\\(?:begin|end)\{\w+\})(?:\s|$))*\s*")
            .replace(&line, "");
        let goes_on = match heading {
            Heading::Constraints => regex!(r"^\s*[a-z]{2,} "),
            _ => regex!(r"^\s*(?:[a-z]{2,}\b[^_]|\(|[\w$].*[ (][a-z]{2}|\$.*[.,]$)"),
        };
        if is_open && goes_on.is_match(&line) {
            text.pop();
            text.push(' ');
        }
        is_open = regex!(r"(^| )[a-z]{2,} .*[^.:!?\s]\s*$").is_match(&content);
        if !content.trim().is_empty() {
            text.extend([content.trim(), "\n"]);
        }
    }
    text
}
