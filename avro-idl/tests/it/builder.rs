use avro_idl::schema::{
    EnumBuilder, FieldBuilder, FixedBuilder, Json, Kind, LogicalType, Order, RecordBuilder,
    SchemaBuilder, TypeBuilder as Ty,
};
use avro_idl::{Limits, Schema};

fn idl(text: &str) -> Schema {
    text.parse().unwrap()
}

fn with(field: FieldBuilder) -> Ty {
    RecordBuilder::new("R").field(field).into()
}

#[test]
fn a_built_schema_equals_the_parsed_one() {
    let size = EnumBuilder::new("Size", ["S", "M"]).default("M").alias("Fit");
    let id = FixedBuilder::new("ids.Id", 16).logical_type(LogicalType::Uuid).doc("A key.");
    let built = RecordBuilder::new("shop.Order").doc("A sale.").property("owner", "till").fields([
        FieldBuilder::new("id", id).order(Order::Ignore).alias("key").property("field-id", 1),
        FieldBuilder::new("early", Ty::named("Size")).default("S"),
        FieldBuilder::new("sizes", Ty::map(size).property("value-id", 2)),
        FieldBuilder::new("days", Ty::array(LogicalType::Date)).default(Json::from_iter([1, 2])),
        FieldBuilder::new("next", Ty::union([Ty::named("Order"), Ty::int()]).nullable().nullable()),
        FieldBuilder::new("most", Ty::double()).default(f64::INFINITY),
        FieldBuilder::new("bare", RecordBuilder::new(".Bare")),
    ]);
    let parsed = idl(r#"namespace shop; schema Order;
        /** A sale. */ @owner("till") record Order {
            ids.Id @order("ignore") @aliases(["key"]) @field-id(1) id;
            Size early = "S";
            @value-id(2) map<Size> sizes;
            array<date> days = [1, 2];
            union { null, Order, int } next;
            double most = Infinity;
            .Bare bare;
        }
        /** A key. */ @logicalType("uuid") fixed ids.Id(16);
        @aliases(["Fit"]) enum Size { S, M } = M;
        @namespace("") record Bare {}"#);
    assert_eq!(built.build().unwrap().to_json(), parsed.to_json());
}

#[test]
fn every_logical_type_builds_on_its_usual_type() {
    for row in avro_idl::logical::TABLE {
        let logical = match row.logical {
            LogicalType::Decimal { .. } => LogicalType::Decimal { precision: 5, scale: 1 },
            other => other,
        };
        let json = Ty::from(logical).build().unwrap().to_json();
        assert_eq!(idl(&json).root().logical_type(), Some(logical));
    }
}

#[test]
fn each_fault_is_an_error_that_says_where() {
    let field = |ty| FieldBuilder::new("a", ty);
    let twice = Json::Object(vec![("k".into(), Json::Null), ("k".into(), Json::Null)]);
    let cases = [
        (with(FieldBuilder::new("a\r\nb", Ty::int())), "is not a valid field name"),
        (with(field(Ty::named("Missing"))), "unknown type `Missing`"),
        (with(field(Ty::int()).default("x")), "is not a value of its type"),
        (with(field(Ty::int()).default(Json::Number("1x".into()))), "is not a JSON number"),
        (with(field(Ty::int()).property("p", twice)), "is given twice"),
        (with(field(Ty::int()).property("doc", 1)), "can't be a property"),
        (with(field(Ty::int().nullable().property("p", 1))), "can't have a property"),
        (with(field(Ty::union([Ty::int(), LogicalType::Date.into()]))), "two branches of type"),
        (with(field(Ty::union([Ty::int().nullable()]))), "cannot be a branch"),
        (with(field(LogicalType::Decimal { precision: 1, scale: 2 }.into())), "a `scale` from 0"),
        (with(field(RecordBuilder::new("R").into())), "two different definitions"),
        (
            RecordBuilder::new("R").fields([field(Ty::int()), field(Ty::int())]).into(),
            "defined twice",
        ),
        (RecordBuilder::new("R.1.R").into(), "is not a valid namespace"),
        (EnumBuilder::new("R", ["A", "A"]).into(), "listed twice"),
        (EnumBuilder::new("R", ["A"]).default("B").into(), "not one of the enum's symbols"),
        (FixedBuilder::new("R", usize::MAX).into(), "the size of a fixed"),
        (FixedBuilder::new("R", 4).logical_type(LogicalType::Duration).into(), "fixed of size 12"),
        (with(field((0..128).fold(Ty::int(), |ty, _| Ty::array(ty)))), "nested too deeply"),
    ];
    for (ty, expected) in cases {
        let error = ty.build().unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains("| R"), "{expected}: {error}");
    }
    let odd = SchemaBuilder::new(with(FieldBuilder::new("a b", Ty::int()))).lenient(true);
    assert!(odd.build().unwrap().to_json().contains("a b"));
}

#[test]
fn a_changed_copy_takes_the_place_of_its_original_everywhere() {
    let text = |more| {
        format!("schema n.List; record n.List {{ Pair? next; {more} }} record n.Pair {{ List a; }}")
    };
    let old = idl(&text(""));
    let count = FieldBuilder::new("count", Ty::int()).default(0);
    assert_eq!(old.with_field(count.clone()).unwrap(), idl(&text("int count = 0;")));
    assert_eq!(old, idl(&text("")));

    assert!(old.with_field(FieldBuilder::new("next", Ty::int())).is_err());
    let error = idl("schema int?;").with_field(count).unwrap_err();
    assert!(error.to_string().contains("only a record has fields"), "{error}");
    // A new record of the same name is no copy, and so replaces nothing.
    assert!(SchemaBuilder::new(&old).define(RecordBuilder::new("n.Pair")).build().is_err());
}

#[test]
fn one_schema_goes_inside_another() {
    let row = idl("record Row { int id = 1; Row? next = null; }");
    let side = |name| FieldBuilder::new(name, Ty::from(&row).nullable());
    let change =
        RecordBuilder::new("Change").fields(["before", "after"].map(side)).build().unwrap();
    let parsed = format!(
        "schema Change; record Change {{ Row? before; Row? after; }} {}",
        "record Row { int id = 1; Row? next = null; }"
    );
    assert_eq!(change, idl(&parsed));
}

#[test]
fn a_schema_that_came_with_data_can_be_changed_despite_its_faults() {
    let text = r#"{"type":"record","name":"my-table","fields":[{"name":"a b","type":"int","default":null}]}"#;
    let old = Schema::parse_lenient(text, &Limits::DEFAULT).unwrap();
    let new = old.with_field(FieldBuilder::new("c", Ty::int())).unwrap();
    let Kind::Record(record) = new.root().kind() else { panic!("{new}") };
    assert!(record.fields().map(|field| field.name()).eq(["a b", "c"]));
}
