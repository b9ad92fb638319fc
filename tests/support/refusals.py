import pytest

from countersign.kernel.errors import Refusal


def refused(code, match=None):
    return pytest.raises(Refusal, match=match, check=lambda refusal: refusal.code == code)
