//! SHA-256 of sixteen short messages at a time, for processors that have vectors but no instructions
//! for it. The rounds are plain code on arrays, which the compiler turns into vectors.

#[cfg(target_arch = "x86_64")]
use crate::cpu::{self, Avx2, Avx512};

const LANES: usize = 16;
/// Four blocks with the padding. A longer message would keep all other lanes waiting.
pub const LONGEST_MESSAGE: usize = 4 * 64 - 9;

type Words = [u32; LANES];

/// The first 32 bits of the fractions of the roots of the first primes, as FIPS 180-4 defines them.
const fn root_fractions<const COUNT: usize>(degree: u32) -> [u32; COUNT] {
    let (mut fractions, mut found, mut number) = ([0; COUNT], 0, 2u128);
    while found < COUNT {
        let mut divisor = 2;
        while number % divisor != 0 {
            divisor += 1;
        }
        if divisor == number {
            let (mut root, mut bit) = (0u128, 1 << 35);
            while bit > 0 {
                if (root + bit).pow(degree) <= number << (32 * degree) {
                    root += bit;
                }
                bit /= 2;
            }
            (fractions[found], found) = (root as u32, found + 1);
        }
        number += 1;
    }
    fractions
}

const INITIAL_STATE: [u32; 8] = root_fractions(2);
const ROUND_CONSTANTS: [u32; 64] = root_fractions(3);

/// A way to hash many messages that is faster on this processor than one by one.
#[derive(Clone, Copy)]
pub struct Lanes(fn(&mut [Words; 8], &mut [Words; 64]));

impl Lanes {
    /// The way, if there is one and it pays for so many messages.
    pub fn for_count(count: usize) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if count >= LANES / 2 && !cpu::has_sha256() {
            return Self::all().next();
        }
        let _ = count;
        None
    }

    /// The same code without vector instructions, for tests.
    pub const PORTABLE: Self = Self(compress);

    /// The widest first.
    #[cfg(target_arch = "x86_64")]
    fn all() -> impl Iterator<Item = Self> {
        macro_rules! with {
            ($token:ident) => {
                $token::detect().map(|_| {
                    Self(|state, schedule| {
                        let token = $token::detect().expect("it was detected before");
                        token.run(
                            #[inline(always)]
                            || compress(state, schedule),
                        );
                    })
                })
            };
        }
        [with!(Avx512), with!(Avx2)].into_iter().flatten()
    }

    /// The digest of each message, of which none may be longer than [`LONGEST_MESSAGE`].
    pub fn digests(self, messages: &[&[u8]]) -> Vec<[u8; 32]> {
        let mut digests = vec![[0; 32]; messages.len()];
        let (mut padded, mut schedule) = ([[[0; 64]; 4]; LANES], [[0; LANES]; 64]);
        for (messages, digests) in messages.chunks(LANES).zip(digests.chunks_mut(LANES)) {
            let mut lengths = [0; LANES];
            for ((message, blocks), length) in messages.iter().zip(&mut padded).zip(&mut lengths) {
                *length = pad(message, blocks.as_flattened_mut());
            }
            let mut state = INITIAL_STATE.map(|word| [word; LANES]);
            for block in 0..lengths.into_iter().max().unwrap_or(0) {
                for (lane, blocks) in padded.iter().enumerate() {
                    for (words, &bytes) in schedule.iter_mut().zip(blocks[block].as_chunks().0) {
                        words[lane] = u32::from_be_bytes(bytes);
                    }
                }
                self.0(&mut state, &mut schedule);
                for (lane, digest) in digests.iter_mut().enumerate() {
                    if lengths[lane] == block + 1 {
                        for (bytes, words) in digest.as_chunks_mut().0.iter_mut().zip(&state) {
                            *bytes = words[lane].to_be_bytes();
                        }
                    }
                }
            }
        }
        digests
    }
}

/// Writes the message and its padding, and returns the number of blocks.
fn pad(message: &[u8], blocks: &mut [u8]) -> usize {
    let (length, count) = (message.len(), (message.len() + 9).div_ceil(64));
    let (body, bits) = blocks[..64 * count].split_at_mut(64 * count - 8);
    body[..length].copy_from_slice(message);
    body[length] = 0x80;
    body[length + 1..].fill(0);
    bits.copy_from_slice(&(8 * length as u64).to_be_bytes());
    count
}

/// One block of each lane, which is in the first sixteen words of the schedule.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "a loop over the lanes becomes one vector")]
fn compress(state: &mut [Words; 8], schedule: &mut [Words; 64]) {
    let small =
        |word: u32, [a, b, c]: [u32; 3]| word.rotate_right(a) ^ word.rotate_right(b) ^ word >> c;
    let big = |word: u32, [a, b, c]: [u32; 3]| {
        word.rotate_right(a) ^ word.rotate_right(b) ^ word.rotate_right(c)
    };
    let sum = |[a, b, c, d]: [u32; 4]| a.wrapping_add(b).wrapping_add(c).wrapping_add(d);
    for round in 16..64 {
        for lane in 0..LANES {
            let before = |back: usize| schedule[round - back][lane];
            let mixed = [small(before(15), [7, 18, 3]), small(before(2), [17, 19, 10])];
            schedule[round][lane] = sum([before(16), before(7), mixed[0], mixed[1]]);
        }
    }
    // The standard's `a` to `d` are four neighbours in the first list, and `e` to `h` in the second.
    let (mut firsts, mut seconds) = ([[0; LANES]; 68], [[0; LANES]; 68]);
    for word in 0..4 {
        (firsts[3 - word], seconds[3 - word]) = (state[word], state[4 + word]);
    }
    for round in 0..64 {
        for lane in 0..LANES {
            let [d, c, b, a] = [0, 1, 2, 3].map(|step| firsts[round + step][lane]);
            let [h, g, f, e] = [0, 1, 2, 3].map(|step| seconds[round + step][lane]);
            let input = ROUND_CONSTANTS[round].wrapping_add(schedule[round][lane]);
            let shared = sum([h, input, big(e, [6, 11, 25]), e & f ^ !e & g]);
            seconds[round + 4][lane] = shared.wrapping_add(d);
            firsts[round + 4][lane] = sum([shared, big(a, [2, 13, 22]), a & b ^ c & (a ^ b), 0]);
        }
    }
    for word in 0..4 {
        for lane in 0..LANES {
            state[word][lane] = state[word][lane].wrapping_add(firsts[67 - word][lane]);
            state[4 + word][lane] = state[4 + word][lane].wrapping_add(seconds[67 - word][lane]);
        }
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use rand::RngExt;
    use rand::seq::SliceRandom;
    use sha2::{Digest, Sha256};

    use super::*;
    use crate::testing::rng;

    #[test]
    fn every_length_in_any_company_agrees_with_the_library() {
        let mut rng = rng(7);
        let mut messages: Vec<Vec<u8>> = (0..=LONGEST_MESSAGE)
            .map(|length| (0..length).map(|_| rng.random()).collect())
            .collect();
        for lanes in Lanes::all().chain([Lanes::PORTABLE]) {
            for count in [messages.len(), 0, 1, 16, 17, 100, messages.len()] {
                let some: Vec<_> = messages[..count].iter().map(Vec::as_slice).collect();
                let expected: Vec<[u8; 32]> =
                    some.iter().map(|text| Sha256::digest(text).into()).collect();
                assert_eq!(lanes.digests(&some), expected);
                messages.shuffle(&mut rng);
            }
        }
    }
}
