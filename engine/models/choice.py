"""Which model, or which two, a job uses."""

from collections.abc import Callable, Sequence
from pathlib import Path

from engine import languages
from engine.errors import UserError
from engine.models import catalogue, shelf
from engine.models.catalogue import Entry, Route
from engine.models.download import Progress, Unavailable, download


def choose_models(
    source: str,
    target: str,
    named: str | None,
    notify: Callable[[str], None],
    progress: Progress,
    endpoint: str | None = None,
) -> list[Path]:
    """The folders of one model, or of two that go through English, downloaded if need be."""
    pair = f"{languages.name(source)} into {languages.name(target)}"

    if named:
        if (folder := Path(named).expanduser()).is_dir():
            return [folder]
        if (entry := catalogue.find(named)) and not entry.translates(source, target):
            raise UserError(f"{entry.repository}: does not translate {pair}")
        return [fetch_model(named, notify, progress, endpoint)]

    routes = catalogue.routes(source, target)
    if not routes:
        raise UserError(f"no model in the catalogue translates {pair}; name one with --model")
    others = [(entry,) for entry in catalogue.for_pair(source, target)]
    return _first_to_be_had(routes, others, notify, progress, endpoint)


def choose_model(
    purpose: str,
    named: str | None,
    notify: Callable[[str], None],
    progress: Progress,
    endpoint: str | None = None,
) -> Path:
    """The folder of a model that does not translate, downloaded if need be."""
    if named and (folder := Path(named).expanduser()).is_dir():
        return folder
    if named and (entry := catalogue.find(named)) and entry.purpose != purpose:
        raise UserError(f"{entry.repository}: is not a model for {purpose}")
    usual = usual_model(purpose)
    if named or usual.last_resort:
        return fetch_model(named or usual.repository, notify, progress, endpoint)
    routes: list[Route] = [(e,) for e in catalogue.for_purpose(purpose) if not e.last_resort]
    return _first_to_be_had(routes, [], notify, progress, endpoint)[0]


def usual_model(purpose: str) -> Entry:
    """The best that is installed, or else the best that may be fetched unasked."""
    offered = catalogue.for_purpose(purpose)
    return min(offered, key=lambda e: 0 if shelf.is_installed(e.repository) else 1 + e.last_resort)


def _first_to_be_had(
    routes: list[Route],
    others: Sequence[Route],
    notify: Callable[[str], None],
    progress: Progress,
    endpoint: str | None,
) -> list[Path]:
    # What is here comes before what is better, so that no job waits on the network.
    present = [r for r in (*routes, *others) if all(shelf.is_installed(e.repository) for e in r)]
    failures: list[Unavailable] = []
    for route in present[:1] or routes:
        try:
            folders = [fetch_model(e.repository, notify, progress, endpoint) for e in route]
        except Unavailable as failure:
            failures.append(failure)
            continue
        if route != routes[0]:
            why = f"cannot be downloaded ({failures[0].cause})" if failures else "is not installed"
            notify(
                f"Using {_title(route)}: the preferred {_title(routes[0])} {why}. "
                f"To get it: subloom models get {' '.join(entry.name for entry in routes[0])}"
            )
        return folders
    raise failures[0]


def fetch_model(
    name: str, notify: Callable[[str], None], progress: Progress, endpoint: str | None = None
) -> Path:
    """The model's folder. A download is announced once it is known to be on its way."""
    if "/" not in shelf.full_name(name) and not shelf.is_installed(name):
        raise UserError(f"{name}: is no folder, and no model in `subloom models list`")
    announced = False

    def report(done: int, total: int) -> None:
        nonlocal announced
        if not announced:
            announced = True
            licence = f", {entry.licence}" if (entry := catalogue.find(name)) else ""
            notify(f"Downloading {shelf.full_name(name)} ({total / 1e6:.0f} MB{licence}).")
        progress(done, total)

    return download(name, report, endpoint)


def _title(route: Route) -> str:
    return " with ".join(entry.repository for entry in route)
