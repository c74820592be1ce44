"""Makes the generated parts of the manual: `./run docs`."""
