"""The output folder, its manifest, deltas and selections."""
