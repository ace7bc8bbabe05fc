"""Built-in methods of adaptation. Each adds losses to the one trainer."""
