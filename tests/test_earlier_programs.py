"""Programs from the manual of 0.2.0, word for word but for their sizes."""

import pytest

import dt_alma


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_training_a_guide_and_writing_a_ranking():
    from dt_alma.proving.agenda import with_age
    from dt_alma.proving.learning.training import train_guide
    from dt_alma.proving.problem_sets import folds, load_problems
    from dt_alma.proving.prover import prove
    from dt_alma.proving.settings import GuideSettings, ProveSettings

    training, unseen = folds(load_problems("bookshelf", draws=4))
    train_guide(training, "runs/guide", GuideSettings(rounds=2, updates=1, budget=40), held_out=unseen)
    assert prove(unseen[0], ProveSettings(policy="runs/guide", budget=2000)).status == "proved"

    def fewest_variables(problem):
        return lambda steps: [len(step.clause.variables) for step in steps]

    assert prove(unseen[0], policy=(with_age(fewest_variables, 5),)).status == "proved"


def test_training_a_filter_and_plotting_its_queue():
    from dt_alma import load_policy, load_task
    from dt_alma.heuristics.course import follow
    from dt_alma.heuristics.plots import glut_figure

    task, brief = (
        load_task("distance", steps=20),
        {"rounds": 1, "episodes": 1, "updates": 1},
    )
    folder = dt_alma.train_heuristic(task, "runs/filter", method="supervised", network="graph", **brief)
    assert dt_alma.reason(task, policy=folder).state()["return"] >= 0
    courses = {name: [follow(load_policy(name), task)] for name in ("runs/filter", "unification-filter")}
    assert [len(axes.lines) for axes in glut_figure(courses).axes] == [2, 2]


def test_driving_the_queue_by_hand():
    from dt_alma import Reasoner
    from dt_alma.reasoner.language import read_knowledge

    reasoner = Reasoner(read_knowledge("p(a). p(b). p(c). if(p(X), q(X))."))
    agenda = reasoner.agenda
    agenda.admit([0.9, 0.2, 0.4], threshold=0.5)
    change = reasoner.step(agenda.pop_best(width=1))
    assert [str(clause) for clause in change.added] == ["q(b)"]


def test_a_policy_of_ones_own():
    class Newest(dt_alma.Policy):
        def choose(self, episodes):
            return [episode.legal[-1] if episode.legal else None for episode in episodes]

    assert dt_alma.evaluate(Newest(), task="k", steps=3).mean_return == 0.0
