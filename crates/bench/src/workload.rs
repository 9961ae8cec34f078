//! The workloads of `sigsieve sample`, with what the benchmark needs to know of them.

#[derive(Clone, Copy)]
pub(crate) struct Workload {
    pub(crate) name: &'static str,
    pub(crate) peer: &'static str,
    /// The records of a file of valid ones. It is shorter where the peer would take minutes.
    pub(crate) count: usize,
}

const BLST: &str = "blst";
const OPENSSL: &str = "OpenSSL";

const ALL: [(&str, &str, usize); 13] = [
    ("bls-g1-one-signer", BLST, 50_000),
    ("bls-g2-one-signer", BLST, 50_000),
    ("bls-g2-committees", BLST, 50_000),
    ("bls-g2-distinct", BLST, 4096),
    ("p256-one-signer", "aws-lc", 50_000),
    ("p256-fleet", "aws-lc", 50_000),
    ("p256-distinct", "aws-lc", 50_000),
    ("p384-one-signer", "aws-lc", 50_000),
    ("k1-one-signer", "libsecp256k1", 50_000),
    ("k1-distinct", "libsecp256k1", 50_000),
    ("k1-distinct-hinted", "libsecp256k1", 50_000),
    ("p521-one-signer", OPENSSL, 5000),
    ("k283-one-signer", OPENSSL, 5000),
];

impl Workload {
    /// Those whose peer is built in, and whose name or family is one of the words.
    pub(crate) fn select(words: &[String]) -> Vec<Self> {
        let is_wanted = |workload: &Self| {
            words.iter().any(|word| {
                word == workload.name || word == if workload.is_bls() { "bls" } else { "ecdsa" }
            })
        };
        let all = ALL.into_iter().map(|(name, peer, count)| Self { name, peer, count });
        all.filter(is_wanted)
            .filter(|workload| cfg!(feature = "openssl") || workload.peer != OPENSSL)
            .collect()
    }

    pub(crate) fn is_bls(&self) -> bool {
        self.peer == BLST
    }
}
