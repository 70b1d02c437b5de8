import os

import pytest
from browsers import browser, browser_name, each_browser, page  # noqa: F401 (fixtures)
from desks import DeskDriver
from dropdesk.config.settings import ENGLISH_MODEL, MULTILINGUAL_MODEL, PARAPHRASE_MODEL, Settings
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The settings of whoever runs the tests must not reach them.
for name in [name for name in os.environ if name.startswith("DROPDESK_") and name != "DROPDESK_CACHE"]:
    del os.environ[name]


def pytest_addoption(parser):
    parser.addoption("--every-step", action="store_true", help="let the disk fail at every step, not at a sample")
    parser.addoption("--browser", action="append", choices=["chromium", "firefox"], help="test the page only in this")


def pytest_generate_tests(metafunc):
    each_browser(metafunc)


def pytest_sessionstart(session):
    """Download and compile the models once, so that no test's deadline has to cover that."""
    if not hasattr(session.config, "workerinput"):
        from dropdesk.state.models.cache import prepare

        for name in (ENGLISH_MODEL, MULTILINGUAL_MODEL, PARAPHRASE_MODEL):
            prepare(name, "embedder")
        prepare(Settings().model.reranker, "reranker")
        prepare(Settings().model.verifier, "verifier")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in ("end_to_end", "old_desks") or {"desk", "shared_desk"} & set(item.fixturenames):
            item.add_marker("integration")


@pytest.fixture
def desk(tmp_path):
    driver = DeskDriver(tmp_path / "desk", forks=True)
    yield driver
    driver.close()


@pytest.fixture(scope="module")
def shared_desk(tmp_path_factory, browser_name):  # noqa: F811
    """One desk for all the tests of a module that only read from it."""
    driver = DeskDriver(tmp_path_factory.mktemp("shared") / "desk", forks=True)
    yield driver
    driver.close()


@pytest.fixture(scope="session")
def embedder(tmp_path_factory):
    from dropdesk.state.models.embedder import Embedder

    return Embedder(Settings(), tmp_path_factory.mktemp("model"))
