"""What all methods have in common: the declaration, the encoder, the solution and the saved model."""
