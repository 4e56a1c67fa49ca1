//! A schema in the form that readers and writers follow for each datum.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use avro_idl::ir::{Definition, Kind, Logical, Named, NamedId, Table, Type};

use crate::datum::root_name;
use crate::{Schema, defaults};

/// The types that one schema reaches.
pub(crate) struct Layout {
    pub(crate) table: Arc<Table>,
    pub(crate) root: Node,
    /// What the path in an error starts with.
    pub(crate) root_name: Box<str>,
    /// The items of arrays, the values of maps and the branches of unions.
    parts: Vec<Node>,
    /// An entry for each named type that the root reaches.
    named: Vec<RecordLayout>,
    positions: HashMap<NamedId, u32>,
    #[cfg(feature = "serde")]
    attachment: OnceLock<Box<dyn avro_idl::schema::Attachment>>,
}

/// One type. Types that are spelt alike are equal, wherever they are in the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub(crate) shape: Shape,
    /// If the type is a union of null and what the other members describe, which branch the null is.
    pub(crate) null_branch: Option<u8>,
    pub(crate) logical: Option<Logical>,
}

/// What kind of type a [`Node`] is. The numbers are keys for the methods of its [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Fixed(u32),
    Enum(u32),
    Record(u32),
    Array(u32),
    Map(u32),
    /// Any union but one of null and one other type.
    Union {
        first: u32,
        count: u32,
    },
}

/// A named type. An enum has only names, and a fixed only a size.
pub(crate) struct RecordLayout {
    pub(crate) id: NamedId,
    pub(crate) members: Members,
    pub(crate) fields: Box<[Node]>,
    pub(crate) is_empty: bool,
    size: usize,
    defaults: OnceLock<Vec<Option<Vec<u8>>>>,
}

/// The names of a record's fields, or the symbols of an enum.
pub(crate) struct Members {
    /// Values share these.
    pub(crate) names: Box<[Arc<str>]>,
    index: OnceLock<HashMap<Box<str>, usize>>,
}

impl Node {
    pub(crate) const NULL: Self = Self { shape: Shape::Null, null_branch: None, logical: None };
    pub(crate) const STRING: Self = Self { shape: Shape::String, ..Self::NULL };

    #[inline(always)]
    pub(crate) fn is_union(self) -> bool {
        self.null_branch.is_some() || matches!(self.shape, Shape::Union { .. })
    }

    /// The type without the null that is fused with it.
    #[inline(always)]
    pub(crate) fn not_null(self) -> Self {
        Self { null_branch: None, ..self }
    }
}

impl Layout {
    pub(super) fn compile(schema: &Schema) -> Self {
        let (table, root_name) = (Arc::clone(schema.table()), root_name(schema).into());
        let (parts, named, positions) = (Vec::new(), Vec::new(), HashMap::new());
        let layout = Self {
            table,
            root: Node::NULL,
            root_name,
            parts,
            named,
            positions,
            #[cfg(feature = "serde")]
            attachment: OnceLock::new(),
        };
        let mut builder = Builder { layout, table: schema.table(), interned: HashMap::new() };
        builder.layout.root = builder.node(schema.root_type());
        // A queue, so that no chain of references, however long, makes the builder recurse.
        let mut done = 0;
        while let Some(&RecordLayout { id, .. }) = builder.layout.named.get(done) {
            let fields = schema.table()[id].fields().iter().map(|field| builder.node(&field.ty));
            let fields = fields.collect();
            builder.layout.named[done].fields = fields;
            done += 1;
        }
        builder.layout
    }

    /// The type of the items of [`Shape::Array`], or of the values of [`Shape::Map`].
    #[inline(always)]
    pub(crate) fn items(&self, key: u32) -> &Node {
        &self.parts[key as usize]
    }

    /// The fields of [`Shape::Record`].
    #[inline(always)]
    pub(crate) fn record(&self, key: u32) -> &RecordLayout {
        &self.named[key as usize]
    }

    /// The symbols of [`Shape::Enum`].
    #[inline(always)]
    pub(crate) fn symbols(&self, key: u32) -> &[Arc<str>] {
        &self.named[key as usize].members.names
    }

    /// The size of [`Shape::Fixed`].
    #[inline(always)]
    pub(crate) fn size(&self, key: u32) -> usize {
        self.named[key as usize].size
    }

    /// The definition of a fixed, an enum or a record.
    pub(crate) fn definition(&self, key: u32) -> &Named {
        &self.table[self.named[key as usize].id]
    }

    /// The key of a named type that the root reaches.
    pub(crate) fn key_of(&self, id: NamedId) -> u32 {
        self.positions[&id]
    }

    /// Whether a datum of this type takes no bytes.
    #[inline(always)]
    pub(crate) fn is_empty(&self, node: Node) -> bool {
        match node.shape {
            _ if node.null_branch.is_some() => false,
            Shape::Null => true,
            Shape::Fixed(key) | Shape::Record(key) => self.named[key as usize].is_empty,
            _ => false,
        }
    }

    /// Branch number `index`, if `union` is a union that has it.
    #[inline(always)]
    pub(crate) fn branch(&self, union: Node, index: usize) -> Option<Node> {
        match (union.null_branch, union.shape) {
            (Some(null), _) if index == usize::from(null) => Some(Node::NULL),
            (Some(_), _) => (index < 2).then(|| union.not_null()),
            (None, Shape::Union { first, count }) => {
                (index < count as usize).then(|| self.parts[first as usize + index])
            }
            (None, _) => None,
        }
    }

    /// Branch number `index` of a [`Shape::Union`], which must have it.
    #[inline]
    pub(crate) fn wide_branch(&self, union: &Node, index: usize) -> &Node {
        let Shape::Union { first, .. } = union.shape else { unreachable!("the type is a union") };
        &self.parts[first as usize + index]
    }

    /// The branches of a union. Any other type has none.
    pub(crate) fn branches(&self, union: Node) -> impl Iterator<Item = Node> + Clone {
        (0..).map_while(move |index| self.branch(union, index))
    }

    /// Finds a field by its name or an alias, or a symbol.
    #[inline]
    pub(crate) fn position(&self, key: u32, name: &str) -> Option<usize> {
        /// So many members are searched before an index is made.
        const FEW: usize = 16;
        let Members { names, index } = &self.named[key as usize].members;
        let near_start = names.iter().take(FEW).position(|member| **member == *name);
        near_start.or_else(|| index.get_or_init(|| self.index(key)).get(name).copied())
    }

    fn index(&self, key: u32) -> HashMap<Box<str>, usize> {
        let fields = self.definition(key).fields().iter().enumerate();
        let aliases =
            fields.flat_map(|(at, field)| field.aliases.iter().map(move |name| (&**name, at)));
        let names = self.named[key as usize].members.names.iter().map(|name| &**name);
        // Names come last, so that one wins over another field's alias.
        aliases.chain(names.zip(0..)).map(|(name, at)| (name.into(), at)).collect()
    }

    /// The default of a record's field in the binary encoding, if it has one.
    pub(crate) fn default(&self, key: u32, field: usize) -> Option<&[u8]> {
        let encoded = self.named[key as usize].defaults.get_or_init(|| {
            let fields = self.definition(key).fields().iter();
            fields.map(|field| field.default.as_ref().map(defaults::encode)).collect()
        });
        encoded[field].as_deref()
    }
}

#[cfg(feature = "serde")]
impl Layout {
    /// How many named types there are. Their keys are the numbers below that.
    pub(crate) fn named_count(&self) -> usize {
        self.named.len()
    }

    /// How many items, values and branches there are. The keys of those are the numbers below that.
    pub(crate) fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// What a layer above keeps with this layout, which `make` makes on first use.
    #[inline]
    pub(crate) fn attachment<T: avro_idl::schema::Attachment>(
        &self,
        make: impl FnOnce() -> T,
    ) -> &T {
        let attachment: &dyn std::any::Any = &**self.attachment.get_or_init(|| Box::new(make()));
        attachment.downcast_ref().expect("a layout has attachments of one type")
    }
}

struct Builder<'t> {
    layout: Layout,
    table: &'t Table,
    /// Where each list of nodes is in the layout's parts.
    interned: HashMap<Vec<Node>, u32>,
}

impl Builder<'_> {
    fn node(&mut self, ty: &Type) -> Node {
        if let Some((null, other)) = ty.as_nullable() {
            return Node { null_branch: Some(null), ..self.node(other) };
        }
        let shape = match &ty.kind {
            Kind::Null => Shape::Null,
            Kind::Boolean => Shape::Boolean,
            Kind::Int => Shape::Int,
            Kind::Long => Shape::Long,
            Kind::Float => Shape::Float,
            Kind::Double => Shape::Double,
            Kind::Bytes => Shape::Bytes,
            Kind::String => Shape::String,
            Kind::Array(items) => Shape::Array(self.parts(std::slice::from_ref(items))),
            Kind::Map(values) => Shape::Map(self.parts(std::slice::from_ref(values))),
            Kind::Union(branches) => {
                Shape::Union { first: self.parts(branches), count: key(branches.len()) }
            }
            &Kind::Named(id) => match self.table[id].definition {
                Definition::Fixed { .. } => Shape::Fixed(self.named(id)),
                Definition::Enum { .. } => Shape::Enum(self.named(id)),
                Definition::Record { .. } => Shape::Record(self.named(id)),
            },
        };
        Node { shape, null_branch: None, logical: self.table.logical(ty) }
    }

    fn parts(&mut self, types: &[Type]) -> u32 {
        let nodes = types.iter().map(|ty| self.node(ty)).collect();
        let parts = &mut self.layout.parts;
        *self.interned.entry(nodes).or_insert_with_key(|nodes| {
            parts.extend(nodes);
            key(parts.len() - nodes.len())
        })
    }

    /// A record's fields are left for later.
    fn named(&mut self, id: NamedId) -> u32 {
        let Layout { named, positions, .. } = &mut self.layout;
        *positions.entry(id).or_insert_with(|| {
            let Named { definition, is_empty, .. } = &self.table[id];
            let (names, size) = match definition {
                Definition::Fixed { size } => (Box::default(), *size),
                Definition::Enum { symbols, .. } => {
                    (symbols.iter().map(|symbol| symbol.as_str().into()).collect(), 0)
                }
                Definition::Record { fields, .. } => {
                    (fields.iter().map(|field| field.name.as_str().into()).collect(), 0)
                }
            };
            named.push(RecordLayout {
                id,
                members: Members { names, index: OnceLock::new() },
                fields: Box::default(),
                is_empty: *is_empty,
                size,
                defaults: OnceLock::new(),
            });
            key(named.len() - 1)
        })
    }
}

pub(super) fn key(position: usize) -> u32 {
    u32::try_from(position).expect("a schema has fewer than 2^32 parts")
}
