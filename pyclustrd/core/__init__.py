"""What every method shares: checked input, the solution and its summary, parallel work and compiling."""
