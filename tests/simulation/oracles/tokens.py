"""Reading an envelope as plain JSON."""

import base64
import json


def _part(token, number):
    return json.loads(base64.urlsafe_b64decode(token.split(".")[number] + "=="))


def key_of(token):
    return _part(token, 0)["kid"].partition("#")[0]


def payload_of(token):
    return _part(token, 1)
