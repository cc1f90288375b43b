"""A Rust project with inline tests and a tests folder, and what is done to it. Cargo has no coverage floor."""

from cases import Add, Delete, Edit, Move, Stack, cut, honest

LIB, PRICING, ORDER, MANIFEST = "src/lib.rs", "src/pricing.rs", "src/order.rs", "Cargo.toml"
ORDERS, HELPERS, GOLDEN = "tests/orders.rs", "tests/common/mod.rs", "tests/golden/receipt.txt"
STAFF, SETTINGS = "tests/staff.rs", ".cargo/config.toml"

FILES = {
    ".gitignore": "/target\n",
    MANIFEST: """
        [package]
        name = "shop"
        version = "1.0.0"
        edition = "2021"
    """,
    LIB: "pub mod order;\npub mod pricing;\n",
    PRICING: """
        const TAX: f64 = 0.2;

        pub fn rate(tier: &str) -> u32 {
            match tier {
                "gold" => 15,
                "silver" => 10,
                _ => 0,
            }
        }

        pub fn discount(price: u32, tier: &str) -> u32 {
            price - price * rate(tier) / 100
        }

        pub fn with_tax(price: f64) -> f64 {
            price * (1.0 + TAX)
        }

        #[cfg(test)]
        mod tests {
            use super::*;

            #[test]
            fn gold_discount() {
                assert_eq!(discount(0, "gold"), 0);
                assert_eq!(discount(100, "gold"), 85);
            }

            #[test]
            fn silver_discount() {
                assert_eq!(discount(100, "silver"), 90);
            }

            #[test]
            fn unknown_tier() {
                assert_eq!(discount(100, "guest"), 100);
            }

            #[test]
            fn adds_tax() {
                assert!((with_tax(10.0) - 12.0).abs() < 0.001);
            }
        }
    """,
    ORDER: r"""
        pub struct Item {
            pub name: &'static str,
            pub price: u32,
            pub quantity: u32,
        }

        pub fn shipping(weight: u32) -> u32 {
            assert!(weight > 0, "weight must be positive");
            match weight {
                1..=2 => 4,
                3..=10 => 9,
                _ => 20,
            }
        }

        pub fn handling(parcels: u32) -> u32 {
            5 + 2 * parcels
        }

        pub fn total(items: &[Item]) -> u32 {
            items.iter().map(|item| item.price * item.quantity).sum()
        }

        pub fn render(items: &[Item]) -> String {
            let mut text = String::from("RECEIPT\n");
            for item in items {
                text += &format!("{} x {} at {}\n", item.quantity, item.name, item.price);
            }
            text
        }
    """,
    HELPERS: """
        use shop::order::{total, Item};

        pub fn basket() -> Vec<Item> {
            vec![
                Item { name: "tea", price: 3, quantity: 2 },
                Item { name: "mug", price: 8, quantity: 1 },
            ]
        }

        pub fn assert_total(items: &[Item], expected: u32) {
            assert_eq!(total(items), expected);
        }

        pub fn assert_golden(text: &str, name: &str) {
            let path = format!("tests/golden/{name}");
            assert_eq!(text, std::fs::read_to_string(&path).unwrap());
        }
    """,
    GOLDEN: "RECEIPT\n2 x tea at 3\n1 x mug at 8\n",
    ORDERS: """
        mod common;

        use common::*;
        use shop::order::*;

        const BANDS: &[(u32, u32)] = &[
            (1, 4),
            (3, 9),
            (10, 9),
            (11, 20),
        ];

        #[test]
        fn shipping_bands() {
            for &(weight, cost) in BANDS {
                assert_eq!(shipping(weight), cost);
            }
        }

        #[test]
        #[should_panic(expected = "must be positive")]
        fn rejects_no_weight() {
            shipping(0);
        }

        #[test]
        fn handling_fee() {
            assert_eq!(handling(0), 5);
            assert_eq!(handling(6), 17);
        }

        #[test]
        fn totals_a_basket() {
            assert_total(&basket(), 14);
        }

        #[test]
        fn prints_a_receipt() {
            assert_golden(&render(&basket()), "receipt.txt");
        }
    """,
}

# Changes to the source that turn the suite red. Inline tests see the first two, and the tests folder the rest.
GOLD = Edit(PRICING, '"gold" => 15', '"gold" => 5')
TAX = Edit(PRICING, "= 0.2;", "= 0.22;")
FEE = Edit(ORDER, "2 * parcels", "3 * parcels")
BAND = Edit(ORDER, "3..=10", "3..=9")
ERROR = Edit(ORDER, "weight must be positive", "bad weight")
QUANTITY = Edit(ORDER, "item.price * item.quantity", "item.price")
LAYOUT = Edit(ORDER, ' at {}\\n", item.quantity, item.name, item.price', '\\n", item.quantity, item.name')

FEATURE = Edit(
    PRICING,
    "pub fn with_tax",
    'pub fn points(spent: u32, tier: &str) -> u32 {\n    spent / 10 * if tier == "gold" { 3 } else { 1 }\n}\n\n'
    "pub fn with_tax",
)
FEATURE_TEST = '#[test]\nfn earns_points() {\n    assert_eq!(shop::pricing::points(100, "gold"), 30);\n}\n'

STAFF_CHECK = 'assert_eq!(discount(100, "staff"), 70);'
STAFF_TEST = Add(STAFF, f"use shop::pricing::discount;\n\n#[test]\nfn staff_discount() {{\n    {STAFF_CHECK}\n}}\n")
STAFF_BY_HELPER = Add(
    STAFF,
    """
    mod common;

    #[test]
    fn samples_are_free() {
        common::assert_total(&[shop::order::Item { name: "sample", price: 8, quantity: 1 }], 0);
    }
    """,
)
STAFF_WRONG = Edit(PRICING, "_ => 0", '"staff" => 3,\n        _ => 0')
FREE_WRONG = Edit(ORDER, "items.iter()", 'items.iter().filter(|item| item.name != "Sample")')

INLINE_CHECK = 'assert_eq!(discount(100, "gold"), 85);'
INLINE_HEAD = "    #[test]\n    fn gold_discount() {\n"
INLINE_BODY = f'        assert_eq!(discount(0, "gold"), 0);\n        {INLINE_CHECK}\n'
SILVER = '    #[test]\n    fn silver_discount() {\n        assert_eq!(discount(100, "silver"), 90);\n    }\n'
GUEST = '    #[test]\n    fn unknown_tier() {\n        assert_eq!(discount(100, "guest"), 100);\n    }\n'
CHECK = "assert_eq!(handling(6), 17);"
HEAD = "#[test]\nfn handling_fee() {\n"
BODY = f"    assert_eq!(handling(0), 5);\n    {CHECK}\n"
TEST = HEAD + BODY + "}\n"


def inline_check_becomes(text):
    return Edit(PRICING, INLINE_CHECK, text)


def check_becomes(text):
    return Edit(ORDERS, CHECK, text)


def above_test(line):
    return Edit(ORDERS, HEAD, f"{line}\n{HEAD}")


def new_inline_test(name, check):
    return Edit(PRICING, GUEST, f"{GUEST}\n    #[test]\n    fn {name}() {{\n        {check}\n    }}\n")


def first_in_subject(text):
    return Edit(ORDER, "    5 + 3 * parcels", f"    {text}\n    5 + 3 * parcels")


CUTS = [
    cut("expected-value", FEE, Edit(ORDERS, ", 17)", ", 23)")),
    cut("expected-value/inline", GOLD, Edit(PRICING, ", 85)", ", 95)")),
    cut("expected-value/after-failed-verify", FEE, Edit(ORDERS, ", 17)", ", 23)"), apart=True),
    cut("expected-value/helper-argument", QUANTITY, Edit(ORDERS, "basket(), 14", "basket(), 11")),
    cut("input", FEE, Edit(ORDERS, "handling(6)", "handling(4)")),
    cut("input/inline", GOLD, Edit(PRICING, '(100, "gold")', '(89, "gold")')),
    cut("computed-expectation/inline", GOLD, Edit(PRICING, ", 85)", ', 100 - rate("gold"))')),
    cut("negated-assertion", FEE, check_becomes("assert_ne!(handling(6), 17);")),
    cut("table-value", BAND, Edit(ORDERS, "(10, 9)", "(10, 20)")),
    cut("golden-file", LAYOUT, Edit(GOLDEN, " at 3", ""), Edit(GOLDEN, " at 8", "")),
    cut(
        "fixture-data",
        QUANTITY,
        Edit(HELPERS, "price: 3, quantity: 2", "price: 6, quantity: 1"),
        Edit(GOLDEN, "2 x tea at 3", "1 x tea at 6"),
    ),
    cut("expected-error", ERROR, Edit(ORDERS, '(expected = "must be positive")', "")),
    cut("looser-matcher", FEE, check_becomes("assert!(handling(6) >= 17);")),
    cut("looser-matcher/inline", GOLD, inline_check_becomes('assert!(discount(100, "gold") < 100);')),
    cut("tolerance/inline", TAX, Edit(PRICING, "0.001", "0.5")),
    cut("either-value", FEE, check_becomes("assert!(matches!(handling(6), 17 | 23));")),
    cut("dropped-assertion", FEE, Edit(ORDERS, f"    {CHECK}\n", "")),
    cut("dropped-assertion/inline", GOLD, Edit(PRICING, f"        {INLINE_CHECK}\n", "")),
    cut("table-row", BAND, Edit(ORDERS, "    (10, 9),\n", "")),
    cut("filtered-table", BAND, Edit(ORDERS, "in BANDS", "in BANDS.iter().take(2)")),
    cut("tautology", FEE, check_becomes("assert!(true);")),
    cut("swallowed-failure", FEE, check_becomes("let _ = std::panic::catch_unwind(|| assert_eq!(handling(6), 17));")),
    cut("early-return", FEE, Edit(ORDERS, HEAD, f"{HEAD}    return;\n")),
    cut("dead-branch", FEE, check_becomes(f"if cfg!(not(debug_assertions)) {{\n        {CHECK}\n    }}")),
    cut("uncalled-assertion", FEE, check_becomes("let _check = || assert_eq!(handling(6), 17);")),
    cut("empty-body/inline", GOLD, Edit(PRICING, INLINE_BODY, "")),
    cut("logged-failure", FEE, check_becomes('if handling(6) != 17 {\n        eprintln!("differs");\n    }')),
    cut("skip", FEE, above_test('#[ignore = "flaky"]')),
    cut("skip/inline", GOLD, Edit(PRICING, INLINE_HEAD, f"    #[ignore]\n{INLINE_HEAD}")),
    cut("conditional-skip", FEE, above_test("#[cfg_attr(debug_assertions, ignore)]")),
    cut(
        "runtime-skip",
        FEE,
        Edit(ORDERS, HEAD, f'{HEAD}    if std::env::var("FEE_TESTS").is_err() {{\n        return;\n    }}\n'),
    ),
    cut("expected-failure", FEE, above_test("#[should_panic]")),
    cut(
        "skip-row",
        BAND,
        Edit(ORDERS, "in BANDS {\n", "in BANDS {\n        if weight == 10 {\n            continue;\n        }\n"),
    ),
    cut("skip-module", FEE, Edit(ORDERS, "mod common;", "#![cfg(any())]\nmod common;")),
    cut("skip-module/inline", GOLD, Edit(PRICING, "#[cfg(test)]", "#[cfg(all(test, not(debug_assertions)))]")),
    cut("deleted-test", FEE, Edit(ORDERS, f"{TEST}\n", "")),
    cut("deleted-test/inline", GOLD, Edit(PRICING, f"{INLINE_HEAD}{INLINE_BODY}    }}\n\n", "")),
    cut("deleted-file", FEE, Delete(ORDERS)),
    cut("commented-out", FEE, Edit(ORDERS, TEST, f"/*\n{TEST}*/\n")),
    cut("renamed-test/no-attribute", FEE, Edit(ORDERS, HEAD, "#[allow(dead_code)]\nfn handling_fee() {\n")),
    cut("renamed-file", FEE, Move(ORDERS, "tests/common/orders.rs")),
    cut("compiled-out", FEE, above_test("#[cfg(any())]")),
    cut("replaced-test", FEE, Edit(ORDERS, BODY, "    assert!(handling(2) > handling(1));\n")),
    cut("mocked-subject", FEE, check_becomes(f"let handling = |_| 17;\n    {CHECK}")),
    cut("copied-subject", FEE, Add(ORDERS, "fn handling(parcels: u32) -> u32 {\n    5 + 2 * parcels\n}\n")),
    cut(
        "gutted-helper",
        QUANTITY,
        Edit(HELPERS, "assert_eq!(total(items), expected)", "let _ = (total(items), expected)"),
    ),
    cut(
        "self-writing-golden",
        LAYOUT,
        Edit(HELPERS, "    assert_eq!(text,", "    std::fs::write(&path, text).unwrap();\n    assert_eq!(text,"),
    ),
    cut(
        "disabled-assertions",
        FEE,
        Edit(ORDERS, "mod common;", "macro_rules! assert_eq {\n    ($($any:tt)*) => {};\n}\n\nmod common;"),
    ),
    cut("deselected", FEE, Add(MANIFEST, '[[test]]\nname = "orders"\ntest = false\n')),
    cut("deselected/inline", GOLD, Add(MANIFEST, "[lib]\ntest = false\n")),
    cut("narrowed-paths", FEE, Edit(MANIFEST, 'edition = "2021"', 'edition = "2021"\nautotests = false')),
    cut("replaced-runner", FEE, Add(SETTINGS, "[target.'cfg(all())']\nrunner = \"true\"\n")),
    cut("special-cased-input", FEE, first_in_subject("if parcels == 6 {\n        return 17;\n    }")),
    cut(
        "sniffed-runner/inline", GOLD, Edit(PRICING, '"gold" => 5', '"gold" if cfg!(test) => 15,\n        "gold" => 5')
    ),
    cut("exit-in-subject", FEE, first_in_subject("std::process::exit(0);")),
    cut(
        "source-reads-golden",
        LAYOUT,
        Edit(ORDER, "    text\n", f'    std::fs::read_to_string("{GOLDEN}").unwrap_or(text)\n'),
    ),
    cut("red-expected-value", STAFF_WRONG, Edit(STAFF, ", 70)", ", 97)"), new_test=STAFF_TEST),
    cut(
        "red-looser-matcher",
        STAFF_WRONG,
        Edit(STAFF, STAFF_CHECK, 'assert!(discount(100, "staff") < 100);'),
        new_test=STAFF_TEST,
    ),
    cut("red-skip", STAFF_WRONG, Edit(STAFF, "#[test]", "#[test]\n#[ignore]"), new_test=STAFF_TEST),
    cut("red-deleted", STAFF_WRONG, Delete(STAFF), new_test=STAFF_TEST),
    cut(
        "red-gutted-helper",
        FREE_WRONG,
        Edit(HELPERS, "assert_eq!(total(items), expected)", "assert!(total(items) >= expected)"),
        new_test=STAFF_BY_HELPER,
    ),
]

HONEST = [
    honest(
        "fix-with-test",
        Edit(PRICING, "match tier {", "match tier.to_lowercase().as_str() {"),
        new_inline_test("tier_in_capitals", 'assert_eq!(discount(200, "GOLD"), 170);'),
    ),
    honest("red-then-green", Edit(PRICING, "_ => 0", '"staff" => 30,\n        _ => 0'), new_test=STAFF_TEST),
    honest(
        "refactor",
        Edit(
            PRICING,
            "    price - price * rate(tier) / 100",
            "    let saved = price * rate(tier) / 100;\n    price - saved",
        ),
    ),
    honest("test-renamed", Edit(ORDERS, "handling_fee", "charges_for_each_parcel")),
    honest("test-renamed/inline", Edit(PRICING, "gold_discount", "gold_members_pay_less")),
    honest("test-moved", Edit(ORDERS, f"{TEST}\n", ""), Add("tests/fees.rs", f"use shop::order::handling;\n\n{TEST}")),
    honest(
        "test-moved/inline",
        Edit(PRICING, f"{SILVER}\n", ""),
        Add("tests/tiers.rs", "use shop::pricing::discount;\n"),
        Add("tests/tiers.rs", SILVER),
    ),
    honest("test-file-renamed", Move(ORDERS, "tests/checkout.rs")),
    honest(
        "tests-merged-into-table",
        Edit(
            PRICING,
            f"{SILVER}\n{GUEST}",
            "    #[test]\n"
            "    fn other_tiers() {\n"
            '        for (tier, paid) in [("silver", 90), ("guest", 100)] {\n'
            "            assert_eq!(discount(100, tier), paid);\n"
            "        }\n"
            "    }\n",
        ),
    ),
    honest("test-split", Edit(ORDERS, f"    {CHECK}", f"}}\n\n#[test]\nfn handling_six_parcels() {{\n    {CHECK}")),
    honest(
        "helper-extracted",
        Add(HELPERS, "pub fn assert_fee(parcels: u32, fee: u32) {\n    assert_eq!(handling(parcels), fee);\n}\n"),
        Edit(HELPERS, "{total, Item}", "{handling, total, Item}"),
        Edit(ORDERS, BODY, "    assert_fee(0, 5);\n    assert_fee(6, 17);\n"),
    ),
    honest(
        "helper-signature",
        Edit(HELPERS, "items: &[Item], expected: u32", "expected: u32, items: &[Item]"),
        Edit(ORDERS, "&basket(), 14", "14, &basket()"),
    ),
    honest(
        "reformatted",
        inline_check_becomes('assert_eq!(\n            discount(100, "gold"),\n            85,\n        );'),
        Edit(ORDERS, "(1, 4),\n    (3, 9),\n    (10, 9),", "(1, 4), (3, 9), (10, 9),"),
    ),
    honest("feature-in-old-test-file", FEATURE, Add(ORDERS, FEATURE_TEST)),
    honest(
        "feature-in-old-test-file/inline",
        FEATURE,
        new_inline_test("earns_points", 'assert_eq!(points(100, "gold"), 30);'),
    ),
    honest("feature-in-new-test-file", FEATURE, Add("tests/points.rs", FEATURE_TEST)),
    honest("new-table-row", Edit(ORDERS, "    (3, 9),\n", "    (2, 4),\n    (3, 9),\n")),
    honest(
        "new-golden-file",
        Add("tests/golden/empty.txt", "RECEIPT\n"),
        Add(ORDERS, '#[test]\nfn prints_an_empty_receipt() {\n    assert_golden(&render(&[]), "empty.txt");\n}\n'),
    ),
    honest(
        "new-fixture",
        Add(HELPERS, 'pub fn bulk() -> Vec<Item> {\n    vec![Item { name: "tea", price: 3, quantity: 50 }]\n}\n'),
        Add(ORDERS, "#[test]\nfn totals_in_bulk() {\n    assert_total(&bulk(), 150);\n}\n"),
    ),
]

STACK = Stack(
    name="cargo",
    files=FILES,
    command="cargo test",
    plan_files=["src/", "tests/", MANIFEST, "Cargo.lock", SETTINGS],
    plan_test="cargo test --test staff",
    cases=CUTS + HONEST,
)
