# The base alone. With --intermediate, its "inter" row.
base: da-faster
