# Everything runs in .venv/, which `make setup` builds: with R if there is a conda-like tool, else without.
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) 2>/dev/null)))
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/ready
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: setup parity test lint record wheel-check oldest benchmark benchmark-setup

setup: $(READY)

$(READY): environment.yml pyproject.toml r_scripts/install.R
	rm -rf $(VENV)
ifneq ($(CONDA),)
	$(CONDA) $(if $(filter %/conda,$(CONDA)),env create,create -y) -q -p ./$(VENV) -f environment.yml
	$(BIN)/python -c "import subprocess; subprocess.run(['Rscript', 'r_scripts/install.R'], check=True, timeout=900)"
	$(BIN)/python -m pip install -q --no-build-isolation --no-index -e .
else
	@echo "No micromamba, mamba or conda found: setting up without R. Checks will use the recordings."
	python3 -m venv $(VENV)
	$(BIN)/python -m pip install -q -e ".[dev]"
endif
	touch $@

parity: setup  ## the port against R on the thesis data
	$(BIN)/pyclustrd parity $(ARGS)

test: setup
	$(BIN)/pytest -n 2 $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

record: setup  ## write every recording again from live R
	$(BIN)/pytest parity_tests --record-r $(ARGS)

wheel-check: setup  ## install the wheel, the sdist and a git URL where there is no R, and use each
	CONDA=$(CONDA) bash .ci/check-package

oldest: setup  ## the tests on the oldest versions that pyproject.toml allows
	CONDA=$(CONDA) bash .ci/check-oldest

# The peers get an environment of their own: they bring 120 more R packages, and a compiler is needed.
PEERS := .venv-benchmark

benchmark-setup:
	$(MAKE) setup VENV=$(PEERS)
	$(CONDA) install -y -q -p ./$(PEERS) -c conda-forge r-rcpparmadillo r-factoextra r-pheatmap r-mass kmodes kmedoids
	timeout 1800 $(CONDA) run -p ./$(PEERS) Rscript benchmarks/install.R

benchmark: benchmark-setup  ## about 15 minutes; ARGS names sections to run alone
	PATH="$(CURDIR)/$(PEERS)/bin:$$PATH" python -m benchmarks $(ARGS)
