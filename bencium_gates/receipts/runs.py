"""What receipts keep of a command that ran. Output can hold secrets, so only its hash is kept."""

from typing import Literal, TypedDict

Result = Literal["PASSED", "WARNED", "FAILED"]  # in-toto's words
RESULT_WORDS = {"STARTED": "started", "PASSED": "passed", "WARNED": "partial", "FAILED": "failed"}


class RunFacts(TypedDict):
    cmd: str
    exit: int | None
    seconds: float
    outputSha256: str
