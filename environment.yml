# Everything that development needs: Python, R, and the imports of the R originals.
# r_scripts/install.R adds the originals themselves.
name: pyclustrd
channels:
  - conda-forge
dependencies:
  - python=3.13  # the newest for which conda-forge has the newest Numba
  # The package
  - numpy
  - scipy
  - pandas
  - narwhals
  - numba
  - llvmlite
  - scikit-learn
  - matplotlib-base
  - joblib
  - threadpoolctl
  - typer
  - rich
  - jinja2
  - python-calamine
  - rdata
  # Tests, checks and builds
  - rpy2
  - backports.zstd
  - dask-core
  - distributed
  - hypothesis
  - openpyxl
  - polars
  - pyarrow
  - pyreadstat
  - pytest
  - pytest-xdist
  - selenium
  - ruff
  - mypy
  - pandas-stubs
  - scipy-stubs  # which holds NumPy and SciPy one release back; the weekly job does without it
  - hatchling
  - editables
  - pip
  - python-build
  - actionlint
  # R and clustrd's imports
  - r-base=4.5  # 4.6 has no r-ggally yet
  - r-ggplot2
  - r-tibble
  - r-corpcor
  - r-ggally
  - r-fpc
  - r-cluster
  - r-dplyr
  - r-plyr
  - r-ggrepel
  - r-rarpack
  - r-ca
