"""pyarrow and DuckDB read what `avroc convert` writes, and it reads their Parquet.

fastavro makes and judges the container files. AVROC is the path of the command.
"""

import os
import subprocess
from datetime import UTC, date, datetime, time
from decimal import Decimal
from uuid import UUID

import duckdb
import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def logical(underlying, name, **parameters):
    return {"type": underlying, "logicalType": name, **parameters}


def record(name, **fields):
    members = [{"name": key, "type": value} for key, value in fields.items()]
    return {"type": "record", "name": name, "fields": members}


SCHEMA = record(
    "Order",
    id="long",
    note=["null", "string"],
    paid="boolean",
    weight="double",
    photo="bytes",
    status={"type": "enum", "name": "Status", "symbols": ["NEW", "PAID"]},
    key=logical("string", "uuid"),
    total=logical("bytes", "decimal", precision=18, scale=2),
    due=logical("int", "date"),
    slot=logical("long", "time-micros"),
    placed=logical("long", "timestamp-micros"),
    lines={"type": "array", "items": record("Line", sku="string", count=["null", "int"])},
    tags={"type": "map", "values": "long"},
    either=["null", "int", "string"],
)

ORDERS = [
    {
        "id": n * 3**20,
        "note": None if n % 3 else f"née {n}",
        "paid": n % 2 == 0,
        "weight": n / 8,
        "photo": bytes([n % 256]) * (n % 5),
        "status": ["NEW", "PAID"][n % 2],
        "key": UUID(int=n * 7**40),
        "total": Decimal(n * 101 - 5000).scaleb(-2),
        "due": date.fromordinal(715_000 + n),
        "slot": time(n % 24, 1, 2, n),
        "placed": datetime(1960 + n % 100, 1, 2, microsecond=n, tzinfo=UTC),
        "lines": [{"sku": f"s{k}", "count": k or None} for k in range(n % 4)],
        "tags": {f"t{k}": k for k in range(n % 3)},
        "either": [None, n, str(n)][n % 3],
    }
    for n in range(2000)
]


def convert(*arguments):
    subprocess.run([os.environ["AVROC"], "convert", *arguments], check=True)
    return arguments[-1]


def records(path):
    with open(path, "rb") as file:
        return list(fastavro.reader(file))


def with_members(order):
    """In Parquet, a union is a struct with a column for each branch."""
    value = order["either"]
    members = {"int": None, "string": None, "int" if isinstance(value, int) else "string": value}
    return order | {"either": None if value is None else members}


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "orders.avro"
    with open(path, "wb") as file:
        fastavro.writer(file, SCHEMA, ORDERS, codec="deflate")
    return path


@pytest.mark.parametrize("codec", ["null", "deflate", "snappy", "zstandard", "lz4", "brotli"])
def test_pyarrow_reads_our_parquet_and_we_read_its_copy(orders, tmp_path, codec):
    table = pq.read_table(convert("--codec", codec, orders, tmp_path / "ours.parquet"))
    assert table.to_pylist(maps_as_pydicts="strict") == [with_members(each) for each in ORDERS]

    theirs = {"null": "none", "deflate": "gzip", "zstandard": "zstd"}.get(codec, codec)
    pq.write_table(table, tmp_path / "theirs.parquet", compression=theirs, row_group_size=700)
    assert records(convert(tmp_path / "theirs.parquet", tmp_path / "back.avro")) == ORDERS


@pytest.mark.parametrize("codec", ["null", "zstandard", "lz4"])
@pytest.mark.parametrize(
    ("name", "open_ipc", "new_ipc"),
    [
        ("orders.arrow", pa.ipc.open_file, pa.ipc.new_file),
        ("orders.arrows", pa.ipc.open_stream, pa.ipc.new_stream),
    ],
)
def test_pyarrow_reads_our_ipc_and_we_read_its_copy(
    orders, tmp_path, codec, name, open_ipc, new_ipc
):
    table = open_ipc(convert("--codec", codec, orders, tmp_path / name)).read_all()
    table.validate(full=True)
    assert table.to_pylist(maps_as_pydicts="strict") == ORDERS

    with new_ipc(tmp_path / "theirs", table.schema) as writer:
        writer.write_table(table.slice(5))
    assert records(convert(tmp_path / "theirs", tmp_path / "back.avro")) == ORDERS[5:]


def test_duckdb_reads_our_parquet_and_we_read_its_copy(orders, tmp_path):
    relation = duckdb.read_parquet(str(convert(orders, tmp_path / "ours.parquet")))
    totals = relation.aggregate("sum(total), count(note), sum(len(lines)), count(either.int)")
    assert totals.fetchall()[0] == (
        sum(order["total"] for order in ORDERS),
        sum(order["note"] is not None for order in ORDERS),
        sum(len(order["lines"]) for order in ORDERS),
        sum(isinstance(order["either"], int) for order in ORDERS),
    )

    # DuckDB drops the Avro schema in the metadata, so a new one is derived from its columns.
    relation.write_parquet(str(tmp_path / "theirs.parquet"))
    back = records(convert(tmp_path / "theirs.parquet", tmp_path / "back.avro"))
    assert back == [with_members(order) for order in ORDERS]


def test_types_that_avro_lacks_are_widened(tmp_path):
    columns = {
        "tiny": pa.array([-128, None], pa.int8()),
        "huge": pa.array([2**64 - 1, 0], pa.uint64()),
        "half": pa.array([0.5, None], pa.float16()),
        "at": pa.array([datetime(2001, 2, 3, tzinfo=UTC), None], pa.timestamp("s", "Asia/Tokyo")),
        "kind": pa.array(["a", None]).dictionary_encode(),
        "text": pa.array(["x", None], pa.large_string()),
        "pair": pa.array([[1, 2], [3, None]], pa.list_(pa.int32(), 2)),
    }
    table = pa.table(columns)
    pq.write_table(table, tmp_path / "theirs.parquet")
    assert records(convert(tmp_path / "theirs.parquet", tmp_path / "out.avro")) == table.to_pylist()


def test_int96_timestamps_keep_their_years_and_their_digits(tmp_path):
    far = [datetime(1, 1, 1), None, datetime(9999, 12, 31, 1, 2, 3, 4)]
    table = pa.table(
        {
            "id": [1, 2, 3],
            "far": pa.array([[at] for at in far], pa.list_(pa.timestamp("us"))),
            "fine": pa.array([1, None, 2_000_000_001], pa.timestamp("ns")),
        }
    )
    theirs = tmp_path / "theirs.parquet"
    pq.write_table(table, theirs, use_deprecated_int96_timestamps=True, store_schema=False)
    ours = pq.read_table(convert(theirs, tmp_path / "ours.parquet"))
    assert ours["far"].to_pylist() == [[at] for at in far]
    assert ours["fine"].equals(table["fine"])
