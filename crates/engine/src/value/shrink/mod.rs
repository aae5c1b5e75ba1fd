//! Proposes tapes for simpler values, by editing their trees.

mod bytes;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use sharkfuzz_describe::{Pass, Rng, chunks};

use super::layout::{Code, Layout};
use super::node::{Kind, Node};

pub(crate) use bytes::of_bytes;

/// A pass that edits two parts at once takes those that are at most this far apart.
const NEIGHBOURS: usize = 8;
/// No scalar has more simpler forms to try than this, nor a pair of them more steps.
const MOST_STEPS: usize = 512;

/// A tree of more nodes than this gets only the first passes. The others seldom help and try many edits,
/// and each edit takes time in proportion to the tree.
const MOST_NODES: usize = 128;
/// How many candidates each of the last, blind passes may have.
const MOST_BLIND: usize = 4000;

/// The passes over one tree.
struct Passes<'a> {
    layout: &'a Layout,
    tree: &'a Node,
    nodes: Vec<&'a Node>,
    passes: Vec<Pass<'a, Vec<u8>>>,
}

/// The passes that edit the tree, boldest first. They are empty unless it `is_editable`, since every case
/// must have the same list of passes.
pub(crate) fn of_tree<'a>(
    layout: &'a Layout,
    tree: &'a Node,
    is_editable: bool,
) -> Vec<Pass<'a, Vec<u8>>> {
    let mut passes = Passes::new(layout, tree);
    passes.nodes.retain(|_| is_editable);
    passes.cut_items();
    passes.lift_descendants();
    passes.clear_items();
    passes.change_variants();
    passes.merge_numbers();
    passes.lower_scalars();
    if passes.nodes.len() > MOST_NODES {
        passes.nodes.clear();
    }
    passes.join_lists();
    passes.cut_and_mend();
    passes.move_pairs();
    passes.reorder();
    passes.passes
}

impl<'a> Passes<'a> {
    fn new(layout: &'a Layout, tree: &'a Node) -> Self {
        Self {
            layout,
            tree,
            nodes: tree.all(),
            passes: Vec::new(),
        }
    }

    /// Adds a pass with one candidate for each edit. `apply` changes a copy of the tree.
    fn add<E: 'a>(
        &mut self,
        edits: impl IntoIterator<Item = E>,
        apply: impl Fn(&mut Node, &E) -> Option<()> + 'a,
    ) {
        let (layout, tree) = (self.layout, self.tree);
        self.passes.push(Pass::over(edits, move |edit| {
            let mut tree = tree.clone();
            apply(&mut tree, edit).map(|()| layout.encode(&tree))
        }));
    }

    /// Adds a pass in which each target has its own list of steps. The steps are made when their target
    /// is reached, and each target has as many numbers, so that the pass stays at it after a success.
    fn add_stepwise<T: 'a>(
        &mut self,
        targets: Vec<T>,
        steps_of: impl Fn(&T) -> Vec<u128> + 'a,
        apply: impl Fn(&mut Node, &T, u128) -> Option<()> + 'a,
    ) {
        let (layout, tree) = (self.layout, self.tree);
        let latest = RefCell::new((usize::MAX, Vec::new()));
        self.passes
            .push(Pass::new(targets.len() * MOST_STEPS, move |index| {
                let (number, mut latest) = (index / MOST_STEPS, latest.borrow_mut());
                if latest.0 != number {
                    *latest = (number, steps_of(&targets[number]));
                }
                let step = *latest.1.get(index % MOST_STEPS)?;
                let mut tree = tree.clone();
                apply(&mut tree, &targets[number], step).map(|()| layout.encode(&tree))
            }));
    }

    fn indices(&self, is_wanted: impl Fn(&Node) -> bool) -> Vec<usize> {
        Vec::from_iter((0..self.nodes.len()).filter(|&it| is_wanted(self.nodes[it])))
    }

    /// Each wanted node with the next few that are of its kind.
    fn pairs(&self, is_wanted: impl Fn(&Node) -> bool) -> Vec<[usize; 2]> {
        let (all, mut pairs) = (self.indices(is_wanted), Vec::new());
        for (place, &first) in all.iter().enumerate() {
            let next = all[place + 1..].iter().take(NEIGHBOURS);
            let alike = next.filter(|&&it| self.nodes[it].kind == self.nodes[first].kind);
            pairs.extend(alike.map(|&second| [first, second]));
        }
        pairs
    }

    /// The wanted nodes that are equal to others, in groups, and then each wanted node alone. A failure
    /// often needs two keys to be equal, and then neither can change without the other.
    fn groups(&self, is_wanted: impl Fn(&Node) -> bool) -> [Vec<Vec<usize>>; 2] {
        let mut all = self.indices(is_wanted);
        let alone = Vec::from_iter(all.iter().map(|&it| vec![it]));
        let key = |&at: &usize| {
            (
                self.nodes[at].number,
                self.nodes[at].kind,
                &self.nodes[at].children,
            )
        };
        all.sort_by_key(key);
        let equals = all
            .chunk_by(|a, b| key(a) == key(b))
            .filter(|it| it.len() > 1);
        let mut equals = Vec::from_iter(equals.map(<[usize]>::to_vec));
        equals.sort_unstable();
        [equals, alone]
    }

    fn cut_items(&mut self) {
        let [equals, alone] = self.groups(|it| it.kind.is_list());
        for groups in [alone, equals] {
            let with_cuts = |places: Vec<usize>| {
                let (items, places) = (&self.nodes[places[0]].children, Rc::new(places));
                // Of two equal stretches in a row, it is all the same which is cut.
                let is_repeat = |it: &Range<usize>| items[it.end..].starts_with(&items[it.clone()]);
                let cuts = chunks(items.len()).filter(move |it| !is_repeat(it));
                cuts.map(move |cut| (Rc::clone(&places), cut))
            };
            let edits = Vec::from_iter(groups.into_iter().flat_map(with_cuts));
            self.add(edits, |tree, (places, cut)| {
                for &at in places.iter().rev() {
                    tree.at(at)?.children.drain(cut.clone());
                }
                Some(())
            });
        }
    }

    /// Puts a part of a recursive value in place of the whole: first the nearest ones of its kind.
    fn lift_descendants(&mut self) {
        fn nearest<'n>(node: &'n Node, kind: Kind, found: &mut Vec<&'n Node>) {
            for child in &node.children {
                match child.kind == kind {
                    true => found.push(child),
                    false => nearest(child, kind, found),
                }
            }
        }
        let mut edits = Vec::new();
        for at in self.indices(|it| !it.children.is_empty() && it.kind != Kind::Text) {
            let (node, mut found) = (self.nodes[at], Vec::new());
            nearest(node, node.kind, &mut found);
            // A step down by one may lose the failure where a step by two keeps it.
            for child in found.clone() {
                nearest(child, node.kind, &mut found);
            }
            edits.extend(found.into_iter().map(|it| (at, it)));
        }
        self.add(edits, |tree, &(at, descendant)| {
            tree.at(at).map(|node| *node = descendant.clone())
        });
    }

    /// Puts the least value in place of whole items or fields.
    fn clear_items(&mut self) {
        let of_node = |at: usize| chunks(self.nodes[at].children.len()).map(move |it| (at, it));
        let mut stretches = Vec::from_iter((0..self.nodes.len()).flat_map(of_node));
        let is_clear = |it: &Node| it.number == 0 && it.children.is_empty();
        stretches.retain(|(at, it)| !self.nodes[*at].children[it.clone()].iter().all(is_clear));
        self.add(stretches, |tree, (at, stretch)| {
            let node = tree.at(*at)?;
            for child in &mut node.children[stretch.clone()] {
                *child = match node.kind {
                    Kind::Text => Node::new(child.kind, 'a' as u128, Vec::new()),
                    // The layout writes the least value for a node that fits no slot.
                    _ => Node::new(Kind::Variant(""), 0, Vec::new()),
                };
            }
            Some(())
        });
    }

    /// Tries each other variant, with the same fields as far as they fit, and then with the least ones.
    fn change_variants(&mut self) {
        let mut edits = Vec::new();
        for at in self.indices(|it| it.kind.is_choice()) {
            let slots = self.layout.slots.iter();
            let tables = slots.filter(|it| it.kind == self.nodes[at].kind);
            let variants = tables.filter_map(|it| match &it.code {
                Code::Table { table, .. } => Some(table),
                _ => None,
            });
            for variant in variants.max_by_key(|it| it.len()).into_iter().flatten() {
                edits.extend([true, false].map(|keeps| (at, variant.0, keeps)));
            }
        }
        self.add(edits, |tree, &(at, variant, keeps_fields)| {
            let node = tree.at(at)?;
            node.number = variant;
            node.children.retain(|_| keeps_fields);
            Some(())
        });
    }

    /// Lowers all scalars that are equal at once, and then each alone.
    fn lower_scalars(&mut self) {
        for targets in self.groups(|it| it.scalar().is_some()) {
            let nodes = self.nodes.clone();
            let steps = move |places: &Vec<usize>| {
                let node = nodes[places[0]];
                node.scalar()
                    .map_or(Vec::new(), |it| it.simpler(node.number))
            };
            self.add_stepwise(targets, steps, |tree, places, number| {
                (places.iter()).try_for_each(|&at| tree.at(at).map(|it| it.number = number))
            });
        }
    }

    /// Cuts a number, and adds it to another, so that their sum stays.
    fn merge_numbers(&mut self) {
        let (nodes, pairs) = (
            self.nodes.clone(),
            self.pairs(|it| it.number != 0 && it.is_integer()),
        );
        let both_ways = pairs.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
        self.add(both_ways, move |tree, &[lost, kept]| {
            let node = tree.at(kept)?;
            node.number = node
                .scalar()?
                .wrap(node.number.wrapping_add(nodes[lost].number));
            cut(tree, &nodes, lost)
        });
    }

    /// Moves all items of a list, or its last one, to the front of a later list.
    fn join_lists(&mut self) {
        let pairs = self.pairs(|it| it.kind.is_list());
        let edits = (pairs.into_iter()).flat_map(|pair| {
            [
                (pair, usize::MAX, false),
                (pair, usize::MAX, true),
                (pair, 1, false),
            ]
        });
        let nodes = self.nodes.clone();
        self.add(edits, move |tree, &([first, second], most, is_dropped)| {
            let items = &nodes[first].children;
            let stay = items.len().saturating_sub(most);
            (tree.at(second)?.children).splice(..0, items[stay..].iter().cloned());
            tree.at(first)?.children.truncate(stay);
            if is_dropped {
                cut(tree, &nodes, first)
            } else {
                Some(())
            }
        });
    }

    /// Cuts one item, and makes up for it: by cutting the one that undoes it, as a pop undoes a push, or
    /// by lowering the numbers that may be indices or counts.
    fn cut_and_mend(&mut self) {
        let lists = self.indices(|it| it.kind.is_list());
        let items = |&at: &usize| (0..self.nodes[at].children.len()).map(move |it| (at, it));
        let items = Vec::from_iter(lists.iter().flat_map(items));
        let with_later = |&(at, item): &(usize, usize)| {
            let end = self.nodes[at].children.len().min(item + NEIGHBOURS);
            (item + 1..end).map(move |later| (at, item, later))
        };
        let pairs = Vec::from_iter(items.iter().flat_map(with_later));
        self.add(pairs, |tree, &(at, item, later)| {
            let children = &mut tree.at(at)?.children;
            children.remove(later);
            children.remove(item);
            Some(())
        });

        let edits = items
            .into_iter()
            .flat_map(|(at, item)| [(at, item, item), (at, item, 0)]);
        self.add(edits, |tree, &(at, item, least)| {
            tree.at(at)?.children.remove(item);
            tree.change_integers(&mut |it| it - u128::from(it as i128 > least as i128));
            Some(())
        });
    }

    /// Moves an integer toward 0, and another by as much, so that their difference or their sum stays.
    fn move_pairs(&mut self) {
        let pairs = self.pairs(|it| it.number != 0 && it.is_integer());
        for direction in [1, -1] {
            let nodes = self.nodes.clone();
            let steps = move |&[first, _]: &[usize; 2]| {
                let number = nodes[first].number;
                let simpler = nodes[first]
                    .scalar()
                    .map_or(Vec::new(), |it| it.simpler(number));
                Vec::from_iter(simpler.into_iter().map(|it| it.wrapping_sub(number)))
            };
            self.add_stepwise(pairs.clone(), steps, move |tree, &[first, second], step| {
                for (at, step) in [
                    (first, step),
                    (second, step.wrapping_mul(direction as u128)),
                ] {
                    let node = tree.at(at)?;
                    node.number = node.scalar()?.wrap(node.number.wrapping_add(step));
                }
                Some(())
            });
        }
    }

    /// Sorts each list, and then swaps children that are near each other.
    fn reorder(&mut self) {
        self.add(self.indices(|it| it.kind.is_list()), |tree, &at| {
            tree.at(at)?.children.sort_by_cached_key(Node::weight);
            Some(())
        });
        let mut swaps = Vec::new();
        for (at, node) in self.nodes.iter().enumerate() {
            for (first, child) in node.children.iter().enumerate() {
                let later = (node.children.iter().enumerate().skip(first + 1)).take(NEIGHBOURS);
                let alike = later.filter(|it| it.1.kind == child.kind && it.1 != child);
                swaps.extend(alike.map(|it| (at, first, it.0)));
            }
        }
        self.add(swaps, |tree, &(at, first, second)| {
            tree.at(at).map(|it| it.children.swap(first, second))
        });
    }
}

/// Takes a node out of its list, if it is in one. `nodes` are those of the tree before any edit.
fn cut(tree: &mut Node, nodes: &[&Node], at: usize) -> Option<()> {
    let is_it = |it: &Node| std::ptr::eq(it, nodes[at]);
    let parent = (nodes[..at].iter()).rposition(|it| it.children.iter().any(is_it))?;
    let place = nodes[parent].children.iter().position(is_it)?;
    let parent = tree.at(parent).filter(|it| it.kind.is_list())?;
    parent.children.remove(place);
    Some(())
}

/// The passes for a small tree that no other pass makes simpler. They try more than they may be worth.
pub(crate) fn alternatives<'a>(
    layout: &'a Layout,
    tree: &'a Node,
    most: usize,
) -> Vec<Pass<'a, Vec<u8>>> {
    let mut passes = Passes::new(layout, tree);
    let nodes = passes.nodes.clone();
    let most = if nodes.len() > MOST_NODES {
        0
    } else {
        most.min(MOST_BLIND)
    };
    let integers = passes.indices(Node::is_integer);
    let each = (most / integers.len().max(1)).min(MOST_STEPS) as i128;
    let least =
        move |_: &usize| Vec::from_iter((1..each / 2).flat_map(|it| [it as u128, -it as u128]));
    passes.add_stepwise(integers, least, |tree, &at, number| {
        let node = tree.at(at)?;
        node.number = node.scalar()?.wrap(number);
        Some(())
    });
    passes.add(0..most.min(nodes.len().pow(3)), |tree, &seed| {
        rearrange(tree, &mut Rng::new(0, seed as u64))
    });
    passes.passes
}

/// Swaps some nodes of a tree at random, and gives it other small numbers.
fn rearrange(tree: &mut Node, rng: &mut Rng) -> Option<()> {
    for _ in 0..rng.below(3) {
        let all = tree.all();
        let one = rng.below(all.len());
        let alike = Vec::from_iter((0..all.len()).filter(|&it| all[it].kind == all[one].kind));
        let other = rng.pick(&alike);
        // The later node goes first, so that the index of the earlier stays right.
        let [early, late] = [one.min(other), one.max(other)].map(|at| (at, all[at].clone()));
        *tree.at(late.0)? = early.1;
        *tree.at(early.0)? = late.1;
    }
    let percent = rng.pick(&[0, 50, 100, 100]);
    tree.change_integers(&mut |number| match rng.chance(percent) {
        true => rng.pick(&[0, 0, 0, 1, 1, 2]),
        false => number,
    });
    Some(())
}
