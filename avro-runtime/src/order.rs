//! The specification's sort order, on encoded datums.

use std::cmp::Ordering;

use avro_idl::ir::Order;

use crate::datum::complete;
use crate::program::{Checks, Items, Op, Program, RecordOps, Selected, Token};
use crate::wire::{BlockCursor, Decoder};
use crate::{Error, ErrorKind, Limits, Result, Schema};

/// Compares two datums of `schema` by the specification's sort order, without decoding them.
///
/// - Numbers go by their value. As in Java, `-0.0` is less than `0.0`, and NaN is greater than all else.
/// - Strings, bytes and fixed go by their bytes, and arrays by their items.
/// - Enums go by the position of the symbol, and unions by the branch and then by its value.
/// - Records go by their fields. A field's `order` may be `descending`, or `ignore`.
/// - A logical type goes by its underlying type, so a negative decimal is greater than a positive one.
///
/// ```
/// use std::cmp::Ordering;
///
/// let schema = r#"record Score { int @order("descending") points; string name; }"#.parse()?;
/// let (ada, bob) = (b"\x02\x06Ada", b"\x04\x06Bob");
/// assert_eq!(avro_runtime::compare(&schema, ada, bob)?, Ordering::Greater);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
///
/// # Errors
/// If the comparison comes to a map, since maps have no order, or to a fault in a datum. What lies
/// after the first difference is not read. The default [`Limits`] apply.
pub fn compare(schema: &Schema, left: &[u8], right: &[u8]) -> Result<Ordering> {
    let (program, limits) = (Program::of(schema), &Limits::DEFAULT);
    let inputs = [Decoder::new(left, limits), Decoder::new(right, limits)];
    let mut comparer = Comparer { program, inputs, failed: None };
    let ordering = comparer.value(&program.root).and_then(|ordering| match ordering {
        Ordering::Equal => comparer.both(|input| input.finish()).map(|_| ordering),
        _ => Ok(ordering),
    });
    ordering.map_err(|error| match comparer.failed {
        Some(side) => complete(error, &program.layout.root_name, [left, right][side].len(), limits)
            .context(["the left datum", "the right datum"][side]),
        None => error.in_root(&program.layout.root_name),
    })
}

struct Comparer<'p, 'de> {
    program: &'p Program,
    inputs: [Decoder<'de, 'de>; 2],
    /// Which of the inputs has a fault.
    failed: Option<usize>,
}

impl<'p, 'de> Comparer<'p, 'de> {
    /// Runs `read` on one input.
    #[inline(always)]
    fn one<T>(
        &mut self,
        side: usize,
        read: impl FnOnce(&mut Decoder<'de, 'de>) -> Result<T>,
    ) -> Result<T> {
        read(&mut self.inputs[side]).inspect_err(|_| self.failed = Some(side))
    }

    #[inline(always)]
    fn both<T>(&mut self, read: impl Fn(&mut Decoder<'de, 'de>) -> Result<T>) -> Result<(T, T)> {
        Ok((self.one(0, &read)?, self.one(1, &read)?))
    }

    fn value(&mut self, op: &'p Op) -> Result<Ordering> {
        let branch = |selected: &Selected<'_>| match selected {
            Selected::Null(branch) => Some(*branch),
            Selected::Value(op) => op.branch.map(|branch| branch as usize),
        };
        let (left, right) = self.both(|input| op.select(input))?;
        let by_branch = branch(&left).cmp(&branch(&right));
        let (Selected::Value(op), Ordering::Equal) = (left, by_branch) else {
            return Ok(by_branch);
        };

        let program = self.program;
        Ok(match self.both(|input| program.token(op, Checks::UnderlyingOnly, input))? {
            (Token::Boolean(left), Token::Boolean(right)) => left.cmp(&right),
            (Token::Int(left), Token::Int(right)) => left.cmp(&right),
            (Token::Long(left), Token::Long(right)) => left.cmp(&right),
            (Token::Float(left), Token::Float(right)) => compare_reals(left.into(), right.into()),
            (Token::Double(left), Token::Double(right)) => compare_reals(left, right),
            (Token::Bytes(left), Token::Bytes(right))
            | (Token::Fixed(left), Token::Fixed(right)) => left.cmp(right),
            (Token::String(left), Token::String(right)) => left.cmp(right),
            (Token::Symbol(left, _), Token::Symbol(right, _)) => left.cmp(&right),
            (Token::Array(items), _) => self.array(items)?,
            (Token::Record(record), _) => self.record(record)?,
            (Token::Map(_), _) => {
                let why = "maps have no sort order; give the field the order `ignore`";
                return Err(Error::new(ErrorKind::Schema, why));
            }
            _ => Ordering::Equal,
        })
    }

    /// The two arrays may be cut into blocks differently.
    fn array(&mut self, items: &'p Items) -> Result<Ordering> {
        let (mut left, mut right) =
            self.both(|input| BlockCursor::start(items.are_empty, input))?;
        loop {
            let next =
                (self.one(0, |input| left.next(input))?, self.one(1, |input| right.next(input))?);
            let (Some(index), Some(_)) = next else { return Ok(next.0.cmp(&next.1)) };
            match self.value(&items.op).map_err(|error| error.in_item(index))? {
                Ordering::Equal => {}
                ordering => return Ok(ordering),
            }
        }
    }

    fn record(&mut self, record: &'p RecordOps) -> Result<Ordering> {
        let program = self.program;
        self.both(|input| program.enter_record(record, input))?;
        for (op, field) in record.fields.iter().zip(program.layout.definition(record.key).fields())
        {
            let ordering = match field.order {
                Order::Ascending => self.value(&op.op),
                Order::Descending => self.value(&op.op).map(Ordering::reverse),
                Order::Ignore => {
                    self.both(|input| program.validate(&op.op, input)).map(|_| Ordering::Equal)
                }
            };
            match ordering.map_err(|error| error.in_field(&field.name))? {
                Ordering::Equal => {}
                ordering => return Ok(ordering),
            }
        }
        self.both(|input| program.leave_record(record, input)).map(|_| Ordering::Equal)
    }
}

/// The order of Java's `Double.compare`, in which all NaNs are equal.
fn compare_reals(left: f64, right: f64) -> Ordering {
    match (left.is_nan(), right.is_nan()) {
        (false, false) => left.total_cmp(&right),
        (left, right) => left.cmp(&right),
    }
}
