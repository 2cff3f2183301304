"""Reading inputs, the run folder, and the executors."""
