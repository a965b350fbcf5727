"""The clusterers. An estimator checks input and restarts; a run iterates; kernels do the sums."""
