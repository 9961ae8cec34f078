//! Keys that have passed validation, by their encodings.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{PoisonError, RwLock};

use indexmap::{IndexMap, IndexSet};

/// An entry's bytes besides its key and encoding: its hash, and slots in a table that has grown.
const ENTRY_OVERHEAD: usize = 32;

/// An encoding of at most `N` bytes, stored in place so that entries need no allocation.
struct Encoding<const N: usize> {
    bytes: [u8; N],
    length: u16,
}

impl<const N: usize> Encoding<N> {
    fn new(encoding: &[u8]) -> Option<Self> {
        let mut bytes = [0; N];
        bytes.get_mut(..encoding.len())?.copy_from_slice(encoding);
        Some(Self { bytes, length: encoding.len().try_into().ok()? })
    }

    fn as_slice(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }
}

impl<const N: usize> Borrow<[u8]> for Encoding<N> {
    fn borrow(&self) -> &[u8] {
        self.as_slice()
    }
}

impl<const N: usize> Hash for Encoding<N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_slice().hash(state);
    }
}

impl<const N: usize> PartialEq for Encoding<N> {
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl<const N: usize> Eq for Encoding<N> {}

/// A bounded cache for encodings of at most `N` bytes. It never holds a key that failed.
///
/// When it is full, a new key takes the place of a random one. Dropping the least recently used
/// would never hit on a set of signers that is a little too large and signs in turn.
pub struct KeyCache<K, const N: usize> {
    keys: RwLock<IndexMap<Encoding<N>, K>>,
    capacity: usize,
}

/// The results for a list of encodings, each distinct one stored once.
pub struct ResolvedKeys<K, E> {
    /// For each encoding, its place in `known`, or else in `new`.
    places: Vec<Result<u32, u32>>,
    known: Vec<Result<K, E>>,
    new: Vec<Result<K, E>>,
}

impl<K, E> ResolvedKeys<K, E> {
    /// The result for the encoding at `index`.
    pub fn get(&self, index: usize) -> &Result<K, E> {
        match self.places[index] {
            Ok(place) => &self.known[place as usize],
            Err(place) => &self.new[place as usize],
        }
    }
}

impl<K: Clone, const N: usize> KeyCache<K, N> {
    /// A cache of at most about `bytes`.
    pub fn new(bytes: usize) -> Self {
        let capacity = bytes / (size_of::<(Encoding<N>, K)>() + ENTRY_OVERHEAD);
        Self { keys: RwLock::default(), capacity: capacity.max(1) }
    }

    /// Looks the encodings up, and has `validate` decide the distinct ones that are new.
    pub fn resolve<'a, E>(
        &self,
        encodings: impl Iterator<Item = &'a [u8]>,
        validate: impl FnOnce(&[&'a [u8]]) -> Vec<Result<K, E>>,
    ) -> ResolvedKeys<K, E> {
        let (mut hits, mut misses) = (IndexSet::new(), IndexSet::new());
        let mut previous = None;
        let cache = self.keys.read().unwrap_or_else(PoisonError::into_inner);
        let place = |encoding: &'a [u8]| match previous {
            // A run of one key, the commonest case, needs no hashing.
            Some((same, place)) if same == encoding => place,
            _ => {
                let place = match cache.get_index_of(encoding) {
                    Some(entry) => Ok(hits.insert_full(entry).0 as u32),
                    None => Err(misses.insert_full(encoding).0 as u32),
                };
                previous.insert((encoding, place)).1
            }
        };
        let places = encodings.map(place).collect();
        let known = hits.into_iter().map(|entry| Ok(cache[entry].clone())).collect();
        drop(cache);

        let misses: Vec<_> = misses.into_iter().collect();
        let new = validate(&misses);
        assert_eq!(new.len(), misses.len());
        self.remember(
            misses.iter().zip(&new).filter_map(|(&bytes, key)| Some((bytes, key.as_ref().ok()?))),
        );
        ResolvedKeys { places, known, new }
    }

    fn remember<'a>(&self, keys: impl Iterator<Item = (&'a [u8], &'a K)>)
    where
        K: 'a,
    {
        let mut cache = self.keys.write().unwrap_or_else(PoisonError::into_inner);
        for (encoding, key) in keys.filter_map(|(bytes, key)| Some((Encoding::new(bytes)?, key))) {
            let length = cache.len();
            if length == self.capacity {
                let victim = cache.hasher().hash_one(&encoding) as usize % length;
                cache.swap_remove_index(victim);
            } else if length == cache.capacity() {
                cache.reserve_exact(length.clamp(1, self.capacity - length));
            }
            cache.insert(encoding, key.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Resolves one-byte keys, of which the odd are bad. Returns those that had to be validated.
    fn resolve(cache: &KeyCache<u8, 2>, keys: &[u8]) -> Vec<u8> {
        let check = |key: u8| if key.is_multiple_of(2) { Ok(key) } else { Err(key) };
        let mut asked = Vec::new();
        let resolved = cache.resolve(keys.chunks(1), |new| {
            asked = new.concat();
            new.iter().map(|key| check(key[0])).collect()
        });
        assert!(keys.iter().enumerate().all(|(index, &key)| *resolved.get(index) == check(key)));
        asked
    }

    #[test]
    fn good_keys_are_validated_once_and_bad_ones_never_kept() {
        let cache = KeyCache::new(1 << 20);
        assert_eq!(resolve(&cache, &[2, 2, 3, 4, 2, 3]), [2, 3, 4]);
        assert_eq!(resolve(&cache, &[6, 4, 3, 2, 6]), [6, 3]);
        let padded = cache.resolve([&[2, 0][..]].into_iter(), |_| vec![Err(())]);
        assert_eq!(*padded.get(0), Err(()));
    }

    #[test]
    fn a_full_cache_stays_bounded_and_still_hits() {
        let cache = KeyCache::new(100 * (6 + ENTRY_OVERHEAD));
        let all: Vec<u8> = (0..=255).step_by(2).collect();
        assert_eq!(resolve(&cache, &all).len(), 128);
        for _ in 0..5 {
            assert_eq!(resolve(&cache, &all).len(), 28);
        }
    }

    #[test]
    fn a_key_too_long_to_keep_vouches_for_no_part_of_itself() {
        let cache = KeyCache::<u8, 2>::new(1 << 20);
        for (key, result) in [(&[2, 4, 6][..], Ok(2)), (&[2, 4], Err(())), (&[2, 4, 7], Err(()))] {
            assert_eq!(
                *cache.resolve([key].into_iter(), |new| vec![result; new.len()]).get(0),
                result
            );
        }
    }
}
