"""Studies of places: make or audit a plan, compare methods, and describe who complains. None draws."""
