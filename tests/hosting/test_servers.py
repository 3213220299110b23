"""The kinds of Redis that a host may bring."""

import subprocess
from urllib.parse import quote

from loadtests.processes import free_port
from tests.hosting.tools import output_of, program, refusal_of
from tests.support.games import daily_race
from tests.support.stack import serve

PASSWORD = "p@ss/w0rd#ё"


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
