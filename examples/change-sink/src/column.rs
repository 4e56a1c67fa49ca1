//! The SQL type of a column, and how to get its value from a row.

use std::fmt;
use std::io::Write;

use avro_runtime::Result;
use avro_runtime::logical::{BigDecimal, Date, LocalTimestampMicros};
use avro_runtime::row::{Path, Row};
use avro_runtime::schema::{Field, Json, Kind, LogicalType, Type};

pub struct Column {
    name: String,
    ty: SqlType,
    path: Path,
}

#[derive(Clone, Copy)]
enum SqlType {
    Boolean,
    Integer,
    BigInt,
    Double,
    Decimal {
        precision: u32,
        scale: u32,
    },
    Text,
    Date,
    Timestamp,
    /// Any other type, which is printed as a row shows it.
    Other,
}

impl Column {
    pub fn new(field: Field<'_>, path: Path) -> Self {
        let ty = without_null(field.ty());
        // Debezium marks its dates and times with a property of its own, not with a logical type.
        let connect_name = ty.property("connect.name").and_then(Json::as_str);
        let ty = match (connect_name, ty.logical_type(), ty.kind()) {
            (Some("io.debezium.time.Date"), ..) => SqlType::Date,
            (Some("io.debezium.time.MicroTimestamp"), ..) => SqlType::Timestamp,
            (_, Some(LogicalType::Decimal { precision, scale }), _) => {
                SqlType::Decimal { precision, scale }
            }
            (_, Some(_), _) => SqlType::Other,
            (.., Kind::Boolean) => SqlType::Boolean,
            (.., Kind::Int) => SqlType::Integer,
            (.., Kind::Long) => SqlType::BigInt,
            (.., Kind::Float | Kind::Double) => SqlType::Double,
            (.., Kind::String) => SqlType::Text,
            _ => SqlType::Other,
        };
        Self { name: field.name().to_owned(), ty, path }
    }

    /// Gets the value as the Rust type that a database driver would bind, and prints it.
    pub fn print(&self, row: &Row<'_>, out: &mut impl Write) -> Result<()> {
        let field = row.field(&self.path)?;
        Ok(match self.ty {
            _ if field.is_null() => write!(out, "NULL"),
            SqlType::Boolean => write!(out, "{}", field.to::<bool>()?),
            SqlType::Integer => write!(out, "{}", field.to::<i32>()?),
            SqlType::BigInt => write!(out, "{}", field.to::<i64>()?),
            SqlType::Double => write!(out, "{}", field.to::<f64>()?),
            SqlType::Decimal { .. } => write!(out, "{}", field.to::<BigDecimal>()?),
            SqlType::Text => write!(out, "{:?}", field.to::<&str>()?),
            SqlType::Date => write!(out, "{}", Date(field.to()?)),
            SqlType::Timestamp => write!(out, "{}", LocalTimestampMicros(field.to()?)),
            SqlType::Other => write!(out, "{field}"),
        }?)
    }
}

/// Returns the type inside a union with null, or else the type itself.
pub fn without_null(ty: Type<'_>) -> Type<'_> {
    match ty.kind() {
        Kind::Union(union) => union.optional().unwrap_or(ty),
        _ => ty,
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.name.escape_debug())?;
        f.write_str(match self.ty {
            SqlType::Boolean => "BOOLEAN",
            SqlType::Integer => "INTEGER",
            SqlType::BigInt => "BIGINT",
            SqlType::Double => "DOUBLE",
            SqlType::Decimal { precision, scale } => {
                return write!(f, "DECIMAL({precision}, {scale})");
            }
            SqlType::Text => "TEXT",
            SqlType::Date => "DATE",
            SqlType::Timestamp => "TIMESTAMP",
            SqlType::Other => "OTHER",
        })
    }
}
