"""Plan, decision and deploy gates in git and CI."""

__version__ = "0.2.0"
