"""Opens a user's media file, with PyAV or ffmpeg, as a local file and nothing else."""

import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from engine.errors import UserError

if TYPE_CHECKING:
    from av.container import InputContainer

# FFmpeg goes by content, not by name, so a "film.mp4" may be a playlist that sends it to other
# files or hosts. Only containers that hold their own data are allowed.
_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": (
        "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,rm,nut,dv,ivf,wtv,yuv4mpegpipe,"
        "wav,w64,mp3,flac,aac,ac3,eac3,dts,truehd,aiff,caf,au,ape,wv,amr"
    ),
}
_SOURCE = "SOURCE"


def local_url(path: Path) -> str:
    """A name that FFmpeg cannot take for an option or a protocol. It is not percent-encoded."""
    return f"file:{path.absolute()}"


@contextmanager
def open_container(path: Path) -> Iterator["InputContainer"]:
    import av

    try:
        if not path.is_file():
            cause = "is not a file" if path.exists() else "no such file"
            raise UserError(f"{path}: {cause}")
        if path.stat().st_size == 0:
            raise UserError(f"{path}: the file is empty")
        with av.open(local_url(path), options=dict(_OPTIONS)) as opened:
            yield opened
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from error
    except av.FFmpegError as error:
        raise UserError(
            f"{path}: not a video or sound file, or a damaged one (playlists are not opened)"
        ) from error


def ffmpeg_source(**options: Any) -> Any:
    """Stands for the user's file in a command for `run_command`."""
    import ffmpeg

    # The name goes in afterwards, as ffmpeg-python fails on one whose bytes are not UTF-8.
    return ffmpeg.input(_SOURCE, **_OPTIONS, **options)


def run_ffmpeg(
    path: Path, streams: list[int], output: str, options: dict[str, Any], beside: Sequence[int] = ()
) -> AbstractContextManager[IO[bytes]]:
    """Convert `streams` of a file to `output`, yielding ffmpeg's standard output to be drained.

    In MPEG streams ffmpeg counts time from the first stream in use. Those `beside` count as used.
    """
    import ffmpeg

    source = ffmpeg_source()
    command = ffmpeg.output(*(source[str(index)] for index in streams), output, **options)
    if beside:
        unused = ffmpeg.output(*(source[str(index)] for index in beside), "-", f="null", c="copy")
        command = ffmpeg.merge_outputs(command, unused)
    return run_command(path, command)


def times_done(progress: IO[bytes]) -> Iterator[int]:
    """Drain what ffmpeg writes under `-progress pipe:1`, as times in ms."""
    done_ms = 0
    for line in progress:
        name, _, value = line.strip().partition(b"=")
        if name == b"out_time_us" and value.isdigit():
            # ffmpeg gives the time of whichever stream is behind.
            done_ms = max(done_ms, int(value) // 1000)
            yield done_ms


@contextmanager
def run_command(
    path: Path, command: Any, folder: Path | None = None, names: Mapping[str, Path] = {}
) -> Iterator[IO[bytes]]:
    """Run an ffmpeg-python command on a file, in `folder`. Each of `names` stands for its path."""
    import imageio_ffmpeg

    program = [imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-y", "-loglevel", "error"]
    urls = {name: local_url(file) for name, file in {_SOURCE: path, **names}.items()}
    # A file, because a damaged film can log enough to fill a pipe that nobody is reading.
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [urls.get(word, word) for word in command.compile(program)],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process,
    ):
        assert process.stdout is not None
        try:
            yield process.stdout
            process.wait()
        finally:
            process.kill()
        if process.returncode:
            log.seek(0)
            cause = log.readline(500).decode(errors="replace").split("] ", 1)[-1].strip()
            raise UserError(f"{path}: ffmpeg could not convert it: {cause or process.returncode}")
