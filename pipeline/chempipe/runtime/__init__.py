"""Workers, devices and the tasks that they run."""
