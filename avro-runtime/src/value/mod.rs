//! Data whose schema is known only at run time.
