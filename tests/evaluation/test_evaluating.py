import dataclasses
import json
import shutil

import pytest

import dt_alma
from dt_alma.evaluation.judging import play_completion
from dt_alma.trajectories.checking import check_text
from dt_alma.trajectories.experience import Scripted
from dt_alma.trajectories.formats import PaperFormat, read_steps
from dt_alma.transformer.policy import OUT_OF_CONTEXT, TransformerPolicy
from dt_alma.transformer.saving import load_model

K = "l(a); l(X) --> l(f(X)); l(X) --> l(g(X))"
TASK = dt_alma.load_task("k", steps=3)


@pytest.mark.parametrize("mode", ["closed", "guided", "free"])
def test_every_return_in_the_data_is_hit_and_the_next_is_infeasible(small_model, tmp_path, mode):
    evaluation = dt_alma.evaluate(shutil.copytree(small_model, tmp_path / "elsewhere"), mode=mode)
    *reachable, beyond = evaluation.targets
    assert [(each.target, each.achieved, each.hit) for each in reachable] == [(n, n, True) for n in range(7)]
    assert [each.regret for each in reachable] == [6, 5, 4, 3, 2, 1, 0]
    assert [each.replay for each in evaluation.targets] == [0, 1, 2, 3, 4, 5, 6, 6]
    assert (beyond.target, beyond.feasible, beyond.hit) == (7, False, False)
    assert str(evaluation.summary["hits_in_data"]) == "7 of 7 (100%)"
    assert "hits_outside_data" not in evaluation.summary
    assert ("valid_actions" in evaluation.summary) == (mode != "guided")
    assert evaluation.baselines["greedy"] == 6 > evaluation.baselines["random"]
    assert reachable[6].in_training
    for each in reachable:
        check_text(each.text, TASK)


def test_the_compact_format_plays_too_and_reports_in_the_papers(small_dataset, tmp_path):
    model = dt_alma.train(
        small_dataset, tmp_path / "m", format="compact", layers=2, width=48, max_steps=250, focus=0.9
    )
    for mode in ("closed", "free"):
        (rollout,) = dt_alma.evaluate(model, targets="6", mode=mode).targets
        assert rollout.hit
        assert rollout.text.startswith(f"[<6===={K}; now(0)::::l(a); l(X) --> l(f(X))>")


def test_best_is_the_highest_return_that_the_model_finds_plausible(small_model):
    (rollout,) = dt_alma.evaluate(small_model, targets="best", search=4).targets
    assert (rollout.target, rollout.achieved, rollout.with_search, rollout.search_engine_steps) == (
        6,
        6,
        6,
        24,
    )


def test_an_invalid_action_is_counted_costs_its_step_and_spoils_the_hit():
    class Stumbling(dt_alma.Policy):
        def choose(self, episodes):
            script = ["l(a); l(X) --> l(f(X))", "l(a); <b>||]", "wait"]
            return Scripted(dict.fromkeys(episodes, script)).choose(episodes)

    (rollout,) = dt_alma.evaluate(Stumbling(), task=TASK, targets=[1]).targets
    assert (rollout.achieved, rollout.actions, rollout.valid_actions, rollout.hit) == (1, 3, 1, False)
    assert [step.action for step in read_steps(rollout.text)][1:] == ["l(a); b", "wait"]


def test_a_false_state_or_return_is_scored_by_the_engine():
    (episode,) = dt_alma.start_episodes(TASK, [0])
    episode.target = 6
    text = (
        f"[<6===={K}; now(0)::::l(a); l(X) --> l(g(X))>||||||||"
        f"<6===={K}; l(f(a)); now(1)::::l(a); l(X) --> l(f(X))>||||||||"
        f"<3===={K}; l(g(a)); l(f(a)); now(2)::::l(f(a)); l(X) --> l(f(X))>]"
    )
    completion = play_completion(text, PaperFormat, episode)
    assert (episode.total, completion.well_formed, completion.states_right, completion.returns_right) == (
        3,
        True,
        1,
        1,
    )


def test_text_that_breaks_off_leaves_the_other_steps_invalid():
    (episode,) = dt_alma.start_episodes(TASK, [0])
    completion = play_completion(
        f"[<6===={K}; now(0)::::l(a); l(X) --> l(f(X))>||||||||<5==", PaperFormat, episode
    )
    assert (completion.well_formed, [move.valid for move in episode.moves]) == (False, [True, False, False])


@pytest.mark.parametrize("mode", ["closed", "guided"])
def test_sampled_play_does_not_depend_on_the_batch_even_across_windows(small_model, mode):
    def actions(numbers):
        episodes = dt_alma.start_episodes(TASK.with_steps(9), numbers)
        dt_alma.roll_out(dt_alma.load_policy(small_model, mode=mode, temperature=1.5), episodes)
        return [[move.action for move in episode.moves] for episode in episodes]

    together = actions(range(6))
    assert actions([4]) + actions([1]) == [together[4], together[1]]
    assert len(set(map(tuple, together))) > 1


@pytest.mark.parametrize(("mode", "temperature"), [("closed", 0), ("closed", 2), ("guided", 2)])
def test_a_policy_that_remembers_plays_as_one_that_reads_afresh_at_each_step(small_model, mode, temperature):
    model = load_model(small_model)
    remembered, fresh = (dt_alma.start_episodes(TASK, range(5)) for _ in range(2))
    for episode in remembered + fresh:
        episode.target = episode.seed
    dt_alma.roll_out(TransformerPolicy(model, mode=mode, temperature=temperature), remembered)
    for episode in fresh:
        while not episode.done:
            episode.step(*TransformerPolicy(model, mode=mode, temperature=temperature).choose([episode]))
    assert [each.moves for each in remembered] == [each.moves for each in fresh]


def test_a_state_that_outgrows_the_context_is_recorded_as_such(small_model):
    crowded = dataclasses.replace(TASK, observations={1: [f"junk({number})" for number in range(40)]})
    (episode,) = dt_alma.roll_out(
        TransformerPolicy(load_model(small_model)), dt_alma.start_episodes(crowded, [0])
    )
    assert [move.action == OUT_OF_CONTEXT for move in episode.moves] == [False, True, True]


def test_away_from_its_training_nothing_counts_as_in_the_data(small_model):
    evaluation = dt_alma.evaluate(small_model, steps=7, targets="5,1000", mode="guided", budget=0)
    assert [each.target_in_data for each in evaluation.targets] == [None, None]
    assert evaluation.targets[1].feasible is None


def test_the_report_is_self_contained_and_keeps_names_as_text(small_model, tmp_path):
    task = dataclasses.replace(TASK, name="<script>alert(1)</script>", steps=5)
    evaluation = dt_alma.evaluate(small_model, task=task, targets="6,99", budget=0)
    dt_alma.write_report(evaluation, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "http" not in page
    assert "l(X) --&gt; l(f(X))" in page
    assert (
        page.count('<tr class="invalid">')
        == sum(each.actions - each.valid_actions for each in evaluation.targets)
        > 0
    )


def truncate(path):
    path.write_bytes(path.read_bytes()[:50])


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: truncate(folder / "model.safetensors"),
        lambda folder: truncate(folder / "tokenizer.json"),
        lambda folder: truncate(folder / "fingerprints.npy"),
        lambda folder: (folder / "tokenizer.json").unlink(),
        lambda folder: (folder / "config.json").unlink(),
        lambda folder: edit(folder / "config.json", n_layer=5),
        lambda folder: edit(folder / "dt_alma.json", format="morse"),
        lambda folder: edit(folder / "dt_alma.json", format_version=9),
        lambda folder: edit(folder / "dt_alma.json", history="long"),
        lambda folder: edit(folder / "dt_alma.json", returns=[]),
    ],
)
def test_a_damaged_model_gets_one_line(small_model, tmp_path, damage):
    damage(shutil.copytree(small_model, tmp_path / "m"))
    with pytest.raises(dt_alma.DtAlmaError) as refusal:
        dt_alma.evaluate(tmp_path / "m")
    assert "\n" not in str(refusal.value)


def test_a_loaded_model_is_judged_as_its_folder_is(small_model):
    loaded = dt_alma.evaluate(dt_alma.load_policy(small_model), targets=99, temperature=9)
    assert loaded == dt_alma.evaluate(small_model, targets=[99], temperature=9)
    assert (loaded.steps, loaded.mode, loaded.targets[0].valid_actions) == (3, "closed", 0)


def test_a_family_that_repeats_itself_is_seen_to(tmp_path):
    code = {"f.py": "def draw(rng):\n    return {'kb': 'a. if(a, b). if(a, c).', 'goal': rng.choice('bc')}\n"}
    task = dt_alma.Task(family="f.py:draw", code=code, steps=1)
    dataset = dt_alma.generate(task, tmp_path / "d", episodes=100, hindsight=False)
    model = dt_alma.train(dataset, tmp_path / "m", max_steps=1, layers=1, width=24)
    evaluation = dt_alma.evaluate(model, task=task, mode="guided", episodes=10)
    assert str(evaluation.summary["rollouts_in_training"]) == "10 of 10 (100%)"
    assert not any("eval_loss" in entry for entry in evaluation.history)


def test_a_baseline_whose_clauses_explode_is_left_out():
    kb = "p(a). if(p(X), p(f(X))). q(a). if(q(X), q(pair(X, X)))."
    evaluation = dt_alma.evaluate(
        "greedy", task=dt_alma.Task(kb=kb, reward={"count": "f"}, steps=40), budget=0
    )
    assert evaluation.baselines == {"greedy": 820}
