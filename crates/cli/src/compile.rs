//! `sigsieve compile`.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::{ArgAction, ArgGroup, Args, ValueEnum};
use sigsieve::{Compiled, Compiler, Costs, Language, Minimize, Scheme};

use crate::charm::{Imports, Overrides};
use crate::escape::Plain;
use crate::options::print_remarks;
use crate::{Console, input};

const LONGEST_TABLE: usize = 1 << 16;
/// The sizes in the tables of `--threshold` go up to the batch size, but no further than this.
const LONGEST_CURVE: u32 = 10_000;

#[derive(Clone, Copy, ValueEnum)]
enum Measure {
    /// The estimated time
    Time,
    /// The number of Miller loops
    Pairings,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// The batched SDL, as NAME-batch.sdl
    Sdl,
    /// The proof, as NAME.tex
    Latex,
    /// The proof, as NAME.md
    Markdown,
    /// The proof for `check-proof`, as NAME.certificate.json
    Certificate,
    /// The table of costs that was used, as costs.json
    Costs,
    /// The verifier as a crate, in the folder NAME-rust
    Rust,
    /// The verifier as a module, in the folder NAME-python
    Python,
    /// The verifier as a class, in the folder NAME-cpp
    Cpp,
}

#[derive(Args)]
#[command(group = ArgGroup::new("schemes").required(true).multiple(true).args(["files", "sdl"]))]
pub(crate) struct Arguments {
    /// Descriptions in SDL, schemes for Charm, or names from the catalogue; several make one verifier
    #[arg(value_name = "FILE.sdl|FILE.py|NAME")]
    files: Vec<PathBuf>,

    /// The signatures of each scheme in a batch [default: the file's N, or 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    batch_size: Option<u32>,

    /// What to have the least of
    #[arg(long, value_enum, default_value = "time")]
    minimize: Measure,

    /// Swap G1 and G2 where that makes signatures shorter
    #[arg(long, alias = "swap")]
    short_signatures: bool,

    /// Price operations by this table, in place of the stored one
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,

    /// Price operations by their times on this machine
    #[arg(long, conflicts_with = "costs")]
    measure: bool,

    /// What to write
    #[arg(long, value_enum, value_name = "KIND,...", value_delimiter = ',')]
    emit: Vec<Kind>,

    /// The folder to write to; - is standard output, for one kind [default: .]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Where generated code finds sigsieve's source [default: where this program was built]
    #[arg(long, value_name = "DIR")]
    checkout: Option<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    charm: Overrides,

    #[command(flatten)]
    autobatch: AutoBatch,
}

#[derive(Args)]
#[command(next_help_heading = "AutoBatch's flags")]
struct AutoBatch {
    /// A description
    #[arg(short = 'f', long, value_name = "FILE")]
    sdl: Vec<PathBuf>,

    /// Write the batched SDL to this file, wherever --out is
    #[arg(short, long, value_name = "FILE")]
    outfile: Option<PathBuf>,

    /// As --out, and write <name>Batch.py, .cpp and .h there
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    path: Option<PathBuf>,

    /// Write the proof to verification_gen<NAME>.tex
    #[arg(short, long)]
    proof: bool,

    /// Write the estimated ms a signature, by batch size, to <FILE>_indiv.dat and <FILE>_batch.dat
    #[arg(short, long)]
    threshold: bool,

    /// Append the milliseconds that compiling took to this file
    #[arg(short = 'b', long = "benchmark", value_name = "FILE")]
    times: Option<PathBuf>,

    // These chose among heuristics and libraries that there are not, or traced them.
    #[arg(short, long, hide = true)]
    library: Option<String>,
    #[arg(short, long, hide = true)]
    strategy: Option<String>,
    #[arg(short = 'v', long = "verbose", short_aliases = ['d', 'c'], aliases = ["precompute", "partial-codegen", "query", "print"], action = ArgAction::Count, hide = true)]
    switches: u8,
}

/// A scheme's name with nothing in it that a path or a shell would act on.
fn file_stem(compiled: &Compiled) -> String {
    let name = compiled.name().replace(
        |character: char| !character.is_ascii_alphanumeric() && !"-+".contains(character),
        "_",
    );
    let name: String = name.chars().take(200).collect();
    if name.starts_with('-') { format!("_{name}") } else { name }
}

/// Lines of a batch size and the milliseconds for each signature.
fn curve(compiled: &Compiled, microseconds: impl Fn(u32) -> f64) -> String {
    (1..=compiled.batch_size().min(LONGEST_CURVE))
        .map(|size| format!("{size} {:.4}\n", microseconds(size) / 1e3))
        .collect()
}

impl Arguments {
    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.autobatch.sdl)
    }

    fn table_of_costs(&self) -> Result<Costs> {
        let Some(path) = &self.costs else {
            return Ok(if self.measure { Costs::measure() } else { Costs::default() });
        };
        let mut bytes = Vec::new();
        let read = input::read_whole(path, LONGEST_TABLE, &mut bytes).map_err(anyhow::Error::from);
        read.and_then(|()| Ok(Costs::from_json(&input::text(&bytes))?))
            .with_context(|| format!("cannot read {}", path.display()))
    }

    fn compile(&self, costs: &Costs, imports: &Imports<'_>) -> Result<Compiled> {
        let minimize = match self.minimize {
            Measure::Time => Minimize::Time,
            Measure::Pairings => Minimize::Pairings,
        };
        let mut compiler = Compiler::new()
            .minimize(minimize)
            .costs(costs.clone())
            .short_signatures(self.short_signatures);
        for path in self.inputs() {
            compiler = match (
                path.to_str().and_then(|name| name.parse::<Scheme>().ok()),
                imports.get(path),
            ) {
                (Some(scheme), _) => compiler.scheme(scheme),
                (None, Some(imported)) => compiler.imported(imported),
                (None, None) => compiler.file(path),
            };
        }
        Ok(self.batch_size.into_iter().fold(compiler, Compiler::batch_size).compile()?)
    }

    fn folder(&self) -> Option<&Path> {
        self.out.as_deref().or(self.autobatch.path.as_deref())
    }

    /// Each file to write in the folder, with its text. Adds to the remarks.
    fn documents(
        &self,
        compiled: &Compiled,
        costs: &Costs,
        remarks: &mut Vec<String>,
    ) -> Result<Vec<(String, String)>> {
        let (stem, mut documents) = (file_stem(compiled), Vec::new());
        let mut code = |language, folder: &str| -> Result<Vec<(String, String)>> {
            let code = compiled.source_code(language, self.checkout.as_deref())?;
            let new: Vec<_> =
                code.remarks().into_iter().filter(|remark| !remarks.contains(remark)).collect();
            remarks.extend(new);
            Ok(code.files().map(|(path, text)| (format!("{folder}{path}"), text.into())).collect())
        };
        for kind in Kind::value_variants().iter().filter(|kind| self.emit.contains(kind)) {
            documents.extend(match kind {
                Kind::Sdl => vec![(format!("{stem}-batch.sdl"), compiled.sdl()?)],
                Kind::Latex => vec![(format!("{stem}.tex"), compiled.latex())],
                Kind::Markdown => vec![(format!("{stem}.md"), compiled.markdown())],
                Kind::Certificate => {
                    vec![(format!("{stem}.certificate.json"), compiled.certificate())]
                }
                Kind::Costs => vec![("costs.json".into(), costs.to_json())],
                Kind::Rust => code(Language::Rust, &format!("{stem}-rust/"))?,
                Kind::Python => code(Language::Python, &format!("{stem}-python/"))?,
                Kind::Cpp => code(Language::Cpp, &format!("{stem}-cpp/"))?,
            });
        }
        // AutoBatch's users have build files of their own in that folder.
        for language in
            [Language::Python, Language::Cpp].into_iter().filter(|_| self.autobatch.path.is_some())
        {
            documents.extend(code(language, "")?.into_iter().skip(1));
        }
        if self.autobatch.proof {
            documents
                .push((format!("verification_gen{}.tex", stem.to_uppercase()), compiled.latex()));
        }
        if let Some(input) = self.inputs().next().filter(|_| self.autobatch.threshold) {
            // Without a folder to write to, they go beside the input.
            let input = input.with_extension("");
            let input =
                input.file_name().filter(|_| self.folder().is_some()).unwrap_or(input.as_os_str());
            let (input, single) = (input.to_string_lossy(), compiled.single_microseconds());
            documents.push((format!("{input}_indiv.dat"), curve(compiled, |_| single)));
            documents.push((
                format!("{input}_batch.dat"),
                curve(compiled, |size| compiled.batch_microseconds(size) / f64::from(size)),
            ));
        }
        Ok(documents)
    }

    fn check_is_no_input(&self, path: &Path) -> Result<()> {
        let is_input =
            self.inputs().any(|input| same_file::is_same_file(input, path).unwrap_or(false));
        ensure!(!is_input, "{} is an input, and is not overwritten", path.display());
        Ok(())
    }

    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<()> {
        let (costs, start) = (self.table_of_costs()?, Instant::now());
        let imports = self.charm.import(self.inputs())?;
        let compiled = self.compile(&costs, &imports)?;
        let mut remarks = compiled.remarks();
        let (documents, elapsed) =
            (self.documents(&compiled, &costs, &mut remarks), start.elapsed());
        print_remarks(remarks, console.err);
        let mut documents = documents?;

        let folder = self.folder().unwrap_or(Path::new(""));
        let is_printed = input::is_standard_input(folder);
        documents.extend(imports.documents().filter(|_| !is_printed || self.emit.is_empty()));
        ensure!(
            !is_printed || documents.len() == 1 && !self.json,
            "--out - takes one kind of --emit that is one file, and no --json"
        );
        let (printed, documents) =
            if is_printed { (documents, Vec::new()) } else { (Vec::new(), documents) };
        let mut files: Vec<_> =
            documents.into_iter().map(|(name, text)| (folder.join(name), text)).collect();
        for folder in files.iter().filter_map(|(path, _)| path.parent()) {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        if let Some(path) = &self.autobatch.outfile {
            files.push((path.clone(), compiled.sdl()?));
        }
        files
            .iter()
            .map(|(path, _)| path)
            .chain(&self.autobatch.times)
            .try_for_each(|path| self.check_is_no_input(path))?;
        for (path, text) in files {
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
            writeln!(console.err, "wrote {}", Plain(&path.to_string_lossy())).ok();
        }
        if let Some(path) = &self.autobatch.times {
            let file = OpenOptions::new().create(true).append(true).open(path);
            file.and_then(|mut file| writeln!(file, "{:.2}", elapsed.as_secs_f64() * 1e3))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        match printed.first() {
            Some((_, text)) => text.lines().try_for_each(|line| {
                writeln!(console.out, "{}", Plain(&line.replace('\t', " ")))
            })?,
            None if self.json => writeln!(console.out, "{}", Plain(&compiled.to_json()))?,
            None => writeln!(console.out, "{compiled}")?,
        }
        Ok(())
    }
}
