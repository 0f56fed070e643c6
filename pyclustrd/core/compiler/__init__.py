"""All that leans on Numba's internals. `core/jit.py` imports it only on the versions that were tested.

Nothing here changes the instructions that Numba writes for arithmetic. docs/kernels.md says what each part
saves, and tests/core/test_compiler.py names the part that a new Numba breaks.
"""
