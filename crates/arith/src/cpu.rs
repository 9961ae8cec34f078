//! Run-time processor detection.
//!
//! `SIGSIEVE_CPU=portable` hides every feature, `avx2` hides AVX-512, and `avx512` its IFMA.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

/// Proof that this processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

/// Proof that this processor has AVX2 and AVX-512F.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

/// Proof that this processor has AVX-512F and AVX-512 IFMA.
#[derive(Clone, Copy, Debug)]
pub struct Ifma(());

/// Proof that this processor has BMI2 and ADX.
#[derive(Clone, Copy, Debug)]
pub struct Adx(());

/// Proof that this processor has BMI2.
#[derive(Clone, Copy, Debug)]
pub struct Bmi2(());

/// Proof that this processor has PCLMULQDQ.
#[derive(Clone, Copy, Debug)]
pub struct Clmul(());

impl Avx2 {
    /// The token, unless the processor lacks the instructions or the user forbids them.
    pub fn detect() -> Option<Self> {
        (level() >= Level::Avx2).then_some(Self(()))
    }
}

impl Avx512 {
    /// The token, unless the processor lacks the instructions or the user forbids them.
    pub fn detect() -> Option<Self> {
        (level() >= Level::Avx512).then_some(Self(()))
    }
}

macro_rules! run_with {
    ($($token:ident: $feature:literal),*) => {$(
        #[cfg(target_arch = "x86_64")]
        impl $token {
            /// Calls `work`, which should be inlined, from a function that may use these instructions.
            #[inline(always)]
            #[allow(unsafe_code)]
            pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
                #[inline(never)]
                #[target_feature(enable = $feature)]
                fn with_feature<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: the token shows that the processor has the feature.
                unsafe { with_feature(work) }
            }
        }
    )*};
}

run_with!(Avx2: "avx2", Avx512: "avx512f");

/// Whether the processor has instructions for SHA-256, which the `sha2` crate then uses.
#[cfg(target_arch = "x86_64")]
pub(crate) fn has_sha256() -> bool {
    is_x86_feature_detected!("sha")
}

impl Ifma {
    /// The token, unless the processor lacks the instructions or the user forbids them.
    pub fn detect() -> Option<Self> {
        (level() >= Level::Ifma).then_some(Self(()))
    }
}

impl Adx {
    /// The token, unless the processor lacks the instructions or the user forbids them.
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        has_scalar_feature(ADX).then_some(Self(()))
    }
}

impl Bmi2 {
    /// The token, unless the processor lacks the instructions or the user forbids them.
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        has_scalar_feature(BMI2).then_some(Self(()))
    }
}

impl Clmul {
    /// The token, unless the processor lacks the instruction or the user forbids it.
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        has_scalar_feature(CLMUL).then_some(Self(()))
    }
}

const EXAMINED: u8 = 1;
const ADX: u8 = 2;
const CLMUL: u8 = 4;
const BMI2: u8 = 8;
static SCALAR_FEATURES: AtomicU8 = AtomicU8::new(0);

/// Every field multiplication asks. That is one load and a branch that always goes the same way,
/// and saves compiling all curve code once for each kernel.
#[inline(always)]
fn has_scalar_feature(feature: u8) -> bool {
    let known = SCALAR_FEATURES.load(Ordering::Relaxed);
    known & feature != 0 || known == 0 && examine_scalar_features() & feature != 0
}

#[cold]
fn examine_scalar_features() -> u8 {
    #[cfg(target_arch = "x86_64")]
    let present = [
        (ADX, is_x86_feature_detected!("adx") && is_x86_feature_detected!("bmi2")),
        (CLMUL, is_x86_feature_detected!("pclmulqdq")),
        (BMI2, is_x86_feature_detected!("bmi2")),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let present = [(ADX, false), (CLMUL, false), (BMI2, false)];
    let allowed =
        present.iter().filter(|(_, is_present)| *is_present && ceiling() > Level::Portable);
    let features = allowed.fold(EXAMINED, |all, (feature, _)| all | feature);
    SCALAR_FEATURES.store(features, Ordering::Relaxed);
    features
}

/// The time-stamp counter, on x86-64. It ticks at a fixed rate, whatever the core's speed.
#[allow(unsafe_code)]
pub fn ticks() -> Option<u64> {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it touches no memory.
    return Some(unsafe { std::arch::x86_64::_rdtsc() });
    #[cfg(not(target_arch = "x86_64"))]
    None
}

/// Starts loading a value into the cache.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
#[allow(unsafe_code, unused_unsafe)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..=size_of::<T>().div_ceil(64) {
        let offset = (64 * line).min(size_of::<T>() - 1);
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it never faults.
        unsafe {
            _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset))
        };
    }
}

/// Each level has the features of those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Portable,
    Avx2,
    Avx512,
    Ifma,
}

const NAMES: [(Level, &str); 4] = [
    (Level::Portable, "portable"),
    (Level::Avx2, "avx2"),
    (Level::Avx512, "avx512"),
    (Level::Ifma, "avx512-ifma"),
];

/// The name of the vector kernels in use.
pub fn kernels() -> &'static str {
    NAMES[level() as usize].1
}

fn level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| present().min(ceiling()))
}

/// Says what is wrong with `SIGSIEVE_CPU`, if it is set and names no kernels.
pub fn check_setting() -> Result<(), &'static str> {
    setting().map(drop)
}

/// It is read once, since the kernels never change.
fn setting() -> Result<Level, &'static str> {
    static SETTING: OnceLock<Result<Level, String>> = OnceLock::new();
    SETTING.get_or_init(read_setting).as_ref().copied().map_err(String::as_str)
}

fn read_setting() -> Result<Level, String> {
    let wanted = std::env::var_os("SIGSIEVE_CPU").unwrap_or_default();
    match NAMES.iter().find(|(_, name)| wanted.eq_ignore_ascii_case(name)) {
        Some(&(level, _)) => Ok(level),
        None if wanted.is_empty() => Ok(Level::Ifma),
        None => {
            let names = NAMES.map(|(_, name)| name).join(", ");
            Err(format!("SIGSIEVE_CPU is {wanted:?}, and must be one of {names}"))
        }
    }
}

/// The most that the user allows. Whoever misspells a level still wanted something turned off.
fn ceiling() -> Level {
    setting().unwrap_or(Level::Portable)
}

fn present() -> Level {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        return match (is_x86_feature_detected!("avx512f"), is_x86_feature_detected!("avx512ifma")) {
            (true, true) => Level::Ifma,
            (true, false) => Level::Avx512,
            (false, _) => Level::Avx2,
        };
    }
    Level::Portable
}
