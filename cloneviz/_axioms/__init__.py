"""Testing a rule against the axioms by running it.

Vocabulary: a *gap* is how far one comparison is from what an axiom asks. A *probe* gives a gap
for each δ. A *violation* is a gap that stays open as δ shrinks, with n fixed.
"""
