//! Starts a job's threads.

use std::sync::{Arc, PoisonError};
use std::thread;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::Work;
use crate::error::{Result, bad_input};

/// A wrapper is given all that one of a job's threads does, and must call that once.
pub type ThreadWrapper = Arc<dyn Fn(&mut (dyn FnMut() + Send)) + Send + Sync>;

impl Work {
    /// The pool is for arithmetic, which gains nothing from more threads than cores.
    pub fn thread_pool(&self) -> Result<ThreadPool> {
        self.pool_of(self.threads.min(Self::cores()))
    }

    /// A thread that may ask a strategy or an evaluator does all its work through this. With a wrapper,
    /// that work goes to a thread that the job keeps, so what the wrapper sets up lasts for the job.
    pub fn as_thread(&self, work: impl FnOnce() + Send) {
        let idle = || self.idle_threads.lock().unwrap_or_else(PoisonError::into_inner);
        if self.thread_wrapper.is_none() {
            return work();
        }
        let kept = idle().pop();
        match kept.map_or_else(|| self.pool_of(1), Ok) {
            Ok(pool) => {
                pool.install(work);
                idle().push(pool);
            }
            Err(_) => wrapped(self.thread_wrapper.as_ref(), work),
        }
    }

    fn pool_of(&self, threads: usize) -> Result<ThreadPool> {
        let spawn = |thread: ThreadBuilder| {
            let wrapper = self.thread_wrapper.clone();
            let life = move || wrapped(wrapper.as_ref(), || thread.run());
            thread::Builder::new().spawn(life).map(drop)
        };
        let pool = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(spawn).build();
        pool.map_err(|error| bad_input!("cannot start the threads: {error}"))
    }
}

fn wrapped(wrapper: Option<&ThreadWrapper>, life: impl FnOnce() + Send) {
    let mut life = Some(life);
    let mut live = || life.take().into_iter().for_each(|life| life());
    match wrapper {
        Some(wrapper) => wrapper(&mut live),
        None => live(),
    }
}
