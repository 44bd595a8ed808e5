"""`python -m pyoctave`."""

from pyoctave.frontend.cli import main

raise SystemExit(main())
