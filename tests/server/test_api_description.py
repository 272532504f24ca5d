"""Requests generated from the API's own description, valid and not."""

import os

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, example, given, reject
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from tests.support.servers import metrics_table

EXAMPLES = int(os.environ.get("FAULTCAST_API_EXAMPLES", "6"))
# Without these, nearly every request would stop at "no such project".
REAL = {"project": "shop", "component": "new", "version": 1}
TABLE = metrics_table(30).write_csv().encode()


@pytest.mark.parametrize("mode", GenerationMode)
def test_no_request_makes_the_server_fail(server, trained, mode):
    schema = schemathesis.openapi.from_dict(server.api.get("/openapi.json").json())
    client, statuses = server.client(server.token, "http://testserver"), set()

    for result in schema.get_all_operations():
        operation = result.ok()

        @hypothesis_settings(
            max_examples=EXAMPLES,
            phases=[Phase.explicit, Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode), st.integers(0, 3))
        def check(case, realism):
            parts = case.path_parameters or {}
            if realism:
                case.path_parameters = parts | {
                    key: REAL[key] for key in REAL.keys() & parts.keys()
                }
            if case.method == "DELETE" and "/tokens/" in case.path and str(parts["id"]) == "1":
                return
            if case.method == "DELETE" and not case.path.endswith("{id}"):
                # The other operations need the real project and component.
                case.path_parameters = parts
            request = case.as_transport_kwargs(base_url="http://testserver")
            sent = {key: request[key] for key in ("params", "json", "headers") if key in request}
            if "data" in request:
                sent["content"] = TABLE if realism > 1 else request["data"]
            sent["headers"] = {"Content-Type": case.media_type or "application/json"}
            try:
                response = client.request(request["method"], request["url"], **sent)
            except httpx.InvalidURL:
                reject()  # Too long for the client to send.
            statuses.add(response.status_code)
            case.validate_response(
                response, checks=[not_a_server_error, response_schema_conformance]
            )

        if mode.is_positive and operation.path.endswith("/current-model"):
            # Chance seldom names a real model, so one request that starts a job is given.
            real = operation.Case(
                path_parameters={"project": "shop"},
                body={"version": 1},
                media_type="application/json",
            )
            check = example(real, 1)(check)
        if mode.is_positive or "{" in operation.path or operation.body:
            check()
    assert 401 not in statuses
    assert statuses >= ({200, 201, 202, 404, 422} if mode.is_positive else {422})
