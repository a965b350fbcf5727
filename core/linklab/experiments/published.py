"""The figures that the two papers print, keyed by (table, dataset, method, quantity)."""

from itertools import product

Figures = dict[tuple[str, str, str, str], float]

UTILITY_METHODS = ("cop", "pck", "mk", "mpck")
BASELINES = ("kmeans", "xing", "mpck")


def _table(table: str, methods: tuple[str, ...], quantities: str, rows: str) -> Figures:
    """Each line of `rows` is a data set, then for each method its quantities."""
    cells = list(product(methods, quantities.split()))
    return {
        (table, dataset, *cell): float(value)
        for dataset, *values in map(str.split, rows.strip().splitlines())
        for cell, value in zip(cells, values, strict=True)
    }


# fmt: off
UTILITY = _table("1", UTILITY_METHODS, "rand_unconstrained rand_constrained", """
    glass       69.0 69.4  43.4 68.8  39.5 56.6  39.5 67.8
    ionosphere  58.6 58.7  58.8 58.9  58.9 58.9  58.9 58.9
    iris        84.7 87.8  84.3 88.3  88.0 93.6  88.0 91.8
    wine        70.2 70.9  71.7 72.0  93.3 91.3  93.3 90.6
""") | _table("2", UTILITY_METHODS, "percent_worse", """
    glass       28  1 11  0
    ionosphere  26 77  0 77
    iris        29 19 36 36
    wine        38 34 87 74
""") | _table("3", UTILITY_METHODS, "informativeness", """
    glass       0.34 0.43 0.50 0.50
    ionosphere  0.41 0.41 0.42 0.42
    iris        0.12 0.12 0.11 0.11
    wine        0.28 0.28 0.06 0.06
""") | _table("3", ("all",), "coherence", """
    glass       0.45
    ionosphere  0.27
    iris        0.51
    wine        0.60
""") | _table("4", UTILITY_METHODS, "rand_informative rand_uninformative", """
    glass       68.9 67.8  57.8 57.1  58.1 49.6  54.9 54.3
    ionosphere  58.9 58.9  58.8 58.7  58.9 58.9  93.9 93.5
    iris        89.2 88.1  88.1 86.7  92.9 89.2  93.9 93.5
    wine        71.8 71.8  72.1 71.8  92.2 93.9  93.5 93.9
""") | _table("5", UTILITY_METHODS, "rand_coherent rand_incoherent", """
    glass       67.9 67.4  57.1 54.3  49.6 49.4  54.8 50.2
    ionosphere  58.9 58.9  58.7 58.7  58.9 58.9  58.8 58.8
    iris        86.7 85.2  86.7 85.2  89.2 89.2  89.3 88.8
    wine        71.8 71.8  71.9 71.8  94.0 93.9  93.5 93.2
""") | _table("6", UTILITY_METHODS, "rand_all rand_most_coherent", """
    glass       69.4 70.4  68.8 70.6  56.6 56.6  67.8 68.4
    ionosphere  58.6 59.3  58.9 58.9  58.8 59.3  58.9 58.9
    iris        87.8 88.3  88.3 88.3  93.6 94.5  91.8 91.4
    wine        70.9 71.5  72.0 72.5  91.3 93.3  90.6 91.1
""")

FACES = _table("4.3", UTILITY_METHODS, "rand_unconstrained rand_lowest rand_highest", """
    faces  53.2 53.6 54.5  53.9 53.6 55.3  51.9 49.8 53.7  51.9 49.9 66.3
""")

# Table 1 is for one set of pairs on Iris, whose default λ was this.
TABLE_1_DEFAULT = 0.6525
TABLE_1 = {0: 0.4844, 0.1: 0.2844, 0.2: 0.1815, 0.3: 0.0944, 0.4: 0.0072}
TABLE_1 |= {0.5: 8.35e-9, 0.6525: 1e-9, 0.7: 4.75e-10}

PREFERENCES = {
    ("1", "iris", "combined", f"slack_at_{lam:g}"): slack for lam, slack in TABLE_1.items()
} | _table("3", BASELINES, "p_rand", """
    iris           5.5166e-4  0.3514    0.0055
    pima-diabetes  5.6334e-35 0.0038    1.9713e-13
    soybean-small  0.0055     0.0200    0.0037
    wdbc           3.7363e-22 0.0048    9.2679e-9
    spambase       2.2432e-5  4.3680e-5 0.0458
    ionosphere     9.7811e-8  0.0081    2.6172e-6
    protein        0.1584     0.0333    0.0389
    balance-scale  0.6197     0.5973    0.0324
""") | _table("4", BASELINES, "p_nmi", """
    iris           9.2492e-5  0.4074    0.0325
    pima-diabetes  3.5817e-28 0.0189    1.5387e-12
    soybean-small  4.7518e-4  6.7157e-4 4.9228e-4
    wdbc           2.8513e-16 0.0238    6.0432e-9
    spambase       1.0554e-6  2.6554e-4 0.0081
    ionosphere     7.6949e-12 0.0033    2.8673e-9
    protein        0.1152     0.0189    0.0075
    balance-scale  0.9337     0.9469    0.0011
""") | _table("5", BASELINES, "p_pairwise_f", """
    iris           1.0031e-4  0.3653    0.0064
    pima-diabetes  2.6989e-11 7.1729e-4 2.1465e-14
    soybean-small  0.0016     0.0074    0.0015
    wdbc           3.4647e-20 0.0051    1.0708e-8
    spambase       0.8672     0.0669    0.4960
    ionosphere     2.0308e-15 0.0038    1.0273e-12
    protein        0.1539     0.0113    0.0041
    balance-scale  0.4138     0.7807    0.0753
""") | _table("6", BASELINES, "p_rand p_nmi p_pairwise_f", """
    all  3.6329e-14 1.2980e-12 2.4974e-7  5.7858e-8 4.2926e-9 8.3019e-6  3.8536e-7 3.5164e-8 1.1448e-10
""") | _table("7", BASELINES[1:], "p_rand", """
    pima-diabetes  0.0233    0.0045
    wdbc           0.0116    0.0194
    ionosphere     2.2745e-4 1.0716e-4
    protein        0.0014    0.0028
""") | _table("8", ("combined",), "lambda rand", """
    iris           2.3075    0.9432
    pima-diabetes  8.9921e4  0.6123
    wdbc           1.4823e5  0.8606
    soybean-small  0.8095    0.9187
    spambase       3.1683e6  0.5477
    protein        72.05     0.7535
    ionosphere     8.0863    0.6732
    balance-scale  86        0.5829
""") | {("F4", "pima-diabetes", "combined", "rand_at_1"): 0.61369}
# fmt: on
