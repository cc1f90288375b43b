import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.readers.scripts.shell import Statement, arguments, commands, statements

HEEDED = [
    *["gate", "gate; true", "gate && echo ok", "gate && a | b", "a | gate", "a || gate", "! a; gate", "a & gate"],
    *["gate > log 2>&1", "gate &> log", "gate '|| true'", "gate # || true", "gate\na || true"],
    *["gate || exit", "gate || exit $?", "gate || false", "gate ||\n  exit 1", "gate || { echo no; exit 1; }"],
    *["gate || (echo no && exit 2)", "if a; then gate; fi", "while a; do gate; done", "gate; (a) || true"],
]
HEEDLESS = [
    *["gate || true", "gate || exit 0", "gate || echo exit", "gate || true\nexit 1", "gate \\\n  || :"],
    *["gate | tee log", "gate |& cat", "gate &", "gate && a &", "gate && a || b", "gate &&\n a || b"],
    *["! gate", "if gate; then a; fi", "if a && gate\nthen b; fi", "until gate; do a; done", "gate || false || true"],
    *["(a; gate) || true", "{ gate; a; } | cat", "if a; then gate; fi || true", "for a in b; do gate; done &"],
]


@pytest.mark.parametrize("script", HEEDED + HEEDLESS)
def test_whether_a_failure_is_heeded(script):
    (gate,) = [statement for statement in statements(script) if statement.words[0] == "gate"]
    assert gate.heedless == (script in HEEDLESS)


def test_a_statement_has_its_words_and_its_line():
    assert statements("# a\necho 'b\nc'\r\nif \"my gate\" \\\n-x >log; then :; fi")[1] == Statement(
        ["my gate", "-x"], 'if "my gate"  -x >log; then :; fi', True
    )


def test_an_option_list_has_quotes_and_no_operators():
    assert arguments("""-k "not a" --grep=\\d|b 'open""") == ["-k", "not a", "--grep=\\d|b", "open"]


PIECES = [*"(){};&|!`'\"\\#\n", "&&", "||", "if", "then", "fi", "do", "done", "exit", "a", ">"]


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_statements_and_commands_agree_on_any_text(rest):
    script = f"gate {rest}"
    found = [statement.words for statement in statements(script)]
    assert found[0][0] == "gate"
    assert [words for words in found if words not in (["("], [")"])] == [
        words for words in commands(script, "") if words not in (["("], [")"])
    ]
