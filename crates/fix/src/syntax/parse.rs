//! Parses a source with tree-sitter, and copies the result into a [`Tree`].

use std::collections::HashMap;

use anyhow::{Context, Result};
use sharkfuzz_engine::regex;
use tree_sitter::Parser;

use super::language::{LanguageId, LanguageSpec};
use super::role::NodeRole::{self, For, Number, Other};
use super::tree::{NodeData, TOO_DEEP, Tree};

/// Code that is nested deeper becomes one node of the kind [`TOO_DEEP`], and is not edited.
/// Otherwise each edit of a sum of thousands of terms would copy the sum.
const DEEPEST: usize = 200;

impl Tree {
    pub(crate) fn parse(text: &str, language: &'static LanguageSpec) -> Result<Self> {
        let mut parser = Parser::new();
        parser.set_language(&(language.grammar)())?;
        let parsed = parser.parse(without_macros(text, language), None);
        let parsed = parsed.context("the parser gave up")?;
        let mut tree = Self {
            text: text.to_owned(),
            language,
            all: Vec::new(),
        };
        let (mut roles, mut cursor) = (HashMap::new(), parsed.walk());
        let mut pending = vec![(parsed.root_node(), "", None, 0)];
        while let Some((node, field, parent, depth)) = pending.pop() {
            let role = *(roles.entry(node.kind_id())).or_insert_with(|| NodeRole::of(node.kind()));
            tree.add(node, role, field, parent);
            let (start, number) = (pending.len(), tree.all.len() - 1);
            if depth == DEEPEST {
                let data = &mut tree.all[number];
                (data.role, data.kind) = (Other, TOO_DEEP.to_owned());
                continue;
            }
            cursor.reset(node);
            let mut has_child = cursor.goto_first_child();
            while has_child {
                if !cursor.node().kind().contains("comment") {
                    let field = cursor.field_name().unwrap_or_default();
                    pending.push((cursor.node(), field, Some(number), depth + 1));
                }
                has_child = cursor.goto_next_sibling();
            }
            pending[start..].reverse();
        }
        tree.finish_nodes();
        Ok(tree)
    }

    fn add(
        &mut self,
        node: tree_sitter::Node<'_>,
        role: NodeRole,
        field: &str,
        parent: Option<usize>,
    ) {
        let (number, mut range) = (self.all.len(), node.byte_range());
        let text = &self.text[range.clone()];
        let role = match node.kind() {
            _ if !node.is_named() => Other,
            // A loop macro has been rewritten as an `if` for the parser.
            "if_statement" if !regex!(r"^if\b").is_match(text) => For,
            // The parser takes the whole value of a `#define` for one token, comment included.
            "preproc_arg" => {
                let constant = regex!(r"^-?\d[\w.']*\b|^\(?-?\d[\d\s()<+*eL.]*").find_iter(text);
                let is_whole = |rest: &str| rest.trim().is_empty() || rest.trim().starts_with("//");
                match constant.take(1).find(|it| is_whole(&text[it.end()..])) {
                    Some(it) => {
                        range.end = range.start + it.as_str().trim_end().len();
                        Number
                    }
                    None => Other,
                }
            }
            _ => role,
        };
        if let Some(parent) = parent {
            self.all[parent].children.push(number);
        }
        self.all.push(NodeData {
            kind: node.kind().to_owned(),
            role,
            field: field.to_owned(),
            is_named: node.is_named(),
            has_error: node.has_error(),
            range,
            line: node.start_position().row + 1,
            parent,
            children: Vec::new(),
            after: number + 1,
        });
    }

    /// Sets each node's `after`, and trims each statement to its children.
    fn finish_nodes(&mut self) {
        for number in (0..self.all.len()).rev() {
            let (data, children) = (&self.all[number], &self.all[number].children);
            let (Some(&first), Some(&last)) = (children.first(), children.last()) else {
                continue;
            };
            // The parser counts the comments around a block of Python as a part of it.
            let range = match regex!("statement|clause|block|definition").is_match(&data.kind) {
                true => self.all[first].range.start..self.all[last].range.end,
                false => data.range.clone(),
            };
            let after = self.all[last].after;
            (self.all[number].range, self.all[number].after) = (range, after);
        }
    }
}

/// The parser expands no macros, so this rewrites the commonest into code of the same shape and
/// length.
fn without_macros(text: &str, language: &LanguageSpec) -> String {
    let mut rewritten = text.to_owned();
    if language.id == LanguageId::Rust {
        for call in regex!(r"\b(print|write|format)(ln)?!").find_iter(text) {
            rewritten.replace_range(call.end() - 1..call.end(), " ");
        }
    } else if language.is_c_or_cpp() {
        let definitions = regex!(r"#\s*define\s+(\w\w+)\([^)]*\)[\s\\]*(for|rep|REP|FOR)\s*\(");
        let loops = Vec::from_iter(definitions.captures_iter(text).map(|it| it[1].to_owned()));
        for call in regex!(r"(?m)^\s*#.*|\b(\w+)\s*\(").captures_iter(text) {
            // `rep(i, n)` becomes `if (i, n)`, which has the same shape.
            let is_loop = |name: &str| loops.iter().any(|it| it == name);
            if let Some(name) = call.get(1).filter(|it| is_loop(it.as_str())) {
                rewritten.replace_range(name.range(), &format!("{:1$}", "if", name.len()));
            }
        }
    }
    rewritten
}
