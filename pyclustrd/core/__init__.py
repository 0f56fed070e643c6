"""What every layer uses: checked input, names, summaries, files, parallel work and compiling."""
