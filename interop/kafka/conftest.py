import signal
import uuid

import pytest
from confluent_kafka.admin import AdminClient, NewTopic

import servers
from peers import WAIT_SECONDS, Topic

# So that the servers are stopped on SIGTERM too.
signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture(scope="session")
def brokers(tmp_path_factory):
    with servers.broker(tmp_path_factory.mktemp("broker")) as address:
        yield address


@pytest.fixture(scope="session")
def apicurio(tmp_path_factory):
    with servers.apicurio(tmp_path_factory.mktemp("registry")) as url:
        yield url


@pytest.fixture(scope="session")
def guid_registry(apicurio):
    with servers.with_guids(apicurio) as url:
        yield url


@pytest.fixture
def new_topic(brokers, apicurio, guid_registry):
    def create(partitions=1, guids=False):
        name, admin = f"t{uuid.uuid4().hex}", AdminClient({"bootstrap.servers": brokers})
        admin.create_topics([NewTopic(name, partitions)])[name].result(WAIT_SECONDS)
        return Topic(brokers, guid_registry if guids else apicurio, name)

    return create
