"""`build-rcb`: rules that are mined from labelled videos, or fitted to them."""
