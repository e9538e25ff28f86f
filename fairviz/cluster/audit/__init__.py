"""Measuring a plan: its rho and blocking coalition, its distances, and the groups too small to block it."""
