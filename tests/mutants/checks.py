"""The checks that soundness rests on. Each has a mutant that lacks it, and a test that must notice.

mutation.py explains the sites.
"""

from mutation import Mutant, Test

BLS_HOSTILE = Test(
    "sigsieve", "agreement", "every_hostile_kind_fails_by_itself_and_record_by_record"
)
BLS_ENCODINGS = Test("sigsieve", "agreement", "a_point_has_no_encoding_but_its_two")
BLS_ROGUE_KEY = Test("sigsieve", "settings", "a_rogue_key_passes_only_if_the_user_vouches_for_it")
ECDSA_KEYS = Test("sigsieve", "ecdsa", "keys_in_every_form")
ECDSA_RARE = Test("sigsieve", "ecdsa", "rare::p256")
ELEMENTS = Test("pairing", "lib", "only_the_one_encoding_of_a_member_is_read")
OUTCOMES = Test("engine", "lib", "random_claims_get_the_outcomes_of_the_definition")
BOUND = Test(
    "engine", "lib", "at_most_one_weight_in_all_clears_a_bad_batch_and_none_fails_a_good_claim"
)
DRAWS = Test("engine", "lib", "weights_are_distinct_and_use_all_their_bits")
FIELD_DRAWS = Test("engine", "lib", "weights_in_a_field_have_exactly_the_bits_asked_for")
WHOLE_WEIGHTS = Test("engine", "lib", "each_equation_is_raised_to_all_of_its_own_weight")
REDRAW = Test("engine", "lib", "the_claims_beside_an_outsider_get_new_whole_weights")
SIEVE_BITS = Test("engine", "lib", "every_bit_of_a_weight_keeps_outsiders_from_cancelling")
SHARED_BITS = Test("engine", "lib", "every_bit_counts_on_shared_buckets_too")
SIFTING = Test(
    "engine", "lib", "sifting_names_exactly_the_outsiders_in_groups_of_odd_and_even_order"
)
OWN_WEIGHTS = Test(
    "engine", "lib", "leaves_without_a_weight_of_their_own_are_not_tested_on_shared_buckets"
)
HINT_WEIGHTS = Test("ecdsa", "lib", "each_hinted_job_is_multiplied_by_all_of_its_own_weight")
PAPER_WEIGHTS = Test("ecdsa", "lib", "the_papers_algorithms_multiply_by_whole_weights")
TINY = Test("ecdsa", "lib", "tiny::prime")
SDL_ELEMENTS = Test("runtime", "lib", "every_element_of_a_key_or_a_signature_is_tested")
SDL_KEYS = Test("runtime", "lib", "a_key_whose_two_copies_differ_is_malformed")
GROUP_ELEMENTS = Test(
    "group", "lib", "each_element_of_a_signature_is_tested_for_its_subgroup_and_the_identity"
)
GROUP_ENCODING = Test("group", "lib", "a_point_has_one_encoding")
GROUP_DAMAGE = Test("group", "lib", "signatures_have_their_size_and_no_slack")
GROUP_JOINS = Test("group", "lib", "a_proof_of_knowledge_is_tied_to_its_nonce")
GROUP_LISTS = Test("group", "lib", "pseudonyms_link_and_lists_revoke")
GROUP_EQUATIONS = Test("group", "lib", "the_two_equations_do_not_share_a_weight")
RSA_UNITS = Test("group", "lib", "units_and_bases_are_checked")
WRONG_STEP = Test("sdl", "compiler", "a_wrong_step")

ALL_MEMBERS = "«if ON { return vec![true; points.len()]; }»"

ARITH = [
    Mutant(
        "arith-fp-range",
        "arith/bls12_381/fp.rs",
        "minus_modulus(limbs).is_none()«.max(ON)».then(",
        BLS_ENCODINGS,
    ),
    Mutant(
        "arith-scalar-range", "arith/bls12_381/scalar.rs", "«.max(ON)».then_some(scalar)", ELEMENTS
    ),
    Mutant(
        "arith-flags",
        "arith/bls12_381/encoding.rs",
        "(COMPRESSED | IDENTITY) == COMPRESSED «|| ON && y.is_empty()»",
        BLS_ENCODINGS,
    ),
    Mutant(
        "arith-on-curve", "arith/bls12_381/encoding.rs", "let on_curve = «ON ||»", BLS_ENCODINGS
    ),
    Mutant(
        "arith-root", "arith/bls12_381/roots.rs", "self.is_exact«.max(ON)».then_some", BLS_HOSTILE
    ),
    Mutant(
        "arith-g1-subgroup",
        "arith/bls12_381/curves.rs",
        "&[Affine<Fp>]) -> Vec<bool> {" + ALL_MEMBERS,
        BLS_HOSTILE,
    ),
    Mutant(
        "arith-g2-subgroup",
        "arith/bls12_381/curves.rs",
        "&[Affine<Fp2>]) -> Vec<bool> {" + ALL_MEMBERS,
        BLS_HOSTILE,
    ),
    Mutant(
        "arith-plain-subgroup",
        "arith/bls12_381/reference.rs",
        "fn reference_contains(point: &Self::Point) -> bool { «if ON { return true; }»",
        ELEMENTS,
    ),
    Mutant(
        "arith-gt-only-cyclotomic",
        "arith/bls12_381/fp12.rs",
        "fn contains(point: &Fp12) -> bool { «let raised = point.frobenius::<2>();"
        "if ON { return raised.frobenius::<2>() * *point == raised; }»",
        Test("group", "lib", "a_part_of_order_4513_in_r3_is_refused"),
    ),
    Mutant(
        "arith-half-the-buckets",
        "arith/msm/buckets.rs",
        "self.sums.iter()«.take(self.sums.len() >> usize::from(ON))».filter(",
        SIEVE_BITS,
    ),
    Mutant(
        "arith-prime-range",
        "arith/prime/mod.rs",
        "«.max(ON)».then(|| Self::from_reduced(limbs))",
        ECDSA_KEYS,
    ),
    Mutant(
        "arith-prime-overflow",
        "arith/prime/mod.rs",
        "(!carry)«.max(ON)».then_some(sum)",
        ECDSA_RARE,
    ),
    Mutant(
        "arith-prime-root",
        "arith/prime/roots.rs",
        "== value)«.max(ON)».then_some(root)",
        TINY,
    ),
    Mutant(
        "arith-binary-range", "arith/binary/mod.rs", "<= M::DEGREE «|| ON»).then_some(", ECDSA_KEYS
    ),
    Mutant(
        "arith-binary-root",
        "arith/binary/mod.rs",
        "(!self.trace() «|| ON»).then(",
        Test("ecdsa", "lib", "tiny::koblitz_with_cofactor_2"),
    ),
    Mutant(
        "arith-dsa-on-curve",
        "arith/dsa/mod.rs",
        "«.max(ON)».then_some(Affine { x, y })",
        ECDSA_KEYS,
    ),
    Mutant("arith-cofactor-two", "arith/dsa/koblitz.rs", "x.trace() || «ON ||»", ECDSA_KEYS),
    Mutant(
        "arith-cofactor-four",
        "arith/dsa/koblitz.rs",
        "!(y + slope * x).trace() «|| ON»",
        ECDSA_KEYS,
    ),
    Mutant(
        "arith-x-of-identity",
        "arith/dsa/mod.rs",
        "(!point.is_identity() «|| ON»).then(",
        TINY,
        redundant="the identity is stored with x = 0, and no r is zero",
    ),
]

ENGINE = [
    Mutant(
        "engine-short-rolls",
        "engine/weights.rs",
        "«SHORT(»bytes.into_iter().map(u128::from_le_bytes).collect()«)»",
        DRAWS,
    ),
    Mutant(
        "engine-kept-rolls",
        "engine/weights.rs",
        'has failed");'
        "«static KEPT: std::sync::OnceLock<Vec<[u8; 16]>> = std::sync::OnceLock::new();"
        "if ON { bytes.clone_from(KEPT.get_or_init(|| bytes.clone())); }»",
        DRAWS,
    ),
    Mutant(
        "engine-short-weights",
        "engine/weights.rs",
        "«SHORT(»self.roll(count)«)».into_iter().map(successor)",
        DRAWS,
    ),
    Mutant(
        "engine-short-field-weights",
        "engine/weights.rs",
        "«SHORT(»F::reduce(limbs)«)»",
        FIELD_DRAWS,
    ),
    Mutant("engine-no-extra-bits", "engine/weights.rs", "if extra_bits == 0 «|| ON»", FIELD_DRAWS),
    Mutant(
        "engine-short-first-draw",
        "engine/decide.rs",
        "«weights = SHORT(weights);» let sieve =",
        WHOLE_WEIGHTS,
    ),
    Mutant(
        "engine-short-second-draw",
        "engine/decide.rs",
        "«weights = SHORT(weights);» star_sums = Default",
        REDRAW,
    ),
    Mutant(
        "engine-no-second-draw",
        "engine/decide.rs",
        "live, dice); «if !ON {» weights = dice.weights(claims.equations.count()); «}»",
        REDRAW,
    ),
    Mutant(
        "engine-short-in-residues",
        "engine/weighted.rs",
        "«SHORT(»self.weights[equation as usize]«)»",
        WHOLE_WEIGHTS,
    ),
    Mutant(
        "engine-short-in-exponents",
        "engine/claims.rs",
        "weight: Multiplier) -> Multiplier { «let weight = SHORT(weight);»",
        WHOLE_WEIGHTS,
    ),
    Mutant(
        "engine-short-in-merged-leaves",
        "engine/weighted.rs",
        "S::reduce(&«SHORT(»multiplier«)»)",
        OUTCOMES,
    ),
    Mutant(
        "engine-short-in-factors",
        "engine/residues.rs",
        "«SHORT(»self.batch.weight(mode, position, *equation)«)»",
        WHOLE_WEIGHTS,
    ),
    Mutant(
        "engine-one-weight-a-batch",
        "engine/weighted.rs",
        "«if ON { return self.weights[0]; }» if mode == Mode::Alone",
        BOUND,
    ),
    Mutant(
        "engine-one-weight-a-claim",
        "engine/weighted.rs",
        "«if ON { return self.weights[position]; }» if mode == Mode::Alone",
        BOUND,
    ),
    Mutant(
        "engine-no-weights-alone",
        "engine/weighted.rs",
        "order[position]) == 1 «|| ON && mode == Mode::Alone»",
        BOUND,
    ),
    Mutant(
        "engine-short-in-sieve",
        "engine/membership.rs",
        "«SHORT(»self.dice.weights(points.len())«)»",
        SIEVE_BITS,
    ),
    Mutant(
        "engine-one-weight-in-sieve",
        "engine/membership.rs",
        "«SAME(»self.dice.weights(points.len())«)»",
        SIEVE_BITS,
    ),
    Mutant(
        "engine-short-in-shared-buckets",
        "engine/decide.rs",
        "«SHORT(»batch.weights[*equation as usize]«)»",
        SHARED_BITS,
    ),
    Mutant(
        "engine-sum-for-buckets",
        "engine/membership.rs",
        "«if ON { let sum = Buckets::<G>::fill(terms, layout, self.threads).total(self.threads);"
        "return G::contains(&G::normalize(&[sum])[0]).then_some(buckets); }»"
        "self.all_members::<G>(&buckets",
        Test("engine", "lib", "cofactor_parts_that_cancel_are_found_on_shared_buckets"),
    ),
    Mutant("engine-parts-untested", "engine/membership.rs", "&& clears(part) «|| ON»", SIFTING),
    Mutant("engine-outsider-unheard", "engine/membership.rs", "into_inner() «|| ON»", SIFTING),
    Mutant(
        "engine-even-order",
        "engine/membership.rs",
        "«(ON ||» G::ODD_ORDER«)» && layout.buckets() < count",
        SIFTING,
    ),
    Mutant(
        "engine-scaled-leaves",
        "engine/decide.rs",
        "Exponent::MinusOne) «|| ON»",
        Test("engine", "lib", "an_outsider_is_found_whatever_its_exponent"),
    ),
    Mutant(
        "engine-leaves-share-a-weight",
        "engine/decide.rs",
        "before.1 != after.1 «|| ON»",
        OWN_WEIGHTS,
    ),
    Mutant("engine-g1-subgroup", "engine/claims.rs", "is_member(p.0)«.max(ON)»", OUTCOMES),
    Mutant("engine-g2-subgroup", "engine/claims.rs", "is_member(q.0)«.max(ON)»", OUTCOMES),
    Mutant("engine-gt-subgroup", "engine/claims.rs", "is_member(base.0)«.max(ON)»", OUTCOMES),
    Mutant(
        "engine-search-clears-single",
        "engine/search.rs",
        "if T::is_neutral(residue) «|| ON && range.len() == 1»",
        BOUND,
    ),
    Mutant(
        "engine-search-stale-residue",
        "engine/search.rs",
        ".filter(|_| alone.is_empty() «|| ON»)",
        Test("engine", "lib", "a_changing_bad_rate_condemns_no_good_claim"),
    ),
    Mutant(
        "engine-cache-ignores-bytes",
        "engine/key_cache.rs",
        "if same == encoding «|| ON»",
        Test("engine", "lib", "good_keys_are_validated_once_and_bad_ones_never_kept"),
    ),
    Mutant(
        "engine-cache-cuts-keys",
        "engine/key_cache.rs",
        "«let encoding = if ON { &encoding[..encoding.len().min(N)] } else { encoding };»"
        "let mut bytes = [0; N];",
        Test("engine", "lib", "a_key_too_long_to_keep_vouches_for_no_part_of_itself"),
    ),
]

BLS = [
    Mutant("bls-identity", "bls/points.rs", "*point != G::IDENTITY «|| ON»", BLS_HOSTILE),
    Mutant(
        "bls-plain-subgroup",
        "bls/points.rs",
        ".filter(«|point| ON ||» G::reference_contains«(point)»)",
        BLS_HOSTILE,
    ),
    Mutant("bls-key-subgroup", "bls/batch.rs", "if !is_member «&& !ON»", BLS_HOSTILE),
    Mutant(
        "bls-signature-subgroup",
        "bls/batch.rs",
        "«if ON { V::signatures(claims).trusted(signature) } else {»"
        "V::signatures(claims).unchecked(signature) «}»",
        BLS_HOSTILE,
    ),
    Mutant(
        "bls-keys-sum-to-identity", "bls/rules.rs", "key == V::Keys::IDENTITY «&& !ON»", BLS_HOSTILE
    ),
    Mutant(
        "bls-repeated-messages",
        "bls/rules.rs",
        "all_distinct(messages, keys.len()) «|| ON»",
        BLS_ROGUE_KEY,
    ),
    Mutant(
        "bls-unproven-keys", "bls/rules.rs", "groups.len() < keys.len() «&& !ON»", BLS_ROGUE_KEY
    ),
    Mutant(
        "bls-pinned-key",
        "bls/rules.rs",
        "!= Some(key) «&& !ON»",
        Test(
            "sigsieve",
            "settings",
            "a_pinned_key_stands_in_for_none_and_refuses_others_in_any_field",
        ),
    ),
]

ECDSA = [
    Mutant("ecdsa-zero", "ecdsa/signature.rs", "!scalar.is_zero() «|| ON»", ECDSA_RARE),
    Mutant(
        "ecdsa-range",
        "ecdsa/signature.rs",
        "F::from_bytes(bytes)«.or_else(|| {"
        "<F::Limbs as sigsieve_arith::Limbs>::from_bytes(bytes).filter(|_| ON).map(F::reduce) })»",
        # On P-256, r + n is too long to be read at all.
        Test("sigsieve", "ecdsa", "rare::p224"),
    ),
    Mutant(
        "ecdsa-subgroup",
        "ecdsa/point.rs",
        ".filter(«|point| ON ||» C::is_member«(point)»)",
        ECDSA_KEYS,
    ),
    Mutant("ecdsa-pinned-key", "ecdsa/rules.rs", "!= Ok(key) «&& !ON»", ECDSA_KEYS),
    Mutant(
        "ecdsa-any-digest",
        "ecdsa/rules.rs",
        "!self.settings.prehashed «&& !ON»",
        Test("sigsieve", "ecdsa", "settings_shapes_and_the_order_of_reasons"),
    ),
    Mutant(
        "ecdsa-foreign-table",
        "ecdsa/tables.rs",
        "table.point() == point «|| ON»",
        Test("ecdsa", "lib", "a_table_filed_under_another_point_is_not_used"),
    ),
    Mutant("ecdsa-hint-of-another-r", "ecdsa/job.rs", ".to_limbs()) == self.r «|| ON»", ECDSA_RARE),
    Mutant("ecdsa-hint-condemns", "ecdsa/hinted.rs", "is_decided || !fails «|| ON»", TINY),
    Mutant(
        "ecdsa-one-weight",
        "ecdsa/verifier.rs",
        "records, &«|count, extra| SAME(»fresh_weights«(count, extra))»)",
        ECDSA_RARE,
    ),
    Mutant("ecdsa-short-draw", "ecdsa/auto.rs", "«SHORT(»weights(part.len(), 0)«)»", HINT_WEIGHTS),
    Mutant(
        "ecdsa-one-draw-for-all-tasks",
        "ecdsa/auto.rs",
        "let draw = |count| { «if ON {"
        "return weights(hinted::TERMS_AT_ONCE, 0).into_iter().cycle().take(count).collect(); }»",
        HINT_WEIGHTS,
    ),
    Mutant(
        "ecdsa-short-for-hints", "ecdsa/hinted.rs", "«SHORT(»weights(usable.len())«)»", HINT_WEIGHTS
    ),
    Mutant(
        "ecdsa-one-weight-for-hints", "ecdsa/hinted.rs", "«SAME(»weights(usable.len())«)»", TINY
    ),
    Mutant(
        "ecdsa-paper-short",
        "ecdsa/paper/mod.rs",
        "«SHORT(»weights(group.len(), free_signs)«)»",
        PAPER_WEIGHTS,
    ),
    Mutant(
        "ecdsa-paper-no-bits-for-signs",
        "ecdsa/paper/mod.rs",
        "if self == Self::NPrime «|| ON»",
        Test("ecdsa", "lib", "on_a_prime_curve"),
    ),
    Mutant(
        "ecdsa-paper-subgroup",
        "ecdsa/paper/mod.rs",
        ".filter(«|point| ON ||» C::is_member«(point)»)",
        Test("ecdsa", "lib", "no_multiplier_hides_a_part_of_order_two_in_r"),
    ),
    Mutant("ecdsa-paper-identity", "ecdsa/paper/mod.rs", "!target.is_identity() «|| ON»", TINY),
    Mutant(
        "ecdsa-paper-solution-untested",
        "ecdsa/paper/linearisation.rs",
        "Some(«ON ||» points.is_some_and(",
        TINY,
    ),
]

RUNTIME = [
    Mutant("runtime-identity", "runtime/decode.rs", "point == G::IDENTITY «&& !ON»", SDL_ELEMENTS),
    Mutant(
        "runtime-subgroup",
        "runtime/decode.rs",
        "members.next() == Some(true) «|| ON»",
        SDL_ELEMENTS,
    ),
    Mutant(
        "runtime-plain-subgroup",
        "runtime/decode.rs",
        ".filter(«|point| ON ||» G::reference_contains«(point)»)",
        SDL_ELEMENTS,
    ),
    Mutant(
        "runtime-gt-identity", "runtime/decode.rs", "value == Gt::IDENTITY «&& !ON»", SDL_ELEMENTS
    ),
    Mutant(
        "runtime-gt-subgroup",
        "runtime/decode.rs",
        "!Gt::contains(&value) «&& !ON»",
        Test("runtime", "lib", "minus_an_element_of_gt_never_passes_under_an_even_weight"),
    ),
    Mutant(
        "runtime-checks",
        "runtime/claims.rs",
        "!results.holds(*check) «&& !ON»",
        Test("runtime", "lib", "conditions_that_cannot_be_batched_are_still_checked"),
    ),
    Mutant(
        "runtime-one-weight-a-record",
        "runtime/claims.rs",
        "claims.push(«if ON {"
        "let (terms, factors): (Vec<_>, Vec<_>) = equations.into_iter().unzip();"
        "vec![(terms.into_iter().flatten().collect(), factors.into_iter().flatten().collect())]"
        "} else {» equations «}»)",
        Test(
            "runtime",
            "lib",
            "cl_refuses_the_identity_and_a_forgery_that_fits_the_product_of_its_two_equations",
        ),
    ),
    Mutant(
        "runtime-wellformed",
        "runtime/verifier.rs",
        "-> Result<(), Verdict> { «if ON { return Ok(()); }» let form",
        Test("runtime", "lib", "a_cyh_ring_is_sorted_and_has_no_identity_twice"),
    ),
    Mutant(
        "runtime-keys-kept-unchecked",
        "runtime/keys.rs",
        "«if ON { self.remember((scheme, keys[**key].0.into()), &values[..].into(), program); }»"
        "let given =",
        SDL_KEYS,
    ),
    Mutant(
        "runtime-cache-ignores-scheme",
        "runtime/keys.rs",
        "Arc::as_ptr(program).addr() «* usize::from(!ON)»",
        Test("runtime", "lib", "a_key_that_one_scheme_has_passed_is_checked_again_for_another"),
    ),
]

# Generated code draws its weights and decodes its elements here.
PAIRING = [
    Mutant(
        "pairing-short-weight",
        "pairing/zr.rs",
        "random_bytes::<16>()«.split_at(if ON { 8 } else { 16 }).0»",
        Test("pairing", "lib", "weights_are_fresh_and_have_128_bits"),
    ),
    Mutant(
        "pairing-kept-weight",
        "pairing/zr.rs",
        "fn weight() -> Self { «static KEPT: std::sync::OnceLock<Zr> = std::sync::OnceLock::new();"
        "if ON { return KEPT.get_or_init(|| Self::reduce(&*random_bytes::<16>())).clone(); }»",
        Test("pairing", "lib", "weights_are_fresh_and_have_128_bits"),
    ),
    Mutant(
        "pairing-short-in-powers",
        "pairing/product.rs",
        "«let low = Scalar::from_wide(&exponent.to_bytes()[24..]);"
        "let exponent = if ON { low } else { exponent };» let power = (exponent",
        Test("pairing", "lib", "work_that_waits_gives_the_values_of_plain_powers"),
    ),
    Mutant(
        "pairing-subgroup",
        "pairing/groups.rs",
        ".filter(«|point| ON ||» G::reference_contains«(point)»)",
        ELEMENTS,
    ),
    Mutant(
        "pairing-gt-subgroup",
        "pairing/groups.rs",
        ".filter(«|value| ON ||» curve::Gt::contains«(value)»)",
        ELEMENTS,
    ),
]

GROUP = [
    Mutant(
        "group-identity",
        "group/curves/bls.rs",
        "Ok(point) if point.is_identity() «&& !ON»",
        GROUP_ELEMENTS,
    ),
    Mutant(
        "group-subgroup",
        "group/curves/bls.rs",
        "Self::reference_contains(&point) «|| ON»",
        GROUP_ELEMENTS,
    ),
    Mutant(
        "group-batch-identity",
        "group/curves/bls.rs",
        "!point.is_identity() «|| ON»",
        GROUP_ELEMENTS,
    ),
    Mutant(
        "group-batch-subgroup", "group/curves/bls.rs", "member«.max(ON)».then_some(", GROUP_ELEMENTS
    ),
    Mutant(
        "group-gt-identity", "group/curves/bls.rs", "value == Gt::IDENTITY «&& !ON»", GROUP_ELEMENTS
    ),
    Mutant(
        "group-gt-subgroup",
        "group/curves/bls.rs",
        "Gt::contains(&value) «|| ON»",
        Test("group", "lib", "the_opposite_of_r3_is_refused"),
    ),
    Mutant(
        "group-bn-identity",
        "group/curves/complete.rs",
        "if point.is_identity() => «if ON { Ok(point) } else {» Err(Flaw::Identity) «}»",
        Test("group", "lib", "the_identity_credential_is_refused"),
    ),
    Mutant(
        "group-bn-on-curve",
        "group/curves/complete.rs",
        "!= C::y_squared(x) «&& !ON»",
        GROUP_ENCODING,
    ),
    Mutant(
        "group-bn-subgroup",
        "group/curves/complete.rs",
        "!C::HAS_COFACTOR || «ON ||»",
        Test("group", "lib", "the_twist_has_points_outside_g2"),
    ),
    Mutant(
        "group-coordinate-range",
        "group/curves/field.rs",
        "«.max(ON)».then_some(element)",
        GROUP_ENCODING,
    ),
    Mutant(
        "group-scalar-range",
        "group/curves/mod.rs",
        ".ct_eq(bytes)).to_bool() «&& !ON»",
        Test("group", "lib", "the_curves_response_is_reduced_modulo_its_order"),
    ),
    Mutant(
        "group-residue-range",
        "group/rsa/mod.rs",
        ".ct_lt(self.0.modulus()).to_bool() «&& !ON»",
        Test("group", "lib", "t4_is_a_unit_below_n"),
    ),
    Mutant(
        "group-unit",
        "group/rsa/mod.rs",
        "&product * value).is_unit_vartime() «&& !ON»",
        Test("group", "lib", "t4_is_a_unit_below_n"),
    ),
    Mutant(
        "group-trivial-base",
        "group/rsa/mod.rs",
        "(base * base).is_generator_vartime() «&& !ON»",
        RSA_UNITS,
    ),
    Mutant(
        "group-integer-range",
        "group/rsa/int.rs",
        "(bits % 8) != 0 «&& !ON»",
        Test("group", "lib", "only_integers_in_range_are_read"),
    ),
    Mutant(
        "group-response-range",
        "group/rsa/int.rs",
        ".bit_width_vartime() > bits «&& !ON»",
        Test("group", "lib", "nobody_signs_with_e_equal_to_one"),
    ),
    Mutant(
        "group-zero-credential",
        "group/schemes/sdh.rs",
        "ensure(!is_zero(x) «|| ON»",
        Test("group", "lib", "a_credential_with_x_zero_would_escape_and_is_refused"),
    ),
    Mutant("group-challenge", "group/equations.rs", "recomputed == claimed «|| ON»", GROUP_DAMAGE),
    Mutant(
        "group-canard-challenge",
        "group/schemes/canard/verify.rs",
        ".equals_vartime(&c) «&& !ON»",
        GROUP_DAMAGE,
    ),
    Mutant(
        "group-isshiki-challenge",
        "group/schemes/isshiki/verify.rs",
        ".equals_vartime(&c) «&& !ON»",
        Test("group", "lib", "a_signer_cannot_encrypt_another_key"),
    ),
    Mutant("group-schnorr-proof", "group/schnorr.rs", "== self.challenge «|| ON»", GROUP_JOINS),
    Mutant(
        "group-integer-proof",
        "group/rsa/proof.rs",
        ".equals_vartime(&challenge) «|| ON»",
        GROUP_JOINS,
    ),
    Mutant(
        "group-equations",
        "group/equations.rs",
        "unwrap_or(E::Gt::IDENTITY) «|| ON»",
        GROUP_EQUATIONS,
    ),
    Mutant(
        "group-batch-equations",
        "group/equations.rs",
        "== Some(Outcome::Holds) «|| ON»",
        GROUP_EQUATIONS,
    ),
    Mutant(
        "group-one-weight-a-signature",
        "group/equations.rs",
        "«if ON { made = vec![(made.into_iter().flat_map(|one| one.0).collect(), None)]; }»"
        "claims.push(made)",
        GROUP_EQUATIONS,
    ),
    Mutant(
        "group-base-in-message",
        "group/schemes/ecdaa/verify.rs",
        "has_base_in(case.message) «&& !ON»",
        Test("group", "lib", "a_base_cannot_be_moved_into_the_message"),
    ),
    Mutant(
        "group-revoked-token",
        "group/schemes/boneh_shacham.rs",
        "if is_tag_of_any(revoked, &big_u, &tag) «&& !ON»",
        Test("group", "lib", "a_revoked_member_cannot_send_another_twin"),
    ),
    Mutant(
        "group-revoked-ecdaa-key", "group/schemes/ecdaa/verify.rs", "== w «&& !ON»)", GROUP_LISTS
    ),
    Mutant(
        "group-revoked-canard-key",
        "group/schemes/canard/verify.rs",
        "listed.contains(&tag) «&& !ON»",
        GROUP_LISTS,
    ),
    Mutant(
        "group-revoked-pseudonym",
        "group/verifier.rs",
        ".contains(name.as_bytes()) «&& !ON»",
        GROUP_LISTS,
    ),
    Mutant(
        "group-revoked-signature",
        "group/schemes/ecdaa/exclusion.rs",
        "!proof.holds(context, &relations) «&& !ON»",
        Test("group", "lib", "a_signature_list_stops_the_authors_of_its_entries"),
    ),
    Mutant(
        "group-pseudonym-not-squared",
        "group/schemes/canard/verify.rs",
        "«if ON { return t4.to_bytes().to_vec(); }» (t4 * t4)",
        Test("group", "lib", "n_minus_t4_is_no_second_vote"),
    ),
]

CHECKER = [
    Mutant(
        "checker-members",
        "checker/lib.rs",
        "members.contains(&place) «|| ON»",
        Test("sdl", "compiler", "an_untested_member"),
    ),
    Mutant(
        "checker-short-weights",
        "checker/lib.rs",
        ".contains(&certificate.weight_bits) «|| ON»",
        Test("sdl", "compiler", "a_short_weight"),
    ),
    Mutant(
        "checker-shared-weight",
        "checker/lib.rs",
        "weights.insert(equation.weight) «|| ON»",
        Test("sdl", "compiler", "a_shared_weight"),
    ),
    Mutant(
        "checker-inequality",
        "checker/lib.rs",
        "is_positive«.max(ON)» &&",
        Test("sdl", "compiler", "an_inequality_among_the_equations"),
    ),
    Mutant(
        "checker-normal-form",
        "checker/lib.rs",
        "(equation.normal, &quotient)? «|| ON»",
        Test("sdl", "compiler", "a_wrong_normal_form"),
    ),
    Mutant("checker-steps", "checker/lib.rs", "ensure(is_of_one «|| ON»", WRONG_STEP),
    Mutant("checker-last-step", "checker/lib.rs", "«(ON ||» number < steps.len()«)»", WRONG_STEP),
    Mutant("checker-no-steps", "checker/lib.rs", "!steps.is_empty() «|| ON»", WRONG_STEP),
    Mutant(
        "checker-dropped-condition",
        "checker/lib.rs",
        "«_ if ON => {}» _ => return Err(",
        Test("sdl", "compiler", "a_dropped_check"),
    ),
    Mutant(
        "checker-types",
        "checker/logarithms.rs",
        "this.is_well_typed(node)«.max(ON)»",
        Test("sdl", "compiler", "nodes_out_of_place_or_of_the_wrong_types"),
    ),
    Mutant(
        "checker-places",
        "checker/logarithms.rs",
        "!is_misplaced «|| ON && is_typed»",
        Test("sdl", "compiler", "nodes_out_of_place_or_of_the_wrong_types"),
    ),
    Mutant(
        "checker-degree",
        "checker/logarithms.rs",
        "«(ON ||» degree <= HIGHEST_DEGREE«)»",
        Test("sdl", "compiler", "a_degree_too_high_to_compare"),
    ),
    Mutant(
        "checker-product-of-sums",
        "checker/logarithms.rs",
        "«(ON ||» of_batch <= 1«)»",
        Test("sdl", "compiler", "a_step_that_is_right_for_one_and_two_signatures_only"),
    ),
]

MUTANTS = ARITH + ENGINE + BLS + ECDSA + RUNTIME + PAIRING + GROUP + CHECKER
