"""What builds the bundled dictionary. Its card has the command."""
