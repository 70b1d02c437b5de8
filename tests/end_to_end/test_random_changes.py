"""Whatever is done to the folder, and whenever the daemon stops, the index ends up equal to the disk."""

import shutil
import signal
import tempfile
from pathlib import Path

from desks import DeskDriver, until
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

FOLDERS = st.sampled_from(["p", "q", "p/deep"])
PATHS = st.builds("{}/{}".format, FOLDERS, st.sampled_from(["a.md", "b.md", "c.txt"]))
TEXTS = st.sampled_from(["The walrus sleeps.", "The narwhal dives.", "The seal barks.", "The otter floats.", ""])
PICKS = st.integers(0, 8)


class Churn(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.desk = DeskDriver(Path(tempfile.mkdtemp()) / "desk")
        self.library = self.desk.root / "inbox/library"
        self.start()

    def start(self):
        self.daemon = self.desk.start()
        until(lambda: self.desk.call("status")["daemon"]["ready"])

    def on_disk(self):
        return {str(path): path.read_text() for path in sorted(self.library.rglob("*")) if path.is_file()}

    def indexed(self):
        items = self.desk.call("files")["items"]
        found = {item["path"]: "" if item["state"] in ("processed", "failed") else None for item in items}
        for mode in ("keyword", "semantic"):
            cited = {
                source: hit["content"]
                for hit in self.desk.hits("walrus narwhal seal otter", mode=mode, k=99)
                for source in (hit["metadata"]["source"], *hit["copies"])
            }
            yield found | {source: text for source, text in cited.items() if found.get(source, "") is not None}

    def pick(self, number):
        files = list(self.on_disk()) or [self.desk.put("inbox/library/p/a.md", "The otter floats.")]
        return Path(files[number % len(files)])

    @rule(path=PATHS, text=TEXTS)
    def create(self, path, text):
        self.desk.put(f"inbox/library/{path}", text)

    @rule(number=PICKS, text=TEXTS, atomically=st.booleans())
    def edit(self, number, text, atomically):
        file = self.pick(number)
        written = file.with_name(".saving") if atomically else file
        written.write_text(text)
        written.replace(file)

    @rule(number=PICKS, path=PATHS)
    def rename(self, number, path):
        (self.library / path).parent.mkdir(parents=True, exist_ok=True)
        self.pick(number).replace(self.library / path)

    @rule(number=PICKS)
    def delete(self, number):
        self.pick(number).unlink()

    @rule()
    def swap_folders(self):
        for name in "pq":
            (self.library / name).mkdir(exist_ok=True)
        for old, new in ("pr", "qp", "rq"):
            (self.library / old).rename(self.library / new)

    @rule(number=st.sampled_from([signal.SIGTERM, signal.SIGKILL]), deleted_meanwhile=st.none() | FOLDERS)
    def restart(self, number, deleted_meanwhile):
        self.daemon.send_signal(number)
        self.daemon.wait()
        if deleted_meanwhile:
            shutil.rmtree(self.library / deleted_meanwhile, ignore_errors=True)
        self.start()

    @rule()
    def index_comes_to_equal_the_disk(self):
        until(lambda: list(self.indexed()) == [self.on_disk()] * 2, 60)

    def teardown(self):
        try:
            self.index_comes_to_equal_the_disk()
            assert self.desk.events("step_failed") == self.desk.events("store_failed") == []
        finally:
            self.desk.close()
            shutil.rmtree(self.desk.root.parent)


TestChurn = Churn.TestCase
TestChurn.settings = settings(max_examples=4, stateful_step_count=25, phases=[Phase.generate])
