"""Studies of a labelled dataset. Methods fit on train, are explored on dev, and only a choice sees test."""
