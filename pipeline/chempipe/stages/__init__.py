"""The pipeline's stages, as plain functions that the commands and Python programs call."""
