//! The other libraries, each used in its fastest way.

mod apache;
mod fast;
mod logical;
mod protobuf;
mod shapes;
mod tuple;

pub use logical::Payment;
pub use shapes::{Article, Node, Sparse};

use crate::suite::Suite;

pub fn register(suite: &mut Suite) {
    fast::register(suite);
    apache::register(suite);
    protobuf::register(suite);
}
