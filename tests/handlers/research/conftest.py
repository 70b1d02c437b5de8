import pytest
from dropdesk.handlers.research.services import client, limits
from scholarly import Server, Study
from searching_services import SearchingServer


@pytest.fixture
def server():
    serving = Server()
    yield serving
    serving.close()


@pytest.fixture
def study(tmp_path, embedder):
    offline = Study(tmp_path, embedder)
    yield offline
    offline.stores.close()


@pytest.fixture
def online(tmp_path, embedder, server, monkeypatch):
    monkeypatch.setattr(limits, "time", server.clock)
    monkeypatch.setattr(client, "_limiters", {})
    connected = Study(tmp_path, embedder, server)
    yield connected
    connected.stores.close()


@pytest.fixture
def services():
    serving = SearchingServer()
    yield serving
    serving.close()


@pytest.fixture
def searched(tmp_path, embedder, services, monkeypatch):
    monkeypatch.setattr(limits, "time", services.clock)
    monkeypatch.setattr(client, "_limiters", {})
    connected = Study(tmp_path, embedder, services)
    yield connected
    connected.stores.close()
