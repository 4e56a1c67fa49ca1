//! What a row is made of, and how its memory passes from one row to the next.

use std::cell::RefCell;
use std::mem;
use std::sync::Arc;

use crate::Schema;
use crate::program::Layout;
use crate::value::Value;

/// One datum of a schema that is known only at run time. It borrows from the input that it was read
/// from.
///
/// When a row is dropped, its thread keeps the memory for the next one that it reads.
pub struct Row<'a> {
    /// The first cell is the datum. The fields of a record lie side by side, in the reader's order,
    /// and so do the items of an array.
    pub(super) cells: Vec<Cell<'a>>,
    /// `None` only while the row is dropped.
    owned: Option<Box<Owned>>,
}

/// The parts of a row that don't borrow.
pub(super) struct Owned {
    pub(super) schema: Schema,
    pub(super) layout: Arc<Layout>,
    /// What is not in the input as it is: defaults, and lossy strings. Only the first `value_count`
    /// are this row's. The others wait to be read over.
    pub(super) values: Vec<Value>,
    pub(super) value_count: usize,
}

/// One value of a row. Its type, which the layout has, says which variants it may be.
#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    /// A `bytes` or a fixed.
    Bytes(&'a [u8]),
    String(&'a str),
    Symbol(usize),
    /// The fields of a record, the items of an array, or the keys and values of a map in turn.
    Children {
        start: usize,
        len: usize,
    },
    /// An array of `len` records that have no cells of their own: their fields lie end to end.
    Records {
        start: usize,
        len: usize,
    },
    /// A branch of a union that is not just nullable, and the position of the branch's cell.
    Branch {
        index: usize,
        at: usize,
    },
    /// A position among the row's own values.
    Owned(usize),
    /// An array, a map or a record that is a `Value`. No row stores this: it is made on the way out.
    Tree(&'a Value),
}

/// A thread keeps the memory of so many rows, each of up to so many cells.
const MAX_SPARE_ROWS: usize = 8;
const MAX_SPARE_CELLS: usize = 1 << 18;

type Spare = (Vec<Cell<'static>>, Box<Owned>);

thread_local! {
    static SPARE_ROWS: RefCell<Vec<Spare>> = const { RefCell::new(Vec::new()) };
}

impl Row<'_> {
    /// A row with no cells, in spare memory if the thread has some.
    #[inline]
    pub(super) fn blank(schema: &Schema) -> Self {
        let spare = SPARE_ROWS.try_with(|rows| rows.borrow_mut().pop()).ok().flatten();
        let (cells, owned) = spare.unwrap_or_else(|| (Vec::new(), Owned::new(schema)));
        Self { cells, owned: Some(owned) }
    }

    /// Returns the schema of the row: the reader's.
    pub fn schema(&self) -> &Schema {
        &self.owned().schema
    }

    #[inline(always)]
    pub(super) fn owned(&self) -> &Owned {
        self.owned.as_deref().expect("a row has its parts until it is dropped")
    }
}

impl<'a> Row<'a> {
    /// Empties the row for a datum of `schema`, whose layout is `layout`, and lends its parts.
    #[inline(always)]
    pub(super) fn reset(
        &mut self,
        schema: &Schema,
        layout: &Arc<Layout>,
    ) -> (&mut Vec<Cell<'a>>, &mut Owned) {
        let owned = self.owned.get_or_insert_with(|| Owned::new(schema));
        // Counting references for each row would make threads wait for each other.
        if !Arc::ptr_eq(&owned.layout, layout) {
            (owned.schema, owned.layout) = (schema.clone(), Arc::clone(layout));
        }
        owned.value_count = 0;
        self.cells.clear();
        (&mut self.cells, owned)
    }
}

impl Owned {
    #[cold]
    fn new(schema: &Schema) -> Box<Self> {
        let layout = Arc::clone(Layout::of(schema));
        Box::new(Self { schema: schema.clone(), layout, values: Vec::new(), value_count: 0 })
    }
}

impl Drop for Row<'_> {
    #[inline]
    fn drop(&mut self) {
        let (mut cells, Some(owned)) = (mem::take(&mut self.cells), self.owned.take()) else {
            return;
        };
        if cells.capacity() > MAX_SPARE_CELLS || owned.values.capacity() > MAX_SPARE_CELLS {
            return;
        }
        cells.clear();
        // An empty vector is collected in place, so this only changes its lifetime.
        let cells = cells.into_iter().map(|_| Cell::Null).collect();
        // A thread that is ending has no next row to keep it for.
        _ = SPARE_ROWS.try_with(|rows| {
            let mut rows = rows.borrow_mut();
            if rows.len() < MAX_SPARE_ROWS {
                rows.push((cells, owned));
            }
        });
    }
}
