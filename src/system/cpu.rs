//! Which vector instructions to use. The choice is made at run time and never changes a result.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, bad_input};

const NAMES: [&str; 5] = ["auto", "scalar", "portable", "avx2", "avx512"];

/// An engine that this CPU can run, parsed from `auto`, `scalar`, `portable`, `avx2` or `avx512`.
// The x86 ones hold `pulp`'s proof of that.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kernel {
    /// The plain engine, one game at a time.
    Scalar,
    /// 16 lanes on any CPU: NEON on Arm, SSE2 on x86.
    Portable,
    /// 32 lanes. Get it by parsing `avx2`.
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    /// 128 lanes. Get it by parsing `avx512`.
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
}

impl Kernel {
    /// The kernels that this CPU can run. The slowest comes first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let wide =
            [pulp::x86::V3::try_new().map(Self::Avx2), pulp::x86::V4::try_new().map(Self::Avx512)];
        #[cfg(not(target_arch = "x86_64"))]
        let wide = [None];
        [Self::Scalar, Self::Portable].into_iter().chain(wide.into_iter().flatten()).collect()
    }

    pub(crate) fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::Scalar)
    }

    /// Compiles `work` for this kernel's instructions. Only what is inlined into it gains.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn vectorised<R>(self, work: impl FnOnce() -> R) -> R {
        match self {
            Self::Scalar | Self::Portable => work(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.vectorize(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(cpu) => cpu.vectorize(work),
        }
    }
}

/// Evaluates the expression with `$cpu` as the kernel's [`Backend`](super::backend::Backend).
macro_rules! with_backend {
    ($kernel:expr, $cpu:ident => $body:expr) => {{
        use $crate::system::Kernel;
        match ($kernel, $crate::system::backend::Portable) {
            (Kernel::Scalar | Kernel::Portable, $cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            (Kernel::Avx2($cpu), _) => $body,
            #[cfg(target_arch = "x86_64")]
            (Kernel::Avx512($cpu), _) => $body,
        }
    }};
}

pub(crate) use with_backend;

impl fmt::Display for Kernel {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Scalar => "scalar",
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
        })
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::fastest()),
            name if NAMES.contains(&name) => Self::available()
                .into_iter()
                .find(|kernel| kernel.to_string() == name)
                .ok_or_else(|| {
                    bad_input!(
                        "this CPU lacks `{name}`: use `auto`, which here is `{}`",
                        Self::fastest()
                    )
                }),
            _ => Err(Error::unknown("kernel", text, NAMES)),
        }
    }
}
