"""Rust and Confluent's Python client read each other's records, through a real broker."""

import json
from itertools import islice, takewhile
from pathlib import Path

import pytest
from confluent_kafka.schema_registry import (
    Schema,
    SchemaReference,
    header_schema_id_serializer,
    prefix_schema_id_serializer,
    topic_record_subject_name_strategy,
)

from peers import BY_TOPIC, PROGRAMS

HEADER = "__value_schema_id"
SCHEMAS = {v: (Path(__file__).parent / "schemas" / f"{v}.avsc").read_text() for v in ("v1", "v2")}
SET = {"v1": {"fax": "555"}, "v2": {"priority": 1}}
DEFAULTS = {"v1": {"fax": "none"}, "v2": {"priority": 5}}


def orders(extra, count=50):
    return [
        {"id": n << 40, "customer": f"Zoë {n}", "items": ["tea"] * (n % 3), **extra}
        for n in range(count)
    ]


def record(name, **fields):
    fields = [{"name": field, "type": type_} for field, type_ in fields.items()]
    return json.dumps({"type": "record", "name": name, "namespace": "shop", "fields": fields})


def until_tombstone(events):
    return list(takewhile(lambda event: event["value"] != "tombstone", events))


def id_in_header(payload, context, schema_id):
    """Confluent's clients read a 4-byte id from a header, but have no writer for one."""
    context.headers.append((HEADER, schema_id.id_to_bytes()))
    return payload


def guid_in_payload(payload, _context, schema_id):
    """The same holds for a GUID in the payload."""
    return schema_id.guid_to_bytes() + payload


each_placement = pytest.mark.parametrize(
    ("flags", "place"),
    [
        pytest.param([], prefix_schema_id_serializer, id="id-in-payload"),
        pytest.param(["--header"], id_in_header, id="id-in-header"),
        pytest.param(["--guid"], guid_in_payload, id="guid-in-payload"),
        pytest.param(["--guid", "--header"], header_schema_id_serializer, id="guid-in-header"),
    ],
)
each_direction = pytest.mark.parametrize(("writer", "reader"), [("v1", "v2"), ("v2", "v1")])


@each_placement
@each_direction
def test_rust_reads_another_version_from_python(new_topic, flags, place, writer, reader):
    topic = new_topic(guids="--guid" in flags)
    conf = {**BY_TOPIC, "schema.id.serializer": place}
    topic.python_produces(SCHEMAS[writer], orders(SET[writer]), conf)
    assert topic.rust_consumes(reader, 50) == orders(DEFAULTS[reader])


@each_placement
@each_direction
def test_python_reads_another_version_from_rust(new_topic, flags, place, writer, reader):
    topic = new_topic(guids="--guid" in flags)
    topic.rust_produces(writer, orders(SET[writer]), *flags)
    records = topic.records(50)
    assert topic.python_reads(records, SCHEMAS[reader]) == orders(DEFAULTS[reader])
    schema_id = dict(records[0].headers())[HEADER] if "--header" in flags else records[0].value()
    assert schema_id[0] == ("--guid" in flags)


def test_two_consumers_of_a_group_share_the_partitions_and_see_every_record(new_topic):
    topic = new_topic(partitions=4)
    command = topic.peer("consume", "v2")
    with topic.running(command) as one, topic.running(command) as other:
        consumers = [map(json.loads, lines) for lines in (one, other)]
        for events in consumers:
            assert {"assigned": 2} in events
        topic.python_produces(SCHEMAS["v1"], orders(SET["v1"], 1000))
        # Each partition ends with a tombstone, so a consumer is done after its second.
        topic.end_partitions(4)
        seen = [until_tombstone(events) + until_tombstone(events) for events in consumers]
    shares = [{event["partition"] for event in mine} for mine in seen]
    assert sorted([*shares[0], *shares[1]]) == [0, 1, 2, 3]
    values = [event["value"] for event in seen[0] + seen[1]]
    assert sorted(values, key=lambda order: order["id"]) == orders(DEFAULTS["v2"], 1000)


def test_a_consumer_tells_tombstones_from_poison_and_goes_on(new_topic):
    topic = new_topic()
    topic.send((payload, None) for payload in (None, b"", b"{}", b"\0\0\xff\xff\xff\2"))
    topic.python_produces(SCHEMAS["v2"], orders(SET["v2"], 1))
    poison = [f"poison: {kind}" for kind in ("Truncated", "Malformed", "UnknownSchema")]
    assert topic.rust_consumes("v2", 5) == ["tombstone", *poison, *orders(SET["v2"], 1)]


def test_top_level_bytes_are_raw_both_ways(new_topic):
    topic = new_topic()
    topic.python_produces('"bytes"', [b"\x04from python\xff"])
    topic.rust_produces("bytes", ["\x04from rust\xff", None])
    records = topic.records(3)
    assert records[1].value()[5:] == b"\x04from rust\xff"
    assert topic.python_reads(records) == [b"\x04from python\xff", b"\x04from rust\xff", None]
    assert topic.rust_consumes("bytes", 2) == ["\x04from python\xff", "\x04from rust\xff"]


def test_records_of_several_types_and_with_references_decode_into_one_enum(new_topic):
    topic = new_topic()
    address = f"{topic.name}-address"
    topic.client().register_schema(address, Schema(record("Address", city="string")))
    reference = SchemaReference("shop.Address", address, 1)
    shipped = Schema(record("Shipped", to="shop.Address"), "AVRO", [reference])
    conf = {"subject.name.strategy": topic_record_subject_name_strategy}
    topic.python_produces(record("Paid", cents="int"), [{"cents": 5}], conf)
    topic.python_produces(shipped, [{"to": {"city": "Oslo"}}], conf)
    expected = [{"shop.Paid": {"cents": 5}}, {"shop.Shipped": {"to": {"city": "Oslo"}}}]
    assert topic.rust_consumes("event", 2) == expected


def test_an_enum_is_written_record_by_record(new_topic):
    topic = new_topic()
    events = [{"shop.Shipped": {"to": {"city": "Oslo"}}}, {"shop.Paid": {"cents": 5}}]
    topic.rust_produces("event", events, "--by-record")
    topic.rust_produces("event", events, "--by-record", "--look-up")
    assert topic.python_reads(topic.records(4)) == [{"to": {"city": "Oslo"}}, {"cents": 5}] * 2
    subjects = {name for name in topic.client().get_subjects() if name.startswith(topic.name)}
    assert subjects == {f"{topic.name}-shop.Paid", f"{topic.name}-shop.Shipped"}


def test_the_registry_gives_both_clients_the_same_answers(new_topic):
    topic = new_topic()
    client, subject = topic.client(), f"{topic.name}-value"
    first = client.register_schema(subject, Schema(SCHEMAS["v1"]))
    client.set_compatibility(subject, "FULL")

    def ask(rust_type):
        lines = topic.run(topic.peer("ask", rust_type)).splitlines()
        return dict(line.split(": ") for line in lines)

    before, after, other = ask("v2"), ask("v2"), ask("bytes")
    second = client.get_latest_version(subject).schema_id
    assert before == {
        "versions": "[1]",
        "latest": f"version 1, id {first}",
        "first": f"id {first}",
        "found": "None",
        "compatible": "true",
        "registered": f"Ok({second})",
    }
    changed = {"versions": "[1, 2]", "latest": f"version 2, id {second}"}
    assert after == {**before, **changed, "found": f"Some({second})"}
    assert other == {**before, **changed, "compatible": "false", "registered": "Err(Incompatible)"}


def test_the_examples_talk_to_each_other_and_to_python(new_topic):
    topic = new_topic()
    topic.run([str(PROGRAMS / "producer")])
    customers = [order["customer"] for order in topic.python_reads(topic.records(3))]
    assert customers == ["ada", "grace", "edsger"]
    topic.python_produces(SCHEMAS["v1"], orders(SET["v1"], 1))
    with topic.running([str(PROGRAMS / "consumer")]) as lines:
        printed = list(islice(lines, 4))
    assert printed[0] == 'Order { id: 1, customer: "ada", items: ["tea"], coupon: None }\n'
    assert printed[3] == 'Order { id: 0, customer: "Zoë 0", items: [], coupon: None }\n'
