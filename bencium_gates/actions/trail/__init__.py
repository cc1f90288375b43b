"""The trail for an auditor."""
