import numpy as np
import pytest
from scipy import stats

from faultcast.core.ranking import auc
from faultcast.evaluation.statistics import intervals, paired, ranks

FIRST, SECOND = np.random.default_rng(0).normal([[0.82], [0.8]], 0.03, (2, 10))


def test_t_test_and_its_corrected_form():
    plain = stats.ttest_rel(FIRST, SECOND)
    assert paired.paired_t_test(FIRST, SECOND) == pytest.approx(plain.pvalue)
    assert intervals.mean_interval(FIRST - SECOND) == pytest.approx(plain.confidence_interval())
    corrected = 2 * stats.t.sf(abs(plain.statistic) / np.sqrt(1 + 10 / 9), 9)
    assert paired.paired_t_test(FIRST, SECOND, 1 / 9) == pytest.approx(corrected)


def test_equal_methods_do_not_differ():
    assert paired.paired_t_test(FIRST, FIRST) == paired.wilcoxon(FIRST, FIRST) == 1
    assert ranks.friedman(np.column_stack([FIRST] * 3)) == 1
    assert ranks.scott_knott_esd([FIRST, FIRST]) == [1, 1]


def test_wilcoxon_and_holm_by_pencil():
    assert paired.wilcoxon(np.arange(1, 7), np.zeros(6)) == pytest.approx(2 / 64)
    assert paired.holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_cliffs_delta_counts_pairs():
    assert paired.cliffs_delta([1, 2, 3], [2, 0]) == pytest.approx((4 - 1) / 6)
    assert [paired.magnitude(delta) for delta in (0.1, -0.2, 0.5)] == [
        "negligible",
        "small",
        "large",
    ]


def test_friedman_and_nemenyi_by_pencil():
    scores = np.tile([0.9, 0.8, 0.7], (4, 1))
    assert ranks.mean_ranks(scores).tolist() == [1, 2, 3]
    assert ranks.friedman(scores) == pytest.approx(np.exp(-4))
    assert ranks.critical_difference(3, 4) == pytest.approx(2.343 * 0.5**0.5, abs=1e-3)


def test_scott_knott_joins_only_negligible_differences():
    noise = np.random.default_rng(0).normal(size=50)
    assert ranks.scott_knott_esd([noise + gap for gap in (0, 3, 0.1, 1, 3.1)]) == [3, 1, 3, 2, 1]


def test_auc_intervals_cover_the_truth_even_with_copied_rows():
    generator, covered = np.random.default_rng(0), 0
    defective, groups = np.tile(np.arange(200) < 50, 3) * 1.0, np.tile(np.arange(200), 3)
    for _ in range(300):
        risk = generator.normal(size=200)[groups] + defective
        influence = intervals.auc_influence(risk, defective)
        low, high = intervals.influence_interval(auc(risk, defective), influence, groups)
        covered += low < stats.norm.cdf(0.5**0.5) < high
    assert 0.91 < covered / 300 < 0.98
