//! The data structure under test.

/// A double-ended queue in a buffer that wraps around, and doubles when it is full.
#[derive(Default)]
pub struct Ring {
    items: Vec<u8>,
    head: usize,
    len: usize,
}

impl Ring {
    pub fn push_back(&mut self, item: u8) {
        self.make_room();
        let place = self.wrap(self.head + self.len);
        self.items[place] = item;
        self.len += 1;
    }

    pub fn push_front(&mut self, item: u8) {
        self.make_room();
        self.head = self.wrap(self.head + self.items.len() - 1);
        self.items[self.head] = item;
        self.len += 1;
    }

    pub fn pop_front(&mut self) -> Option<u8> {
        let item = self.get(0)?;
        self.head = self.wrap(self.head + 1);
        self.len -= 1;
        Some(item)
    }

    pub fn get(&self, index: usize) -> Option<u8> {
        (index < self.len).then(|| self.items[self.wrap(self.head + index)])
    }

    fn wrap(&self, place: usize) -> usize {
        match place.checked_sub(self.items.len()) {
            Some(less) => self.wrap(less),
            None => place,
        }
    }

    fn make_room(&mut self) {
        if self.len == self.items.len() {
            self.items.rotate_left(self.head);
            self.items.resize(4.max(2 * self.len), 0);
            self.head = 0;
        }
    }
}
