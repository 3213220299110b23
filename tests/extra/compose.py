"""Runs what docker-compose.yml describes as plain processes, with loopback for its network."""

import json
import shutil
import subprocess
from contextlib import contextmanager

from loadtests.support.processes import (
    CELLRACE,
    PostgresServer,
    Process,
    environment,
    free_port,
    postgres_program,
    wait_for,
)
from tests.extra.dns import dns_server
from tests.hosting.tools import ROOT, program

GATEWAYS = ["127.0.0.2", "127.0.0.3"]


def configured(folder, dotenv=""):
    """The services as `docker compose config` resolves them, with this text in .env."""
    folder.mkdir(exist_ok=True)
    shutil.copy(ROOT / "docker-compose.yml", folder)
    shutil.copytree(ROOT / "deploy", folder / "deploy")
    if dotenv:
        (folder / ".env").write_text(dotenv)
    command = [program("docker-compose"), "config", "--format", "json"]
    done = subprocess.run(command, cwd=folder, env=environment(), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


class Compose:
    """Commands and variables are the file's own, but for addresses and ports."""

    def __init__(self, folder, dotenv=""):
        self.folder = folder
        self.services = configured(folder, dotenv)
        self.redis_port, self.gateway_port = free_port(), free_port()
        self.metrics_port = free_port()
        self.redis_url = f"redis://127.0.0.1:{self.redis_port}"

    def redis(self):
        place = ["--bind", "127.0.0.1", "--port", str(self.redis_port)]
        return Process(self.services["redis"]["command"] + place, self.folder / "redis" / "log")

    def redis_rewrite(self):
        command = self.services["redis-rewrite"]["command"]
        assert command[1:3] == ["-h", "redis"]
        return Process([command[0], "-p", str(self.redis_port), *command[3:]], self.folder / "log")

    @contextmanager
    def postgres(self):
        """Debian's, in place of the image, on an empty database."""
        with PostgresServer(self.folder / "postgres") as server:
            self.postgres_port, self.archive_url = server.port, server.new_database()
            yield

    def service(self, name, replica=0):
        command = [*CELLRACE, *self.services[name]["command"]]
        return Process(
            command, self.folder / f"{name}-{replica}.log", self._variables(name, replica)
        )

    def is_healthy(self, name, replica=0):
        kind, command, *arguments = self.services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        if name == "redis":
            check, variables = [command, "-p", str(self.redis_port), *arguments], None
        elif name == "postgres":
            check = [postgres_program(command), "--port", str(self.postgres_port), *arguments]
            variables = None
        else:
            assert command == "cellrace"
            check, variables = [*CELLRACE, *arguments], self._variables(name, replica)
        done = subprocess.run(check, env=variables, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        assert "Traceback" not in done.stderr
        return done.returncode == 0

    @contextmanager
    def caddy(self, services, gateways=GATEWAYS):
        """Yields the ports that stand for 80 and 443, and the folder of Caddy's data."""
        service, ports = services["caddy"], {80: free_port(), 443: free_port()}
        home = self.folder / f"caddy-{ports[80]}"
        variables = service["environment"] | dict.fromkeys(
            ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(home)
        )
        (caddyfile,) = [each["source"] for each in service["volumes"] if each["type"] == "bind"]
        adapt = [program("caddy"), "adapt", "--config", caddyfile]
        text = subprocess.run(adapt, env=variables, capture_output=True, check=True).stdout
        expected_port = self.services["gateway"]["environment"]["CELLRACE_PORT"]
        with dns_server("gateway", gateways) as dns:

            def on_loopback(part):
                if "listen" in part:
                    part["listen"] = [f"127.0.0.1:{ports[int(at[1:])]}" for at in part["listen"]]
                if "servers" in part:
                    part |= {"http_port": ports[80], "https_port": ports[443]}
                if part.get("source") == "a":
                    assert part["port"] == expected_port
                    part |= {"port": str(self.gateway_port), "resolver": {"addresses": [dns]}}
                return part

            config = json.loads(text, object_hook=on_loopback)
            home.mkdir(exist_ok=True)
            (home / "config.json").write_text(json.dumps(config))
            run = [program("caddy"), "run", "--config", str(home / "config.json")]
            with Process(run, home / "log", variables) as process:

                def is_serving():
                    assert process.popen.poll() is None, process.log.read_text()
                    return "serving initial configuration" in process.log.read_text()

                wait_for(is_serving, "Caddy to start")
                yield ports, home / "caddy"

    def _variables(self, name, replica):
        given = self.services[name]["environment"]
        assert (given["CELLRACE_REDIS"], given["CELLRACE_HOST"]) == (
            "redis://redis:6379",
            "0.0.0.0",
        )
        assert given["CELLRACE_METRICS"] == "0.0.0.0:9100"
        image = self.services["postgres"]["environment"]
        user = image["POSTGRES_USER"]
        assert given["CELLRACE_ARCHIVE"] == f"postgresql://{user}@postgres:5432/{user}"
        assert given["PGPASSWORD"] == image["POSTGRES_PASSWORD"]
        moved = {
            "CELLRACE_ARCHIVE": self.archive_url,
            "CELLRACE_REDIS": self.redis_url,
            "CELLRACE_HOST": GATEWAYS[replica % len(GATEWAYS)],
            "CELLRACE_PORT": str(self.gateway_port),
            "CELLRACE_METRICS": f"{GATEWAYS[replica % len(GATEWAYS)]}:{self.metrics_port}",
            # Caddy's address, which Docker would take from one of the private networks.
            "CELLRACE_PROXIES": given["CELLRACE_PROXIES"] + ",127.0.0.1",
        }
        return environment() | given | moved
