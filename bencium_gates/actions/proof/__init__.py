"""Running a project's commands, and turning what they show into receipts."""
