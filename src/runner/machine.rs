//! The threads and the kernel that do the work. Neither changes a result.

use crate::cpu::Kernel;
use crate::error::{Result, bad_input, ensure};

const MOST_THREADS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Machine {
    pub threads: usize,
    pub kernel: Kernel,
}

impl Machine {
    /// By default, all cores.
    pub fn new(threads: Option<usize>, kernel: Kernel) -> Result<Self> {
        let threads = threads.unwrap_or_else(|| {
            std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS)
        });
        ensure!(
            (1..=MOST_THREADS).contains(&threads),
            "cannot use `{threads}` threads: use 1 to {MOST_THREADS}"
        );
        Ok(Self { threads, kernel })
    }

    pub fn thread_pool(&self) -> Result<rayon::ThreadPool> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        pool.map_err(|error| {
            bad_input!("cannot start {} threads ({error}): ask for fewer", self.threads)
        })
    }
}
