from pyclustrd.cli import main

raise SystemExit(main())
