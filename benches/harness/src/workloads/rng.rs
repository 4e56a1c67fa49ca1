//! The random draws that the data is made of.

use std::sync::LazyLock;

/// SplitMix64, whose state starts at the seed.
pub struct Rng(pub u64);

static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut g = Rng(0);
    let mut word = || (0..g.range(3, 9)).map(|_| (b'a' + g.below(26) as u8) as char).collect();
    (0..1024).map(|_| word()).collect()
});

impl Rng {
    pub fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = self.0;
        let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    pub fn below(&mut self, n: usize) -> usize {
        (self.draw() % n as u64) as usize
    }

    pub fn range(&mut self, a: i64, b: i64) -> i64 {
        a + (self.draw() % (b - a + 1) as u64) as i64
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// A number of `a` to `b` bits.
    pub fn mag(&mut self, a: i64, b: i64) -> i64 {
        let k = self.range(a, b);
        self.range(1 << (k - 1), (1 << k) - 1)
    }

    /// Early items are likelier.
    pub fn pick<'l, T>(&mut self, list: &'l [T]) -> &'l T {
        let n = self.range(1, list.len() as i64);
        &list[self.below(n as usize)]
    }

    pub fn opt<T>(&mut self, percent: usize, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.chance(percent).then(|| draw(self))
    }

    pub fn hex(&mut self, n: usize) -> String {
        (0..n).map(|_| b"0123456789abcdef"[self.below(16)] as char).collect()
    }

    /// Words, cut to `a` to `b` bytes. One text in twenty holds a character that is not ASCII.
    pub fn text(&mut self, a: i64, b: i64) -> String {
        let n = self.range(a, b) as usize;
        let mut s = String::new();
        while s.len() < n {
            s += self.pick(&WORDS).as_str();
            s.push(' ');
        }
        s.truncate(n);
        if self.chance(5) {
            let c = ["\u{E9}", "\u{436}", "\u{65E5}", "\u{1F600}"][self.below(4)];
            let at = self.below(n - c.len() + 1);
            s.replace_range(at..at + c.len(), c);
        }
        s
    }

    pub fn texts(&mut self, max: i64) -> Vec<String> {
        (0..self.range(0, max)).map(|_| self.text(5, 16)).collect()
    }
}
