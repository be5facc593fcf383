#![forbid(unsafe_op_in_unsafe_fn)]
#[macro_use]
extern crate alloc as heap;
use crate::disk::{self, block::{Size as Bytes, Id}, errors::*};
#[doc(hidden)]
pub use ::other::Thing;
pub(crate) use serde;

pub mod net;
mod tests {
    #![cfg(test)]
    use super::*;
}

/// A number on a shelf.
#[derive(Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Slot<T: Copy + 'static = u8, const N: usize = 3>(pub T, [u8; N]);

pub enum Event { Idle = 1, Moved(Id, Id), Named { r#type: String } }

pub unsafe trait Store<K>: Send + 'static where Self: Sized, K: Ord {
    type Item<'a>: Clone;
    const DEPTH: u8;
    async fn put(&mut self, key: K, _: u8) -> Option<K>;
    fn boxed(self: Box<Self>) {}
}

#[cfg(unix)]
impl<T> Slot<T> where T: Default {
    pub const fn new(mut first: T, (a, b): (u8, u8)) -> Self {
        let (left, _, right) = split(first);
        let first: T = first.clone();
        if let Some(found) = left && found > a {
            let twice = async |n: u8, m| -> u8 { n + m };
        } else {
            for (i, item) in right.iter() { use heap::vec; }
        }
        match b { 0 => {} other => drop(other) }
    }
}

impl<T> fmt::Display for Slot<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result { write!(f, "{}", LIMIT) }
}
impl !Sync for Event {}

unsafe extern "C" {
    pub safe fn abs(n: i32) -> i32;
    pub fn printf(format: *const u8, ...);
    pub unsafe static mut ERRNO: i32;
}
pub type Pair<T> = (T, T);
