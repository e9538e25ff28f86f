"""Dataset and frozen settings in, frozen result out: the one door for pages, lessons and commands."""
