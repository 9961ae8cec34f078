//! Keys that have passed validation, by their encodings.

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use lru::LruCache;

/// An entry's bytes besides its key and encoding: links, table slot and allocator's headers.
const ENTRY_OVERHEAD: usize = 96;

/// A bounded cache that drops the least recently used key. It never holds a key that failed.
pub struct KeyCache<K> {
    keys: Mutex<LruCache<Box<[u8]>, K>>,
}

/// The results for a list of encodings, each distinct one stored once.
pub struct ResolvedKeys<K, E> {
    places: Vec<u32>,
    distinct: Vec<Result<K, E>>,
}

impl<K, E> ResolvedKeys<K, E> {
    /// The result for the encoding at `index`.
    pub fn get(&self, index: usize) -> &Result<K, E> {
        &self.distinct[self.places[index] as usize]
    }
}

impl<K: Clone> KeyCache<K> {
    /// A cache of at most about `bytes`, for valid encodings of at most `longest` bytes.
    pub fn new(bytes: usize, longest: usize) -> Self {
        let capacity = bytes / (size_of::<K>() + longest + ENTRY_OVERHEAD);
        Self {
            keys: Mutex::new(LruCache::sparse(
                NonZeroUsize::new(capacity).unwrap_or(NonZeroUsize::MIN),
            )),
        }
    }

    /// Looks the encodings up, and has `validate` decide the distinct ones that are new.
    pub fn resolve<'a, E>(
        &self,
        encodings: impl Iterator<Item = &'a [u8]>,
        validate: impl FnOnce(&[&'a [u8]]) -> Vec<Result<K, E>>,
    ) -> ResolvedKeys<K, E> {
        let mut distinct = IndexSet::new();
        let mut previous = None;
        let place = |encoding| match previous {
            // A run of one key, the commonest case, needs no hashing.
            Some((same, place)) if same == encoding => place,
            _ => previous.insert((encoding, distinct.insert_full(encoding).0 as u32)).1,
        };
        let mut places: Vec<_> = encodings.map(place).collect();

        // Known keys come first in the results, then the new ones.
        let (mut results, mut new) = (Vec::new(), Vec::new());
        let mut cache = self.lock();
        let locate = |&encoding: &&'a [u8]| match cache.get(encoding) {
            Some(key) => {
                results.push(Ok(key.clone()));
                Ok(results.len() - 1)
            }
            None => {
                new.push(encoding);
                Err(new.len() - 1)
            }
        };
        let located: Vec<_> = distinct.iter().map(locate).collect();
        drop(cache);
        for place in &mut places {
            *place = located[*place as usize].unwrap_or_else(|new| results.len() + new) as u32;
        }

        let validated = validate(&new);
        assert_eq!(validated.len(), new.len());
        let mut cache = self.lock();
        for (&encoding, key) in new.iter().zip(&validated) {
            if let Ok(key) = key {
                cache.put(encoding.into(), key.clone());
            }
        }
        results.extend(validated);
        ResolvedKeys { places, distinct: results }
    }

    fn lock(&self) -> MutexGuard<'_, LruCache<Box<[u8]>, K>> {
        self.keys.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Resolves one-byte keys, of which the odd are bad. Returns those that had to be validated.
    fn resolve(cache: &KeyCache<u8>, keys: &[u8]) -> Vec<u8> {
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
        let cache = KeyCache::new(1 << 20, 1);
        assert_eq!(resolve(&cache, &[2, 2, 3, 4, 2, 3]), [2, 3, 4]);
        assert_eq!(resolve(&cache, &[6, 4, 3, 2, 6]), [6, 3]);
    }

    #[test]
    fn a_full_cache_drops_the_least_recently_used() {
        let cache = KeyCache::new(3 * (2 + ENTRY_OVERHEAD), 1);
        assert_eq!(resolve(&cache, &[0, 2, 4]), [0, 2, 4]);
        assert_eq!(resolve(&cache, &[0, 6]), [6]);
        assert_eq!(resolve(&cache, &[0, 2, 4, 6]), [2]);
        assert_eq!(cache.lock().len(), 3);
    }
}
