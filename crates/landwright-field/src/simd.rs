//! The choice of instruction set, made once at run time.

use std::sync::LazyLock;

use fearless_simd::Level;
#[doc(hidden)]
pub use fearless_simd::dispatch;

static CHOSEN: LazyLock<(&str, Level)> = LazyLock::new(|| {
    let levels = supported();
    let wanted = std::env::var("LANDWRIGHT_SIMD").unwrap_or_default();
    *levels.iter().find(|(name, _)| *name == wanted).unwrap_or(&levels[0])
});

/// The levels that this processor runs, by name, best first.
pub fn supported() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use fearless_simd::Simd;
        [
            ("avx512", best.as_avx512().map(Simd::level)),
            ("avx2", best.as_avx2().map(Simd::level)),
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            ("baseline", Some(Level::baseline())),
        ]
        .into_iter()
        .filter_map(|(name, level)| Some((name, level?)))
        .collect()
    }
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    vec![("baseline", best)]
}

/// The level in use: the best one, unless `LANDWRIGHT_SIMD` names another of [`supported`].
pub fn level() -> Level {
    CHOSEN.1
}

/// The name of [`level`].
pub fn level_name() -> &'static str {
    CHOSEN.0
}

/// Compiles plain loops once for each instruction set, and runs the best copy.
///
/// Functions that the loops call must be inlined to benefit.
#[macro_export]
macro_rules! vectorised {
    ($loops:expr) => {
        $crate::simd::dispatch!($crate::simd::level(), _simd => $loops)
    };
}
