"""What keeps the code easy to extend, where no linter does."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter

from support import ROOT

from bencium_gates.rules import RULES

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_text())
    for path in ROOT.glob("bencium_gates/**/*.py")
}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (name if (name := f"{node.module}.{one.name}") in MODULES else node.module for one in node.names)


def test_no_imports_go_in_a_circle():
    graph = {name: set(imports(tree)) & MODULES.keys() for name, tree in MODULES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_no_two_classes_share_a_name():
    names = Counter(node.name for tree in MODULES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_only_a_rule_knows_its_id():
    ids = re.compile("|".join({rule.id for rule in RULES.values()} | {"^(integrity|acceptance|deploy)/$"}))
    strangers = (tree for name, tree in MODULES.items() if not name.startswith("bencium_gates.rules"))
    texts = (node.value for tree in strangers for node in ast.walk(tree) if isinstance(node, ast.Constant))
    assert [text for text in texts if isinstance(text, str) and ids.search(text)] == []
