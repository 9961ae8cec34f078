//! Table 4. Our sizes are those of the functions in the running executable's symbol table, sorted
//! into parts by the modules in their names.

use std::collections::HashSet;
use std::{env, fs};

use anyhow::{Context, Result};
use elf::ElfBytes;
use elf::abi::{ELFMAGIC, STT_FUNC};
use elf::endian::AnyEndian;

use self::Part::{Canard, Common, Curves, Ecdaa, Isshiki, Pairing, Rsa};
use crate::report::{Across, Axis, Cell, Exhibit, Plot, Series, Source, Table};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Canard,
    Ecdaa,
    Isshiki,
    Rsa,
    Pairing,
    Curves,
    Common,
}

/// In the order of `as usize`.
const PARTS: [&str; 7] = [
    "Canard et al. alone",
    "ECC-DAA alone",
    "Isshiki et al. alone",
    "RSA groups and primes",
    "the BN pairing, and products of pairings",
    "elliptic curves",
    "big integers, keys, joins and encodings",
];

/// The paper's columns, each with its kilobytes and the parts that it needs.
const SETS: [(&str, f64, &[Part]); 5] = [
    ("complete set", 349.0, &[Canard, Ecdaa, Isshiki, Rsa, Pairing, Curves, Common]),
    ("Canard et al.", 163.0, &[Canard, Rsa, Common]),
    ("ECC-DAA", 249.0, &[Ecdaa, Pairing, Curves, Common]),
    ("Isshiki et al.", 257.0, &[Isshiki, Rsa, Curves, Common]),
    ("framework", 273.0, &[Rsa, Pairing, Curves, Common]),
];

/// Modules of `sigsieve_group`. The first that a name has decides, and the rest are common.
const MODULES: [(&[&str], Option<Part>); 7] = [
    // These schemes are not the paper's.
    (&["bbs", "boneh_shacham", "sdh"], None),
    (&["canard"], Some(Canard)),
    (&["ecdaa", "split"], Some(Ecdaa)),
    (&["isshiki"], Some(Isshiki)),
    (&["rsa"], Some(Rsa)),
    (&["bn", "bls", "equations"], Some(Pairing)),
    (&["curves", "schnorr"], Some(Curves)),
];

/// Both of Rust's manglings keep the names of crates and modules, between other characters.
fn part_of(symbol: &str) -> Option<Part> {
    let words = || symbol.split(|letter: char| !letter.is_ascii_lowercase() && letter != '_');
    let has = |name: &str| symbol.contains(name) && words().any(|word| word == name);
    if has("sigsieve_group") {
        let module = MODULES.iter().find(|(names, _)| names.iter().any(|name| has(name)));
        return module.map_or(Some(Common), |&(_, part)| part);
    }
    let libraries = [("crypto_primes", Rsa), ("crypto_bigint", Common)];
    libraries.into_iter().find(|(name, _)| has(name)).map(|(_, part)| part)
}

/// The kilobytes of each part. `None` if the executable is stripped, or is not an ELF file.
fn measure() -> Result<Option<[f64; PARTS.len()]>> {
    let bytes = env::current_exe().and_then(fs::read).context("cannot read the executable")?;
    if !bytes.starts_with(&ELFMAGIC) {
        return Ok(None);
    }
    let file = ElfBytes::<AnyEndian>::minimal_parse(&bytes)?;
    let Some((symbols, names)) = file.symbol_table()? else { return Ok(None) };
    // Equal functions are merged, and then have several names.
    let (mut sizes, mut addresses) = ([0.0; PARTS.len()], HashSet::new());
    for symbol in symbols.iter().filter(|symbol| symbol.st_symtype() == STT_FUNC) {
        if let Some(part) = part_of(names.get(symbol.st_name as usize)?)
            && addresses.insert(symbol.st_value)
        {
            sizes[part as usize] += symbol.st_size as f64 / 1024.0;
        }
    }
    Ok(Some(sizes))
}

pub(super) fn exhibit() -> Result<Exhibit> {
    let sizes = measure()?;
    let total = |parts: &[Part]| sizes.map(|of| parts.iter().map(|&part| of[part as usize]).sum());
    let (paper, ours) = (SETS.map(|set| Some(set.1)), SETS.map(|set| total(set.2)));
    let set_row =
        |(name, paper, parts)| vec![Cell::from(name), Cell::Paper(paper), Cell::ours(total(parts))];
    let part_row =
        |(place, name): (usize, &str)| vec![name.into(), Cell::ours(sizes.map(|of| of[place]))];
    let series =
        |source, values: &[_]| Series { name: "code".into(), source, values: values.into() };

    let mut differences = vec![
        "The paper counts Dalvik bytecode, and gets big integers from Android without counting \
         them. Ours is machine code, in which arithmetic is unrolled and generic code is repeated \
         for each curve: two for ECC-DAA, and three for Isshiki et al. It includes crypto-bigint, \
         with what ECDSA's signing adds to that."
            .into(),
        "The paper builds each scheme apart. We divide one executable, so a function that was \
         inlined counts for its caller, and the figures move with the compiler's settings. Not \
         counted are constants, hashes, Rust's standard library, and the arithmetic and batch \
         engine that group signatures share with the rest of sigsieve, BLS12-381 included."
            .into(),
    ];
    if sizes.is_none() {
        differences.push("Ours were not measured: this executable has no ELF symbol table.".into());
    }
    Ok(Exhibit {
        label: "Table 4".into(),
        title: "Code size".into(),
        method: format!(
            "The paper has the size of classes.dex after ProGuard. Ours is the sum of the sizes of \
             the functions, for {}, that this program finds in its own symbol table. On both sides \
             a scheme includes what it needs of the framework, so the rows overlap.",
            env::consts::ARCH
        ),
        plots: vec![Plot {
            title: "Bytecode and machine code".into(),
            across: Across::Names(SETS.map(|set| set.0.into()).into()),
            values: Axis::Linear("KB".into()),
            series: vec![series(Source::Paper, &paper), series(Source::Ours, &ours)],
        }],
        tables: vec![
            Table {
                caption: "Kilobytes of code. Ours are of 1,024 bytes.".into(),
                headings: ["set", "KB", "KB"].map(String::from).into(),
                rows: SETS.map(set_row).into(),
            },
            Table {
                caption: "The parts that our sums are made of.".into(),
                headings: ["part", "KB"].map(String::from).into(),
                rows: PARTS.into_iter().enumerate().map(part_row).collect(),
            },
        ],
        differences,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_sorted_by_whole_words() {
        for (symbol, part) in [
            ("_ZN14sigsieve_group7schemes6canard4sign17h0123456789abcdefE", Some(Canard)),
            ("_ZN9_$LT$sigsieve_group..rsa..Residue$u20$as$u20$Mul$GT$3mul17h01E", Some(Rsa)),
            ("_RNvNtNtCs1a_14sigsieve_group6curves2bn4pair", Some(Pairing)),
            ("_ZN14sigsieve_group4wire9traversal17h01E", Some(Common)),
            ("_ZN14sigsieve_group7schemes3bbs4sign17h01E", None),
            ("_ZN14sigsieve_arith3dsa6curves3add17h01E", None),
        ] {
            assert_eq!(part_of(symbol), part, "{symbol}");
        }
    }

    /// It fails if a module that a part is known by has been renamed.
    #[test]
    #[cfg(target_os = "linux")]
    fn every_part_is_found_in_this_executable() {
        let sizes = measure().unwrap().unwrap();
        assert!(sizes.iter().all(|&kilobytes| kilobytes > 1.0), "{sizes:?}");
    }
}
