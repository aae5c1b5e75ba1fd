//! Writes what was read, as a problem file and as a line for the user to check.

use sharkfuzz_describe::{counted, first_letters};
use toml::Value;

use crate::Statement;

/// The most letters of a description that the summary shows.
const SHOWN: usize = 400;

impl Statement {
    /// The text of a problem file, whose samples are the files with these names.
    pub fn problem_file(&self, samples: &[String]) -> String {
        let (judging, mut lines) = (&self.judging, vec!["format = 1".to_owned()]);
        lines.push(
            "# reference = \"accepted.cpp\"    # a right program, unless you name one with --ref"
                .to_owned(),
        );
        lines.extend(judging.judge.map(|it| format!("judge = \"{it}\"")));
        lines.extend(judging.seconds.map(|it| format!("time_limit = {it}")));
        lines.extend(judging.mebibytes.map(|it| format!("memory_limit = {it}")));
        if let Some(sentence) = &judging.several_answers {
            lines.push(format!("# {}", sentence.replace(char::is_control, " ")));
            lines.push("checker = \"checker.py\"    # write this: it judges an output where several are right".to_owned());
        } else {
            lines.extend(judging.tolerance.map(|it| format!("tolerance = {it:e}")));
            lines.extend(judging.ignore_case.then(|| "ignore_case = true".to_owned()));
        }
        lines.push(format!("samples = {}", Value::from(samples.to_vec())));
        let input = self.input.as_deref().unwrap_or("# Describe the input here, one line for each of its lines, as in\n# N: 1..100\n# a[N]: -1e9..1e9\n");
        let is_plain =
            !input.contains("'''") && !input.contains(|it: char| it.is_control() && it != '\n');
        lines.push(format!(
            "\ninput = {}",
            if is_plain {
                format!("'''\n{input}'''")
            } else {
                Value::from(input).to_string()
            }
        ));
        if !self.unread.is_empty() {
            lines.push(
                "\n# These may limit the input. Turn each into a rule, or delete it.\nunread = ["
                    .to_owned(),
            );
            lines.extend(
                self.unread
                    .iter()
                    .map(|it| format!("    {},", Value::from(&**it))),
            );
            lines.push("]".to_owned());
        }
        lines.join("\n") + "\n"
    }

    /// The description on one line, with the limits and the way outputs are compared.
    pub fn summary(&self) -> String {
        let judging = &self.judging;
        let lines: Vec<&str> = self
            .input
            .iter()
            .flat_map(|it| it.lines())
            .map(str::trim)
            .collect();
        let input = lines
            .join("; ")
            .replace("{;", "{")
            .replace("; }", " }")
            .replace("}; or", "} or");
        let facts = [
            judging.seconds.map(|it| format!("{it} s")),
            judging.mebibytes.map(|it| format!("{it} MiB")),
            judging.tolerance.map(|it| format!("tolerance {it:e}")),
            judging.ignore_case.then(|| "any case".to_owned()),
            Some(counted(self.samples.len() as u64, "sample")),
            (!self.unread.is_empty()).then(|| format!("{} unread", self.unread.len())),
        ];
        let facts: Vec<String> = facts.into_iter().flatten().collect();
        format!("{}      {}", first_letters(&input, SHOWN), facts.join(", "))
            .trim_start()
            .to_owned()
    }
}
