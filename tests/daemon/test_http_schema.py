"""schemathesis calls every route of the OpenAPI document with what it allows, and with what it does not."""

import itertools
import os

import pytest
import schemathesis
from dropdesk.daemon import operations
from dropdesk.daemon.operations.access.offers import OFFERS
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance
from web_clients import serving

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 8))
AWKWARD = ["\ud800", "/\udce9", ["\ud800"], "/a\0b", "/" + "x" * 5000, 10**30, {"\ud800": "\udce9"}]
USUAL = {
    **{"query": "kettle", "id": 1, "by": 2, "status": "decided", "job_id": "a", "suggestion": "staleness"},
    **{"question": "Why?", "papers": ["S001"], "decision": "in"},
    **{"source": "inbox/library/minutes.md", "op": "list", "content": "a", "db": {"documents": {}}},
}


@pytest.fixture(scope="module")
def client(shared_desk):
    shared_desk.put("inbox/library/minutes.md", "# Minutes\n\nDecision: We will buy a new kettle for the office.\n")
    with serving(shared_desk) as client:
        shared_desk.wait_for("minutes.md")
        yield client


@pytest.fixture(scope="module")
def schema(client):
    found = schemathesis.openapi.from_dict(client.send("GET", "/openapi.json").json())
    found.validate()
    assert {f"/api/{name}" for name in OFFERS} < set(found)
    return found


def test_no_request_meets_a_fault_and_replies_are_as_described(client, schema):
    for path in sorted(set(schema) - {"/api/events"}):  # which never ends
        (operation,) = schema[path].values()
        cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])

        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(cases)
        def check(case):
            response = case.call(client.address, headers=client.signed, timeout=600)
            checks = [not_a_server_error, response_schema_conformance, content_type_conformance]
            case.validate_response(response, checks=checks)

        check()


def test_awkward_values_in_any_field_meet_no_fault(client):
    """Values that JSON allows and schemathesis seldom sends, each in a request that is otherwise in order."""
    faults = []
    for name in OFFERS:
        fields = operations.models_of(name)[0].model_fields
        usual = {field: USUAL[field] for field, about in fields.items() if about.is_required() and field in USUAL}
        for (field, about), value in itertools.product(fields.items(), AWKWARD):
            could_pass = type(value).__name__ in str(about.annotation)
            if could_pass and client.post(name, **usual | {field: value}).status >= 500:
                faults.append((name, field, ascii(value)[:20]))
    assert faults == []
