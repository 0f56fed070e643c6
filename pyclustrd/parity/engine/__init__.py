"""The engine of the harness: cases, recordings, evidence and verdicts. It knows no ported function."""
