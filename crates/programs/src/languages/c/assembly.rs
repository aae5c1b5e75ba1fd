//! Numbers the calls that `-fsanitize-coverage` puts into x86-64 assembly, and finds their lines.
//!
//! As the compiler writes them, the calls do not say where they are, and most are in the library's
//! headers.

use std::fmt::Write;

use sharkfuzz_engine::regex;
use sharkfuzz_engine::subject::observation::Block;

/// The size of a `Comparison` in observe.c.
const COMPARISON_BYTES: usize = 24;

/// The assembly with calls into observe.c, and its blocks. `code` is the source with no comments.
pub(super) fn instrument(assembly: &str, code: &str) -> (String, Vec<Block>) {
    // A line with only a brace does not count, though it has code of its own where an exception
    // would pass it.
    let has_words: Vec<bool> = (code.lines())
        .map(|it| it.contains(char::is_alphanumeric))
        .collect();
    let (mut text, mut blocks, mut sites) = (String::new(), vec![Block::default()], 0);
    let (mut own_files, mut own_line, mut function, mut is_in_block) = (Vec::new(), None, 0, false);
    for line in assembly.lines() {
        let mut words = line.split_ascii_whitespace();
        let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
        let hook = second.strip_prefix("__sanitizer_cov_trace_");
        let hook = hook.filter(|_| first.starts_with("call") || first == "jmp");
        let hook = hook.map(|it| it.trim_end_matches("@PLT").trim_start_matches("const_"));
        match first {
            ".file" if regex!(r#"["/]Main\.(c|cpp)""#).is_match(line) => own_files.push(second),
            ".loc" => {
                let number = words.next().and_then(|it| it.parse::<u32>().ok());
                own_line = number.filter(|&it| it > 0 && own_files.contains(&second));
            }
            ".type" if line.ends_with("@function") => function += 1,
            _ => {}
        }
        let is_label = first
            .strip_prefix(".L")
            .is_some_and(|it| it.starts_with(char::is_numeric));
        is_in_block &=
            !(is_label || hook == Some("pc") || first.starts_with('j') || first == "ret");

        let back = if first == "jmp" { "ret" } else { "" };
        let new_line = match (hook, own_line) {
            (None, _) => line.to_owned(),
            (Some("pc"), None) => format!("incq sharkfuzz_counts(%rip); {back}"),
            (Some("switch"), _) | (_, None) => back.to_owned(),
            (Some("pc"), _) => {
                is_in_block = true;
                let lines = Vec::new();
                blocks.push(Block { function, lines });
                format!("movl ${}, %edi; {first} sharkfuzz_pc", blocks.len() - 1)
            }
            // The site's number is one more integer argument, after two floats or two integers.
            (Some(hook), _) => {
                let is_of_floats = hook.ends_with(['f', 'd']);
                let register = if is_of_floats { "edi" } else { "edx" };
                sites += 1;
                format!("movl ${}, %{register}; {first} sharkfuzz_{hook}", sites - 1)
            }
        };
        text.extend([&*new_line, "\n"]);
        let is_instruction = line.starts_with('\t') && !first.starts_with('.');
        if let (true, Some(number), Some(block)) =
            (is_in_block && is_instruction, own_line, blocks.last_mut())
            && has_words.get(number as usize - 1) == Some(&true)
            && !block.lines.contains(&number)
        {
            block.lines.push(number);
        }
    }
    let _ = writeln!(
        text,
        ".comm sharkfuzz_counts, {}, 8\n.comm sharkfuzz_comparisons, {}, 8\n\
         .data\n.balign 4\n.globl sharkfuzz_blocks, sharkfuzz_sites\n\
         sharkfuzz_blocks: .long {}\nsharkfuzz_sites: .long {sites}",
        8 * blocks.len(),
        COMPARISON_BYTES * (sites + 1),
        blocks.len(),
    );
    (text, blocks)
}
