//! What an editor asks about Apache Avro schemas. This is the logic of `avroc lsp`, and it knows
//! nothing of the Language Server Protocol.
//!
//! A [`Workspace`] holds the schema files under some folders, and the unsaved texts that take their
//! place. A place in a file is its path and an offset in bytes into its [`Text`].
//!
//! ```
//! use std::path::Path;
//!
//! let mut workspace = avro_analysis::Workspace::default();
//! let (user, order) = (Path::new("unsaved/user.avdl"), Path::new("unsaved/order.avdl"));
//! workspace.open(user, "record User { string name; }");
//! workspace.open(order, "record Order { User buyer; Usr seller; }");
//!
//! assert_eq!(workspace.definition(order, 15).unwrap().path, user);
//! assert_eq!(workspace.problems(order)[0].message, "unknown type `Usr`");
//! ```

#![forbid(unsafe_code)]

// The files, and which declaration a name means.
mod disk;
mod file;
mod lookup;
mod place;
mod tokens;
mod workspace;

// The questions. Each module adds its methods to `Workspace`.
mod check;
mod completion;
mod format;
mod hover;
mod navigation;
mod record_defaults;
mod rename;

pub use check::{Fix, Problem};
pub use completion::Completion;
pub use file::Text;
pub use hover::Hover;
pub use navigation::Symbol;
pub use place::{Edit, Kind, Place};
pub use rename::RenameError;
pub use workspace::Workspace;
