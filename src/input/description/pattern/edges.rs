//! The edges of a tree or a graph, as a function of their position and of the number of vertices.

use sharkfuzz_problems::Rng;

/// A prime, so that its multiples visit every remainder of a smaller number.
const SCRAMBLE: usize = 2_654_435_761;

/// Which earlier vertex each one is joined to. A number of 0 is the root of that of the vertices.
#[derive(Clone, Copy)]
enum Shape {
    /// The one so many before it: a path, or a spider's legs, or with a path a ladder or a grid.
    Back(usize),
    /// A vertex so many halves of the way along.
    Star(usize),
    /// The one at which this part of the edges begins, which after a path makes a broom.
    Brush,
    /// So many stars in turn, whose centres make a path.
    Stars(usize),
    /// A tree with so many children at each vertex.
    Balanced(usize),
    Caterpillar,
    /// Any of the last so many.
    Random(usize),
    /// Layers of this width, with all edges from one to the next.
    Layers(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Edges {
    shape: Shape,
    is_flipped: bool,
}

/// Where an edge is among all, and within its part.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) in_all: usize,
    pub(super) in_part: usize,
    pub(super) edges: usize,
    pub(super) vertices: usize,
}

impl Edges {
    pub(super) fn new(mut rng: Rng) -> Self {
        let shape = match rng.below(20) {
            0..5 => Shape::Back(1),
            5..7 => Shape::Back(rng.pick(&[0, 2, 3])),
            7..11 => Shape::Star(rng.pick(&[0, 1, 2, 2])),
            11 => Shape::Brush,
            12..14 => Shape::Stars(rng.pick(&[0, 2, 2, 3])),
            14 => Shape::Balanced(rng.pick(&[0, 2, 2, 3])),
            15 => Shape::Caterpillar,
            16..18 => Shape::Random(rng.pick(&[3, usize::MAX])),
            _ => Shape::Layers(rng.pick(&[0, 2, 2])),
        };
        let is_flipped = rng.chance(20);
        Self { shape, is_flipped }
    }

    /// The two ends, from 0. There must be two vertices or more.
    pub(super) fn ends(self, at: Position, mut noise: Rng) -> [usize; 2] {
        let (last, is_tree) = (at.vertices - 1, at.edges < at.vertices);
        // In a tree each part goes on where the last one ended. In a graph each starts anew, and
        // goes round the vertices as often as it takes.
        let number = if is_tree { at.in_all } else { at.in_part };
        let (child, lap) = (number % last + 1, number / last);
        let or_root = |number: usize| {
            if number == 0 {
                at.vertices.isqrt()
            } else {
                number
            }
        };
        let star = |hub: usize| [hub, if child <= hub { child - 1 } else { child }];
        let [from, to] = match self.shape {
            Shape::Back(steps) if is_tree => [child.saturating_sub(or_root(steps)), child],
            Shape::Back(steps) => [child - 1, child - 1 + or_root(steps) + lap],
            Shape::Star(0) => [lap, child],
            Shape::Star(halves) => {
                let [hub, leaf] = star((last * halves / 2).saturating_sub(lap));
                [leaf, hub]
            }
            Shape::Brush => star((at.in_all - at.in_part + lap) % at.vertices),
            Shape::Stars(count) if child < or_root(count) => [child - 1, child],
            Shape::Stars(count) => [(child + lap) % or_root(count), child],
            Shape::Balanced(children) => [(child - 1) / or_root(children) + lap, child],
            Shape::Caterpillar => [(child - 1) / 2 * 2 + lap, child],
            Shape::Random(reach) => [child - 1 - noise.below(child.min(reach)), child],
            Shape::Layers(width) => {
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
        .map(|end| end % at.vertices);
        if self.is_flipped {
            [to, from]
        } else {
            [from, to]
        }
    }
}

/// How the vertices are numbered.
#[derive(Clone, Copy)]
pub(super) enum Labels {
    InOrder,
    Reversed,
    Scrambled,
}

impl Labels {
    pub(super) fn new(rng: &mut Rng) -> Self {
        match rng.below(10) {
            0..7 => Self::InOrder,
            7 => Self::Reversed,
            _ => Self::Scrambled,
        }
    }

    pub(super) fn of(self, vertex: usize, vertices: usize) -> usize {
        match self {
            Self::InOrder => vertex,
            Self::Reversed => vertices - 1 - vertex,
            Self::Scrambled => (vertex as u128 * SCRAMBLE as u128 % vertices as u128) as usize,
        }
    }
}
