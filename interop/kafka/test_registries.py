"""The avroc command against Apicurio, Confluent's Python client and AWS's serializer."""

import json
import subprocess
import uuid
from urllib.request import urlopen

import pytest
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

from peers import BY_TOPIC, PROGRAMS
from servers import JARS, JAVA

GLUE = JARS.parents[1] / "glue"
ORDER = {"total": {"cents": 250, "unit": "EUR"}}


def run(*args, stdin=b""):
    command = [PROGRAMS / "avroc", *args]
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


def avroc(*args, stdin=b""):
    done = run(*args, stdin=stdin)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def glue(*args, stdin):
    command = [*JAVA, "-cp", f"{GLUE}/classes:{GLUE}/jars/*", "GluePeer", *args]
    return subprocess.check_output(command, input=stdin)


@pytest.fixture
def topic():
    return f"t{uuid.uuid4().hex}"


@pytest.fixture
def place(apicurio, topic):
    return ["--registry", apicurio, "--subject", f"{topic}-value"]


@pytest.fixture
def order(tmp_path, topic):
    money = "enum Unit { EUR } record Money { long cents; Unit unit; }"
    (tmp_path / "money.avdl").write_text(f"namespace {topic}; {money}")
    path = tmp_path / "order.avdl"
    path.write_text(f'namespace {topic}; import idl "money.avdl"; record Order {{ Money total; }}')
    return path


def test_python_reads_and_writes_a_schema_that_avroc_registered_with_references(
    apicurio, topic, place, order
):
    client = SchemaRegistryClient({"url": apicurio})
    assert avroc("register", *place, "--references", "--dry-run", order) == b""
    assert not [subject for subject in client.get_subjects() if topic in subject]

    printed = avroc("register", *place, "--references", order)
    assert avroc("register", *place, "--references", "--dry-run", order) == printed
    latest = client.get_latest_version(f"{topic}-value")
    assert latest.schema_id == int(printed)
    assert [reference.subject for reference in latest.schema.references] == [f"{topic}.Money"]

    context = SerializationContext(topic, MessageField.VALUE, [])
    message = avroc("jsontofrag", *place, stdin=json.dumps(ORDER).encode())
    assert AvroDeserializer(client, conf=BY_TOPIC)(message, context) == ORDER
    conf = {**BY_TOPIC, "auto.register.schemas": False, "use.latest.version": True}
    assert AvroSerializer(client, conf=conf)(ORDER, context) == message
    assert json.loads(avroc("fragtojson", *place, stdin=message)) == ORDER


@pytest.mark.parametrize("level", ["NONE", "BACKWARD", "BACKWARD_TRANSITIVE", "FORWARD", "FULL"])
def test_compat_and_a_dry_run_agree_with_the_registry(apicurio, topic, place, level):
    def record(fields):
        return f"record {topic} {{ {fields} }}".encode()

    avroc("compat", *place, "-", stdin=record("int a;"))
    avroc("register", *place, stdin=record("int a;"))
    avroc("register", *place, stdin=record("int a; int b;"))
    # To Apicurio, NONE means deleting a level, so there must be one first.
    for each in "FULL", level:
        SchemaRegistryClient({"url": apicurio}).set_compatibility(f"{topic}-value", each)

    commands = [["compat", "-"], ["register", "--dry-run"], ["register"]]
    new = record("long a; int b;")
    statuses = [run(*command, *place, stdin=new).returncode for command in commands]
    assert statuses == [0 if level in ("NONE", "BACKWARD") else 1] * 3


@pytest.mark.parametrize("options", [[], ["--references"]])
@pytest.mark.parametrize("kind", ["global", "content"])
def test_apicurios_own_ids_find_their_schemas(apicurio, topic, place, order, kind, options):
    # A second version with the same content sets the two kinds of id apart.
    for subject in "first", "second":
        avroc("register", "--registry", apicurio, "--subject", topic + subject, stdin=b'"int"')
    avroc("register", *place, *options, order)
    own_api = apicurio.replace("ccompat/v6", "registry/v2")
    with urlopen(f"{own_api}/groups/default/artifacts/{topic}-value/meta") as reply:
        ids = json.load(reply)
    assert ids["globalId"] != ids["contentId"]

    framing = ["--registry", apicurio, "--framing", f"apicurio-{kind}"]
    message = b"\0" + ids[f"{kind}Id"].to_bytes(8, "big") + b"\xf4\x03\0"
    assert json.loads(avroc("fragtojson", *framing, stdin=message)) == ORDER
    assert b"has no schema" in run("fragtojson", *framing, stdin=b"\0" + b"\x01" * 8).stderr


def test_glue_messages_go_both_ways():
    version, text = str(uuid.uuid4()), json.dumps("weir " * 1000).encode() + b"\n"
    framing = ["--framing", "glue", "--schema", '"string"']
    datum = avroc("jsontofrag", "--schema", '"string"', stdin=text)
    theirs = [glue(compression, version, stdin=datum) for compression in ("ZLIB", "NONE")]
    assert len(theirs[0]) < len(datum)
    assert avroc("fragtojson", *framing, stdin=b"".join(theirs)) == text * 2

    ours = avroc("jsontofrag", *framing, "--schema-id", version, stdin=text)
    assert ours == theirs[1]
    assert glue(stdin=ours).decode().split() == [version, datum.hex()]
