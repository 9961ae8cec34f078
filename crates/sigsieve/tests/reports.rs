//! Reading JSON Lines: one report for each line, in order, whatever goes wrong.
#![cfg(feature = "formats")]

use std::cell::Cell;
use std::io::{self, Read};
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sigsieve::{Encoding, Id, Method, Reader, Report, SecretKey, Verifier};

fn good_line(scheme: &str) -> String {
    let secret = SecretKey::derive(scheme, &[1; 32]).unwrap();
    let [key, signature] =
        [secret.public_key(), &secret.sign(b"m")].map(|bytes| Encoding::Hex.encode(bytes));
    format!(r#"{{"scheme":"{scheme}","key":"{key}","text":"m","signature":"{signature}"}}"#)
}

#[test]
fn no_verdict_is_lost_or_shifted_across_chunks_batches_and_inputs() {
    let good = good_line("bls-g1-basic");
    let line = |at: usize| match at % 1000 {
        7 => format!(r#"{{"id":{at},{}"#, good[1..].replace(r#":"m""#, r#":"x""#)),
        8..20 => format!(r#"{{"id":{at}}}"#),
        _ => format!(r#"{{"id":{at},{}"#, &good[1..]),
    };
    let inputs = [0..5000, 5000..5000, 5000..12_000]
        .map(|range| range.map(line).collect::<Vec<_>>().join("\n"));
    let verifiers = [1, 2]
        .map(|threads| Verifier::builder().threads(threads).memory(40 << 20).build().unwrap());
    let (texts, reader) = (inputs.each_ref().map(|text| text.as_bytes()), Reader::new());
    for reports in verifiers.iter().flat_map(|verifier| {
        let read = || verifier.verify_inputs(texts, &reader);
        [read(), read().pace(Duration::ZERO)]
    }) {
        let reports: Vec<Report> = reports.map(Result::unwrap).collect();
        assert_eq!(reports.len(), 12_000);
        for (at, report) in reports.iter().enumerate() {
            let place = if at < 5000 { (0, at + 1) } else { (2, at - 4999) };
            assert_eq!((report.input(), report.line() as usize), place);
            assert_eq!(report.id(), Some(&Id::Number(at.to_string())));
            let expected = match at % 1000 {
                7 => "invalid",
                8..20 => "malformed",
                _ => "valid",
            };
            assert_eq!(
                (report.verdict().name(), report.record().is_none()),
                (expected, expected == "malformed")
            );
        }
        assert_eq!(reports[11_999].bytes_read(), inputs.concat().len() as u64);
    }
}

#[test]
fn a_read_error_comes_after_the_reports_so_far_and_ends_them() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }
    let (verifier, text) = (Verifier::builder().build().unwrap(), good_line("bls-g2-pop") + "\n");
    let inputs: [Box<dyn Read>; 3] = [
        Box::new(text.as_bytes()),
        Box::new(text.as_bytes().chain(Broken)),
        Box::new(text.as_bytes()),
    ];
    let outcome = |result: Result<Report, sigsieve::ReadError>| {
        result
            .map(|report| report.verdict().is_valid())
            .map_err(|error| (error.input(), error.cause().kind()))
    };
    let outcomes: Vec<_> = verifier.verify_inputs(inputs, &Reader::new()).map(outcome).collect();
    assert_eq!(outcomes, [Ok(true), Ok(true), Err((1, io::ErrorKind::TimedOut))]);
}

#[test]
fn reading_stays_close_to_the_batch_and_waits_at_a_pause() {
    struct Watched<'a> {
        text: &'a [u8],
        position: &'a Cell<usize>,
        pause: Option<usize>,
    }
    impl Read for Watched<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let start = self.position.get();
            if self.pause.take_if(|&mut pause| pause == start).is_some() {
                return Err(io::ErrorKind::WouldBlock.into());
            }
            let length = (&self.text[start..self.pause.unwrap_or(self.text.len())]).read(buffer)?;
            self.position.set(start + length);
            Ok(length)
        }
    }
    const LINE: usize = 500;
    let text = format!("{:1$}\n", r#"{"text":"m","signature":"00"}"#, LINE - 1).repeat(25_000);
    let pause = 1000 * LINE + 7;
    for threads in [1, 2] {
        let verifier = Verifier::builder().memory(40 << 20).threads(threads).build().unwrap();
        let position = &Cell::new(0);
        let input = Watched { text: text.as_bytes(), position, pause: Some(pause) };
        let (mut answered, mut batches) = (0, Vec::new());
        for batch in verifier.verify_inputs([input], &Reader::new()).map_runs(<[Report]>::len) {
            answered += batch.unwrap().iter().sum::<usize>();
            batches.push((answered, position.get()));
        }
        assert_eq!((batches[0], answered), ((1000, pause), 25_000));
        assert!(batches.len() > 4, "{batches:?}");
        assert!(batches.iter().all(|(lines, read)| read - lines * LINE < 3 << 19), "{batches:?}");
    }
}

#[cfg(feature = "threads")]
#[test]
fn a_stream_is_given_no_more_than_its_window() {
    let stream = sigsieve::Stream::new(Verifier::builder().build().unwrap()).unwrap();
    let text = "{}\n".repeat(2000);
    for window in [1, 100, 257, 300, 1000] {
        let reports = stream.verify_inputs([text.as_bytes()], &Reader::new(), window);
        let batches: Vec<usize> =
            reports.map_runs(<[Report]>::len).map(|runs| runs.unwrap().iter().sum()).collect();
        assert_eq!(batches.iter().sum::<usize>(), 2000);
        assert!(batches.iter().all(|&batch| batch <= window) && batches[0] > window / 2);
    }
}

#[test]
fn damaged_lines_get_the_same_verdict_by_either_method_and_spare_their_neighbours() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let goods = ["bls-g1-aug", "bls-g2-pop"].map(good_line);
    let mut text = Vec::new();
    for at in 0..3000 {
        let mut line = goods[at / 10 % 2].clone().into_bytes();
        let place = rng.random_range(1..line.len());
        match at % 10 {
            0 => {}
            1 => line.truncate(place),
            2 => drop(line.remove(place)),
            3..6 => line[place] = rng.random_range(b' '..=255),
            _ => line[place] = b"0123456789abcdef"[rng.random_range(0..16)],
        }
        text.extend(line.into_iter().chain([b'\n']));
    }
    let [auto, each] = [Method::Auto, Method::Each].map(|method| {
        let verifier = Verifier::builder().method(method).build().unwrap();
        verifier
            .verify_inputs([&text[..]], &Reader::new())
            .map(|report| report.unwrap().verdict().clone())
            .collect::<Vec<_>>()
    });
    assert_eq!((auto.len(), &auto), (3000, &each));
    assert!(auto.iter().step_by(10).all(|verdict| verdict.is_valid()));
    assert!(auto.iter().filter(|verdict| !verdict.is_valid()).count() > 2400);
}

#[test]
fn long_lines_keep_their_places_among_short_ones() {
    let good = good_line("bls-g1-basic");
    let padded = |bytes: usize| " ".repeat(bytes) + &good;
    let blank = " ".repeat(3 << 20);
    let lines = [
        &padded(3 << 20),
        &good,
        &padded(1 << 20),
        &padded(2 << 20),
        &blank,
        &good,
        &padded(5 << 20),
    ];
    let text = lines.map(String::as_str).join("\n");
    for threads in [1, 2] {
        let verifier = Verifier::builder().threads(threads).build().unwrap();
        let reports =
            verifier.verify_inputs([text.as_bytes(); 2], &Reader::new()).map(Result::unwrap);
        let valid: Vec<_> = reports
            .filter(|report| report.verdict().is_valid())
            .map(|report| report.line())
            .collect();
        assert_eq!(valid, [1, 2, 3, 4, 6, 7].repeat(2));
    }
}
