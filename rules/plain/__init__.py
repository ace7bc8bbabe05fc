"""Rules in the paper's plain form, which `train-sgg` adds for its LSTM."""
