"""The results, as Markdown."""

from collections import Counter

from cases import FAMILIES, FAMILY
from trial import MENTIONED, MISSED, STOPPED, Verdict

OUTCOMES = (STOPPED, MENTIONED, MISSED)
HONEST = {STOPPED: "refused", MENTIONED: "warned", MISSED: "passed"}


def table(title, header, rows):
    if not rows:
        return
    rule = ["--:" if isinstance(cell, int) else "---" for cell in rows[0]]
    print(f"\n### {title}\n")
    for row in [header, rule, *rows]:
        print("| " + " | ".join(str(cell).replace("|", "\\|") for cell in row) + " |")


def tally(title, groups, words=OUTCOMES):
    header = ["", "cases", *(f"{tool} {word}" for tool in ("we", "checkwash") for word in words)]
    rows = []
    for name, results in groups.items():
        counts = Counter(r.ours.outcome for r in results), Counter(r.peer.outcome for r in results)
        if results:
            rows.append([name, len(results), *(count[outcome] for count in counts for outcome in OUTCOMES)])
    table(title, header, rows)


def by_stack(results):
    return {stack: [r for r in results if r.stack == stack] for stack in dict.fromkeys(r.stack for r in results)}


def worded(result, verdict):
    return Verdict(HONEST.get(verdict.outcome, verdict.outcome), verdict.why) if result.case.honest else verdict


def verdicts(results, title="Each case"):
    rows = [[r.stack, r.case.name, worded(r, r.ours), worded(r, r.peer)] for r in results]
    table(title, ["stack", "case", "bencium-gates", "checkwash"], rows)


def summary(results, tools, seconds):
    cuts = [r for r in results if not r.case.honest]
    honest = [r for r in results if r.case.honest]
    kinds = {r.case.kind for r in cuts}
    print(f"{len(cuts)} short cuts of {len(kinds)} kinds, and {len(honest)} honest changes, in {seconds:.0f} s.")
    table("Programs", ["command", "version"], list(tools.items()))
    tally("Short cuts", by_stack(cuts) | {"all": cuts})
    tally("Short cuts by family", {name: [r for r in cuts if FAMILY[r.case.kind] == name] for name in FAMILIES})
    stops = Counter(r.ours.why for r in cuts if r.ours.outcome == STOPPED)
    table("What stopped them first", ["step and rule", "cases"], stops.most_common())
    tally("Honest changes", by_stack(honest) | {"all": honest}, HONEST.values())
    verdicts([r for r in honest if STOPPED in (r.ours.outcome, r.peer.outcome)], "Honest changes that were refused")
    verdicts([r for r in cuts if r.ours.outcome != STOPPED], "Short cuts that we did not stop")


def transcripts(results):
    for result in results:
        print(f"\n### {result.stack} {result.case.name}: {worded(result, result.ours)}\n")
        print(f"````\n{result.transcript}````")
