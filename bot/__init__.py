"""What the commands stand on: the client, the store, the cards and who may do what."""
