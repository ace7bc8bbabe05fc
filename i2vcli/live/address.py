"""An address that the user typed. Its password, path and query are never shown or stored."""

import re
from http.client import HTTPResponse
from urllib import request
from urllib.parse import quote, unquote, urlsplit

from i2vcli.errors import UsageError
from i2vcli.files import cache_key

TIMEOUT_S = 5.0


class Address:
    def __init__(self, typed: str, schemes: tuple[str, ...]) -> None:
        scheme, _, rest = typed.strip().partition("://")
        self.scheme = scheme.lower()
        if self.scheme not in schemes:
            known = " or ".join(f"{one}://" for one in schemes)
            raise UsageError(f"an address of this kind cannot be used. Start it with {known}.")
        # People leave @ and / in passwords as they are, so the last @ ends the login.
        has_login = re.match(r"[^/?@]*(@|:(?!\d+([/?]|$)).*@)", rest) and not rest.startswith("[")
        login, _, rest = rest.rpartition("@") if has_login else ("", "", rest)
        user, _, password = login.partition(":")
        self._login, self._bare = (unquote(user), unquote(password)), f"{self.scheme}://{rest}"
        try:
            parts = urlsplit(self._bare)
            self._host = f"{parts.hostname or ''}{f':{parts.port}' if parts.port else ''}"
        except ValueError:
            self._host = ""
        if not self._host:
            raise UsageError(
                f"an address lacks its host or port. Write {self.scheme}://HOST:PORT/PATH."
            )

    def __str__(self) -> str:
        return f"{self.scheme}://{self._host}"

    @property
    def name(self) -> str:
        """For files. A few digits tell one recorder's channels apart, and give nothing away."""
        return re.sub(r"[^\w.]+", "-", f"{self._host}-{cache_key(self._bare)[:4]}")

    @property
    def with_login(self) -> str:
        login = ":".join(quote(part, safe="") for part in self._login)
        return self._bare.replace("://", f"://{login}@", 1) if any(self._login) else self._bare

    def opened(self, json: bytes | None = None) -> HTTPResponse:
        """Gets it, or posts to it. No redirect is followed, and no proxy is used."""
        logins, opener = request.HTTPPasswordMgrWithPriorAuth(), request.OpenerDirector()
        if any(self._login):  # A receiver may not ask first, and a camera may want a digest.
            logins.add_password(None, self._bare, *self._login, is_authenticated=bool(json))
        for handler in (
            request.HTTPHandler(),
            request.HTTPSHandler(),
            request.HTTPDigestAuthHandler(logins),
            request.HTTPBasicAuthHandler(logins),
            request.HTTPDefaultErrorHandler(),
            request.HTTPErrorProcessor(),
        ):
            opener.add_handler(handler)
        headers = {"Content-Type": "application/json"} if json else {}
        return opener.open(request.Request(self._bare, json, headers), timeout=TIMEOUT_S)


def cause_of(error: BaseException) -> str:
    """What went wrong, without the address that libraries put into their messages."""
    reason = getattr(error, "reason", None)
    if isinstance(reason, BaseException):
        return cause_of(reason)
    return str(reason or getattr(error, "strerror", None) or type(error).__name__)
