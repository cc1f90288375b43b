"""`status` for a person, and for a shell prompt."""

from __future__ import annotations

from typing import Any

from bencium_gates.harness.state import PHASES
from bencium_gates.output.terminal import printable, runnable


def _fraction(rows: dict[str, int]) -> str:
    return f"{rows['ticked']}/{rows['total']}"


def short_status(data: dict[str, Any]) -> str:
    """It holds no text of the user's, as a shell may expand its prompt."""
    rows = data["rows"]
    deployed = f" live:{_fraction(rows['deployed'])}" if rows["deployed"]["total"] else ""
    gate = "open" if data["can_deploy"] else "shut"
    return f"{data['phase'] or 'none'} rows:{_fraction(rows['local'])}{deployed} deploy:{gate}"


def long_status(data: dict[str, Any]) -> str:
    plan, rows = data["plan"], data["rows"]
    lines = {
        "phase": " > ".join(f"[{phase.upper()}]" if phase == data["phase"] else phase for phase in PHASES),
        "plan": f"{plan['title']} ({'approved' if plan['approved'] else 'not approved'})" if plan else "none open here",
        "rows": f"{_fraction(rows['local'])} local, {_fraction(rows['deployed'])} deployed",
        "deploy": f"HEAD {'can' if data['can_deploy'] else 'cannot'} deploy ({data['deploy_gate']})",
    }
    events = [
        (event["time"], kind, event["passed"]) for kind in ("deploy", "rollback") if (event := data[f"last_{kind}"])
    ]
    if events:
        when, kind, passed = max(events)
        lines["last"] = f"{kind} {'passed' if passed else 'failed'} at {when[:16].replace('T', ' ')} UTC"
    lines["next"] = f"{data['next']['why']}: {runnable(data['next']['command'])}"
    return "\n".join(f"{label:8}{printable(text)}" for label, text in lines.items())
