//! The power fails at every flash operation, and at every pair of them.

use lexmote_device::Refusal;
use lexmote_device::protocol::{Review, Verdict};
use lexmote_link::Update;
use lexmote_tests::device::{WORKING_KEY, get_public_keys};
use lexmote_tests::example::{self, MODEL};
use lexmote_tests::flash::MockFlash;

/// For each flash operation of `workload`, runs it on a copy of `flash` with the power cut at that
/// operation, and calls `check` with the restarted flash, the result and the copy's seed. Returns
/// the number of operations.
fn for_each_power_cut<T>(
    flash: &MockFlash,
    seed: u64,
    workload: impl Fn(&MockFlash) -> T,
    mut check: impl FnMut(&MockFlash, T, u64),
) -> usize {
    for operation_count in 0.. {
        let seed = seed * 1000 + operation_count as u64;
        let copy = flash.fork(Some(operation_count), seed);
        let result = workload(&copy);
        if !copy.lock_state().is_powered_off {
            return operation_count;
        }
        check(&copy.fork(None, seed), result, seed);
    }
    unreachable!()
}

/// Installs the update `file`, and returns the offset at which the upload resumed.
fn install(flash: &MockFlash, file: &[u8]) -> Result<u32, Refusal> {
    let mut store = flash.open_store(1);
    let (header, body) = file.split_first_chunk().unwrap();
    let (_, mut updater) = store.split();
    let offset = updater.begin(header)?;
    updater.write(offset, &body[offset as usize..])?;
    updater.commit(&mut [0; 8]).map(|()| offset)
}

fn is_model_active(flash: &MockFlash, model: &[u8]) -> bool {
    flash.fork(None, 0).open_store(1).split().0.is_some_and(|slot| slot.starts_with(model))
}

#[test]
fn interrupted_update_leaves_old_or_new_model_and_resumes() {
    let new_model = example::train_model(4500);
    let file = Update::new(&new_model, &[]).unwrap().sign(&WORKING_KEY, None);
    let mut resume_count = 0;
    let mut check = |flash: &MockFlash, outcome: Result<u32, Refusal>| {
        assert!(
            is_model_active(flash, &new_model) || is_model_active(flash, MODEL) && outcome.is_err()
        );
        let uninterrupted = flash.fork(None, 0);
        match install(&uninterrupted, &file) {
            Ok(offset) => resume_count += usize::from(offset > 0),
            Err(refusal) => assert!(
                refusal == Refusal::Stale && is_model_active(flash, &new_model),
                "{refusal}"
            ),
        }
        assert!(is_model_active(&uninterrupted, &new_model));
        uninterrupted.open_store(1).split().1.roll_back().unwrap();
        assert!(is_model_active(&uninterrupted, MODEL));
    };
    // Earlier saves shift the operation at which the journal moves to a new page. With no earlier
    // saves, the first boot is also interrupted.
    for save_count in 0..15 {
        let flash = MockFlash::new(MODEL, get_public_keys(), save_count);
        (0..save_count)
            .for_each(|_| flash.open_store(1).split().1.journal.clear_reviews_through(0).unwrap());
        let operation_count = for_each_power_cut(
            &flash,
            save_count,
            |flash| install(flash, &file),
            |flash, outcome, seed| {
                check(flash, outcome);
                if save_count % 4 == 0 {
                    for_each_power_cut(
                        flash,
                        seed,
                        |flash| install(flash, &file),
                        |flash, outcome, _| check(flash, outcome),
                    );
                }
            },
        );
        assert!(operation_count > 80);
    }
    assert!(resume_count > 1000);
}

#[test]
fn interrupted_rollback_leaves_one_model_active() {
    let flash = MockFlash::new(MODEL, get_public_keys(), 1);
    let new_model = example::train_model(2000);
    install(&flash, &Update::new(&new_model, &[]).unwrap().sign(&WORKING_KEY, None)).unwrap();
    let roll_back = |flash: &MockFlash| flash.open_store(1).split().1.roll_back();
    for round in 0..40 {
        for_each_power_cut(&flash, round, roll_back, |flash, _, seed| {
            for_each_power_cut(flash, seed, roll_back, |flash, _, _| {
                let was_new_active = is_model_active(flash, &new_model);
                roll_back(flash).unwrap();
                assert!(is_model_active(flash, if was_new_active { MODEL } else { &new_model }));
            });
        });
        roll_back(&flash).unwrap();
    }
}

/// The history of a kiosk that stores reviews, which are pulled and cleared whenever its log is
/// full.
#[derive(Clone, Default)]
struct ReviewHistory {
    acknowledged: Vec<(u32, String)>,
    pulled: Vec<(u32, String)>,
}

impl ReviewHistory {
    /// Stores up to `review_count` more reviews, stopping at a flash error, and returns the new
    /// history.
    fn store_reviews(&self, flash: &MockFlash, review_count: usize) -> Self {
        let mut history = self.clone();
        let mut store = flash.open_store(1);
        let mut log = flash.open_log();
        let journal = store.split().1.journal;
        for _ in 0..review_count {
            if log.is_full(journal.cleared_sequence()) {
                let cleared_sequence = journal.cleared_sequence();
                history.pulled.extend(
                    log.reviews()
                        .filter(|review| review.sequence > cleared_sequence)
                        .map(|review| (review.sequence, review.text.into())),
                );
                if journal.clear_reviews_through(log.get_last_sequence(cleared_sequence)).is_err() {
                    break;
                }
            }
            let text = format!("review {} ", history.acknowledged.len())
                .repeat(1 + history.acknowledged.len() * 7 % 36);
            let review = Review {
                sequence: 0,
                device_id: 1,
                model_checksum: None,
                verdict: Verdict::NO_MODEL,
                text: &text,
            };
            let Ok(sequence) = log.append(review, journal.cleared_sequence()) else { break };
            history.acknowledged.push((sequence, text));
        }
        history
    }

    fn assert_no_review_lost(&self, flash: &MockFlash) {
        let log = flash.open_log();
        let stored: Vec<(u32, String)> =
            log.reviews().map(|review| (review.sequence, review.text.into())).collect();
        assert!(
            stored.is_sorted_by(|first, second| first.0 < second.0)
                && self.acknowledged.is_sorted_by(|first, second| first.0 < second.0)
        );
        for review in &self.acknowledged {
            assert!(
                stored.contains(review) || self.pulled.contains(review),
                "review {} is lost",
                review.0
            );
        }
    }
}

#[test]
fn acknowledged_reviews_survive_power_cuts() {
    for seed in 0..8 {
        let flash = MockFlash::new(MODEL, get_public_keys(), seed);
        let operation_count = for_each_power_cut(
            &flash,
            seed,
            |flash| ReviewHistory::default().store_reviews(flash, 40),
            |flash, history, seed| {
                history.assert_no_review_lost(flash);
                for_each_power_cut(
                    flash,
                    seed,
                    |flash| history.store_reviews(flash, 20),
                    |flash, history, _| {
                        history.assert_no_review_lost(flash);
                        let final_history = history.store_reviews(flash, 20);
                        assert_eq!(
                            final_history.acknowledged.len(),
                            history.acknowledged.len() + 20
                        );
                        final_history.assert_no_review_lost(flash);
                    },
                );
            },
        );
        assert!(operation_count > 60);
    }
}
