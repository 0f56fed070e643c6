"""All that leans on Numba's internals: a shorter compilation, and a cache that mends itself.

tests/core/test_compiler.py fails, and says what was lost, if a new Numba changes any of them.
"""
