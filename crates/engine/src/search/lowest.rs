//! A short list of the values with the lowest keys. What it holds does not depend on the order in
//! which the values were offered.

/// The entries are sorted by key, and each key occurs once.
#[derive(Clone)]
pub(crate) struct Lowest<K, V>(pub(super) Vec<(K, V)>);

impl<K, V> Default for Lowest<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Ord, V: Clone> Lowest<K, V> {
    /// Keeps the value if its key is among the `most` lowest.
    pub(super) fn offer(&mut self, most: usize, key: K, value: &V) {
        match self.0.binary_search_by(|entry| entry.0.cmp(&key)) {
            Ok(place) => self.0[place].1 = value.clone(),
            Err(place) if place < most => self.0.insert(place, (key, value.clone())),
            Err(_) => {}
        }
        self.0.truncate(most);
    }

    pub(crate) fn values(&self) -> impl ExactSizeIterator<Item = &V> {
        self.0.iter().map(|entry| &entry.1)
    }
}
