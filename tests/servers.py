"""Real servers for the tests, all on loopback."""

import json
import os
import socket
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pyspark

HOST = "127.0.0.1"
SPARK_HOME = Path(pyspark.__file__).parent
SPARK_ENV = {"SPARK_HOME": str(SPARK_HOME), "SPARK_SCALA_VERSION": "2.13", "SPARK_LOCAL_IP": HOST}


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def wait_until(ready, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not ready():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)


@contextmanager
def running(command, log, env=None):
    """A process, which is killed afterwards with all that it started."""
    with log.open("w") as out:
        process = psutil.Popen(
            list(map(str, command)), stdout=out, stderr=out, env=env, cwd=log.parent
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            for each in *process.children(recursive=True), process:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()


def bare_python(folder):
    """A Python with our dependencies and without ccds_spark."""
    packages = folder / "packages"
    packages.mkdir()
    for entry in SPARK_HOME.parent.iterdir():
        if "ccds_spark" not in entry.name:
            (packages / entry.name).symlink_to(entry)
    python = folder / "python"
    python.write_text(
        f'#!/bin/sh\nPYTHONPATH="$PYTHONPATH:{packages}" exec "{sys.executable}" -S "$@"\n'
    )
    python.chmod(0o755)
    return python


def clean_env():
    return {k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "PYSPARK_"))}


@contextmanager
def standalone(folder):
    """A master and two one-core workers. Gives the master's URL and the workers."""
    port, *pages = free_ports(4)
    url = f"spark://{HOST}:{port}"
    options = {
        "SPARK_DAEMON_MEMORY": "256m",
        "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
    }
    env = clean_env() | SPARK_ENV | options

    def start(name, kind, *arguments):
        command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{kind}"]
        command += ["--host", HOST, "--webui-port", pages.pop(), *arguments]
        return stack.enter_context(running(command, folder / f"{name}.log", env))

    def logged(name, text):
        wait_until(lambda: text in (folder / f"{name}.log").read_text(), name)

    with ExitStack() as stack:
        start("master", "master.Master", "--port", port)
        logged("master", "ALIVE")
        names = ["one", "two"]
        size = "--cores", 1, "--memory", "1g"
        workers = [start(n, "worker.Worker", *size, "--work-dir", folder / n, url) for n in names]
        for name in names:
            logged(name, "Successfully registered")
        yield url, workers


def submit(url, python, *arguments):
    """The spark-submit command for a standalone master, and its environment."""
    conf = {
        "spark.pyspark.python": python,
        "spark.pyspark.driver.python": sys.executable,
        "spark.driver.host": HOST,
        "spark.ui.enabled": "false",
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.cores.max": 2,
    }
    command = [SPARK_HOME / "bin/spark-submit", "--master", url]
    command += [part for key, value in conf.items() for part in ("--conf", f"{key}={value}")]
    return list(map(str, [*command, *arguments])), clean_env() | SPARK_ENV


@contextmanager
def s3(folder):
    """SeaweedFS. Gives the environment that a client needs, with metadata look-ups off."""
    keys = {"accessKey": "test-id", "secretKey": "test-secret"}
    identity = {
        "name": "test",
        "credentials": [keys],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    flags = [
        f"-{part}.port{kind}"
        for part in ("s3", "master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    ports = free_ports(len(flags))
    command = ["weed", "server", f"-dir={folder}", f"-ip={HOST}", f"-ip.bind={HOST}", "-s3"]
    command += [f"-s3.config={folder}/s3.json", "-s3.port.iceberg=0", "-master.telemetry=false"]
    command += ["-master.volumeSizeLimitMB=256", "-volume.max=100"]
    command += [f"{flag}={port}" for flag, port in zip(flags, ports, strict=True)]

    def listening():
        with socket.socket() as client:
            return client.connect_ex((HOST, ports[0])) == 0

    with running(command, folder / "weed.log"):
        wait_until(listening, "the S3 server")
        yield {
            "AWS_ENDPOINT_URL": f"http://{HOST}:{ports[0]}",
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": keys["accessKey"],
            "AWS_SECRET_ACCESS_KEY": keys["secretKey"],
            "AWS_EC2_METADATA_DISABLED": "true",
        }
