"""The vocabulary that every other package speaks. Hooks load all of it, so it imports little."""
