"""The shipped rule files, installed as the package i2v_rules."""
