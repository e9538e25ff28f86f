"""Every method against every other: fit on train, choose on dev, report on test.

A new method joins the comparison in `candidates.METHODS` and `trials`.
"""
