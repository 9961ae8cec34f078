//! Sample files, made once and kept.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use sigsieve::{Encoding, SecretKey};
use sigsieve_cli::Console;

/// A file of records. The ids of those that are not valid start with `bad-` or `malformed-`.
pub(crate) struct Sample {
    pub(crate) path: PathBuf,
    pub(crate) count: usize,
}

pub(crate) struct Data(PathBuf);

impl Data {
    pub(crate) fn new(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        Ok(Self(folder.into()))
    }

    /// The file of this name, which `make` writes if there is none.
    pub(crate) fn kept(
        &self,
        name: &str,
        count: usize,
        make: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Sample> {
        let path = self.0.join(format!("{name}-{count}.jsonl"));
        if !path.exists() {
            let partial = path.with_extension("partial");
            let mut file = BufWriter::new(File::create(&partial)?);
            make(&mut file)?;
            file.flush()?;
            fs::rename(partial, &path)?;
        }
        Ok(Sample { path, count })
    }

    /// What `sigsieve sample` prints with these flags.
    pub(crate) fn sampled(&self, flags: &[&str], count: usize) -> Result<Sample> {
        self.kept(&flags.concat().replace("--", "_").replace('.', "_"), count, |out| {
            let count = count.to_string();
            let arguments = [&["sigsieve", "sample", "--count", &count], flags].concat();
            let console = Console { out, err: &mut io::stderr(), interactive: false };
            ensure!(sigsieve_cli::run(arguments, console) == 0, "sampling failed");
            Ok(())
        })
    }

    pub(crate) fn valid(&self, workload: &str, count: usize) -> Result<Sample> {
        self.sampled(&["--workload", workload], count)
    }

    /// Mixes the valid and the all-bad sample, which differ in their signatures alone.
    pub(crate) fn with_bad(&self, workload: &str, count: usize, rate: f64) -> Result<Sample> {
        let good = self.valid(workload, count)?;
        let bad = self.sampled(&["--workload", workload, "--bad", "1"], count)?;
        let mut is_bad = vec![false; count];
        let amount = (rate.clamp(0.0, 1.0) * count as f64).round() as usize;
        for index in rand::seq::index::sample(&mut ChaCha8Rng::seed_from_u64(0), count, amount) {
            is_bad[index] = true;
        }
        self.mixed(&rate.to_string(), &good, &bad, |index| is_bad[index])
    }

    /// Each line from one of two samples. `pattern` names the choice.
    pub(crate) fn mixed(
        &self,
        pattern: &str,
        good: &Sample,
        bad: &Sample,
        is_bad: impl Fn(usize) -> bool,
    ) -> Result<Sample> {
        self.kept(&format!("{}-mixed-{pattern}", bad.name()), good.count, |out| {
            for (index, (good, bad)) in good.lines()?.zip(bad.lines()?).enumerate() {
                writeln!(out, "{}", if is_bad(index) { bad? } else { good? })?;
            }
            Ok(())
        })
    }

    pub(crate) fn edited(
        &self,
        name: &str,
        sample: &Sample,
        mut edit: impl FnMut(&mut Value) -> Result<()>,
    ) -> Result<Sample> {
        self.kept(&format!("{}-{name}", sample.name()), sample.count, |out| {
            for line in sample.lines()? {
                let mut record = serde_json::from_str(&line?)?;
                edit(&mut record)?;
                writeln!(out, "{record}")?;
            }
            Ok(())
        })
    }

    pub(crate) fn start_of(&self, sample: &Sample, count: usize) -> Result<Sample> {
        self.kept(&format!("start-of-{}", sample.name()), count, |out| {
            sample.lines()?.take(count).try_for_each(|line| Ok(writeln!(out, "{}", line?)?))
        })
    }

    /// Full batches, a record at the limits on lists and size, and full batches again. The large
    /// record has distinct keys and messages, and the signature of its first pair alone.
    pub(crate) fn largest_record(&self, scheme: &str, around: &Sample) -> Result<Sample> {
        self.kept(&format!("largest-{scheme}"), 2 * around.count + 1, |out| {
            let secret = |index: u32| SecretKey::derive(scheme, &index.to_be_bytes().repeat(8));
            let entries = 0..131_072;
            let keys = entries.clone().map(|index| Ok(Encoding::Hex.encode(secret(index)?.public_key())));
            let keys = keys.collect::<Result<Vec<_>>>()?;
            let digits = 256 - 8 - keys[0].len();
            let messages: Vec<_> = entries.map(|index| format!("{index:0digits$x}")).collect();
            let signature = Encoding::Hex.encode(&secret(0)?.sign(&vec![0; digits / 2]));
            let record = json!({"id": "bad-large", "scheme": scheme, "keys": keys, "messages": messages, "signature": signature});
            io::copy(&mut File::open(&around.path)?, out)?;
            writeln!(out, "{record}")?;
            io::copy(&mut File::open(&around.path)?, out)?;
            Ok(())
        })
    }
}

impl Sample {
    fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().display().to_string()
    }

    pub(crate) fn lines(&self) -> Result<io::Lines<BufReader<File>>> {
        Ok(BufReader::new(File::open(&self.path)?).lines())
    }
}
