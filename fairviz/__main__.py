"""`python -m fairviz` is `fairviz`."""

import sys

from fairviz.cli import main

sys.exit(main())
