"""What builds the bundled tables of chemicals and diseases. Their card has the command."""
