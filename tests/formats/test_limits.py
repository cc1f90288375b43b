import pytest
from support import CONFIG, POLICY, PROGRAM

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("path", "make", "cause"),
    [
        (POLICY, lambda: BOMB, "limit of 20,000 values"),
        (CONFIG, lambda: "a: &a [*a]\n", "limit of 50 levels"),
        (CONFIG, lambda: "[" * 5000 + "]" * 5000, "limit of 50 levels"),
        ("evidence.json", lambda: "[" * 5000 + "]" * 5000, "limit of 50 levels"),
        ("ACCEPTANCE.md", lambda: "- [ ] A row\n" * 7_000_000, "limit of 5 MB"),
        ("ACCEPTANCE.md", lambda: "- [ ] A row\n" * 30_000, "limit of 20,000 lines"),
        ("ACCEPTANCE.md", lambda: "- " * 5000 + "[ ] Deep\n", "limit of 20 levels"),
    ],
)
def test_input_past_a_limit_is_refused_within_1_gb(gated, path, make, cause):
    gated.configure()
    gated.sneak({"evidence.json": '{"items": []}', path: make()})
    result = gated.shell(f"ulimit -v 1000000; {PROGRAM} verify --evidence evidence.json")
    assert result.code == 2 and path in result.err and cause in result.err
