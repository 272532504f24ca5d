import re
from datetime import timedelta

import pytest

from faultcast.server.guard import PUBLIC
from faultcast.server.loop import tokens
from faultcast.server.pages import sign_in, views
from tests.support.servers import marks, metrics_table

ROOT = "http://testserver"


def routes(server):
    """Every method and address, with each of its parts filled in."""
    described = server.api.get("/openapi.json").json()["paths"]
    found = [(method.upper(), path) for path in described for method in described[path]]
    pages = [*views.router.routes, *sign_in.router.routes]
    found += [("GET", "/metrics"), *((*route.methods, route.path) for route in pages)]
    parts = {
        "project": "shop",
        "component": "core",
        "table": "modules",
        "id": 1,
        "version": 1,
        "revision": 1,
    }
    return [(method, path.format(**parts)) for method, path in found if path not in PUBLIC]


def signed_in(server, token, next="/", base=ROOT):
    browser = server.client(base=base)
    key = re.search(r'name="key" value="(.*?)"', browser.get("/sign-in").text)[1]
    return browser, browser.post("/sign-in", data={"token": token, "key": key, "next": next})


def test_all_but_three_addresses_need_a_token(server, shop):
    for stranger in (server.client(base=ROOT), server.client("fc_wrong", ROOT)):
        for method, path in routes(server):
            answer = stranger.request(method, path)
            assert answer.status_code == 401 or answer.headers["location"].startswith("/sign-in?")
        assert [stranger.get(path).status_code for path in PUBLIC] == [200] * 3


def test_a_token_reaches_only_its_project_and_a_reader_changes_nothing(server, shop):
    shop.upload("core", metrics_table(20, tested=False))
    server.project("other").create()
    reader = server.client(server.new_token("r", "read", "shop"), ROOT)
    secret = server.new_token("o", "write", "other")
    outsider = server.client(secret, ROOT)
    for method, path in routes(server):
        for_admin = (
            "tokens" in path
            or path == "/metrics"
            or (method, path) in [("POST", "/api/v1/projects"), ("DELETE", "/api/v1/projects/shop")]
        )
        if "shop" in path or for_admin:
            assert outsider.request(method, path).status_code == (403 if for_admin else 404), path
        if method != "GET" and "/score" not in path and path != "/sign-out":
            assert reader.request(method, path).status_code == 403, path
    assert [project["name"] for project in outsider.get("/api/v1/projects").json()] == ["other"]
    theirs = marks(shop.modules("core")[:1], "clean")
    assert server.project("other", secret).send("POST", "/marks", json=theirs).status_code == 404


def test_tokens_are_stored_hashed_and_revoking_ends_their_sessions(server):
    secret = server.new_token("tester-a", "write")
    browser, _ = signed_in(server, secret)
    assert browser.get("/").status_code == 200
    with server.service.database.reading() as connection:
        stored = str(
            [connection.exec_driver_sql(f"SELECT * FROM {t}").all() for t in ("tokens", "sessions")]
        )
    assert "tester-a" in stored
    assert secret not in stored + server.api.get("/tokens").text
    assert browser.cookies["faultcast_session"] not in stored
    server.api.delete("/tokens/2")
    assert server.client(secret).get("/me").status_code == 401
    assert browser.get("/").status_code == 303
    assert tokens.first_token(server.service.database) is None


def test_a_cookie_changes_nothing_without_the_pages_key(server):
    browser, _ = signed_in(server, server.token)
    key = re.search(r'name="form-key" content="(.*?)"', browser.get("/").text)[1]
    for sent, status in (("", 403), ("0" * 64, 403), (key, 200)):
        answer = browser.post("/api/v1/projects", json={"name": "a"}, headers={"X-Form-Key": sent})
        assert answer.status_code == status
    cookie = browser.cookies["faultcast_session"]
    browser.post("/sign-out", headers={"X-Form-Key": key})
    assert browser.get("/", headers={"Cookie": f"faultcast_session={cookie}"}).status_code == 303


def test_signing_in_needs_our_form_and_leads_nowhere_else(server, monkeypatch):
    assert (
        server.client(base=ROOT).post("/sign-in", data={"token": server.token}).status_code == 403
    )
    assert server.client(base=ROOT).post("/sign-in", data={"token": "x" * 5000}).status_code == 413
    assert signed_in(server, "fc_wrong")[1].status_code == 401
    for next in ("//elsewhere.invalid", "/\\elsewhere.invalid", "https://elsewhere.invalid"):
        assert signed_in(server, server.token, next)[1].headers["location"] == "/"
    _, answer = signed_in(server, server.token, "/tokens", "https://testserver")
    assert answer.headers["location"] == "/tokens"
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(answer.headers["set-cookie"].split("; "))
    monkeypatch.setattr(tokens, "SESSION_LIFE", timedelta(0))
    assert signed_in(server, server.token)[0].get("/").status_code == 303


def test_the_command_line_replaces_a_lost_token(server, shop, settings, cli):
    where = ["--database", settings.database] if settings.database else ["--data", settings.data]

    def run(*arguments):
        return cli("tokens", *where, *arguments, "--format", "json")

    made = run("--create", "new admin", "--access", "admin", "--revoke", 1).json
    assert [(token["name"], token["valid"]) for token in made["tokens"]] == [
        ("admin", False),
        ("new admin", True),
    ]
    assert server.api.get("/me").status_code == 401
    assert server.client(made["token"]).get("/tokens").status_code == 200
    assert made["token"] not in run().out
    assert "no project named 'shp'" in run("--create", "ci", "--project", "shp").err
    assert run("--revoke", 9).code == 2


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_listing_tokens_makes_no_database(settings, cli):
    assert "no database" in cli("tokens", "--data", settings.data).err
    assert not settings.data.exists()


def test_the_list_of_tokens_shows_no_password_of_the_database(new_postgresql, cli):
    run = cli("tokens", "--database", f"{new_postgresql()}?password=hidden&sslpassword=hidden")
    assert "Tokens of postgresql" in run.out
    assert "hidden" not in run.out


def test_signing_in_leads_to_the_page_asked_for_whatever_other_tabs_load(server):
    browser, asked = server.client(base=ROOT), "/projects/shop/components/C%23?state=clean"
    form = browser.get(asked, follow_redirects=True).text
    browser.get("/", follow_redirects=True)
    fields = dict(re.findall(r'name="(key|next)" value="(.*?)"', form))
    answer = browser.post("/sign-in", data=fields | {"token": server.token})
    assert (answer.status_code, answer.headers.get("location")) == (303, asked)
