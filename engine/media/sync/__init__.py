"""Puts subtitles in time with a video's speech."""
