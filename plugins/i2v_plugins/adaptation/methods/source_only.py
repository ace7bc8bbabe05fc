"""No adaptation: the baseline of every table."""

from i2v_plugins.adaptation.method import Method


class SourceOnly(Method):
    """Learns from the labelled pictures alone."""

    uses_target = False
