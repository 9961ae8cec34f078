//! One variable's symbol, kept in parts so that it takes more subscripts and a power.

/// The letters that TeX has commands for.
pub(super) const GREEK: &str = "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta \
    iota kappa lambda mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi \
    omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell";

/// The rest of a name is left out, since no line can end within it.
const LONGEST_NAME: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Symbol {
    /// One atom of TeX, without scripts.
    pub(super) stem: String,
    pub(super) below: Option<String>,
    pub(super) above: Option<String>,
    /// They keep it apart from others that would look the same.
    pub(super) primes: usize,
}

impl Symbol {
    pub(super) fn plain(stem: impl Into<String>) -> Self {
        Self { stem: stem.into(), ..Self::default() }
    }

    /// `S1` is S with the subscript 1, and so is `S_1`.
    pub(super) fn of_name(name: &str) -> Self {
        let letters = name.trim_end_matches(|character: char| character.is_ascii_digit());
        match name.split_once(['_', '.', '#']).unwrap_or(name.split_at(letters.len())) {
            ("", _) | (_, "") => Self::plain(word(name)),
            (stem, below) => Self { below: Some(word(below)), ..Self::plain(word(stem)) },
        }
    }

    pub(super) fn with(&self, indices: impl IntoIterator<Item = String>) -> String {
        let below: Vec<_> = self.below.clone().into_iter().chain(indices).collect();
        let primes = match self.primes {
            count @ ..=3 => r"\prime".repeat(count),
            count => format!("({count})"),
        };
        let above = format!("{primes} {}", self.above.as_deref().unwrap_or(""));
        self.stem.clone() + &script('_', &below.join(",")) + &script('^', above.trim())
    }
}

fn script(sign: char, tex: &str) -> String {
    if tex.is_empty() { String::new() } else { format!("{sign}{{{tex}}}") }
}

fn word(name: &str) -> String {
    if GREEK.split(' ').any(|letter| letter == name) {
        return format!("\\{name}");
    }
    let escaped = |character: char| match character {
        '_' => r"\_".into(),
        '\\' => r"\backslash ".into(),
        _ if character.is_ascii_alphanumeric() => character.to_string(),
        _ => ".".into(),
    };
    let mut tex: String = name.chars().take(LONGEST_NAME).map(escaped).collect();
    if name.len() > LONGEST_NAME {
        tex += r"\ldots";
    }
    let is_bare = tex.len() == 1 || tex.bytes().all(|byte| byte.is_ascii_digit());
    if is_bare { tex } else { format!("\\mathit{{{tex}}}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_symbols() {
        for (name, tex) in [
            ("S1", "S_{1,j}"),
            ("alpha", r"\alpha_{j}"),
            ("tau2", r"\tau_{2,j}"),
            ("pk", r"\mathit{pk}_{j}"),
            ("s_beta", r"s_{\beta,j}"),
            (r"\input_", r"\mathit{\backslash input\_}_{j}"),
        ] {
            assert_eq!(Symbol::of_name(name).with(["j".into()]), tex);
        }
    }
}
