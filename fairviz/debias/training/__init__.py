"""The torch machinery that methods share: scaled features, solvers, probes and the network."""
