"""Names a device for its owner's list. Nothing more of the `User-Agent` is kept."""

from cellrace_gateway.api.calls import Call

# The first that matches is right: Edge also claims to be Chrome, and Chrome to be Safari.
_BROWSERS = {
    "Edg": "Edge",
    "OPR/": "Opera",
    "YaBrowser/": "Yandex",
    "SamsungBrowser/": "Samsung Internet",
    "Firefox/": "Firefox",
    "FxiOS/": "Firefox",
    "Chrome/": "Chrome",
    "CriOS/": "Chrome",
    "AppleWebKit/": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "CrOS": "ChromeOS",
    "Windows": "Windows",
    "Macintosh": "Mac",
    "Linux": "Linux",
}


def device_label(call: Call) -> str:
    """Such as "Firefox, Android". Empty for a program that is no browser."""
    agent = call.request.headers.get("User-Agent", "")
    found = (
        next((name for mark, name in names.items() if mark in agent), None)
        for names in (_BROWSERS, _SYSTEMS)
    )
    return ", ".join(filter(None, found))
