"""The learned corrector: its network, its training and its search for edits."""
