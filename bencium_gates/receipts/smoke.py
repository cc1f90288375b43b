"""The [deployed] rows were judged against the live system."""

from bencium_gates.receipts.verify import Verify


class Smoke(Verify):
    kind = "smoke"


KIND = Smoke
