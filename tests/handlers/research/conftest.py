import pytest
from dropdesk.handlers.research.pdfs import fetcher
from dropdesk.handlers.research.services import arxiv, semanticscholar
from scholarly import Server, Study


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
    for module in (arxiv, semanticscholar, fetcher):
        monkeypatch.setattr(module, "GAP_SECONDS", 0)
    connected = Study(tmp_path, embedder, server)
    yield connected
    connected.stores.close()
