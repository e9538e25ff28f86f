"""Measuring a plan: its rho and blocking coalition, its trips, and the complaints that fall short."""
