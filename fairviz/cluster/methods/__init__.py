"""One module for each way to choose centers. A new one is listed in `cluster.solving`."""
