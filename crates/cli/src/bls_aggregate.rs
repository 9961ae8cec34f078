//! Joins the records of a BLS scheme into one.

use anyhow::{Result, bail, ensure};
use sigsieve::{Builder, Record, Scheme};

use crate::record_line::LONGEST_LINE;

/// The records so far, with one message for each key.
#[derive(Default)]
pub(crate) struct Gathered {
    keys: Vec<Vec<u8>>,
    messages: Vec<Vec<u8>>,
    signatures: Vec<Vec<u8>>,
    bytes: usize,
}

impl Gathered {
    pub(crate) fn add(&mut self, record: &Record) -> Result<()> {
        let mut keys = record.keys();
        let keys_for_each = keys.len() / record.messages().len();
        for message in record.messages() {
            // One copy of the message serves for as long as all are the same.
            let is_shared = self.keys.is_empty() || self.messages == [message];
            for key in keys.by_ref().take(keys_for_each) {
                if !is_shared || self.keys.is_empty() {
                    self.add_message(message)?;
                }
                let key = self.counted(key.to_vec())?;
                self.keys.push(key);
            }
        }
        self.signatures.push(record.signature().to_vec());
        Ok(())
    }

    /// Adds the next key's message, after giving each earlier key its own copy of theirs.
    fn add_message(&mut self, message: &[u8]) -> Result<()> {
        for _ in self.messages.len()..self.keys.len() {
            let shared = self.counted(self.messages[0].clone())?;
            self.messages.push(shared);
        }
        let message = self.counted(message.to_vec())?;
        self.messages.push(message);
        Ok(())
    }

    fn counted(&mut self, value: Vec<u8>) -> Result<Vec<u8>> {
        self.bytes += value.len();
        check_size(self.bytes).map(|()| value)
    }

    pub(crate) fn into_record(mut self, scheme: &Scheme, rules: Builder) -> Result<Record> {
        let record = Record::from_signature(sigsieve::aggregate(scheme, &self.signatures)?);
        let record = record.with_scheme(scheme.name()).with_keys(self.keys);
        let record = match self.messages.len() {
            1 => record.with_message(self.messages.remove(0)),
            _ => record.with_messages(self.messages),
        };
        // Whether the keys are proven is for the reader of the aggregate to say.
        if let Some(detail) = rules.keys_proven(true).build()?.verify_one(&record).detail() {
            bail!("the aggregate would be malformed: {detail}");
        }
        Ok(record)
    }
}

/// Joins valid records of a BLS scheme into one, which has to be well formed under `rules`.
pub fn join_records(scheme: &Scheme, rules: Builder, records: &[Record]) -> Result<Record> {
    let mut gathered = Gathered::default();
    records.iter().try_for_each(|record| gathered.add(record))?;
    gathered.into_record(scheme, rules)
}

/// Fails if the values of an aggregate would have too many bytes for a record.
pub(crate) fn check_size(bytes: usize) -> Result<()> {
    ensure!(bytes <= LONGEST_LINE, "the aggregate would be larger than {} MiB", LONGEST_LINE >> 20);
    Ok(())
}
