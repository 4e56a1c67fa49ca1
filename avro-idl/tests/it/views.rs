use avro_idl::schema::{Json, Kind, LogicalType, Order, Record};
use avro_idl::{Limits, Schema};

const ORDER: &str = r#"namespace shop; schema Order;
    /** A sale. */ @aliases(["Sale", "old.Bill"]) @owner("till")
    record Order {
        /** The key. */ long @field-id(1) @order("descending") @aliases(["key"]) id = 7;
        @element-id(2) array<decimal(9, 2)> prices;
        map<Size> sizes;
        union { Order, null } next;
        Id uuid;
        @logicalType("colour") string shade;
    }
    enum Size { S, M } = M;
    @logicalType("uuid") fixed Id(16);"#;

fn root(schema: &Schema) -> Record<'_> {
    let Kind::Record(record) = schema.root().kind() else { panic!("{schema}") };
    record
}

#[test]
fn a_record_and_its_fields_show_all_that_the_text_says() {
    let schema = ORDER.parse().unwrap();
    let order = root(&schema);
    assert_eq!((order.name(), order.namespace()), ("Order", Some("shop")));
    assert_eq!((order.doc(), order.is_error()), (Some("A sale."), false));
    assert!(order.aliases().eq(["shop.Sale", "old.Bill"]));
    assert!(order.properties().eq([("owner", &Json::from("till"))]));
    assert_eq!(schema.root().property("owner"), order.property("owner"));

    let id = order.field("id").unwrap();
    assert_eq!((id.doc(), id.order()), (Some("The key."), Order::Descending));
    assert_eq!(id.default().and_then(Json::as_i64), Some(7));
    assert_eq!(id.property("field-id"), Some(&Json::from(1)));
    assert!(id.aliases().eq(["key"]) && order.field("key").is_none());
    assert!(order.fields().map(|field| field.position()).eq(0..6));
}

#[test]
fn each_kind_shows_what_is_inside() {
    let schema = ORDER.parse().unwrap();
    let types: Vec<_> = root(&schema).fields().map(|field| field.ty()).collect();
    let kinds: Vec<_> = types.iter().map(|ty| ty.kind()).collect();
    use Kind::*;
    let [Long, Array(price), Map(size), Union(next), Fixed(id), String] = kinds[..] else {
        panic!("{kinds:?}")
    };
    assert_eq!(types[1].property("element-id"), Some(&Json::from(2)));
    assert_eq!(price.logical_type(), Some(LogicalType::Decimal { precision: 9, scale: 2 }));
    assert!(
        matches!(size.kind(), Enum(e) if e.symbols().eq(["S", "M"]) && e.default() == Some("M"))
    );
    assert_eq!(size.to_schema().full_name(), Some("shop.Size"));
    assert_eq!(next.null_position(), Some(1));
    assert_eq!(next.optional().unwrap().type_name(), "shop.Order");
    assert_eq!((id.size(), types[4].logical_type()), (16, Some(LogicalType::Uuid)));
    assert_eq!(types[5].logical_type(), None);
    assert_eq!(types[5].property("logicalType").and_then(Json::as_str), Some("colour"));
    assert_eq!(format!("{:?}", kinds[3]), "Union([shop.Order, null])");
}

#[test]
fn a_default_of_the_wrong_type_is_no_default() {
    let text = r#"{"type":"record","name":"R","fields":[{"name":"a","type":"int","default":""}]}"#;
    let schema = Schema::parse_lenient(text, &Limits::DEFAULT).unwrap();
    assert_eq!(root(&schema).field("a").unwrap().default(), None);
}
