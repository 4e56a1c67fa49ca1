"""Answers the requests of driver/src/peer.rs with fastavro."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from typing import Any
from unittest.mock import patch

import fastavro
from fastavro.read import LOGICAL_READERS, SchemaResolutionError
from fastavro.schema import fingerprint, to_parsing_canonical_form
from fastavro.types import Schema
from fastavro.write import LOGICAL_WRITERS

from branches import Branches
from expected import DEFAULTS, EVERYTHING


@contextmanager
def underlying_types() -> Iterator[None]:
    """Turns logical types off, as they are in Java, so that any value passes unchanged."""
    with patch.dict(LOGICAL_READERS, clear=True), patch.dict(LOGICAL_WRITERS, clear=True):
        yield


def parse(text: str) -> Schema:
    return fastavro.parse_schema(json.loads(text))


def decode(schema: Schema, datum: str, reader: Schema | None = None) -> Any:
    source = io.BytesIO(bytes.fromhex(datum))
    value = fastavro.schemaless_reader(source, schema, reader, return_named_type=True)
    if source.read():
        raise ValueError(f"bytes are left over in {datum}")
    return value


def encode(schema: Schema, value: Any) -> str:
    sink = io.BytesIO()
    fastavro.schemaless_writer(sink, schema, Branches(schema).tag(schema, value))
    return sink.getvalue().hex()


def print_json(schema: Schema, value: Any) -> str:
    sink = io.StringIO()
    fastavro.json_writer(sink, schema, [Branches(schema).tag(schema, value)])
    return sink.getvalue()


def parse_json(schema: Schema, text: str) -> Any:
    (value,) = fastavro.json_reader(io.StringIO(text), schema)
    return value


def print_logical(value: Any) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value)


def resolve(writer: Schema, reader: Schema, datum: str) -> str:
    try:
        return encode(reader, decode(writer, datum, reader))
    except SchemaResolutionError as error:
        return f"refused: {error}"


def write_file(schema: Schema, codec: str, datums: list[str]) -> str:
    sink = io.BytesIO()
    values = [Branches(schema).tag(schema, decode(schema, datum)) for datum in datums]
    fastavro.writer(sink, schema, values, codec=codec, sync_interval=500)
    return sink.getvalue().hex()


def read_file(file: str) -> list[str]:
    values = fastavro.reader(io.BytesIO(bytes.fromhex(file)), return_named_type=True)
    return [encode(values.writer_schema, value) for value in values]


def expect(schema: Any, datum: str) -> str:
    """Checks the datum and the defaults of the derived type, and encodes the expected value."""
    fields = {field["name"]: field["type"] for field in schema["fields"]}
    defaults = {field["name"]: field["default"] for field in fields["defaults"]["fields"]}
    for found, expected in (decode(schema, datum), EVERYTHING), (defaults, DEFAULTS):
        if found != expected:
            raise ValueError(f"found {found}, expected {expected}")
    sink = io.BytesIO()
    fastavro.schemaless_writer(sink, schema, EVERYTHING, strict=True)
    return sink.getvalue().hex()


def answer(request: dict[str, Any]) -> list[str]:
    op, items = request["op"], request["items"]
    if op == "read_file":
        with underlying_types():
            return read_file(items[0])
    schema = parse(request["schema"])
    match op:
        case "fingerprints":
            form = to_parsing_canonical_form(schema)
            return [form, *(fingerprint(form, by) for by in ("CRC-64-AVRO", "MD5", "SHA-256"))]
        case "print_logical":
            return [print_logical(decode(schema, item)) for item in items]
        case "expect":
            return [expect(schema, item) for item in items]
    with underlying_types():
        match op:
            case "recode":
                return [encode(schema, decode(schema, item)) for item in items]
            case "print_json":
                return [print_json(schema, decode(schema, item)) for item in items]
            case "parse_json":
                return [encode(schema, parse_json(schema, item)) for item in items]
            case "resolve":
                reader = parse(request["reader"])
                return [resolve(schema, reader, item) for item in items]
            case "write_file":
                return [write_file(schema, request["codec"], items)]
    raise ValueError(f"unknown op {op}")


def main() -> None:
    for line in sys.stdin.buffer:
        reply: dict[str, object]
        try:
            reply = {"items": answer(json.loads(line))}
        except Exception as error:  # noqa: BLE001 - the driver reports it as a difference
            reply = {"error": repr(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
