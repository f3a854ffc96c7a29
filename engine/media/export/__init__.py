"""A copy of a video with subtitles, as a track or burnt into the picture."""
