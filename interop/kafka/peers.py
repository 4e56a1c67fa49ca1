"""The two sides of a topic: this project's programs, and Confluent's Python client."""

import json
import os
import queue
import subprocess
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from confluent_kafka import Consumer, Message, Producer
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

PROGRAMS = Path(os.environ["CARGO_TARGET_DIR"]) / "debug"
WAIT_SECONDS = 90
# Confluent's default first asks for the topic's associations, a route that Apicurio lacks.
BY_TOPIC = {"subject.name.strategy.type": "TOPIC"}


@dataclass
class Topic:
    brokers: str
    registry: str
    name: str

    def client(self) -> SchemaRegistryClient:
        return SchemaRegistryClient({"url": self.registry})

    def python_produces(
        self, schema: str | Schema, values: Iterable[Any], conf: dict[str, Any] = BY_TOPIC
    ) -> None:
        serialize = AvroSerializer(self.client(), schema, conf=conf)
        contexts = ((v, SerializationContext(self.name, MessageField.VALUE, [])) for v in values)
        self.send((serialize(value, context), context.headers) for value, context in contexts)

    def send(self, records: Iterable[tuple[bytes | None, Any]]) -> None:
        producer = Producer({"bootstrap.servers": self.brokers})
        for number, (payload, headers) in enumerate(records):
            producer.produce(self.name, payload, key=str(number), headers=headers)
        assert producer.flush(WAIT_SECONDS) == 0

    def end_partitions(self, count: int) -> None:
        producer = Producer({"bootstrap.servers": self.brokers})
        for partition in range(count):
            producer.produce(self.name, None, partition=partition)
        assert producer.flush(WAIT_SECONDS) == 0

    def records(self, count: int) -> list[Message]:
        settings = {
            "bootstrap.servers": self.brokers,
            "group.id": f"python-{self.name}",
            "auto.offset.reset": "earliest",
        }
        with closing(Consumer(settings)) as consumer:
            consumer.subscribe([self.name])
            return consumer.consume(count, WAIT_SECONDS)

    def python_reads(self, records: list[Message], schema: str | None = None) -> list[Any]:
        read = AvroDeserializer(self.client(), schema, conf=BY_TOPIC)
        return [
            read(each.value(), SerializationContext(self.name, MessageField.VALUE, each.headers()))
            for each in records
        ]

    def rust_produces(self, rust_type: str, values: Iterable[Any], *flags: str) -> None:
        lines = "".join("\n" if value is None else json.dumps(value) + "\n" for value in values)
        self.run([*self.peer("produce", rust_type), *flags], lines)

    def rust_consumes(self, rust_type: str, count: int) -> list[Any]:
        with self.running(self.peer("consume", rust_type)) as lines:
            events = (json.loads(line) for line in lines)
            values = (event["value"] for event in events if "value" in event)
            return [next(values) for _ in range(count)]

    def peer(self, role: str, rust_type: str) -> list[str]:
        return [str(PROGRAMS / "peer"), role, rust_type, self.brokers, self.registry, self.name]

    def run(self, command: list[str], stdin: str = "") -> str:
        return subprocess.check_output(
            command, input=stdin, text=True, env=self.environment(), timeout=WAIT_SECONDS
        )

    @contextmanager
    def running(self, command: list[str]) -> Iterator[Iterator[str]]:
        """Runs a program for the length of the block. Gives its lines as they come."""
        lines: queue.Queue[str] = queue.Queue()

        def pump(source: Iterable[str]) -> None:
            for line in source:
                lines.put(line)

        env = self.environment()
        program = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env)
        try:
            threading.Thread(target=pump, args=[program.stdout], daemon=True).start()
            yield iter(lambda: lines.get(timeout=WAIT_SECONDS), None)
        finally:
            program.kill()
            program.wait()

    def environment(self) -> dict[str, str]:
        settings = {
            "KAFKA_BROKERS": self.brokers,
            "SCHEMA_REGISTRY_URL": self.registry,
            "KAFKA_TOPIC": self.name,
        }
        return {**os.environ, **settings}
