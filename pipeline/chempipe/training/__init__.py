"""Recipes, the training loop and scoring."""
