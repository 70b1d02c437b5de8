import json

import pytest
import yaml
from document_maker import fault, outline, read, texts
from dropdesk.handlers.formats.code import screening
from dropdesk.handlers.library.decisions.extractor import find_decisions
from dropdesk.handlers.text.locators import place


def lines(document):
    return [(block.locator["start_line"], block.locator["end_line"]) for block in document.blocks]


def notebook(*cells):
    return json.dumps({"nbformat": 4, "metadata": {}, "cells": cells}, indent=1)


def code_cell(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": outputs}


@pytest.mark.parametrize(
    ("name", "source_type"),
    [
        *((name, "code") for name in ("a.py", "a.rs", "a.R", "a.tsx", "a.c++", "a.sql", "Makefile", "Dockerfile")),
        *((name, "data") for name in ("a.json", "a.yml", "a.toml", "a.xml", "a.ini", "recipe.json")),
        ("a.log", "log"),
    ],
)
def test_the_file_as_typed_with_its_own_lines(tmp_path, name, source_type):
    document = read(tmp_path / name, "\r\n# Oak\r\n  rate = 3\r\n\r\n\r\n    late = 4\r\n")
    assert (document.source_type, document.title) == (source_type, "")
    assert outline(document) == [("code", "# Oak\n  rate = 3"), ("code", "    late = 4")]
    assert lines(document) == [(2, 3), (6, 6)]


def test_each_entry_of_a_log_is_a_block(tmp_path):
    document = read(tmp_path / "a.log", "\x1b[32mstarted\x1b[0m\nfailed:\n  at main\nstopped\n")
    assert (texts(document), lines(document)) == (
        ["started", "failed:\n  at main", "stopped"],
        [(1, 1), (2, 3), (4, 4)],
    )


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.json", json.dumps(["Köln 😀", "a\nb", r"C:\u00fc"]), r'["Köln 😀", "a\nb", "C:\\u00fc"]'),
        ("a.yaml", yaml.dump({"Ort": "Köln €"}), 'Ort: "Köln €"'),
        ("a.xml", "<a>K&#246;ln &#x20AC; &#60;</a>", "<a>Köln € &#60;</a>"),
        ("a.py", r'"K\u00f6ln"', r'"K\u00f6ln"'),
        ("a.json", '{"logo": "' + "iVBORw0K" * 100 + '"}', '{"logo": "[…]"}'),
    ],
)
def test_escaped_letters_can_be_found(tmp_path, name, content, text):
    assert texts(read(tmp_path / name, content)) == [text]


@pytest.mark.parametrize("name", ["adr-001.py", "meeting notes.yaml", "decisions.log"])
def test_code_yields_no_decision(tmp_path, name):
    content = "# Decision\n\nStatus: accepted\n\nDecision: We decided to use PostgreSQL for all services.\n"
    assert not find_decisions(read(tmp_path / name, content)).decisions


SECRET = "Xq7hunter2Zk9Lm4Pw8Rt5Vb3Nc6"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"user": "ada", "password": "@"}'),
        ("a.json", '{"clientSecret":"@","b":1}'),
        ("a.json", '{"apiKeys": ["@"]}'),
        ("a.json", '{"key": "@"}'),
        ("a.json", '{"db": "Server=db;User Id=sa;Password=@;"}'),
        ("a.json", '{"k": "-----BEGIN PRIVATE KEY-----\\n@\\n-----END PRIVATE KEY-----\\n"}'),
        ("a.jsonl", '{"body": "{\\"token\\": \\"@\\"}"}'),
        ("a.yaml", "db:\n  password: two words @"),
        ("a.yaml", "db:\n  password: >-\n    one\n    @\n  port: 1"),
        ("a.yaml", "env:\n  - MYSQL_ROOT_PASSWORD=@"),
        ("a.yaml", "env:\n  - name: API_TOKEN\n    value: @"),
        ("a.yaml", "client-key-data: @"),
        ("a.yaml", "kind: Secret\ndata:\n  anything: @"),
        ("a.toml", 'passwords = [\n  "@",\n]'),
        ("a.ini", "[mail]\nKennwort = @"),
        ("a.xml", "<server><password>@</password></server>"),
        ("a.xml", '<Pass encoding="base64">@</Pass>'),
        ("a.xml", '<add key="ApiKey" value="@" />'),
        ("a.conf", "PrivateKey = @"),
        ("a.conf", "requirepass @"),
        ("a.log", "GET /?access_token=@&b=1"),
        ("a.log", "Authorization: Bearer @"),
        ("a.py", 'STRIPE_KEY: str = "@"'),
        ("a.py", 'connect("postgres://ada:@' + chr(0) + 'db/x")'),
        ("a.py", 'Client("sk-@")'),
        ("a.py", 'os.getenv("DB_PASSWORD", "@")'),
        ("a.py", 'k = """-----BEGIN RSA PRIVATE KEY-----\n@\n@\n-----END RSA PRIVATE KEY-----"""'),
        ("a.php", "define('DB_PASSWORD', '@');"),
        ("a.sh", "export PGPASSWORD=@"),
        ("a.sql", "CREATE USER ada IDENTIFIED BY '@';"),
    ],
)
def test_a_secret_is_masked_and_the_lines_stay(tmp_path, name, content):
    content = content.replace("@", SECRET).replace(chr(0), "@") + "\n\nlast"
    document = read(tmp_path / name, content)
    assert "hunter2" not in document.text and "[secret]" in document.warnings[0]
    assert (texts(document)[-1], lines(document)[-1][0]) == ("last", content.count("\n") + 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.yaml",
            "max_tokens: 500\nauthor: Ada\nbypass: 3\npassword_length: 12\nauth: true\npassword: ${DB_PASSWORD}",
        ),
        ("a.yaml", "auth:\n  provider: ldap\nkey: C major\nsort_key: name\nurl: http://example.org:80/a@b"),
        ("a.json", '{"token": null, "compass": "north", "secretary": "Ada", "pass": 12}'),
        (
            "a.py",
            "token = next(tokens)\nlogin(password=password)\nif token == 'name':\n    pass\nf(a, token=token, b=1)",
        ),
        ("a.py", 'getpass("Password: ") + other("x")\nfields = ("user", "password", "mail", "name")'),
    ],
)
def test_what_is_no_secret_stays(tmp_path, name, content):
    document = read(tmp_path / name, content)
    assert (document.text, document.warnings) == (content, [])


@pytest.mark.parametrize(
    "name",
    ["credentials.json", "client_secret_12.json", "serviceAccountKey.json", "secrets.py", "bitwarden_export_1.json"],
)
def test_a_file_of_secrets_is_refused(tmp_path, name):
    assert "passwords or keys" in fault(tmp_path / name, '{"a": "b"}').cause


@pytest.mark.parametrize(
    ("path", "is_data", "is_passed_over"),
    [
        *((path, True, True) for path in ("package-lock.json", "a/pnpm-lock.yaml", "keys/a.json", "b/dropdesk.toml")),
        *((path, False, True) for path in ("a.min.js", "web/dist/a.js", "a_pb2.py", "Page_files/a.js")),
        *((path, True, False) for path in ("authors.json", "config_files/a.yaml", "library/books.json", "block.json")),
        *((path, False, False) for path in ("token.py", "auth/keys.go", "build.py", "distance/a.c")),
    ],
)
def test_what_is_passed_over_by_name(path, is_data, is_passed_over):
    assert bool(screening.by_name(path, is_data)) == is_passed_over


@pytest.mark.parametrize(
    ("head", "is_passed_over"),
    [
        ("// Code generated by protoc. DO NOT EDIT.\npackage a", True),
        ("var a=1;" * 1000, True),
        (" \n", True),
        ("".join(map(chr, range(1, 128))), True),
        ("2026-01-02 10:00:00 queued → processing    /a.md correlation_id=1234abcd", True),
        ('"""The report is generated each night."""', False),
    ],
    ids=lambda value: str(value)[:12].encode("unicode_escape").decode(),
)
def test_what_is_passed_over_by_content(head, is_passed_over):
    assert bool(screening.by_content(head.encode(), len(head))) == is_passed_over


def test_a_dump_is_refused(tmp_path):
    with (path := tmp_path / "a.jsonl").open("wb") as file:
        file.truncate(21 * 2**20)
    assert fault(path).error_type == "oversize"


def test_a_notebook_cell_by_cell(tmp_path):
    content = notebook(
        {"cell_type": "markdown", "source": ["# Yield\n", "\n", "We grew oats."]},
        code_cell(
            ["grow()\n", "token = 'hunter2'"],
            {"output_type": "stream", "text": ["10%\r100%\n", "mean "]},
            {"output_type": "stream", "text": "4.2\n"},
            {"output_type": "display_data", "data": {"image/png": "AAAA", "text/plain": ["<Figure size 64x48>"]}},
            {"output_type": "execute_result", "data": {"text/plain": "17", "text/html": "<b>17</b>"}},
        ),
        code_cell("1 / 0", {"output_type": "error", "ename": "ZeroDivisionError", "evalue": "by zero"}),
    )
    document = read(tmp_path / "a.ipynb", content)
    assert (document.source_type, document.title) == ("notebook", "Yield")
    assert outline(document) == [
        ("heading", "Yield"),
        ("paragraph", "We grew oats."),
        ("code", "grow()\ntoken = '[secret]'"),
        ("code", "100%\nmean 4.2\n17"),
        ("code", "1 / 0"),
        ("code", "ZeroDivisionError: by zero"),
    ]
    assert document.blocks[3].locator == {"section": "cell 2", "cell": 2}
    assert place("section", document.blocks[3].locator) == "cell 2"


def test_a_long_output_is_cut_and_says_so(tmp_path):
    document = read(tmp_path / "a.ipynb", notebook(code_cell("train()", {"text": "epoch\n" * 5000})))
    assert document.text.count("epoch") == 200 and "cell 1" in document.warnings[0]


@pytest.mark.parametrize("content", ['{"cells": [', "[1]", '{"a": 1}', '{"cells": [3]}'])
def test_a_damaged_notebook(tmp_path, content):
    assert fault(tmp_path / "a.ipynb", content).error_type == "parse_error"
