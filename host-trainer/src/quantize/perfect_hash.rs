//! Builds the perfect hash: keys are grouped into buckets, and each bucket gets a pilot that sends its
//! keys to free slots.

use std::collections::BinaryHeap;

use lexmote_core::features::PerfectHash;

/// The maximum key count of a perfect hash.
pub(crate) const MAX_FEATURES: usize = 3 * (PerfectHash::MAX_BUCKETS - 2);
/// The extra cost of evicting a recently inserted bucket.
const RECENT_EVICTION_PENALTY: usize = 1000;

/// Returns the bucket count and the slot count for `key_count` keys: three keys per bucket, and 1%
/// spare slots.
pub(crate) fn compute_dimensions(key_count: usize) -> (usize, usize) {
    (key_count / 3 + 2, key_count + key_count / 100 + 2)
}

/// Returns a sort key for features that rank equally. Truncating a list that is sorted by `hash`
/// itself would concentrate the remaining keys in a few buckets.
pub(crate) fn compute_tie_breaker(hash: u32) -> u32 {
    hash.wrapping_mul(0x2C1B_3C6D)
}

/// The owned form of the core's perfect hash.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct OwnedPerfectHash {
    pilots: Vec<u8>,
    fingerprints: Vec<u8>,
}

impl OwnedPerfectHash {
    pub(crate) fn borrow(&self) -> PerfectHash<'_> {
        PerfectHash { pilots: &self.pilots, fingerprints: &self.fingerprints }
    }

    /// Returns an index in which a key that had slot `s` has one of the slots from `s * factor` to
    /// `(s + 1) * factor - 1`. That holds because a slot is a hash scaled to the slot count.
    pub(crate) fn repeat_slots(self, factor: usize) -> Self {
        let repeat = |&fingerprint: &u8| std::iter::repeat_n(fingerprint, factor);
        Self { fingerprints: self.fingerprints.iter().flat_map(repeat).collect(), ..self }
    }

    /// Makes `hash` the key of the slot that it maps to, evicting that slot's key.
    pub(crate) fn replace_key(&mut self, hash: u32) {
        let (slot, _) = self.borrow().probe(hash);
        self.fingerprints[slot] = PerfectHash::compute_fingerprint(hash);
    }

    /// Builds a perfect hash of `items`. On failure it removes trailing items and retries, because
    /// different dimensions give every key a different bucket and slot.
    pub(crate) fn build_or_truncate<T>(items: &mut Vec<T>, get_hash: impl Fn(&T) -> u32) -> Self {
        let mut drop_count = 3;
        loop {
            match Self::try_build(&items.iter().map(&get_hash).collect::<Vec<_>>()) {
                Some(index) => return index,
                None => items.truncate(items.len().saturating_sub(drop_count)),
            }
            drop_count *= 2;
        }
    }

    /// Inserts the buckets of `hashes` by descending size. A bucket with no collision-free pilot
    /// evicts the cheapest others, which are requeued. Returns `None`, rarely, if evictions cycle.
    fn try_build(hashes: &[u32]) -> Option<Self> {
        let (bucket_count, slot_count) = compute_dimensions(hashes.len());
        let mut buckets = vec![Vec::new(); bucket_count];
        hashes
            .iter()
            .for_each(|&hash| buckets[PerfectHash::compute_bucket(hash, bucket_count)].push(hash));
        let mut queue: BucketQueue =
            buckets.iter().map(Vec::len).zip(0..).filter(|&(size, _)| size > 0).collect();
        let mut search = PilotSearch {
            buckets,
            bucket_by_slot: vec![None; slot_count],
            pilots: vec![0; bucket_count],
            recent_buckets: [usize::MAX; 8],
        };
        for iteration in 0..bucket_count * 20 {
            let Some((_, bucket)) = queue.pop() else {
                let mut fingerprints = vec![0; slot_count];
                for (bucket, hashes) in search.buckets.iter().enumerate() {
                    let slots = search.compute_slots(bucket, search.pilots[bucket]);
                    for (&hash, slot) in hashes.iter().zip(slots) {
                        fingerprints[slot] = PerfectHash::compute_fingerprint(hash);
                    }
                }
                return Some(Self { pilots: search.pilots, fingerprints });
            };
            search.insert_bucket(bucket, iteration, &mut queue)?;
        }
        None
    }
}

impl From<PerfectHash<'_>> for OwnedPerfectHash {
    fn from(index: PerfectHash<'_>) -> Self {
        Self { pilots: index.pilots.into(), fingerprints: index.fingerprints.into() }
    }
}

/// The size and index of each bucket that has no pilot yet.
type BucketQueue = BinaryHeap<(usize, usize)>;

struct PilotSearch {
    /// The hashes in each bucket.
    buckets: Vec<Vec<u32>>,
    bucket_by_slot: Vec<Option<usize>>,
    pilots: Vec<u8>,
    /// The most recently inserted buckets. Penalising their eviction breaks short cycles.
    recent_buckets: [usize; 8],
}

impl PilotSearch {
    fn compute_slots(&self, bucket: usize, pilot: u8) -> impl Iterator<Item = usize> {
        let hashes = self.buckets[bucket].iter();
        hashes.map(move |&hash| PerfectHash::compute_slot(hash, pilot, self.bucket_by_slot.len()))
    }

    /// Returns the cost of the evictions that `pilot` causes, quadratic in the size of each evicted
    /// bucket; `None` if two keys of `bucket` collide.
    fn compute_eviction_cost(&self, bucket: usize, pilot: u8) -> Option<usize> {
        let mut cost = 0;
        for (index, slot) in self.compute_slots(bucket, pilot).enumerate() {
            if self.compute_slots(bucket, pilot).take(index).any(|earlier| earlier == slot) {
                return None;
            }
            if let Some(evicted) = self.bucket_by_slot[slot] {
                cost += self.buckets[evicted].len().pow(2);
                if self.recent_buckets.contains(&evicted) {
                    cost += RECENT_EVICTION_PENALTY;
                }
            }
        }
        Some(cost)
    }

    /// Assigns a pilot to `bucket` and pushes the buckets that it evicts onto `queue`. Returns `None`
    /// if the bucket's keys collide under every pilot.
    fn insert_bucket(
        &mut self,
        bucket: usize,
        iteration: usize,
        queue: &mut BucketQueue,
    ) -> Option<()> {
        let list_pilots = || (0..=u8::MAX).map(|pilot| pilot.wrapping_add((iteration * 97) as u8));
        let is_collision_free = |&pilot: &u8| {
            self.compute_slots(bucket, pilot).all(|slot| self.bucket_by_slot[slot].is_none())
                && self.compute_eviction_cost(bucket, pilot).is_some()
        };
        let find_cheapest_pilot = || {
            list_pilots()
                .filter_map(|pilot| Some((self.compute_eviction_cost(bucket, pilot)?, pilot)))
                .min_by_key(|&(cost, _)| cost)
                .map(|(_, pilot)| pilot)
        };
        let pilot = list_pilots().find(is_collision_free).or_else(find_cheapest_pilot)?;
        for slot in self.compute_slots(bucket, pilot).collect::<Vec<_>>() {
            if let Some(evicted) = self.bucket_by_slot[slot] {
                for slot in self.compute_slots(evicted, self.pilots[evicted]).collect::<Vec<_>>() {
                    self.bucket_by_slot[slot] = None;
                }
                queue.push((self.buckets[evicted].len(), evicted));
            }
            self.bucket_by_slot[slot] = Some(bucket);
        }
        self.pilots[bucket] = pilot;
        self.recent_buckets[iteration % self.recent_buckets.len()] = bucket;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn build_rarely_fails_for_small_key_counts() {
        let mut rng = fastrand::Rng::with_seed(1);
        let is_failure = |&key_count: &usize| {
            let hashes: Vec<u32> = (0..key_count).map(|_| rng.u32(..)).collect();
            OwnedPerfectHash::try_build(&hashes).is_none()
        };
        let failed_counts: Vec<usize> = (1..1500).step_by(3).filter(is_failure).collect();
        assert!(failed_counts.len() < 10, "build failed for key counts {failed_counts:?}");
    }

    #[test]
    fn tie_breaker_distributes_prefix_across_buckets() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut hashes: Vec<u32> = (0..50_000).map(|_| rng.u32(..)).collect();
        hashes.sort_by_key(|&hash| compute_tie_breaker(hash));
        assert!(OwnedPerfectHash::try_build(&hashes[..2000]).is_some());
    }

    #[test]
    fn keys_get_distinct_slots_and_false_positives_are_rare() {
        let mut rng = fastrand::Rng::with_seed(7);
        for key_count in [0, 1, 50, 3_000, MAX_FEATURES] {
            let hashes: BTreeSet<u32> = (0..key_count).map(|_| rng.u32(..)).collect();
            let owned = OwnedPerfectHash::try_build(&Vec::from_iter(hashes.clone())).unwrap();
            let index = owned.borrow();
            assert!(hashes.iter().all(|&hash| index.probe(hash).1));
            let slots: BTreeSet<_> = hashes.iter().map(|&hash| index.probe(hash).0).collect();
            assert_eq!(slots.len(), hashes.len());
            let match_count = (0..100_000).filter(|_| index.probe(rng.u32(..)).1).count();
            assert!((300..500).contains(&match_count), "{match_count} false positives in 100,000");
        }
    }
}
