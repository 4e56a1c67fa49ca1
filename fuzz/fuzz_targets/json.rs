//! JSON in both styles: what parses prints, and parses again to the same datum.

#![no_main]

use avro_fuzz::{Input, LIMITS, check_printable, current_schema, is_too_wide};
use avro_runtime::json::{Parser, Printer, Style};
use avro_runtime::value::Reader;
use avro_runtime::{ErrorKind, Result};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(input) = Input::parse(bytes) else { return };
    let Some(schema) = input.schema(current_schema(input.selector)) else { return };
    let style = if input.flag(0) { Style::Plain } else { Style::Standard };
    let parser = Parser::new(&schema).style(style).limits(LIMITS);
    let printer =
        Printer::new(Reader::with_limits(&schema, LIMITS)).style(style).pretty(input.flag(1));

    if input.flag(2) {
        let Ok(text) = printer.print_to_string(&input.datum(&schema)) else { return };
        serde_json::from_str::<serde_json::Value>(&text).expect(&text);
        if let Some(datum) = parse_printed(&parser, style, &text) {
            assert_eq!(printer.print_to_string(&datum).expect(&text), text);
        }
        return;
    }

    let streamed = stream(&parser, input.data);
    let Ok(text) = str::from_utf8(input.data) else { return };
    let datum = match parse(&parser, text) {
        Ok(datum) => datum,
        Err(error) => return check_printable(&error.to_string()),
    };
    assert_eq!(streamed.unwrap(), datum);
    let printed = printer.print_to_string(&datum).unwrap();
    if let Some(again) = parse_printed(&parser, style, &printed) {
        // Plain JSON prints a UUID in lower case.
        let is_recased = style == Style::Plain && again.eq_ignore_ascii_case(&datum);
        assert!(again == datum || is_recased, "{printed}\n{datum:?}\n{again:?}");
    }
});

fn parse(parser: &Parser, text: &str) -> Result<Vec<u8>> {
    let mut datum = Vec::new();
    parser.parse(text, &mut datum).map(|()| datum)
}

/// `None` if the text is too long for the limits, has a decimal of too many digits, or if it is plain and fits two branches.
fn parse_printed(parser: &Parser, style: Style, text: &str) -> Option<Vec<u8>> {
    match parse(parser, text) {
        Ok(datum) => Some(datum),
        Err(error) if error.kind() == ErrorKind::Limit || is_too_wide(&error) => None,
        Err(error) if style == Style::Plain && error.to_string().contains("fits both") => None,
        Err(error) => panic!("{error}\n{text}"),
    }
}

fn stream(parser: &Parser, text: &[u8]) -> Result<Vec<u8>> {
    let (mut records, mut datums) = (parser.records(text), Vec::new());
    while records.read_next(&mut datums)? {}
    Ok(datums)
}
