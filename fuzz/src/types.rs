//! The Rust types under test, each with its borrowed twin and an older schema.

use std::sync::LazyLock;

use avro_idl::Compiler;
use avro_runtime::Schema;
use avro_runtime::prelude::*;

mod generated {
    avro_runtime::include_schemas!();
}
use generated::*;

/// An owned type.
pub trait Subject: Encode + DecodeOwned + 'static {
    /// The type of the same schema that borrows.
    type Twin<'a>: Encode + Decode<'a, Marker = Self::Marker>;
}

/// A check of any [`Subject`].
pub trait Check {
    fn run<T: Subject>(self);
}

macro_rules! subjects {
    ($($index:literal: $owned:ty, $twin:ty, $old:literal;)*) => {
        $(impl Subject for $owned { type Twin<'a> = $twin; })*

        pub const TYPE_COUNT: u8 = [$($index),*].len() as u8;

        /// Runs `check` on the type that `selector` picks.
        pub fn with_type(selector: u8, check: impl Check) {
            match selector % TYPE_COUNT {
                $($index => check.run::<$owned>(),)*
                _ => unreachable!(),
            }
        }

        /// The schema of the type that `selector` picks.
        pub fn current_schema(selector: u8) -> &'static Schema {
            [$(<$owned>::schema),*][usize::from(selector % TYPE_COUNT)]()
        }

        /// An older schema of the type that `selector` picks.
        pub fn old_schema(selector: u8) -> &'static Schema {
            static OLD: LazyLock<Vec<Schema>> = LazyLock::new(|| vec![$(old($old)),*]);
            &OLD[usize::from(selector % TYPE_COUNT)]
        }
    };
}

subjects! {
    0: Scalars, ScalarsRef<'a>, "Scalars";
    1: Logicals, Logicals, "Logicals";
    2: Collections, CollectionsRef<'a>, "Collections";
    3: Tree, TreeRef<'a>, "Tree";
    4: Vec<i32>, Vec<i32>, "array<int?>";
    5: Vec<i64>, Vec<i64>, "array<int>";
    6: Vec<u8>, &'a [u8], "string";
}

fn old(root: &str) -> Schema {
    let text = format!("schema {root};\n{}", include_str!("../schemas/old.avdl"));
    Compiler::new().compile_text("old.avdl", &text).unwrap().main_schema().unwrap()
}
