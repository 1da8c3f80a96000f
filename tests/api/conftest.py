from workbench import bench

__all__ = ["bench"]
