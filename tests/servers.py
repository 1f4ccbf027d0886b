"""Real servers for the tests, all on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pyspark

HOST = "127.0.0.1"
SPARK_HOME = Path(pyspark.__file__).parent
SCALA = next(SPARK_HOME.glob("jars/spark-core_*")).name.split("_")[1].split("-")[0]
SPARK_ENV = {"SPARK_HOME": str(SPARK_HOME), "SPARK_SCALA_VERSION": SCALA, "SPARK_LOCAL_IP": HOST}
# These JVMs live for seconds, and would spend half of that on optimising their code.
SPARK_ENV["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
KEY_ID, SECRET = "test-id", "test-secret"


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
    folders = (Path(folder) for folder in sys.path if folder.endswith("-packages"))
    for entry in (entry for folder in folders for entry in folder.iterdir()):
        if "ccds_spark" not in entry.name and not (packages / entry.name).exists():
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
def seaweedfs(folder):
    """Gives the environment that a client needs."""
    keys = {"accessKey": KEY_ID, "secretKey": SECRET}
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
    command += ["-master.electionTimeout=1s", "-master.heartbeatInterval=50ms"]  # a quicker start
    command += [f"{flag}={port}" for flag, port in zip(flags, ports, strict=True)]

    def listening():
        with socket.socket() as client:
            return client.connect_ex((HOST, ports[0])) == 0

    with running(command, folder / "weed.log"):
        wait_until(listening, "the S3 server")
        yield _s3_client(ports[0])


@contextmanager
def minio(folder):
    """Gives the environment that a client needs."""
    [port] = free_ports(1)
    env = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    env |= {"MINIO_ROOT_USER": KEY_ID, "MINIO_ROOT_PASSWORD": SECRET}
    env |= dict.fromkeys(["MINIO_UPDATE", "MINIO_BROWSER", "MINIO_CALLHOME_ENABLE"], "off")

    def ready():
        with suppress(OSError), closing(HTTPConnection(HOST, port, timeout=5)) as connection:
            connection.request("GET", "/minio/health/cluster")
            return connection.getresponse().status == 200

    command = ["minio", "server", "--quiet", "--address", f"{HOST}:{port}", folder / "data"]
    with running(command, folder / "minio.log", env):
        wait_until(ready, "MinIO")
        yield _s3_client(port)


def _s3_client(port):
    return {
        **dict.fromkeys(["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"], f"http://{HOST}:{port}"),
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": KEY_ID,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_EC2_METADATA_DISABLED": "true",
    }


@contextmanager
def hdfs(folder):
    """No server, but a stand-in for the client library. Gives the environment that loads it."""
    library = folder / ("libhdfs.dylib" if sys.platform == "darwin" else "libhdfs.so")
    source = Path(__file__).with_name("libhdfs.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    java = os.environ.get("JAVA_HOME") or Path(shutil.which("java")).resolve().parents[1]
    yield {"ARROW_LIBHDFS_DIR": str(folder), "JAVA_HOME": str(java)}  # Arrow loads libjvm first.
