"""What people, programs and CI services read."""
