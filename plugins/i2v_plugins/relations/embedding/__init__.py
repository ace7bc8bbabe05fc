"""The visual-language embedding of Chen, Ji and Wu, with its LSTM for dynamic relations."""
