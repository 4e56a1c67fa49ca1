//! The other libraries, each used in its fastest way.

mod apache;
mod fast;
mod logical;
mod protobuf;
mod shapes;
mod tuple;

use crate::suite::Suite;

pub fn register(suite: &mut Suite) {
    fast::register(suite);
    apache::register(suite);
    protobuf::register(suite);
}
