"""Fixtures that the tests of several packages use."""

from workbench import bench

__all__ = ["bench"]
