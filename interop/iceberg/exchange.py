"""Has PyIceberg write manifests for examples/iceberg, and read the one that the example writes.

Usage: exchange.py FOLDER COMMAND...
The manifests go into FOLDER, and COMMAND runs the example. Its samples were made this way.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from pyiceberg.avro.file import AvroFile
from pyiceberg.io import InputFile, InputStream, OutputFile, OutputStream
from pyiceberg.manifest import (
    MANIFEST_ENTRY_SCHEMAS,
    DataFile,
    DataFileContent,
    FileFormat,
    ManifestEntry,
    ManifestEntryStatus,
    write_manifest,
)
from pyiceberg.partitioning import UNPARTITIONED_PARTITION_SPEC
from pyiceberg.schema import Schema
from pyiceberg.typedef import Record, TableVersion
from pyiceberg.types import LongType, NestedField, StringType

TABLE = Schema(NestedField(1, "id", LongType(), required=True), NestedField(2, "sku", StringType()))
COMPARED = (
    "content file_path file_format record_count file_size_in_bytes column_sizes value_counts "
    "null_value_counts nan_value_counts lower_bounds upper_bounds split_offsets sort_order_id"
)


class LocalFile(InputFile, OutputFile):
    """A file on this disk. PyIceberg's own class for one needs PyArrow."""

    def __len__(self) -> int:
        return Path(self.location).stat().st_size

    def exists(self) -> bool:
        return Path(self.location).exists()

    def open(self, seekable: bool = True) -> InputStream:
        return Path(self.location).open("rb")

    def create(self, overwrite: bool = False) -> OutputStream:
        return Path(self.location).open("wb")

    def to_input_file(self) -> InputFile:
        return self


def data_file(records: int) -> DataFile:
    return DataFile.from_args(
        content=DataFileContent.DATA,
        file_path=f"warehouse/orders/data/{records}.parquet",
        file_format=FileFormat.PARQUET,
        partition=Record(),
        record_count=records,
        file_size_in_bytes=records * 31,
        column_sizes={1: records * 8, 2: records * 20},
        value_counts={1: records, 2: records},
        null_value_counts={1: 0, 2: 3},
        nan_value_counts={},
        lower_bounds={1: (1).to_bytes(8, "little"), 2: b"apple"},
        upper_bounds={1: records.to_bytes(8, "little"), 2: "žluť".encode()},
        split_offsets=[4, 1024],
        sort_order_id=records % 2 or None,
    )


def write(path: Path, version: TableVersion, files: list[DataFile]) -> None:
    spec, output = UNPARTITIONED_PARTITION_SPEC, LocalFile(str(path))
    with write_manifest(version, spec, TABLE, output, 7, "deflate") as manifest:
        for file in files:
            status = ManifestEntryStatus.ADDED
            manifest.add_entry(
                ManifestEntry.from_args(status=status, snapshot_id=7, data_file=file)
            )


def read(path: Path) -> list[DataFile]:
    """Reads as ManifestFile.fetch_manifest_entry does, which needs a manifest list too."""
    with AvroFile[ManifestEntry](
        LocalFile(str(path)),
        MANIFEST_ENTRY_SCHEMAS[2],
        read_types={-1: ManifestEntry, 2: DataFile},
        read_enums={0: ManifestEntryStatus, 101: FileFormat, 134: DataFileContent},
    ) as entries:
        return [entry.data_file for entry in entries if entry.status == ManifestEntryStatus.ADDED]


def values(files: list[DataFile]) -> list[str]:
    """PyIceberg compares data files by their paths alone, and reads maps as lazy ones."""
    found = ((name, getattr(file, name)) for file in files for name in COMPARED.split())
    return [f"{name} = {dict(it) if hasattr(it, 'keys') else it!r}" for name, it in found]


def main() -> None:
    folder, command = Path(sys.argv[1]), sys.argv[2:]
    folder.mkdir(parents=True, exist_ok=True)
    files = [data_file(records) for records in (100, 101, 200, 201)]
    write(folder / "manifest-v1.avro", 1, files[:2])
    write(folder / "manifest-v2.avro", 2, files[2:])
    with tempfile.TemporaryDirectory() as scratch:
        merged = Path(scratch) / "merged.avro"
        subprocess.run([*command, folder, merged], check=True, stdout=subprocess.DEVNULL)
        found = read(merged)
    for wanted, got in zip(values(files), values(found), strict=True):
        if wanted != got:
            sys.exit(f"error: PyIceberg wrote {wanted}, and reads {got}")
    print(f"PyIceberg: all {len(found)} data files agree")


if __name__ == "__main__":
    main()
