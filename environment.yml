# Everything that development needs: Python, R, and the imports of the R originals.
# r_scripts/install.R adds the originals themselves.
name: pyclustrd
channels:
  - conda-forge
dependencies:
  - python=3.13
  # The package
  - numpy
  - scipy
  - pandas
  - narwhals
  - numba <0.69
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
  - scipy-stubs
  - hatchling
  - editables
  - pip
  - python-build
  - actionlint
  # R and clustrd's imports
  - r-base=4.5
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
