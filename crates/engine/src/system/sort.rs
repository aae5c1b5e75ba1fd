//! A sort that adds little code for each type that it sorts.
//!
//! The standard sorts are compiled anew for each element type and closure, which is a large share of
//! a build. The engine sorts only short lists, so it orders their indices through one shared copy.

use std::cmp::Ordering;

/// Sorts stably, and calls `key` once for each item.
pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    let mut order = sorted_indices(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
    for place in 0..order.len() {
        // An item that stood before `place` has been swapped away, and `order` says where to.
        while order[place] < place {
            order[place] = order[order[place]];
        }
        items.swap(place, order[place]);
    }
}

fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

#[cfg(test)]
mod tests {
    use sharkfuzz_describe::Rng;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut rng = Rng::new(1, 0);
        for count in 0..100 {
            let mut items: Vec<_> = (0..count).map(|place| (rng.below(9), place)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|it| it.0);
            super::by_key(&mut items, |it| it.0);
            assert_eq!(items, expected);
        }
    }
}
