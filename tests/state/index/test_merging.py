"""Lists of postings combine alike, whether their ids lie close together or far apart."""

import numpy as np
from dropdesk.state.index.keywords import Postings
from dropdesk.state.index.matching import _merged
from hypothesis import given
from hypothesis import strategies as st

SCORES = st.sampled_from([0.25, 1.0, 2.0])


@given(st.lists(st.dictionaries(st.integers(1, 12), SCORES), max_size=4), st.sampled_from([1, 10**9]))
def test_sums_and_maxima(lists, spacing):
    postings = [
        Postings(np.array(sorted(each), np.int64) * spacing, np.array([each[n] for n in sorted(each)], np.float32))
        for each in lists
    ]
    for merged, combine in ((_merged(postings, np.add), sum), (_merged(postings, np.maximum), max)):
        expected = [(n * spacing, combine(each.get(n, 0) for each in lists)) for n in sorted(set().union(*lists))]
        assert list(zip(*merged, strict=True)) == expected
