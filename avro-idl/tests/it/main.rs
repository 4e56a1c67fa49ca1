//! The front end, through its public interface.

mod corpus;
