use avro_idl::Limits;

use super::format;

const PROTOCOL: &str = r#"// A licence.

/**
 * A shop.
 */
@namespace("shop")
@version(1.50)
protocol Shop {
  import idl "a.avdl";
  import schema "b.avsc";

  fixed Id(0x10);
  fixed Hash(32);

  enum Status { NEW, PAID } = NEW;

  enum Reason {
    LATE, // By a day or more.
    LOST
  }

  error Empty {}

  record `record` {
    /** The total. */
    decimal(9, 2)? total = null, tax;
    union { null, map<array<int>> } @order("ignore") parts = {"a": [1, 2]};

    @logicalType("timestamp-micros")
    @description("When the order was placed, by the clock of the shop's own server")
    long placed;
    string
      @aliases(["customer", "client"])
      @description("Who placed the order, as they spell their own name")
      buyer = "\u00e9";
    // No more fields.
  }

  void ping() oneway;
  Status cancel(
    Id theOrderThatIsToBeCancelled,
    Reason theReasonThatTheBuyerGave = "LATE"
  ) throws Empty, Other;
}
"#;

const RECORD: &str = r#"{
  "type": "record",
  "name": "Order", // Not renamed yet.
  "fields": [
    {"name": "id", "type": ["null", "long"], "default": null, "x": {}},

    /* Added later. */
    {
      "name": "item",
      "type": {
        "type": "record",
        "name": "Item",
        "fields": [
          {"name": "price", "type": "double", "default": 1.0E+2}
        ]
      }
    }
  ]
}
"#;

#[test]
fn indentation_and_line_breaks_make_no_difference() {
    for tidy in [PROTOCOL, RECORD] {
        assert_eq!(format(tidy).unwrap(), tidy);
        let unindented: Vec<_> = tidy.lines().map(str::trim).collect();
        assert_eq!(format(&unindented.join("\n")).unwrap(), tidy);
        let spread = tidy.replace('(', " (\n").replace(" = ", "\t=\n\n").replace("\": ", "\"\n:");
        assert_eq!(format(&spread).unwrap(), tidy);
    }
}

#[test]
fn small_texts_come_out_as_expected() {
    let cases = [
        ("\"int\"", "\"int\"\n"),
        ("{\"type\":\"int\"}", "{\n  \"type\": \"int\"\n}\n"),
        ("namespace a;schema A;record A{}", "namespace a;\nschema A;\n\nrecord A {}\n"),
        ("record A{\n\n\nint a;\n\n\n\nint b;\n\n}\n\n", "record A {\n  int a;\n\n  int b;\n}\n"),
        ("/** A. */record A{/** a */int a;}", "/** A. */\nrecord A {\n  /** a */\n  int a;\n}\n"),
        ("record A{// None.  \n}", "record A { // None.\n}\n"),
        ("record A{int/*x*/a/*y*/;}", "record A {\n  int /*x*/ a /*y*/;\n}\n"),
        ("record A{int a=// Why.\n1;}", "record A {\n  int a = // Why.\n    1;\n}\n"),
        ("enum E{A}// End.", "enum E { A } // End.\n"),
        ("enum E{}\x1a any /* old */ bytes", "enum E {}\n\x1a any /* old */ bytes"),
        (
            "\u{feff}record A{\r\n/*\r\n* x\r\n*/}",
            "\u{feff}record A {\r\n  /*\r\n   * x\r\n   */\r\n}\r\n",
        ),
        ("record A{\rint a;}", "record A {\r  int a;\r}\r"),
        ("record A{\n\t/* a\n\t   b */\nint a;}", "record A {\n  /* a\n     b */\n  int a;\n}\n"),
        // With an empty line, Java takes the indentation for a part of the doc.
        ("record A{\n/** a\n\n b */\nint a;}", "record A {\n  /** a\n\n b */\n  int a;\n}\n"),
    ];
    for (text, expected) in cases {
        assert_eq!(format(text).unwrap(), expected);
        assert_eq!(format(expected).unwrap(), expected);
    }
    for (text, expected) in [(" \n", ""), ("// Only this.", "// Only this.\n")] {
        assert_eq!(avro_idl::format("a.avdl", text, &Limits::DEFAULT).unwrap(), expected);
    }
}

#[test]
fn a_line_may_have_100_characters() {
    let line = |length: usize| format!("schema union {{ null, {} }};\n", "é".repeat(length - 24));
    assert_eq!(format(&line(100)).unwrap(), line(100));
    assert_eq!(format(&line(101)).unwrap().lines().count(), 4);
}

#[test]
fn only_a_syntax_error_is_refused() {
    for text in ["record A { int a\n}", "[1,]", "[True]", "record A { int a = x; }", "\"\\q\"", ""]
    {
        assert!(format(text).is_err(), "{text}");
    }
    for text in ["record A { Unknown my-name = 1; }", "{\"type\": 1, \"type\": 2}"] {
        assert!(format(text).is_ok(), "{text}");
    }
}

#[test]
fn a_text_that_would_outgrow_the_limit_is_refused() {
    let mut limits = Limits::DEFAULT;
    limits.schema_size = 20;
    let error = avro_idl::format("a.avdl", "record A{int a;}", &limits).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "`a.avdl` would be too large once formatted");
}
