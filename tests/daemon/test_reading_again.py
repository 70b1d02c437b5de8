"""What a better reader or a new name changes in a document, and what outlives that."""

import hashlib
import os
from datetime import date, datetime


def test_a_users_status_outlives_a_better_reading(desk):
    def minutes(power, fee, term):
        lines = (f"The limit is {power} cells.", f"The fee is {fee}.", f"Notice is {term} months.")
        return "## Time and Location\n\nNoon.\n\n## Business\n\n" + "\n\n".join(f"Decision: {line}" for line in lines)

    path = desk.put("inbox/library/Meeting 2015 11 10.md", minutes("106", "4055", "three six"))
    desk.run_once()
    before = sorted(each["id"] for each in desk.call("decisions")["items"])
    for decision_id in before:
        desk.call("decision_reject", id=decision_id, reason="Too much.")
    desk.api.close()
    # To the desk, these are the same bytes, and only the reader is new.
    path.write_text(minutes("10⁶", "~~40~~ 55", "~~three~~ six"), encoding="utf-8")
    desk.sql("UPDATE documents SET content_hash = ?", (hashlib.sha256(path.read_bytes()).hexdigest(),))
    desk.run_once()
    after = sorted(desk.call("decisions")["items"], key=lambda each: each["id"])
    assert [(each["id"], each["status"]) for each in after] == [(decision_id, "obsolete") for decision_id in before]
    said = ["The limit is 10⁶ cells.", "The fee is 55.", "Notice is six months."]
    assert [(each["decision_text"], each["decision_date"]) for each in after] == [(text, "2015-11-10") for text in said]
    assert desk.hits("fee")[0]["title"] == path.name


def test_the_date_follows_the_name_there_and_back(desk):
    path = desk.put("inbox/library/a.html", '<meta name="date" content="2023-01-02"><p>The walrus sleeps.')
    for name, day in (("a 10 Nov 2015.html", "2015-11-10"), ("b.html", "2023-01-02")):
        desk.run_once()
        path = path.rename(path.with_name(name))
        desk.run_once()
        assert desk.hits("walrus")[0]["metadata"]["source_date"] == day


def test_a_files_time_can_show_that_it_is_old_but_not_that_it_is_fresh(desk):
    copied = desk.put("inbox/library/copied.md", "The walrus sleeps on the ice.")
    os.utime(desk.put("inbox/library/old.md", "The seal hunts at night."), (0, datetime(2020, 5, 4, 12).timestamp()))
    desk.run_once()
    facts = [desk.hits(word, mode="keyword")[0]["metadata"] for word in ("walrus", "seal")]
    assert [(each["source_date"], each["freshness"]) for each in facts] == [(None, "UNKNOWN"), ("2020-05-04", "LOW")]
    answer = desk.call("ask", query="Where does the walrus sleep?")
    assert (answer["freshness"], answer["citations"][0]["source_date"]) == ("UNKNOWN", None)
    assert desk.holding("walrus seal", after=str(date.today().year - 1)) == []
    assert desk.holding("walrus seal", before="2021") == ["old.md"]
    assert desk.command("read", copied)["source_date"] is None
