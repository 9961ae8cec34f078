//! How many pairings a batch takes.

use super::*;
use crate::curves::counted::SPENT;

/// What `count` valid signatures of two members spend: in a batch, and then alone.
fn spent(suite: Suite, count: usize) -> [(usize, usize); 2] {
    let (mut world, context) = (World::new(suite), &Context::new());
    let (members, verifier) = (["alice", "bob"].map(|name| world.join(name)), world.verifier());
    let signatures: Vec<_> =
        (0..count).map(|at| members[at % 2].sign(MESSAGE, context).unwrap()).collect();
    let items: Vec<_> = signatures.iter().map(|bytes| Item::new(MESSAGE, bytes, context)).collect();
    SPENT.take();
    assert!(verifier.verify_batch(&items).iter().all(Result::is_ok));
    let in_a_batch = SPENT.take();
    assert!(items.iter().all(|&item| verifier.verify(item).is_ok()));
    [in_a_batch, SPENT.take()]
}

#[test]
fn a_batch_under_one_key_takes_two_pairings_or_three() {
    for count in [2, 40] {
        for suite in [Suite::Bbs04, Suite::Bs04] {
            assert_eq!(spent(suite, count), [(2, 1), (2 * count, count)], "{suite}");
        }
        for suite in [Suite::Ecdaa, Suite::EcdaaBnP256] {
            assert_eq!(spent(suite, count), [(3, 1), (4 * count, 2 * count)], "{suite}");
        }
    }
}
