"""What needs a person's eye in the text: grammar, spelling, and the queue that holds them."""
