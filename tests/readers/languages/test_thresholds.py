"""How much of a test must live on in another. Each threshold has a case on either side of it."""

import pytest

from bencium_gates.readers.tests.compare import weakenings

WORDS = [f"old{first}{second}" for first in "abcd" for second in "vwxyz"]
OTHERS = [word.replace("old", "new") for word in WORDS]
TABLE = "@pytest.mark.parametrize('n', ROWS)\n"


def case(name, words):
    return f"def test_{name}():\n    assert {' + '.join(words)}\n"


def keeping(count):
    """Twenty words, of which `count` are the old test's."""
    return WORDS[:count] + OTHERS[count:]


def is_excused(old, new):
    found, _ = weakenings({"test_a.py": (old.encode(), new.encode())})
    assert {weakening.rule for weakening in found} <= {"test-removed"}
    return not found


@pytest.mark.parametrize(("kept", "excused"), [(13, True), (11, False)])
def test_under_another_name_most_of_the_body_must_stay(kept, excused):
    assert is_excused(case("refund", WORDS), case("banner", keeping(kept))) == excused


@pytest.mark.parametrize(("kept", "excused"), [(7, True), (5, False)])
def test_under_a_like_name_less_of_it_must(kept, excused):
    assert is_excused(case("refund_order", WORDS), case("order_refunds", keeping(kept))) == excused


@pytest.mark.parametrize(("kept", "excused"), [(4, True), (2, False)])
def test_a_table_under_a_like_name_needs_least(kept, excused):
    assert is_excused(case("refund_order", WORDS), TABLE + case("order_refunds", keeping(kept))) == excused


@pytest.mark.parametrize(("kept", "excused"), [(18, True), (16, False)])
def test_a_duplicate_that_shadows_it_must_hold_nearly_all_of_it(kept, excused):
    old = case("refund", WORDS)
    assert is_excused(old, old + case("refund", keeping(kept))) == excused


@pytest.mark.parametrize(("host", "excused"), [("refund_coupon", True), ("refund_coupon_twice", False)])
def test_an_older_test_with_a_like_name_may_take_in_less(host, excused):
    old = case("refund_order", WORDS) + case(host, ["flag"])
    assert is_excused(old, case(host, ["flag", *WORDS[:13]])) == excused


@pytest.mark.parametrize(("kept", "excused"), [(20, True), (19, False)])
def test_beside_a_twin_only_the_whole_body_will_do(kept, excused):
    twin = case("coupon", WORDS)
    assert is_excused(twin + case("refund", WORDS), twin + case("banner", [*WORDS[:kept], "flag"])) == excused


@pytest.mark.parametrize(("kept", "excused"), [(18, True), (16, False)])
def test_a_like_name_may_fall_a_little_short_of_a_twin(kept, excused):
    twin = case("refund_coupon", WORDS)
    assert is_excused(twin + case("refund_order", WORDS), twin + case("refund_banner", keeping(kept))) == excused


@pytest.mark.parametrize(("kept", "excused"), [(18, True), (16, False)])
def test_an_older_test_must_take_in_nearly_all_of_it(kept, excused):
    old = case("refund", WORDS) + case("banner", ["flag"])
    assert is_excused(old, case("banner", ["flag", *WORDS[:kept]])) == excused


@pytest.mark.parametrize(("kept", "excused"), [(5, True), (3, False)])
def test_a_test_may_be_trimmed_as_it_is_renamed(kept, excused):
    assert is_excused(case("refund", WORDS), case("banner", WORDS[:kept])) == excused


@pytest.mark.parametrize(("borrowed", "excused"), [(26, True), (29, False)])
def test_a_variation_of_another_test_takes_no_place(borrowed, excused):
    theirs = [f"other{first}{second}" for first in "abcdef" for second in "vwxyz"][:borrowed]
    twin = case("coupon", theirs)
    assert is_excused(twin + case("refund", WORDS), twin + case("banner", WORDS[:14] + theirs)) == excused


@pytest.mark.parametrize(("shared", "excused"), [(6, True), (7, False)])
def test_a_word_that_another_test_holds_too_counts_for_less(shared, excused):
    twin = case("coupon", WORDS[:shared])
    old, new = case("refund", WORDS[:shared] + OTHERS[:6]), case("banner", OTHERS[:6] + WORDS[7:])
    assert is_excused(twin + old, twin + new) == excused


@pytest.mark.parametrize(("numbers", "excused"), [(14, True), (20, False)])
def test_a_number_counts_for_less_than_a_name(numbers, excused):
    old = case("refund", WORDS[:10] + [str(number) for number in range(numbers)])
    assert is_excused(old, case("banner", WORDS[:10] + OTHERS)) == excused


@pytest.mark.parametrize(("length", "excused"), [(31, True), (30, False)])
def test_a_long_title_is_enough_to_know_a_moved_test_by(length, excused):
    title = "a " + "b" * (length - 2)
    old, new = (f"it('{title}', () => {{ expect({word}) }})".encode() for word in ("refund", "banner"))
    assert (not weakenings({"a.test.js": (old, None), "b.test.js": (None, new)})[0]) == excused
