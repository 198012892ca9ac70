"""Fitting all the links afresh: the levels, home advantage, and the size of each kind of spread.

Who is like whom shows only as the schedule unfolds, so the filter stops for this now and then.
"""

from __future__ import annotations

import math

import numpy as np
from scipy.sparse import csr_array

from graphrank.core.sparse import Floats, Ints, totals
from graphrank.core.threads import in_batches
from graphrank.ratings.strength.evidence import Evidence, observe
from graphrank.ratings.strength.field import FEW_GAMES, Field
from graphrank.ratings.strength.joint import Joint
from graphrank.ratings.strength.margins import FIRST_MARGIN, Scale
from graphrank.ratings.strength.schedule import STRANGERS, Schedule

# What is believed of any sport, and how many observations that is worth. The noise is a share of
# all variance, and the rest are in its units. The last three are for the GROUP_KINDS.
HOME, NOISE, SPREAD, INNOVATION, GROUPS = range(5)
USUAL = np.array([0.2, 0.7, 0.3, 0.06, 0.1, 0.1, 0.1])
WORTH = np.array([80.0, 20.0, 6.0, 1.0, 2.0, 2.0, 2.0])
WIDEST = 10.0  # results without one upset would drive a variance up for ever
SLOPE_VARIANCES = np.array([4.0, 2.0, 16.0])  # on each of the `_signs`
FEW_LEVELS = 8
MEMORY_YEARS = 8
GREATEST_SURPRISE = 3  # that the estimate of the noise takes at face value
SETTLED = 0.02  # a round that moves the ratings by less than this share of their sd is the last


class Hindsight:
    def __init__(self, size: int, kinds: Ints) -> None:
        self.values = USUAL.copy()
        self.values[HOME] *= math.sqrt(self.noise)
        self._kinds = kinds  # of each group
        self.standing, self._effect = np.zeros(size), np.zeros(len(kinds))
        self._slopes = np.zeros(len(SLOPE_VARIANCES))
        self.first_credit = 0.0  # what its signs add to a newcomer's level
        # For each value a sum and a count: from the links, and from games that have faded.
        self._recent, self._earlier = np.zeros((2, 2, len(USUAL)))
        self._linked = 0.0

    @property
    def home(self) -> float:
        return float(self.values[HOME])

    @property
    def noise(self) -> float:
        return float(self.values[NOISE])

    def age(self, years: float) -> None:
        self._earlier *= math.exp(-years / MEMORY_YEARS)

    def restart(self) -> None:
        """Forget the competitors, and keep what is known of the sport."""
        self.standing[:] = self._effect[:] = 0

    def entry(self, groups: Ints, opposite: Floats | float = 0.0) -> Floats:
        """The levels of newcomers in these groups, whose first opponents have this standing."""
        around = opposite / (1 + STRANGERS)
        return np.asarray(around + self._effect[groups].sum(axis=1) + self.first_credit)

    def refit(self, field: Field, scale: Scale, fresh: int, rounds: int) -> Joint:
        """Alternate between results, ratings and variances. The last `fresh` links are new.

        What it returns has `converged` only if the ratings came to rest within these rounds.
        """
        evidence, who = field.evidence, np.flatnonzero(field.played)
        self._remember(evidence, fresh)
        links, size, network = evidence.links, len(who), evidence.among(who)
        schedule = Schedule(network, scale.usual_weight)
        signs, first_signs = _signs(field, who, schedule)
        effects, groups = _effects(field.groups[who], signs)
        joint = Joint(network, schedule, effects)
        kinds = np.append(np.repeat([SPREAD, INNOVATION], size), GROUPS + self._kinds[groups])
        firmness = np.ones(len(kinds))  # many games tie a standing closely to those around it
        firmness[size : 2 * size] = schedule.games[:, 0] / schedule.games.mean()
        fixed = np.append(1 / SLOPE_VARIANCES, WORTH[HOME] + self._earlier[1, HOME])
        # The slope on the tiers swells their chance errors too, the more so the more levels differ.
        fixed[-2] *= 1 + (self._recent[1, INNOVATION] / FEW_LEVELS) ** 2
        expected = self._expected(field, who, joint.unknowns)
        found = [field.mean[who], self.standing[who], self._effect[groups], self._slopes]
        values = np.concatenate([*found, [self.home]])[:, None]
        for done in range(rounds):
            self._reread(evidence, field.mean, scale)
            evidence.spread = self.values[SPREAD]
            joint.weigh(np.append(firmness / self.values[kinds], fixed))
            forces = joint.precision.from_parts(joint.precision.stiffness * expected)
            targets = joint.from_links(links.precision * links.target)
            before, values = values, joint.solve(forces + targets, start=values)
            field.mean[who], self.values[HOME] = values[:size, 0], values[-1, 0]
            parts = joint.precision.parts(values)[:, 0]
            doubt = self.noise * evidence.variance[who].mean()
            if done and (values - before)[:size].var() < SETTLED**2 * doubt:
                break
            # The tiers came from these very games, so what they explain is still innovation.
            sizes = parts[: len(kinds)].copy()
            sizes[size : 2 * size] += (
                parts[-2] * (signs[:, -1:] - schedule.around(signs[:, -1:]))[:, 0]
            )
            self._resize(joint, kinds, firmness * sizes**2)
        else:
            joint.converged = False

        _, standing, effect, slopes, _ = np.split(values, np.cumsum([len(each) for each in found]))
        self.standing[who], self._slopes = standing[:, 0], slopes[:, 0]
        self._effect = totals(groups, effect[:, 0], len(self._kinds))
        self.first_credit = float(first_signs @ self._slopes)
        scheduled = signs @ slopes + schedule.around(standing)
        credit = (scheduled - schedule.around(scheduled))[:, 0]
        evidence.recount()
        field.place(who, field.mean[who] - parts[:size], credit)
        unexplained = targets[-1, 0] - joint.precision.hosting @ values[:size, 0]
        self._recent[:, HOME] = unexplained, joint.precision.hosted
        return joint

    def _resize(self, joint: Joint, kinds: Ints, squares: Floats) -> None:
        """MacKay's update: each kind's squares, over how many of its parts the games determine."""
        determined = (1 - joint.part_variances() * joint.precision.stiffness[:, 0])[: len(kinds)]
        for row, amounts in zip(self._recent, (squares / self.noise, determined), strict=True):
            row[SPREAD:] = totals(kinds, amounts, len(USUAL))[SPREAD:].clip(0)
        self.values[SPREAD:] = np.minimum(self._estimates()[SPREAD:], WIDEST)

    def _remember(self, evidence: Evidence, fresh: int) -> None:
        """A sport changes more slowly than its teams, so keep what faded links told of it."""
        if self._linked:
            kept = evidence.links.kept
            self._earlier += (1 - kept[: len(kept) - fresh].sum() / self._linked) * self._recent
        evidence.prune()
        self._linked = evidence.links.kept.sum()

    def _expected(self, field: Field, who: Ints, unknowns: int) -> Floats:
        """The parts' prior means. What the links do not explain of an own part is from the past."""
        evidence, links = field.evidence, field.evidence.links
        pulls = evidence.pulls(field.mean, self.home)
        carried = field.mean - field.level - evidence.spread * evidence.net(links, pulls)
        expected = np.zeros(unknowns)
        expected[: len(who)] = carried[who]
        usual, (total, count) = USUAL[HOME] * math.sqrt(self.noise), self._earlier[:, HOME]
        expected[-1] = (WORTH[HOME] * usual + total) / (WORTH[HOME] + count)
        return expected[:, None]

    def _reread(self, evidence: Evidence, rating: Floats, scale: Scale) -> None:
        """Read every result again, beside what all the other games now say of its sides."""
        doubts, rating = evidence.doubts(), evidence.lineups.total(rating)

        def reread(part: slice) -> tuple[float, float]:
            links, doubt = evidence.links.batch(part), doubts[part]
            gap = links.gaps(rating, self.home)
            gap -= links.precision * doubt * (links.target - gap)
            low, high = scale.ranges(links.grade)
            lead, weight = gap + links.offset, links.weight / scale.usual_weight
            seen = observe(low - lead, high - lead, doubt, self.noise)
            links.precision[:] = seen.precision * weight
            links.target[:] = gap + seen.error
            excess = np.minimum(seen.surprise**2, GREATEST_SURPRISE**2) - seen.removed
            counted = np.minimum(weight, 1)
            return self.noise * (counted * (1 + excess)).sum(), counted.sum()

        noise = np.sum(in_batches(reread, len(doubts)), axis=0)
        if (evidence.links.grade >= FIRST_MARGIN).any():  # bare results have no scale for noise
            self._recent[:, NOISE] = noise
            self.values[NOISE] = self._estimates()[NOISE]

    def _estimates(self) -> Floats:
        sums, counts = self._recent + self._earlier
        return np.asarray((sums + WORTH * USUAL) / (counts + WORTH))


def _signs(field: Field, who: Ints, schedule: Schedule) -> tuple[Floats, Floats]:
    """What betrays these competitors' ranks, less its average; and the same for a newcomer.

    Outsiders are seldom seen, and the weak travel. And as tiers can differ far more than
    conferences do, a slope on the tiers found so far lets a clear gap grow to its full size.
    """
    rarity = 1 / (field.weeks[who] + 1)
    hosting = field.hosted[who] / (field.activity[who] + FEW_GAMES)
    tier = schedule.broadly(field.mean[who, None] - field.mean[who].mean())
    signs = np.column_stack([rarity, hosting, tier])
    usual = signs.mean(axis=0)
    return signs - usual, np.array([1 / 2, 0, 0]) - usual


def _effects(labels: Ints, signs: Floats) -> tuple[csr_array, Ints]:
    """A column for each group of two or more, for each sign and for home; and those groups."""
    is_shared = np.bincount(labels.ravel()) > 1
    is_shared[0] = False
    groups = np.flatnonzero(is_shared)
    later = np.broadcast_to(len(groups) + np.arange(signs.shape[1]), signs.shape)
    columns = np.hstack([np.searchsorted(groups, labels), later])
    values = np.hstack([is_shared[labels], signs])
    places, shape = np.nonzero(values), (len(signs), len(groups) + signs.shape[1] + 1)
    return csr_array((values[places], (places[0], columns[places])), shape=shape), groups
