from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.stock.counts import Counts, as_text, keys_from, loaded

ROWS = st.lists(st.tuples(st.text("ab é", min_size=1), *[st.text("a1\t", max_size=2)] * 3), min_size=1, max_size=5)


@settings(derandomize=True)
@given(ROWS, st.booleans(), st.booleans())
def test_stored_counts_come_back_the_same_whether_or_not_their_keys_were_left_out(rows, has_skus, has_own_keys):
    names, skus, barcodes, own = map(list, zip(*rows, strict=True))
    skus = skus * has_skus
    keys = [name + key for name, key in zip(names, own, strict=True)]
    keys = keys if has_own_keys else keys_from(*filter(None, [names, skus, barcodes]))
    counts = Counts(ids=own, keys=keys, names=names, skus=skus, barcodes=barcodes, counts=own)
    text = as_text(counts)
    assert loaded(text) == counts
    if not has_own_keys and names[0] == names[0].strip():
        assert '"keys"' not in text
