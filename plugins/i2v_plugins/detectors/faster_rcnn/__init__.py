"""The Faster R-CNN that `i2v adapt` trains."""
