"""The descents of `clusmca`, on centred indicators X that are divided by the roots of their shares."""
