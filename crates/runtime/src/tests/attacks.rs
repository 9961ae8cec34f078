//! The attacks that the catalogue's side conditions are there to stop. Where a condition can be taken
//! out, the attack is first shown to work without it.

use super::*;

const BROKEN: Option<Reason> = Some(Reason::RuleBroken);

#[test]
fn two_chp_signatures_of_one_period_forge_so_the_signer_refuses_the_second() {
    let kit = Kit::of("chp");
    let in_period = |message: &str, period: &str| in_context(draft(message), "period", period);
    let [first, second] = ["one", "two"].map(|message| kit.sign(0, in_period(message, "5")));
    let lines = "
        b := H(concat{period, M}, ZR, 'SIGSIEVE-V1-CHP-b'); b2 := H(concat{period, M2}, ZR, 'SIGSIEVE-V1-CHP-b')
        share := (H(concat{period, 'forged'}, ZR, 'SIGSIEVE-V1-CHP-b') - b2) / (b - b2)
        S := S^share * S2^(1 - share)";
    let forged = compute(&kit.variables(&first).and("2", &kit.variables(&second)), lines);
    assert_eq!(kit.reason(kit.signed(first.with_message("forged"), &forged)), None);

    let signer = kit.signer(0);
    let (_, state) = signer.sign(&in_period("one", "5"), &signer.first_state()).unwrap();
    assert_eq!(
        ["4", "5", "6"].map(|period| signer.sign(&in_period("two", period), &state).is_ok()),
        [false, false, true]
    );
    let (_, state) = signer.sign(&in_period("last", &u64::MAX.to_string()), &state).unwrap();
    assert!(signer.sign(&in_period("two", &u64::MAX.to_string()), &state).is_err());
}

#[test]
fn minus_an_element_of_gt_never_passes_under_an_even_weight() {
    const MODULUS: &str = "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab";
    let kit = Kit::new(&edited("hw-vrf", &[("l := 256", "l := 4")]), 1);
    let mut record = kit.record(0);
    let signature = &mut Parts::of_mut(&mut record).signature;
    let start = signature.len() - 576;
    for coefficient in signature[start..].chunks_mut(48) {
        let mut borrow = 0;
        for (byte, modulus) in coefficient.iter_mut().zip(const_hex::decode(MODULUS).unwrap()).rev()
        {
            let difference = i16::from(modulus) - i16::from(*byte) - borrow;
            (*byte, borrow) = (difference as u8, i16::from(difference < 0));
        }
    }
    assert_eq!(kit.reasons(&vec![record; 8]), [Some(Reason::SignatureNotInSubgroup); 8]);
}

#[test]
fn a_cyh_ring_is_sorted_and_has_no_identity_twice() {
    let unchecked = Kit::new(&edited("cyh", &[("ring#i-1 >= ring#i", "False")]), 3);
    let kit = Kit::of("cyh");
    for ring in [["signer-1", "victim", "victim"], ["victim", "signer-1", "zed"]] {
        // An honest signer would sort the ring, so its function is called with the list as it is.
        let given = unchecked
            .signer(0)
            .secrets
            .clone()
            .with("ring", ring.iter().map(|member| text(member.as_bytes())).collect())
            .with("M", text(b"hi"));
        let (made, _) = unchecked
            .program
            .call("sign", None, &mut Elements::Secret, |name| Ok(given.0[name].clone()))
            .unwrap();
        let record = unchecked
            .signed(kit.record(0).with_message("hi").with_context_list("ring", ring), &made);
        assert_eq!([unchecked.reason(record.clone()), kit.reason(record)], [None, BROKEN]);
    }
}

#[test]
fn nobody_can_add_a_member_to_a_boyen_ring() {
    let add_member = |kit: &Kit, hash: &str| {
        let mut keys = [0, 1].map(|number| (kit.signer(number).public_key.clone(), number));
        keys.sort();
        let alone = kit.sign(keys[0].1, draft("hi"));
        let newcomer = kit.variables(&kit.sign(keys[1].1, draft("hi")));
        let lines = format!(
            "m := H({hash}, ZR, 'SIGSIEVE-V1-BOYEN-message'); r := random(ZR); t#2 := random(ZR)
            S#2 := (A0 * B0^m * C0^t#0) ^ r; S#0 := S#0 / (Anew#0 * Bnew#0 ^ m * Cnew#0 ^ t#2) ^ r"
        );
        let forged = compute(&kit.variables(&alone).and("new", &newcomer), &lines);
        kit.reason(kit.signed(alone.with_keys(keys.map(|(key, _)| key)), &forged))
    };
    let hash = "concat{A0, B0, C0, A, B, C, M}";
    assert_eq!(add_member(&Kit::new(&edited("boyen", &[(hash, "M")]), 3), "M"), None);
    assert_eq!(add_member(&Kit::of("boyen"), hash), INVALID);
}

#[test]
fn a_boyen_ring_has_distinct_keys_of_one_setup_in_order() {
    let kit = Kit::of("boyen");
    let record = kit.record(0);
    let keys: Vec<_> = record.keys().map(<[u8]>::to_vec).collect();
    let with = |keys: [&Vec<u8>; 3]| kit.reason(record.clone().with_keys(keys.map(Vec::clone)));
    assert_eq!(
        [with([&keys[0], &keys[0], &keys[2]]), with([&keys[1], &keys[0], &keys[2]])],
        [BROKEN; 2]
    );
    let of_setup = [&keys[0][..432], &keys[0][..432]].concat();
    assert_eq!(kit.reason(kit.sign(0, draft("hi")).with_key(of_setup)), BROKEN);
    let stranger = Sampler::new(kit.program.clone(), None, 8, 1)
        .unwrap()
        .signer(0)
        .unwrap()
        .public_key
        .clone();
    assert_eq!(with([&keys[0], &keys[1], &stranger]), Some(Reason::KeyMismatch));
}

/// That the real setups keep no such secrets is tested with the other keys.
#[test]
fn the_secrets_of_a_trusted_setup_would_forge() {
    let kit = Kit::of("boyen");
    let lines = "
        a := random(ZR); b := random(ZR); c := random(ZR); t := list{random(ZR), random(ZR)}; r := random(ZR)
        A0 := g1^a; B0 := g1^b; C0 := g1^c; At0 := g2^a; Bt0 := g2^b; Ct0 := g2^c
        m := H(concat{A0, B0, C0, A, B, C, M}, ZR, 'SIGSIEVE-V1-BOYEN-message')
        S := list{(g1 / (A#0 * B#0 ^ m * C#0 ^ t#1) ^ r) ^ (1 / (a + b * m + c * t#0)), g1^r}
        A := A#0; B := B#0; C := C#0; At := At#0; Bt := Bt#0; Ct := Ct#0";
    let victim = kit.sign(0, draft("hi"));
    let forged = compute(&kit.variables(&victim), lines);
    assert_eq!(kit.reason(kit.signed(victim.with_key(kit.key(&forged)), &forged)), None);

    let kit = Kit::new(
        &edited(
            "hw09",
            &[
                ("yw := random(ZR)", "yw := 2"),
                ("yz := random(ZR)", "yz := 3"),
                ("yh := random(ZR)", "yh := 5"),
            ],
        ),
        1,
    );
    let lines = "
        m := H(M, ZR, 'SIGSIEVE-V1-HW09-message'); m2 := H(M2, ZR, 'SIGSIEVE-V1-HW09-message')
        share := (H('forged', ZR, 'SIGSIEVE-V1-HW09-message') - m2) / (m - m2)
        bare := (S1 / S2^(3 + 5)) ^ share * (S12 / S22^(2 + 2 * 3 + 5)) ^ (1 - share)
        S1 := bare * S2^(3 + 5); r := share * r + (1 - share) * r2";
    let forged =
        compute(&kit.variables(&kit.record(0)).and("2", &kit.variables(&kit.record(1))), lines);
    assert_eq!(kit.reason(kit.signed(kit.record(0).with_message("forged"), &forged)), None);
}

#[test]
fn a_rogue_key_forges_no_bgls_or_shao_aggregate() {
    let forge = |kit: &Kit| {
        let victim = kit.sign(0, draft("hi"));
        let rogue = compute(
            &kit.variables(&victim),
            "k := random(ZR); victim := pk#0; pk := g2^k / victim",
        );
        let record = victim
            .clone()
            .with_keys([kit.signer(0).public_key.clone(), kit.key(&rogue)])
            .with_messages(["pay"; 2]);
        let lines = "S := H('pay', G1, 'SIGSIEVE-V1-BGLS-message') ^ k";
        kit.reason(kit.signed(record, &compute(&rogue, lines)))
    };
    let unchecked = |name| Kit::new(&edited(name, &[("distinct(M) == False", "False")]), 3);
    assert_eq!([forge(&unchecked("bgls")), forge(&Kit::of("bgls"))], [None, BROKEN]);
    assert_eq!(forge(&Kit::of("shao")), BROKEN);
}

#[test]
fn the_seal_of_a_shao_aggregate_has_its_own_tag_and_covers_the_keys() {
    let as_printed = Kit::new(
        &edited(
            "shao",
            &[(
                "H(concat{pk, M}, G1, 'SIGSIEVE-V1-SHAO-seal')",
                "H(M#0, G1, 'SIGSIEVE-V1-BGLS-message')",
            )],
        ),
        3,
    );
    let hash = "H(M#0, G1, 'SIGSIEVE-V1-BGLS-message')";
    let rogue_aggregator = |kit: &Kit| {
        let victim = kit.sign(0, draft("hi"));
        let forged = compute(
            &kit.variables(&victim).with("M", [text(b"pay")].into_iter().collect()),
            &format!("k := random(ZR); pk := g2^k / pk#0; S := {hash} ^ k"),
        );
        kit.reason(
            kit.signed(
                victim
                    .with_message("pay")
                    .with_context("aggregator", const_hex::encode(kit.key(&forged))),
                &forged,
            ),
        )
    };
    let swapped_signer = |kit: &Kit| {
        let sealed = kit.sign(0, draft("hi"));
        let seen = compute(
            &kit.variables(&sealed).and("", &kit.signer(0).secrets),
            &format!("seen := {hash} ^ y"),
        )
        .with("y", Value::Nothing);
        let forged =
            compute(&seen, &format!("k := random(ZR); pk := g2^k; S := S / seen * {hash} ^ k"));
        kit.reason(kit.signed(sealed.with_key(kit.key(&forged)), &forged))
    };
    assert_eq!([rogue_aggregator(&as_printed), swapped_signer(&as_printed)], [None; 2]);
    assert_eq!(
        [rogue_aggregator(&Kit::of("shao")), swapped_signer(&Kit::of("shao"))],
        [INVALID; 2]
    );
}

/// The rogue knows its `alpha` and signs a message of its own, so neither would stop it.
#[test]
fn a_lossw_key_must_prove_that_it_knows_all_its_secrets() {
    let short = ("k := 256", "k := 16");
    let unproven = Kit::new(
        &edited(
            "lossw",
            &[
                short,
                (
                    "output := c == H(concat{Z, u, ut, R, Rt}, ZR, 'SIGSIEVE-V1-LOSSW-key') and ",
                    "output := ",
                ),
            ],
        ),
        3,
    );
    let (kit, genuine) = (Kit::new(&edited("lossw", &[short]), 3), unproven.sign(0, draft("hi")));
    let lines = "
        old := stringToInt('hi', 16, 1, 'SIGSIEVE-V1-LOSSW-message'); new := stringToInt('pay', 16, 1, 'SIGSIEVE-V1-LOSSW-message')
        own := stringToInt('mine', 16, 1, 'SIGSIEVE-V1-LOSSW-message')
        u := u#0; ut := ut#0; c := c#0; s := s#0; st := st#0
        u#0 := prod{t := 0, 16} on u#t+1 ^ (old#t - new#t - own#t)
        ut#0 := prod{t := 0, 16} on ut#t+1 ^ (old#t - new#t - own#t)
        alpha := random(ZR); Z := e(g1^alpha, g2); S1 := S1 * g1^alpha";
    let forged = compute(&unproven.variables(&genuine), lines);
    let record = genuine
        .with_keys([unproven.signer(0).public_key.clone(), unproven.key(&forged)])
        .with_messages(["pay", "mine"]);
    let record = unproven.signed(record, &forged);
    assert_eq!(
        [unproven.reason(record.clone()), kit.reason(record)],
        [None, Some(Reason::KeyCheck)]
    );
}

#[test]
fn a_lossw_key_signs_once_in_an_aggregate_since_bits_could_move_between_its_messages() {
    let short = ("k := 256", "k := 2");
    let (unchecked, kit) = (
        Kit::new(&edited("lossw", &[short, ("distinct(Z) == False", "False")]), 3),
        Kit::new(&edited("lossw", &[short]), 3),
    );
    let with_digest = |digest: [u8; 2]| {
        let has_it = |message: &String| {
            let lines = format!(
                "m := stringToInt('{message}', 2, 1, 'SIGSIEVE-V1-LOSSW-message'); it := m#0 == {} and m#1 == {}",
                digest[0], digest[1]
            );
            compute(&Secrets::default(), &lines).holds("it")
        };
        (0..).map(|number| number.to_string()).find(has_it).unwrap()
    };
    let first = unchecked.sign(0, draft(&with_digest([0, 0])));
    let both =
        unchecked.sign(0, Draft { onto: Some(first.clone()), ..draft(&with_digest([1, 1])) });
    let forged = both.with_messages([with_digest([0, 1]), with_digest([1, 0])]);
    assert_eq!([unchecked.reason(forged.clone()), kit.reason(forged)], [None, BROKEN]);
    assert!(
        kit.signer(0)
            .sign(&Draft { onto: Some(first), ..draft("again") }, &Default::default())
            .is_err_and(|why| why.sentence().contains("a key twice"))
    );
}

#[test]
fn cl_refuses_the_identity_and_a_forgery_that_fits_the_product_of_its_two_equations() {
    let kit = Kit::of("cl04");
    let record = kit.sign(0, draft("hi"));
    assert_eq!(
        kit.reason(kit.changed(&record, "a := init(G1); b := a; c := a")),
        Some(Reason::SignatureIdentity)
    );
    let lines = "
        m := H('pay', ZR, 'SIGSIEVE-V1-CL04-message'); product := b * c
        b := b ^ (H(M, ZR, 'SIGSIEVE-V1-CL04-message') / m); c := product / b
        fits := e(b * c, g2) == e(a, Y) * e(a * b^m, X)";
    let forged = compute(&kit.variables(&record), lines);
    assert!(forged.holds("fits"));
    let forged = kit.signed(record.with_message("pay"), &forged);
    assert_eq!([kit.reason(forged.clone()), kit.reasons(&[forged])[0]], [INVALID; 2]);
}

#[test]
fn two_hw_signatures_with_one_counter_forge_so_the_signer_counts_up() {
    let kit = Kit::of("hw09");
    let [first, second] = ["one", "two"].map(|message| kit.sign(0, draft(message)));
    let lines = "
        m := H(M, ZR, 'SIGSIEVE-V1-HW09-message'); m2 := H(M2, ZR, 'SIGSIEVE-V1-HW09-message')
        share := (H('forged', ZR, 'SIGSIEVE-V1-HW09-message') - m2) / (m - m2)
        S1 := S1^share * S12^(1 - share); S2 := S2^share * S22^(1 - share); r := share * r + (1 - share) * r2";
    let forged = compute(&kit.variables(&first).and("2", &kit.variables(&second)), lines);
    assert_eq!(kit.reason(kit.signed(first.clone().with_message("forged"), &forged)), None);

    let (signer, mut state) = (kit.signer(0), kit.signer(0).first_state());
    for counter in 1..=5u64 {
        let record;
        (record, state) = signer.sign(&draft("hi"), &state).unwrap();
        assert!(record.signature().ends_with(&counter.to_be_bytes()));
    }
    state.insert("s".into(), i128::from(u64::MAX) - 1);
    let (last, state) = signer.sign(&draft("hi"), &state).unwrap();
    assert_eq!([kit.reason(last), kit.reason(kit.changed(&first, "s := 0"))], [None, BROKEN]);
    assert!(signer.sign(&draft("hi"), &state).is_err());
}

#[test]
fn a_waters09_signature_that_would_fit_every_message_is_refused() {
    let kit = Kit::of("waters09");
    let lines = "
        r := random(ZR); S1 := g1^(alpha * a1 + v * r); S2 := g1^(v1 * r + 1 - alpha); S3 := g1^-b
        S4 := g1^(v2 * r + 1); S5 := S3; S6 := g1^(b * r); S7 := init(G1); S8 := S7
        fits := e(S1, B) * e(S2, BA1) * e(S3, A1) == e(S6, T1) and e(S1, B) * e(S4, BA2) * e(S5, A2) == e(S6, T2) * Z";
    let universal = compute(&kit.variables(&kit.record(0)).and("", &kit.signer(0).secrets), lines);
    assert!(universal.holds("fits"));
    assert_eq!(kit.reason(kit.signed(kit.record(0), &universal)), Some(Reason::SignatureIdentity));
}

#[test]
fn the_vrf_has_one_output_and_a_point_for_each_set_bit() {
    let kit = Kit::new(&edited("hw-vrf", &[("l := 256", "l := 16")]), 1);
    let record = kit.record(0);
    let lines = "before := e(E, g2) * e(E, h) / y; E := E * g1; y := y * e(g1, g2 * h); fits := before == e(E, g2) * e(E, h) / y";
    let second_output = compute(&kit.variables(&record), lines);
    assert!(second_output.holds("fits"));
    assert_eq!(kit.reason(kit.signed(record.clone(), &second_output)), INVALID);

    let ones = (record.signature().len() - 624) / 48;
    let lines = format!(
        "x := stringToInt(M, 16, 1, 'SIGSIEVE-V1-HW-VRF-input'); counted := (sum{{i := 0, 16}} of x#i) == {ones}"
    );
    assert!(compute(&kit.variables(&record), &lines).holds("counted"));
    assert_eq!(
        kit.sign(0, Draft { message: 0u64.to_be_bytes().into(), ..Draft::default() }),
        record
    );
}

#[test]
fn a_key_that_one_scheme_has_passed_is_checked_again_for_another() {
    let keycheck = "BEGIN :: func:keycheck
          input := list{pk}; output := pk == generator(G2)
        END :: func:keycheck";
    let (lenient, strict) = (Kit::of("chp"), program(&(edited("chp", &[]) + keycheck)));
    let strict = Verifier::new(strict, Arc::default(), lenient.verifier.keys.clone());
    let key = &lenient.signer(0).public_key;
    assert_eq!(lenient.verifier.check_key(key), Ok(()));
    assert_eq!(strict.check_key(key).unwrap_err().reason(), Some(Reason::KeyCheck));
}
