from dropdesk.config.paths import IGNORED
from dropdesk.daemon.watch.ignoring import Rules
from hypothesis import given, settings
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

pieces = st.lists(st.sampled_from(["a", "b", ".", "*", "?", "[ab]", "[!a]", "\\#", "\\ ", " ", "!", "**", "/", "#"]))
names = st.text("ab.# ~", min_size=1, max_size=4)


@settings(max_examples=600)
@given(st.lists(pieces.map(lambda parts: "".join(parts[:4])), max_size=3), names, st.booleans())
def test_the_shortcut_for_plain_names_never_changes_a_verdict(patterns, name, is_folder):
    try:
        spec = GitIgnoreSpec.from_lines([*IGNORED, *patterns])
    except ValueError:
        return
    assert Rules.of(patterns).ignores(name, is_folder) == spec.match_file(name + "/" * is_folder)
