//! Framed messages, and the stores and registries of their schemas.
