"""The newest 50 of 50,000 mails in real Dovecot, which must be run as root."""

import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Figure, environment, program, run, timed_with_memory

MAILS = 50_000
SETTINGS = Path(__file__).resolve().parents[2] / "crates/guanjia/tests/guanjia/dovecot.conf"


def fill(root: Path, count: int) -> None:
    for part in ("new", "cur", "tmp"):
        (root / "mail" / part).mkdir(parents=True)
    for number in range(count):
        message = f"From: sender{number}@example.com\r\nSubject: Mail {number}\r\n\r\n{'text ' * 100}\r\n"
        (root / f"mail/cur/{1_700_000_000 + number}.bench:2,").write_text(message)
    (root / "users").write_text("mei@example.com:{PLAIN}password")
    root.chmod(0o755)
    subprocess.run([program("chown"), "-R", "nobody", root], check=True)


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    fill(folder, MAILS * scale)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    lines = SETTINGS.read_text().replace("ROOT", str(folder)).replace("TLS_PORT", "0").replace("PORT", str(port))
    plain = [line for line in lines.splitlines() if not line.startswith("ssl_")]
    (folder / "dovecot.conf").write_text("\n".join([*plain, "ssl = no", "default_vsz_limit = 0"]))
    env = environment(folder / "home")
    with subprocess.Popen(
        [shutil.which("dovecot") or "/usr/sbin/dovecot", "-F", "-c", folder / "dovecot.conf"]
    ) as server:
        try:
            time.sleep(1)
            command = [guanjia, "mail", "add", "mei@example.com", "--server", f"127.0.0.1:{port}"]
            subprocess.run(command, env=env, input=b"password\n", capture_output=True, check=True)
            # The server builds its index at the first request.
            run([guanjia, "mail", "list"], env)
            runs = [
                timed_with_memory([guanjia, "mail", "list", "--count", "50", *more], env) for more in ([], ["--unread"])
            ]
            yield Figure(f"The newest 50 of {MAILS:,} mails", max(ms for ms, _ in runs), "ms", 1000)
            yield Figure("Peak memory of that", max(mib for _, mib in runs), "MiB", 40)
        finally:
            server.terminate()
