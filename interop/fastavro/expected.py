"""What fastavro must find in the derived type of driver/src/derived/."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

ID = UUID("f3a1c9e4-7b20-4d6e-9c85-0a1b2c3d4eff")
LEAF: dict[str, object] = {"children": [], "next": None}

# As the schema has them.
DEFAULTS = {
    "flag": True,
    "count": 2**40,
    "ratio": 0.1,
    "text": '"é"',
    "bytes": "\x00\xff",
    "fixed": "\x01\x80\x03",
    "status": "IN_TRANSIT",
    "absent": None,
    "present": 7,
    "list": [1, 2],
    "map": {"on": True},
    "record": {"items": [3]},
    "payment": "free",
    "price": "\xff\x7f",
    "day": 365,
}

EVERYTHING = {
    "scalars": {
        "nothing": None,
        "isSet": True,
        "small": -128,
        "port": 65535,
        "int": -(2**31),
        "long": -(2**63),
        "unsigned": 2**63 - 1,
        "float": -1.5,
        "double": 1e300,
        "text": "語 🦀",
        "shared": "shared",
        "cow": "cow",
        "bytes": b"\x00\xff",
        "buffer": b"buffer",
        "fixed": b"abc",
        "key": 9,
        "pair": {"field_0": 1, "field_1": b"xyz"},
    },
    "collections": {
        "nested": [[], [1, -2]],
        "queue": [None, "a"],
        "set": [1, 3],
        "hashed": {"k": "UNKNOWN"},
        "sorted": {"a": b"", "b": b"\x02"},
        "entries": {"half": 0.5},
    },
    # fastavro has no conversion for nanoseconds, a uuid on a fixed, or big-decimal.
    "logical": {
        "date": date(1969, 7, 20),
        "time_millis": time(8, 45, 12, 123000),
        "time_micros": time(23, 59, 59, 999999),
        "millis": datetime(1969, 12, 31, 23, 59, 59, 999000, UTC),
        "nanos": 1_000_000_002,
        "local_millis": datetime.fromisoformat("2031-05-17T08:45:12.123"),
        "local_micros": datetime.fromisoformat("2031-05-17T08:45:12.123456"),
        "local_nanos": 3_000_000_004,
        "duration": timedelta(days=14 * 30 + 3, seconds=45.5),
        "uuid": ID,
        "fixed_uuid": ID.bytes,
        "decimal": Decimal("-1234567.89"),
        "fixed_decimal": Decimal("-0.0129"),
        "big_decimal": b"\x02\x0f\x02",
        "system_time": datetime(1970, 1, 2, 0, 0, 0, 1, UTC),
        "chrono": datetime(2031, 5, 17, 8, 45, 12, 123456, UTC),
        "jiff": date(2024, 2, 29),
        "annotated": datetime(1970, 1, 1, 0, 0, 1, 0, UTC),
    },
    "payments": [
        None,
        "v",
        ("interop.Cash", {}),
        ("interop.Card", {"number": 4}),
        ("interop.Points", {"value": 5}),
    ],
    "tree": {"children": [LEAF], "next": ("interop.Tree", LEAF)},
    "page": {"items": ["IN_TRANSIT"]},
    "defaults": {
        **DEFAULTS,
        "bytes": b"\x00\xff",
        "fixed": b"\x01\x80\x03",
        "price": Decimal("-1.29"),
        "day": date(1971, 1, 1),
    },
}
