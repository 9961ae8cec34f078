//! What holds for any input of records, whatever its format.

use std::io::{self, Read, Write};
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use sigsieve::{Id, Reader, Record, RecordWriter, Report, Verdict, Verifier};

use crate::program::assert_brief;

/// It is pinned to a scheme that no seed has, so that reading takes the time and not arithmetic.
pub static UNINTERESTED: LazyLock<Verifier> =
    LazyLock::new(|| Verifier::builder().scheme("ecdsa-p521-sha224").threads(1).build().unwrap());

pub struct Outcome {
    pub reports: Vec<Report>,
    pub error: Option<String>,
}

impl Outcome {
    fn summary(&self) -> (Vec<(u64, Content<'_>)>, &Option<String>) {
        (self.reports.iter().map(|report| (report.line(), content(report))).collect(), &self.error)
    }
}

type Content<'a> = (Option<&'a Id>, Option<&'a Record>, &'a Verdict);

fn content(report: &Report) -> Content<'_> {
    (report.id(), report.record(), report.verdict())
}

pub fn original(report: &Report) -> &[u8] {
    report.original().expect("originals are kept").text()
}

pub fn read(verifier: &Verifier, reader: &Reader, input: impl Read) -> Outcome {
    let mut outcome = Outcome { reports: Vec::new(), error: None };
    for result in verifier.verify_inputs([input], &reader.clone().keep_originals(true)) {
        assert_eq!(outcome.error, None, "nothing follows an error");
        match result {
            Ok(report) => outcome.reports.push(report),
            Err(error) => outcome.error = Some(error.to_string()),
        }
    }
    let details = outcome.reports.iter().filter_map(|report| report.verdict().detail());
    details.chain(outcome.error.as_deref()).for_each(assert_brief);
    assert!(outcome.reports.is_sorted_by_key(Report::line));
    outcome
}

/// The records of lines that must all be readable.
pub fn records_of(lines: &str) -> Vec<Record> {
    let reports = read(&UNINTERESTED, &Reader::new(), lines.as_bytes()).reports;
    reports.iter().map(|report| report.record().expect("a record").clone()).collect()
}

/// Gives a few bytes at a time, and asks for a pause before each.
struct Halting<'a> {
    bytes: &'a [u8],
    step: usize,
    has_paused: bool,
}

impl Read for Halting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.has_paused = !self.has_paused;
        if self.has_paused {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        let length = self.step.min(buffer.len());
        self.bytes.read(&mut buffer[..length])
    }
}

fn is_packed(bytes: &[u8]) -> bool {
    matches!(bytes, [0x1f, 0x8b, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
        || bytes.iter().take(4).any(|&byte| byte == 0)
}

/// The input, unless it starts like gzip or UTF-16.
pub fn plain(bytes: &[u8]) -> Option<&[u8]> {
    (!is_packed(bytes)).then_some(bytes)
}

/// In two members, as files are that were joined.
pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let member = |part| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(part).and_then(|()| encoder.finish()).unwrap()
    };
    <[_; 2]>::from(bytes.split_at(bytes.len() / 2)).map(member).concat()
}

/// Little-endian with a mark. The two characters left out could spell a record in UTF-8.
pub fn utf16(bytes: &[u8]) -> Option<Vec<u8>> {
    let text =
        str::from_utf8(bytes).ok().filter(|text| !text.contains(['\u{7b0a}', '\u{227b}']))?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    Some([0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect())
}

/// Reads the input, and expects the same of it when it is packed or arrives in pieces.
pub fn read_in_two_ways(verifier: &Verifier, reader: &Reader, input: &[u8]) -> Outcome {
    let outcome = read(verifier, reader, input);
    let Some(input) = plain(input) else { return outcome };
    let other = match input.len() % 4 {
        0 => gzip(input),
        1 if !input.starts_with("\u{feff}".as_bytes()) => utf16(input).unwrap_or(input.into()),
        _ => input.into(),
    };
    let step = 1 + input.len() / 16 + input.len() % 7;
    let again = read(verifier, reader, Halting { bytes: &other, step, has_paused: false });
    assert_eq!(outcome.summary(), again.summary(), "by {step} bytes, of {}", input.len());
    outcome
}

/// The records that could be read make a file that reads as those again.
pub fn assert_written_back(reader: &Reader, outcome: &Outcome) {
    let kept = || outcome.reports.iter().filter(|report| report.record().is_some());
    let mut file = Vec::new();
    let mut writer = RecordWriter::new(&mut file);
    kept().for_each(|report| writer.write(report.original().unwrap()).unwrap());
    writer.finish().unwrap();
    if let Some(file) = plain(&file).filter(|file| !file.is_empty()) {
        let again = read(&UNINTERESTED, reader, file);
        let [before, after] =
            [kept().map(content).collect::<Vec<_>>(), again.reports.iter().map(content).collect()];
        assert_eq!((before, None), (after, again.error.as_ref()), "{}", file.escape_ascii());
    }
}
