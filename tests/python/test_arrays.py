import numpy as np
import pytest
import vivace

RANDOM = np.random.default_rng(8)


def life(grids, wrap):
    padded = np.pad(grids, [(0, 0), (1, 1), (1, 1)], "wrap" if wrap else "constant")
    sums = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (1, 2)).sum((3, 4))
    return (sums == 3) | ((sums == 4) & (grids == 1))


@pytest.mark.parametrize("dtype", ["?", *"bBhHiIlL", ">i4", ">u2"])
def test_any_integer_type_and_any_strides(dtype):
    whole = RANDOM.integers(0, 2, (90, 150)).astype(dtype)
    for cells in whole, whole.T, whole[::-2, 3::3], np.broadcast_to(whole[0], (4, 150)), whole[:0]:
        u = vivace.from_numpy(cells)
        assert np.array_equal(u.to_numpy((0, 0, *cells.shape[::-1])), cells)


@pytest.mark.parametrize("states", [2, 3, 17, 256])
@pytest.mark.parametrize("shape", [(1, 1), (64, 64), (130, 65), (70, 4096), (3, 8200)])
def test_round_trips_at_any_place(states, shape):
    cells = RANDOM.integers(0, states, shape)
    for x, y in (0, 0), (-37, -1), (2**62 + 1, 63):
        u = vivace.from_numpy(cells, f"23/3/{states}" if states > 2 else None, at=(x, y))
        assert u.population == np.count_nonzero(cells)
        framed = u.to_numpy((x - 2, y - 2, shape[1] + 4, shape[0] + 4))
        assert np.array_equal(framed, np.pad(cells, 2))


@pytest.mark.parametrize("state", [2, -1, 255, 256, 257, -255, 2**32, 2**32 + 1])
def test_impossible_states(state):
    grids = np.zeros((600, 8, 8), np.int64)
    grids[-1, -1, -1] = state
    for refused in lambda: vivace.from_numpy(grids[-1]), lambda: vivace.evolve(grids, 1):
        with pytest.raises(ValueError, match="impossible"):
            refused()


def test_wrong_arrays():
    for shape in (), (4,), (2, 2, 2, 2), (2, 0, 2):
        for refused in vivace.from_numpy, lambda cells: vivace.evolve(cells, 1):
            with pytest.raises(ValueError, match="shape"):
                refused(np.zeros(shape, int))
    with pytest.raises(TypeError, match="float64"):
        vivace.from_numpy(np.zeros((2, 2)))
    with pytest.raises(ValueError, match="outside the grid"):
        vivace.from_numpy(np.ones((5, 5), int), "B3/S23:T4,4")
    with pytest.raises(ValueError, match="do not fit"):
        vivace.evolve(np.zeros((1, 4, 8), int), 1, "B3/S23:T4,8")


@pytest.mark.parametrize("wrap", [True, False])
@pytest.mark.parametrize("count", [0, 1, 600])
def test_evolve(wrap, count):
    frames = [RANDOM.integers(0, 2, (13, 9, count)).T]
    for _ in range(5):
        frames.append(life(frames[-1], wrap))
    assert np.array_equal(vivace.evolve(frames[0], 5, wrap=wrap), frames[-1])
    every = vivace.evolve(frames[0], 5, "Life", wrap=wrap, every_generation=True)
    assert np.array_equal(every, np.stack(frames, 1))


@pytest.mark.parametrize("engine", ["tiles", "dense", "hash", "triplets"])
def test_reading_from_an_engine(engine):
    cells = np.pad(RANDOM.integers(0, 2, (150, 210)), 3)
    u = vivace.from_numpy(cells, engine=engine).advanced(2)
    assert np.array_equal(u.to_numpy((0, 0, 216, 156)), life(life(cells[None], 0), 0)[0])


@pytest.mark.parametrize("rule", ["B2/S/3", "B2/S34H", "R2,C2,S6-9,B7-8"])
def test_evolve_agrees_with_a_universe(rule):
    grids = RANDOM.integers(0, 2, (3, 12, 20))
    for start, end in zip(grids, vivace.evolve(grids, 7, rule), strict=True):
        assert np.array_equal(
            vivace.from_numpy(start, rule + ":T20,12").advanced(7).to_numpy(), end
        )


@pytest.mark.parametrize("engine", ["tiles", "dense", "hash", "triplets"])
def test_wide_arrays_and_changes(engine):
    cells = np.pad(RANDOM.integers(0, 2, (70, 9000)), 3)
    box = (-4501, -37, *cells.shape[::-1])
    u = vivace.from_numpy(cells, at=box[:2], engine=engine)
    changes = u.advance_with_changes()
    assert np.array_equal(u.to_numpy(box), life(cells[None], 0)[0])
    places = changes["y"] - box[1], changes["x"] - box[0]
    assert np.array_equal(cells[places], changes["before"])
    cells[places] = changes["after"]
    assert np.array_equal(u.to_numpy(box), cells)
    assert len(u.advance_with_changes(0)) == len(u.advance_with_changes(1, (0, 99, 5, 5))) == 0
