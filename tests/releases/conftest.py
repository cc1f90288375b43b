import json

import pytest
from support import CONFIG


def release(project, name, path="src/app.py"):
    """Commit a change and verify it. Returns the commit with the change."""
    commit = project.commit({path: project.read(path) + f"{name} = 1\n" if path == "src/app.py" else name})
    project.must("verify", "--commit")
    return commit


@pytest.fixture
def shop(gated, tmp_path):
    """Verified and pushed. Its commands write what they do to ../log."""
    say = f'echo "$DEPLOY_ENV $(git rev-parse HEAD)" >> {tmp_path}/log'
    deploy = {"cmd": f"{say}; test ! -e .git/fails; test ! -e .git/dies || kill -9 $PPID"}
    gated.sneak({"src/app.py": "".join(f"line{number} = 0\n" for number in range(9))})
    gated.configure(deploy=deploy, rollback={"cmd": f"echo back >> {tmp_path}/log"})
    gated.must("verify", "--commit")
    gated.remote = gated.add_remote()
    gated.release = lambda *args, clone=gated: release(clone, *args)
    gated.log = lambda: (tmp_path / "log").read_text().splitlines() if (tmp_path / "log").exists() else []

    def with_settings(**sections):
        gated.sneak({CONFIG: json.dumps(json.loads(gated.read(CONFIG)) | sections)})
        gated.must("verify", "--commit")

    gated.with_settings = with_settings
    return gated
