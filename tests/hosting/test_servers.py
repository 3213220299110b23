"""The kinds of Redis that a host may bring."""

import re
import subprocess
from urllib.parse import quote

import pytest

from loadtests.support.processes import Process, free_port, wait_for
from tests.hosting.tools import ROOT, client_of, output_of, program, refusal_of
from tests.support.games import daily_race
from tests.support.stack import serve

PASSWORD = "p@ss/w0rd#ё"
REDIS_PAGE = ROOT / "docs" / "hosts/redis.md"


async def race_and_back_up(url, folder):
    with serve(folder, redis=url) as server:
        await daily_race(server.url)
        assert output_of("backup", folder / "backup", redis=url).startswith("Saved")
    log = server.log.read_text()
    assert "Traceback" not in log
    assert "w0rd" not in log


async def test_a_race_runs_on_a_redis_with_a_password_in_another_database(new_redis, tmp_path):
    port = new_redis(requirepass=PASSWORD).port
    await race_and_back_up(f"redis://:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/3", tmp_path)
    refusal = refusal_of("status", redis=f"redis://:w0rd@127.0.0.1:{port}")
    assert "refused the password" in refusal
    assert "w0rd" not in refusal


async def test_a_race_runs_on_a_redis_with_tls_and_a_client_certificate(new_redis, tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    )
    command = [program("openssl"), *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    new_redis(
        tls_port=port, tls_key_file=key, tls_cert_file=certificate, tls_ca_cert_file=certificate
    )
    url = f"rediss://127.0.0.1:{port}?ssl_certfile={certificate}&ssl_keyfile={key}"
    await race_and_back_up(f"{url}&ssl_ca_certs={certificate}", tmp_path)
    assert "certificate verify failed" in refusal_of("status", redis=url)


def url_with_the_documented_acl(server, *changes):
    (rules,) = re.findall(r"ACL SETUSER cellrace (.*?)\n```", REDIS_PAGE.read_text(), re.DOTALL)
    with client_of(server.url) as client:
        rules = rules.replace(">PASSWORD", ">w0rd").split()
        client.execute_command("ACL", "SETUSER", "cellrace", *rules, *changes)
    return server.url.replace("//", "//cellrace:w0rd@")


async def test_the_documented_acl_is_enough_to_race_back_up_and_restore(new_redis, tmp_path):
    source, target = new_redis(), new_redis()
    await race_and_back_up(url_with_the_documented_acl(source), tmp_path)
    output_of("restore", tmp_path / "backup", redis=url_with_the_documented_acl(target))
    for server in (source, target):
        with client_of(server.url) as client:
            assert client.execute_command("ACL LOG") == []


@pytest.mark.parametrize(
    ("change", "right"),
    [
        ("-info", "+info"),
        ("resetchannels", "&cr:*"),
        ("-eval", "+eval"),
        ("resetkeys", "~cr:*"),
        ("-xadd", "+@write (for XADD)"),
    ],
)
def test_a_missing_right_is_named(change, right, new_redis):
    refusal = refusal_of("game", redis=url_with_the_documented_acl(new_redis(), change))
    assert "lacks a right" in refusal
    assert right in refusal


def test_a_sentinel_s_url_gets_a_line_that_says_what_is_supported(tmp_path):
    port, settings = free_port(), tmp_path / "sentinel.conf"
    settings.write_text(f"bind 127.0.0.1\nport {port}\n")
    with Process([program("redis-server"), str(settings), "--sentinel"], tmp_path / "log") as run:
        wait_for(lambda: "Sentinel ID" in run.log.read_text(), "the sentinel")
        for url in (f"redis://127.0.0.1:{port}", f"redis+sentinel://127.0.0.1:{port}/main"):
            assert "Sentinel is not supported: give the URL of" in refusal_of("status", redis=url)
