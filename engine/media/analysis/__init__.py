"""What can be heard and seen in a video. `result`, `pooling` and `stored` need only numpy."""
