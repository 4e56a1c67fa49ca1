//! What a marker says of itself.

use avro_idl::schema::TypeBuilder;

/// The Avro type of a marker, in which named types are references.
pub struct Description {
    /// The branches of a union, or else the one type. They stay apart so that null can join them.
    branches: Vec<TypeBuilder>,
    is_union: bool,
    /// Whether it is that of an `Option`, so that a field of it has the default null.
    pub(crate) is_option: bool,
}

impl Description {
    /// Describes a type from a schema file by its JSON. It is no union.
    pub fn of(json: &str) -> Self {
        TypeBuilder::from_json(json).into()
    }

    /// Describes a union.
    pub fn union(branches: impl IntoIterator<Item = Self>) -> Self {
        let branches = branches.into_iter().map(TypeBuilder::from).collect();
        Self { branches, is_union: true, is_option: false }
    }

    /// Describes a union by the JSON of each branch.
    pub fn union_of(branches: &[&str]) -> Self {
        Self::union(branches.iter().copied().map(Self::of))
    }

    /// Returns the one branch that is not null, or the type itself if it is no union.
    pub(super) fn only_value(&mut self) -> Option<&mut TypeBuilder> {
        let mut values = self.branches.iter_mut().filter(|ty| **ty != TypeBuilder::null());
        values.next().filter(|_| values.next().is_none())
    }

    /// Makes it a union, if it is none yet, and adds null as the branch at `index`.
    pub(crate) fn with_null_at(mut self, index: usize) -> Self {
        self.branches.insert(index, TypeBuilder::null());
        Self { is_union: true, is_option: index == 0, ..self }
    }
}

impl From<TypeBuilder> for Description {
    fn from(ty: TypeBuilder) -> Self {
        Self { branches: vec![ty], is_union: false, is_option: false }
    }
}

impl From<Description> for TypeBuilder {
    fn from(mut description: Description) -> Self {
        let only = if description.is_union { None } else { description.branches.pop() };
        only.unwrap_or_else(|| Self::union(description.branches))
    }
}
