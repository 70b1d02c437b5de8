"""What each feature weighs, in log odds. `benchmarks/matching.py` fits this."""

STATED = {"bias": -0.09, "words": 1.73, "closeness": 1.87, "lacking_name": -0.87, "entailed": 0.55}
STATED_WITHOUT_VERIFIER = {"bias": -1.38, "words": 2.89, "closeness": 3.29, "lacking_name": -1.59}
HELD = {
    "bias": 0.58,
    "stated": 1.0,
    "others": 0.61,
    "optional": -2.2,
    "title_closeness": 0.19,
    "title_above": -0.83,
    "title_lacking": -0.47,
}
