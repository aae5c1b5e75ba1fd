//! Takes vertices out of a graph together with their edges, which lowers two counts at once.

use std::ops::Range;
use std::rc::Rc;

use sharkfuzz_describe::{FEW, Pass, cuts};
use sharkfuzz_engine::case::Case;

use super::counts::{CountedPart, Formula, GuessedCount};
use super::page::{Spot, TokenPage};
use crate::plain::tokens::integer;

/// One reading of an input as a count of vertices, a count of edges, and a line for each edge.
struct Graph {
    vertices: (Spot, usize),
    edge_count: Spot,
    first_line: usize,
    /// The ends of each edge, counted from 0.
    edges: Vec<[usize; 2]>,
    /// What the input calls the first vertex.
    base: usize,
}

pub(super) fn pass<'a>(page: Rc<TokenPage<'a>>, counts: &[GuessedCount]) -> Pass<'a, Case> {
    let unexplained = counts.iter().filter(|count| count.targets.is_empty());
    let pairs = unexplained.flat_map(|vertices| counts.iter().map(move |edges| (vertices, edges)));
    let graphs: Vec<Graph> = pairs
        .filter_map(|(vertices, edges)| Graph::read(&page, vertices, edges))
        .take(4)
        .collect();
    let edits: Vec<(usize, Range<usize>)> = (graphs.iter().enumerate())
        .flat_map(|(number, graph)| {
            let lost = cuts(graph.vertices.1, FEW / 2).into_iter().skip(1);
            lost.map(move |lost| (number, lost))
        })
        .collect();
    Pass::over(edits, move |(number, lost)| {
        Some(graphs[*number].without(&page, lost))
    })
}

impl Graph {
    fn read(page: &TokenPage<'_>, vertices: &GuessedCount, edges: &GuessedCount) -> Option<Self> {
        let [CountedPart::Lines { first, formula }] = edges.targets[..] else {
            return None;
        };
        if formula != Formula::Times(1) || vertices.spot == edges.spot {
            return None;
        }
        let end = |token: &str| usize::try_from(integer(token)?).ok();
        let lines = page.lines[first..first + edges.value].iter();
        let ends: Vec<[usize; 2]> = lines
            .map(|line| Some([end(line.first()?)?, end(line.get(1)?)?]))
            .collect::<Option<_>>()?;
        let base = usize::from(!ends.as_flattened().contains(&0));
        let fits = |end: &usize| end - base < vertices.value;
        ends.as_flattened().iter().all(fits).then(|| Self {
            vertices: (vertices.spot, vertices.value),
            edge_count: edges.spot,
            first_line: first,
            edges: ends.iter().map(|ends| ends.map(|end| end - base)).collect(),
            base,
        })
    }

    fn without(&self, page: &TokenPage<'_>, lost: &Range<usize>) -> Case {
        let is_kept = |ends: &&[usize; 2]| !ends.iter().any(|end| lost.contains(end));
        let renumbered = |end: usize| end + self.base - lost.len() * usize::from(end >= lost.end);
        page.rewritten(|spot @ (line, place), token, text| {
            let edge = (line.checked_sub(self.first_line)).and_then(|index| self.edges.get(index));
            let number = match edge {
                Some(ends) if !is_kept(&ends) => return,
                Some(ends) if place < 2 => renumbered(ends[place]),
                _ if spot == self.vertices.0 => self.vertices.1 - lost.len(),
                _ if spot == self.edge_count => self.edges.iter().filter(is_kept).count(),
                _ => return text.push_str(token),
            };
            text.push_str(&number.to_string());
        })
    }
}
