"""Starts and stops the broker and the registries, on loopback."""

import json
import shutil
import socket
import subprocess
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

JARS = Path(__file__).parents[1] / ".cache" / "kafka" / "jars"
HOST = "127.0.0.1"
JAVA = ["java", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
START_SECONDS = 300


def free_ports(count: int) -> list[int]:
    sockets = [socket.create_server((HOST, 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


@contextmanager
def serving(command: list[str], port: int, log: Path) -> Iterator[None]:
    """Runs a server for the length of the block, which starts once it listens."""
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, cwd=log.parent) as server,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not listens(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"the server did not start:\n{log.read_text()[-4000:]}")
                time.sleep(0.2)
            yield
        finally:
            server.kill()


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def broker(folder: Path) -> Iterator[str]:
    """One KRaft node. Gives its address."""
    port, controller = free_ports(2)
    settings = {
        "process.roles": "broker,controller",
        "node.id": 1,
        "controller.quorum.voters": f"1@{HOST}:{controller}",
        "controller.listener.names": "CONTROLLER",
        "listeners": f"PLAINTEXT://{HOST}:{port},CONTROLLER://{HOST}:{controller}",
        "log.dirs": folder / "data",
        "offsets.topic.replication.factor": 1,
        "offsets.topic.num.partitions": 1,
        "group.initial.rebalance.delay.ms": 0,
        "log.cleaner.dedupe.buffer.size": 4 << 20,
    }
    config = folder / "server.properties"
    config.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    java = [*JAVA, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", f"{JARS}/*"]
    storage = ["kafka.tools.StorageTool", "format", "-t", "avrocInteropClusterIdA", "-c"]
    subprocess.run([*java, *storage, str(config)], check=True, cwd=folder)
    with serving([*java, "kafka.Kafka", str(config)], port, folder / "broker.log"):
        yield f"{HOST}:{port}"


@contextmanager
def apicurio(folder: Path) -> Iterator[str]:
    """Apicurio Registry, in memory. Gives the URL of its Confluent-compatible API."""
    [port] = free_ports(1)
    [archive] = JARS.glob("apicurio-*.tar.gz")
    shutil.unpack_archive(archive, folder, filter="data")
    [jar] = folder.glob("*-runner.jar")
    listener = [f"-Dquarkus.http.host={HOST}", f"-Dquarkus.http.port={port}"]
    with serving([*JAVA, *listener, "-jar", str(jar)], port, folder / "registry.log"):
        yield f"http://{HOST}:{port}/apis/ccompat/v6"


@contextmanager
def with_guids(registry: str) -> Iterator[str]:
    """A stand-in for a registry that has GUIDs, which Apicurio 2 lacks. Gives its URL.

    It passes each request on to `registry`, adds a GUID to each reply that has an id, and serves
    /schemas/guids/.
    """
    upstream = urlsplit(registry)
    ids: dict[str, int] = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path = self.path
            if (guid := urlsplit(path).path.removeprefix("/schemas/guids/")) in ids:
                path = f"/schemas/ids/{ids[guid]}"
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            connection = HTTPConnection(upstream.netloc)
            connection.request(self.command, upstream.path + path, body, dict(self.headers))
            response = connection.getresponse()
            reply = json.load(response)
            connection.close()
            if isinstance(reply, dict) and "id" in reply:
                reply["guid"] = str(uuid.uuid5(uuid.NAMESPACE_OID, str(reply["id"])))
                ids[reply["guid"]] = reply["id"]
            text = json.dumps(reply).encode()
            self.send_response(response.status)
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text)

        do_POST = do_GET

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}"
        finally:
            server.shutdown()
