//! The edges of a tree or a graph, as a function of their position and of the number of vertices.

use crate::draw::style::PlainPattern;
use crate::rng::Rng;

/// A prime, so that its multiples visit every remainder of a smaller number.
const SCRAMBLE: usize = 2_654_435_761;

/// Which earlier vertex each vertex is joined to. Except in `Star`, a parameter of 0 stands for the
/// square root of the number of vertices.
#[derive(Clone, Copy)]
enum Topology {
    /// The vertex so many before. This gives a path or a spider, and together with a path a ladder
    /// or a grid.
    Back(usize),
    /// One hub, which is the first vertex (0), the middle one (1) or the last (2).
    Star(usize),
    /// So many stars in turn, whose centres make a path.
    Stars(usize),
    /// A tree with so many children at each vertex.
    Balanced(usize),
    Caterpillar,
    /// A random one of the previous so many vertices.
    Random(usize),
    /// Layers of this width, with all edges from one to the next.
    Layers(usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Edges {
    shape: Topology,
    /// Whether this part of a tree hangs from the first vertex, and not from the last one so far.
    is_at_root: bool,
    is_flipped: bool,
}

/// Where an edge is in the list of edges.
#[derive(Clone, Copy)]
pub(crate) struct EdgePosition {
    /// The edge's number within its part, and how many edges that part has.
    pub(crate) in_part: (usize, usize),
    /// How many edges the earlier parts have. `edges` is the number in all parts.
    pub(crate) before: usize,
    pub(crate) edges: usize,
    pub(crate) vertices: usize,
}

impl Edges {
    /// Draws the edges of one part. The first part is often a path, to which the others add.
    pub(crate) fn new(mut rng: Rng, is_first: bool) -> Self {
        let shape = match rng.below(if is_first { 26 } else { 20 }) {
            0..3 | 20.. => Topology::Back(1),
            3..5 => Topology::Back(rng.pick(&[0, 2, 3])),
            5..11 => Topology::Star(rng.pick(&[0, 0, 1, 2, 2])),
            11..14 => Topology::Stars(rng.pick(&[0, 2, 2, 3])),
            14 => Topology::Balanced(rng.pick(&[0, 2, 2, 3])),
            15 => Topology::Caterpillar,
            16..18 => Topology::Random(rng.pick(&[3, usize::MAX])),
            _ => Topology::Layers(rng.pick(&[0, 2, 2])),
        };
        Self {
            shape,
            is_at_root: rng.chance(30),
            is_flipped: rng.chance(20),
        }
    }

    /// The plain patterns give a tree its usual shapes, and any other graph a path.
    pub(crate) fn plain(pattern: PlainPattern) -> Self {
        let shape = match pattern {
            PlainPattern::Greatest | PlainPattern::Rising | PlainPattern::Falling => {
                Topology::Back(1)
            }
            PlainPattern::Uniform => Topology::Star(0),
            PlainPattern::Bounds => Topology::Balanced(2),
            PlainPattern::Least => Topology::Random(usize::MAX),
        };
        Self {
            shape,
            is_at_root: false,
            is_flipped: pattern == PlainPattern::Falling,
        }
    }

    /// The edge's two ends, counted from 0. There must be two vertices or more.
    pub(crate) fn ends(self, at: EdgePosition, noise: Rng) -> [usize; 2] {
        let ((number, length), root) = (at.in_part, if self.is_at_root { 0 } else { at.before });
        let in_tree = |it: usize| if it == 0 { root } else { at.before + it };
        // Each part of a tree has vertices of its own. In other graphs, every part uses them all.
        let mut ends = match at.edges < at.vertices {
            true => self
                .shape
                .ends(number, length + 1, true, noise)
                .map(in_tree),
            false => self.shape.ends(number, at.vertices, false, noise),
        };
        if self.is_flipped {
            ends.reverse();
        }
        ends
    }
}

impl Topology {
    /// The ends of the edge with this number. A graph with more edges than a tree goes round its
    /// vertices again, each time with other neighbours.
    fn ends(self, number: usize, vertices: usize, is_tree: bool, mut noise: Rng) -> [usize; 2] {
        let last = vertices - 1;
        let (child, lap) = (number % last + 1, number / last);
        let or_root = |number: usize| {
            if number == 0 {
                vertices.isqrt()
            } else {
                number
            }
        };
        match self {
            Self::Back(steps) if is_tree => [child.saturating_sub(or_root(steps)), child],
            Self::Back(steps) => [child - 1, child - 1 + or_root(steps) + lap],
            Self::Star(0) => [lap, child],
            Self::Star(halves) => {
                let hub = (last * halves / 2).saturating_sub(lap);
                [if child <= hub { child - 1 } else { child }, hub]
            }
            Self::Stars(count) if child < or_root(count) => [child - 1, child],
            Self::Stars(count) => [(child + lap) % or_root(count), child],
            Self::Balanced(children) => [(child - 1) / or_root(children) + lap, child],
            Self::Caterpillar => [(child - 1) / 2 * 2 + lap, child],
            Self::Random(reach) => [child - 1 - noise.below(child.min(reach)), child],
            Self::Layers(width) => {
                let width = or_root(width);
                // The first vertex is a layer by itself.
                match number.checked_sub(width).filter(|_| !is_tree) {
                    Some(number) => {
                        let from = number / width;
                        [1 + from, 1 + (from / width + 1) * width + number % width]
                    }
                    None => [child.saturating_sub(width), child],
                }
            }
        }
        .map(|end| end % vertices)
    }
}

/// How the vertices are numbered.
#[derive(Clone, Copy)]
pub(crate) enum Numbering {
    InOrder,
    Reversed,
    Scrambled,
}

impl Numbering {
    pub(crate) fn new(rng: &mut Rng) -> Self {
        match rng.below(10) {
            0..7 => Self::InOrder,
            7 => Self::Reversed,
            _ => Self::Scrambled,
        }
    }

    pub(crate) fn plain(pattern: PlainPattern) -> Self {
        match pattern {
            PlainPattern::Greatest | PlainPattern::Least => Self::Scrambled,
            PlainPattern::Falling => Self::Reversed,
            _ => Self::InOrder,
        }
    }

    pub(crate) fn of(self, vertex: usize, vertices: usize) -> usize {
        match self {
            Self::InOrder => vertex,
            Self::Reversed => vertices - 1 - vertex,
            Self::Scrambled => (vertex as u128 * SCRAMBLE as u128 % vertices as u128) as usize,
        }
    }
}
