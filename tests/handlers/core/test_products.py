from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.handlers.core.products import Product, build_now
from dropdesk.state.stores import Stores


def test_no_operation_changes_an_output_between_a_builds_last_step_and_its_publishing(tmp_path):
    def is_free():
        if is_taken := stores.outputs.lock.acquire(blocking=False):
            stores.outputs.lock.release()
        return is_taken

    def build():
        during = other.submit(is_free).result()
        return lambda: {"outbox/free.txt": f"{during} {other.submit(is_free).result()}".encode()}

    paths = DeskPaths.of(tmp_path, Settings().state_dir)
    paths.state.mkdir()
    with closing(Stores(paths, Settings(), owner=True)) as stores, ThreadPoolExecutor(1) as other:
        build_now(stores, Product("free", 1, build))
    assert (tmp_path / "outbox/free.txt").read_text() == "True False"
