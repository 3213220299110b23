"""How a player stays theirs: devices, transfer and recovery codes, and the cookie."""

from starlette.responses import Response

from cellrace_gateway.access import addresses
from cellrace_gateway.access.sign_in import colleague_of, token_of
from cellrace_gateway.api.calls import HEADERS, Api, Call
from cellrace_gateway.api.players.user_agents import device_label
from cellrace_protocol.bodies.players import (
    CodeOwner,
    Devices,
    Identity,
    NewRecovery,
    Recovered,
    Recovery,
    Remembered,
    Transfer,
    TransferCode,
)
from cellrace_protocol.errors import RequestError
from cellrace_protocol.headers import TOKEN_HEADER
from cellrace_store.data.devices import TRANSFER_MS

CODES = addresses.Allowance("wrong codes", 60, 600)
COOKIE_PATH = "/api/cookie"
# The longest that browsers allow. Each visit renews it.
COOKIE_SECONDS = 400 * 86_400

api = Api()


@api("GET /api/me/devices", token="required")
async def list_devices(call: Call) -> Devices:
    """The caller's devices: this one, and the rest by their last use."""
    return Devices(await call.store.devices.of(call.person.id, _token(call)))


@api("DELETE /api/me/devices/{device}", token="required", status=204)
async def sign_out(call: Call) -> None:
    """End a device's token and its codes, and close its sockets. Repeating it is harmless."""
    await call.store.devices.sign_out(call.person.id, call.path["device"], _token(call))
    await call.store.notices.post(call.person.id)


@api("POST /api/me/transfer", token="required", status=201)
async def offer_transfer(call: Call) -> Transfer:
    """A code that carries the caller's identity to another device, once."""
    _check_codes_are_used(call)
    await call.spend(addresses.PLAYERS)
    code = await call.store.devices.offer_transfer(call.person.id, _token(call))
    return Transfer(code, call.store.clock.now() + TRANSFER_MS)


@api("POST /api/transfers", status=201, body=TransferCode)
async def take_transfer(call: Call) -> Identity:
    """Trade a transfer code for one more token of its player."""
    _check_codes_are_used(call)
    body = call.body(TransferCode)
    await call.spend(addresses.PLAYERS)
    identity = await call.store.devices.take_transfer(body.code, body.key, device_label(call))
    if identity is None:
        raise _wrong_code(
            "the code is wrong, used, over ten minutes old or from a signed-out device"
        )
    await call.store.notices.post(identity.id)
    return identity


@api("POST /api/me/recovery", token="required", status=201, body=NewRecovery)
async def offer_recovery(call: Call) -> Recovery:
    """A recovery code, in place of the last one. Its player never expires."""
    _check_codes_are_used(call)
    replace = call.body(NewRecovery).replace
    code = await call.store.devices.offer_recovery(call.person.id, _token(call), replace=replace)
    return Recovery(code)


@api("POST /api/recoveries", status=201, body=TransferCode)
async def recover(call: Call) -> Recovered:
    """Trade a recovery code for one more token of its player, and a fresh code."""
    _check_codes_are_used(call)
    body = call.body(TransferCode)
    await call.spend(CODES)
    recovered = await call.store.devices.recover(body.code, body.key, device_label(call))
    if recovered is None:
        raise _wrong_code("the recovery code is wrong, used, replaced or from a signed-out device")
    _refund_try(call)
    await call.store.notices.post(recovered.id)
    return recovered


@api("POST /api/codes", body=TransferCode)
async def check_code(call: Call) -> CodeOwner:
    """Which kind a code is, and whose. It does not use the code up."""
    _check_codes_are_used(call)
    body = call.body(TransferCode)
    await call.spend(CODES)
    owner = await call.store.devices.owner_of(body.code, body.key)
    if owner is None:
        raise _wrong_code("the code is wrong, used or expired")
    _refund_try(call)
    return owner


@api(f"PUT {COOKIE_PATH}", token="required", status=204)
async def set_cookie(call: Call) -> Response:
    """For our pages: keep the caller's token in a cookie that only this path is sent."""
    await call.store.devices.set_label(call.person.id, _token(call), device_label(call))
    return _with_cookie(call, _token(call), COOKIE_SECONDS)


@api(f"POST {COOKIE_PATH}")
async def read_cookie(call: Call) -> Remembered:
    """For our pages: the identity in the cookie, if its token still works."""
    token = call.request.cookies.get(_cookie_name(call))
    if token is None:
        return Remembered(None)
    _check_origin(call)
    try:
        person = await call.gateway.identify(token, colleague_of(call.request))
    except RequestError as error:
        if error.reason == "banned":
            raise
        return Remembered(None)
    return Remembered(Identity(person.id, person.name, token))


@api(f"DELETE {COOKIE_PATH}", status=204)
async def clear_cookie(call: Call) -> Response:
    """For our pages: remove the cookie."""
    return _with_cookie(call, "", 0)


def _token(call: Call) -> str:
    return token_of(call.request) or ""


def _check_codes_are_used(call: Call) -> None:
    if call.gateway.site.user_header:
        message = "this site has no codes: signing in gives you your player on any device"
        raise RequestError("forbidden", message, "no_codes")


def _refund_try(call: Call) -> None:
    """Each try is paid for first, so that a guesser over the limit learns nothing."""
    call.gateway.addresses.refund(addresses.address_of(call.request), CODES)


def _wrong_code(message: str) -> RequestError:
    return RequestError("not_found", message, "wrong_code")


def _cookie_name(call: Call) -> str:
    """Browsers share a host's cookies among its ports, where another server may run."""
    port = call.request.headers.get("Host", "").rpartition(":")[2]
    return f"cellrace-{port}" if port.isascii() and port.isdigit() else "cellrace"


def _check_origin(call: Call) -> None:
    """On plain HTTP browsers send no `Sec-Fetch-Site`, but with a POST always `Origin`."""
    headers = call.request.headers
    if "Sec-Fetch-Site" in headers:
        is_ours = headers["Sec-Fetch-Site"] == "same-origin"
    elif TOKEN_HEADER in headers:
        # A browser lets no other site's page add a header, and a proxy may have changed `Host`.
        is_ours = True
    else:
        is_ours = headers.get("Origin", "").partition("://")[2] == headers.get("Host")
    if not is_ours:
        raise RequestError("forbidden", "only this site's own pages may use its cookie")


def _with_cookie(call: Call, value: str, seconds: int) -> Response:
    response = Response(status_code=204, headers=HEADERS)
    response.set_cookie(
        _cookie_name(call),
        value,
        max_age=seconds,
        path=COOKIE_PATH,
        # The page's own scheme, whatever a proxy between has made of it.
        secure=call.request.headers.get("Origin", "").startswith("https://"),
        httponly=True,
        samesite="strict",
    )
    return response
