"""Files and examples in, validated arrays out, with a summary of what was read.

Names load on first use, so that an example opens without the file readers.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
